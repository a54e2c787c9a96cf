//! Finds the sets that contain all of some members. Both subset rules ask this, one of the rows
//! and one of the columns.

use crate::bits::{Id, Mask, Set, Sets, words};

/// Buffers for finding the sets `S` that hold given members `M`.
#[derive(Clone, Debug, Default)]
pub struct Supersets<S, M> {
    members: Vec<M>,
    common: Vec<u64>,
    found: Vec<S>,
    pub ticks: u64,
}

impl<S: Id, M: Id> Supersets<S, M> {
    /// The `open`, `qualified` sets that are among the `holders` of every member.
    pub fn find(
        &mut self,
        members: impl Iterator<Item = M>,
        frequency: impl Fn(M) -> u32,
        holders: &Sets<M, S>,
        open: &Mask<S>,
        is_qualified: impl Fn(S) -> bool,
    ) -> &[S] {
        self.members.clear();
        self.found.clear();
        members.for_each(|member| self.members.push(member));
        self.ticks += 2 * self.members.len() as u64;
        let Some(rarest) = (0..self.members.len()).min_by_key(|&at| frequency(self.members[at]))
        else {
            return &self.found;
        };
        let first = holders.get(self.members.swap_remove(rarest));
        let candidates = match first {
            Set::Bits(bits) => {
                self.narrow_by_words(bits, holders, open);
                Set::Bits(&self.common)
            }
            Set::List(_) => first,
        };
        self.ticks += candidates.ticks();
        let qualified = candidates.within(open).filter(|&set| is_qualified(set));
        qualified.for_each(|set| self.found.push(set));
        for &member in &self.members {
            if self.found.is_empty() {
                break;
            }
            let holders = holders.get(member);
            let ticks_per_look_up = match holders {
                Set::List(list) => 1 + u64::from((list.len() + 1).ilog2()),
                Set::Bits(_) => 1,
            };
            self.ticks += ticks_per_look_up * self.found.len() as u64;
            self.found.retain(|&set| holders.contains(set));
        }
        &self.found
    }

    /// Intersects whole words for as long as that is less work than asking about each candidate.
    fn narrow_by_words(&mut self, first: &[u64], holders: &Sets<M, S>, open: &Mask<S>) {
        const WORDS_PER_TICK: usize = 4;
        self.common.clear();
        self.common.extend_from_slice(first);
        let mut candidates = words::intersect(&mut self.common, open.words());
        let ticks_per_pass = 1 + first.len() / WORDS_PER_TICK;
        for index in (0..self.members.len()).rev() {
            if candidates <= ticks_per_pass {
                break;
            }
            if let Set::Bits(bits) = holders.get(self.members[index]) {
                candidates = words::intersect(&mut self.common, bits);
                self.members.swap_remove(index);
                self.ticks += ticks_per_pass as u64;
            }
        }
        self.ticks += candidates as u64;
    }
}
