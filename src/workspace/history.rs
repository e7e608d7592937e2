//! One undo history for a file, whichever pane a change came from.

use std::collections::VecDeque;

use crate::yaml::Splice;

const MAX_STEPS: usize = 1000;

#[derive(Default)]
pub struct History {
    undo: VecDeque<Splice>,
    redo: Vec<Splice>,
}

impl History {
    /// Notes the step from `before` to `after`, and says whether there was one.
    pub fn record(&mut self, before: &str, after: &str) -> bool {
        let back = Splice::between(after, before);
        if back.is_empty() {
            return false;
        }
        self.redo.clear();
        if self.undo.len() == MAX_STEPS {
            self.undo.pop_front();
        }
        self.undo.push_back(back);
        true
    }

    /// For a step that is about to be recorded anew, with more typing in it.
    pub fn forget_last(&mut self) {
        self.undo.pop_back();
    }

    pub fn undo(&mut self, text: &str) -> Option<Splice> {
        self.undo.pop_back().inspect(|back| self.redo.push(back.inverse(text)))
    }

    pub fn redo(&mut self, text: &str) -> Option<Splice> {
        self.redo.pop().inspect(|forth| self.undo.push_back(forth.inverse(text)))
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }
}
