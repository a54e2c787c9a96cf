//! Finds the sets that contain all of some members. Both subset rules ask this, one of the rows
//! and one of the columns.

use crate::bits::{Id, Mask, Per, Set, Sets, ids, words};

/// Buffers for finding the sets `S` that hold given members `M`.
#[derive(Clone, Debug, Default)]
pub struct Supersets<S, M> {
    /// Each set folded into one word. A superset has every bit of its subset's.
    folded: Per<S, u64>,
    members: Vec<M>,
    common: Vec<u64>,
    found: Vec<S>,
    pub ticks: u64,
}

fn fold<M: Id>(members: impl Iterator<Item = M>) -> u64 {
    members.fold(0, |word, member| word | 1 << (member.index() % 64))
}

impl<S: Id, M: Id> Supersets<S, M> {
    pub fn among(sets: &Sets<S, M>) -> Self {
        // A set this large has all bits anyway.
        let folded = |set| if sets.size(set) > 256 { u64::MAX } else { fold(sets.get(set).iter()) };
        Self { folded: ids(sets.len()).map(folded).collect(), ..Self::default() }
    }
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
        let wanted = fold(self.members.iter().copied());
        let first = holders.get(self.members.swap_remove(rarest));
        let candidates = match first {
            Set::Bits(bits) => {
                self.narrow_by_words(bits, holders, open);
                Set::Bits(&self.common)
            }
            Set::List(_) => first,
        };
        self.ticks += candidates.ticks();
        let likely = candidates.iter().filter(|&set| wanted & !self.folded[set] == 0);
        let qualified = likely.filter(|&set| open.contains(set) && is_qualified(set));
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
