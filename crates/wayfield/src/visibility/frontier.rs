//! The best-first search over bends that both A* and the bake use.
//!
//! A bend goes on only along the edges that are taut after its shortest arrival. Rounding could
//! hide which arrival that is, so arrivals within [`TIE`] of each other all count. Among them the
//! parent is chosen by its place, so scaling or moving a map does not change a route.

use super::NONE;
use super::tangents::Edge;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Lengths that differ by less than this share are equal. It is above the rounding of a long sum.
pub(super) const TIE: f64 = 1e-12;

/// Whether `a` is shorter than `b` by more than rounding.
#[inline]
pub(super) fn shorter(a: f64, b: f64) -> bool {
    a * (1.0 + TIE) < b
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Visit {
    pub length: f64,
    /// The bend before, or `NONE`.
    pub parent: u32,
    /// The first edge that may follow.
    pub onward: u32,
    /// The highest tag among the arrivals that count.
    pub tag: u32,
    queued: bool,
}

const UNSEEN: Visit =
    Visit { length: f64::INFINITY, parent: NONE, onward: NONE, tag: 0, queued: false };

#[derive(Debug, Default)]
pub(super) struct Frontier {
    pub visits: Vec<Visit>,
    seen: Vec<u32>,
    /// The bits of a key, which order as the key does, and a bend.
    queue: BinaryHeap<Reverse<(u64, u32)>>,
}

impl Frontier {
    pub fn restart(&mut self, bends: usize) {
        self.seen.drain(..).for_each(|bend| self.visits[bend as usize] = UNSEEN);
        self.visits.resize(bends, UNSEEN);
        self.queue.clear();
    }

    /// Follows `edge` from `parent`, which is `so_far` along. `estimate` is asked for a lower
    /// bound on what is left if the bend has to be queued.
    #[inline]
    pub fn reach(
        &mut self,
        (parent, so_far): (u32, f64),
        edge: &Edge,
        tag: u32,
        estimate: impl FnOnce() -> f64,
    ) {
        let length = so_far + edge.length;
        let old = self.visits[edge.to as usize];
        if shorter(old.length, length) {
            return;
        }
        let mut new = Visit { length, parent, onward: edge.onward, tag, queued: true };
        let mut is_news = true;
        if old.length == f64::INFINITY {
            self.seen.push(edge.to);
        } else if !shorter(length, old.length) {
            new.length = length.min(old.length);
            new.onward = edge.onward.min(old.onward);
            new.tag = tag.max(old.tag);
            // A parent stays nearer than its child, so that parents never form a ring.
            let old_so_far = self.visits.get(old.parent as usize).map_or(0.0, |visit| visit.length);
            let must_change = length < old.length && old_so_far >= length;
            if !(must_change || (parent < old.parent && so_far < new.length)) {
                new.parent = old.parent;
            }
            is_news = length < old.length || new.onward < old.onward;
            new.queued = old.queued || is_news;
        }
        self.visits[edge.to as usize] = new;
        if is_news {
            self.queue.push(Reverse(((new.length + estimate()).to_bits(), edge.to)));
        }
    }

    /// The queued bend with the lowest key, and that key.
    #[inline]
    pub fn pop(&mut self) -> Option<(u32, f64)> {
        loop {
            let Reverse((key, bend)) = self.queue.pop()?;
            if std::mem::take(&mut self.visits[bend as usize].queued) {
                return Some((bend, f64::from_bits(key)));
            }
        }
    }

    /// Whether the corner is nearer by its other bend, so that no shortest route takes this one.
    #[inline]
    pub fn is_detour(&self, bend: u32) -> bool {
        shorter(self.visits[bend as usize ^ 1].length, self.visits[bend as usize].length)
    }
}
