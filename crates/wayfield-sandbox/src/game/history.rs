//! Undo and redo, a whole stroke or drag at a time.

use super::{Edit, Game};
use wayfield::Point;
use wayfield_io::Result;

#[derive(Default)]
pub(super) struct History {
    done: Vec<Gesture>,
    undone: Vec<Vec<Edit>>,
    /// Whether the next edit belongs to the last gesture.
    is_open: bool,
}

#[derive(Default)]
struct Gesture {
    edits: Vec<Edit>,
    undoings: Vec<Edit>,
}

impl History {
    pub fn spawns(&self) -> impl Iterator<Item = Point> {
        let edits = self.done.iter().flat_map(|gesture| &gesture.edits);
        edits.filter_map(|edit| if let Edit::Spawn(at) = edit { Some(*at) } else { None })
    }
}

impl Game {
    /// Makes edits as a part of the gesture under way. Those that belong together are kept together,
    /// even if only some of them changed anything: after a restart, the others may.
    pub fn edit(&mut self, edits: &[Edit]) -> Result<()> {
        let mut undoings = Vec::new();
        let outcome =
            edits.iter().try_for_each(|edit| self.apply(edit).map(|undo| undoings.extend(undo)));
        if !undoings.is_empty() {
            let history = &mut self.history;
            if !std::mem::replace(&mut history.is_open, true) {
                history.done.push(Gesture::default());
                history.undone.clear();
            }
            if let Some(gesture) = history.done.last_mut() {
                gesture.edits.extend_from_slice(edits);
                gesture.undoings.extend(undoings);
            }
        }
        outcome
    }

    pub fn end_gesture(&mut self) {
        self.history.is_open = false;
    }

    pub fn gestures(&self) -> usize {
        self.history.done.len()
    }

    pub fn can_redo(&self) -> bool {
        !self.history.undone.is_empty()
    }

    pub fn undo(&mut self) -> Result<()> {
        self.end_gesture();
        let Some(Gesture { edits, undoings }) = self.history.done.pop() else { return Ok(()) };
        self.history.undone.push(edits);
        undoings.iter().rev().try_for_each(|edit| self.apply(edit).map(drop))
    }

    pub fn redo(&mut self) -> Result<()> {
        let Some(edits) = self.history.undone.pop() else { return Ok(()) };
        let rest = std::mem::take(&mut self.history.undone);
        self.end_gesture();
        let outcome = self.edit(&edits);
        self.end_gesture();
        self.history.undone = rest;
        outcome
    }

    pub(super) fn replay(&mut self, history: &History) -> Result<()> {
        for gesture in &history.done {
            self.edit(&gesture.edits)?;
            self.end_gesture();
        }
        self.history.undone.clone_from(&history.undone);
        Ok(())
    }
}
