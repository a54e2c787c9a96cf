//! The ids that a rule has yet to look at, each at most once.

use std::collections::VecDeque;

use crate::bits::{Id, Mask};

#[derive(Clone, Debug)]
pub struct Queue<I> {
    order: VecDeque<I>,
    waiting: Mask<I>,
}

impl<I: Id> Queue<I> {
    pub fn new(universe: usize) -> Self {
        Self { order: VecDeque::new(), waiting: Mask::empty(universe) }
    }

    #[inline]
    pub fn push(&mut self, id: I) {
        if !self.waiting.contains(id) {
            self.waiting.insert(id);
            self.order.push_back(id);
        }
    }

    /// The next id that is still open.
    pub fn pop(&mut self, open: &Mask<I>) -> Option<I> {
        loop {
            let id = self.order.pop_front()?;
            self.waiting.remove(id);
            if open.contains(id) {
                return Some(id);
            }
        }
    }

    pub fn clear(&mut self) {
        self.order.drain(..).for_each(|id| self.waiting.remove(id));
    }
}
