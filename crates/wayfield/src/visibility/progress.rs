//! Tells the caller how far a build is, and lets it cancel.

use crate::error::{Error, Result};
use std::ops::ControlFlow;

/// One stage of a build, which takes up a range of the whole.
pub(super) struct Progress<'a> {
    callback: Option<&'a mut dyn FnMut(f64) -> ControlFlow<()>>,
    range: [f64; 2],
}

impl<'a> Progress<'a> {
    pub fn new(callback: &'a mut dyn FnMut(f64) -> ControlFlow<()>) -> Self {
        Self { callback: Some(callback), range: [0.0, 1.0] }
    }

    pub fn unwatched() -> Self {
        Self { callback: None, range: [0.0, 1.0] }
    }

    /// The stage between two shares of this one.
    pub fn part(&mut self, from: f64, to: f64) -> Progress<'_> {
        let range = [self.at(from), self.at(to)];
        Progress { callback: self.callback.as_mut().map(|callback| &mut **callback as _), range }
    }

    /// Gives [`Error::Cancelled`] if the caller wants no more.
    pub fn report(&mut self, done: usize, total: usize) -> Result<()> {
        let share = self.at(done as f64 / total.max(1) as f64);
        let stops = self.callback.as_mut().is_some_and(|callback| callback(share).is_break());
        if stops { Err(Error::Cancelled) } else { Ok(()) }
    }

    fn at(&self, share: f64) -> f64 {
        let [from, to] = self.range;
        (from + share * (to - from)).min(to)
    }
}
