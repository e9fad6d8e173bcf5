//! Sharing out work whose result does not depend on who does which part.

/// Items in one part.
#[cfg(feature = "threads")]
const PART: usize = 2048;

/// Whether so many items are worth waking other threads for.
#[cfg(feature = "threads")]
fn is_worth_sharing(items: usize, parallel: bool) -> bool {
    parallel && items > 2 * PART && rayon::current_num_threads() > 1
}

/// Works on two slices of one length, in parts. `work` is also told where its part starts.
#[cfg_attr(not(feature = "threads"), allow(unused_variables))]
pub(crate) fn for_each_pair<T: Send, U: Send>(
    (items, others): (&mut [T], &mut [U]),
    parallel: bool,
    work: impl Fn(usize, &mut [T], &mut [U]) + Sync,
) {
    #[cfg(feature = "threads")]
    if is_worth_sharing(items.len(), parallel) {
        use rayon::prelude::*;
        let parts = items.par_chunks_mut(PART).zip(others.par_chunks_mut(PART)).enumerate();
        return parts.for_each(|(part, (items, others))| work(part * PART, items, others));
    }
    work(0, items, others);
}
