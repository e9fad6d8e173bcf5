//! Sharing out work whose result does not depend on who does which part.

/// Items in one part.
#[cfg(feature = "threads")]
const PART: usize = 2048;

/// Whether so many items are worth waking other threads for.
#[cfg(feature = "threads")]
fn is_worth_sharing(items: usize, parallel: bool) -> bool {
    parallel && items > 2 * PART && rayon::current_num_threads() > 1
}

#[cfg_attr(not(feature = "threads"), allow(unused_variables))]
pub(super) fn for_each_part<T: Send>(
    items: &mut [T],
    parallel: bool,
    work: impl Fn(&mut [T]) + Sync,
) {
    #[cfg(feature = "threads")]
    if is_worth_sharing(items.len(), parallel) {
        use rayon::prelude::*;
        return items.par_chunks_mut(PART).for_each(&work);
    }
    work(items);
}

/// As [`for_each_part`], over two slices of one length.
#[cfg_attr(not(feature = "threads"), allow(unused_variables))]
pub(super) fn for_each_pair<T: Send, U: Send>(
    (items, others): (&mut [T], &mut [U]),
    parallel: bool,
    work: impl Fn(&mut [T], &mut [U]) + Sync,
) {
    #[cfg(feature = "threads")]
    if is_worth_sharing(items.len(), parallel) {
        use rayon::prelude::*;
        let parts = items.par_chunks_mut(PART).zip(others.par_chunks_mut(PART));
        return parts.for_each(|(items, others)| work(items, others));
    }
    work(items, others);
}
