//! A radix heap: a priority queue for keys that never fall below the last one taken.

#[derive(Clone, Debug)]
pub(super) struct Queue {
    /// Keys that differ only in this many low bits come out in any order.
    shift: u32,
    last: u32,
    /// By the highest bit in which a key differs from `last`.
    buckets: [Vec<(u32, u32)>; 33],
}

impl Default for Queue {
    fn default() -> Self {
        Self { shift: 0, last: 0, buckets: [const { Vec::new() }; 33] }
    }
}

impl Queue {
    /// Empties the queue. Keys closer than `grain` may come out in either order.
    pub fn restart(&mut self, grain: u32) {
        (self.shift, self.last) = (grain.max(1).ilog2(), 0);
        self.buckets.iter_mut().for_each(Vec::clear);
    }

    #[inline(always)]
    pub fn push(&mut self, key: u32, index: usize) {
        let bucket = u32::BITS - (key >> self.shift ^ self.last).leading_zeros();
        self.buckets[bucket as usize].push((key, index as u32));
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<(u32, usize)> {
        if self.buckets[0].is_empty() {
            self.refill()?;
        }
        self.buckets[0].pop().map(|(key, index)| (key, index as usize))
    }

    fn refill(&mut self) -> Option<()> {
        let first = self.buckets.iter().position(|bucket| !bucket.is_empty())?;
        let mut entries = std::mem::take(&mut self.buckets[first]);
        self.last = entries.iter().map(|entry| entry.0 >> self.shift).min()?;
        entries.drain(..).for_each(|(key, index)| self.push(key, index as usize));
        self.buckets[first] = entries;
        Some(())
    }
}
