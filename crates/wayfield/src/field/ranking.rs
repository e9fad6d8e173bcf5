//! Moves in order, with no allocation.

use super::Move;

/// The moves by cost; equal ones stay in their order. It goes through `moves` once for each.
pub(crate) fn ranked<P: Copy>(
    moves: impl Iterator<Item = Move<P>> + Clone,
) -> impl Iterator<Item = Move<P>> {
    let mut last = (f64::NEG_INFINITY, 0);
    std::iter::from_fn(move || {
        let later = moves.clone().zip(1..).filter(|(next, order)| (next.cost, *order) > last);
        let (best, order) = later.min_by(|a, b| a.0.cost.total_cmp(&b.0.cost))?;
        last = (best.cost, order);
        Some(best)
    })
}
