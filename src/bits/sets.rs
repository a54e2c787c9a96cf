//! Many sets over one universe, packed into two buffers so that memory follows the hits.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::words::{self, words_for};
use super::{Id, Mask, Per, Set, ids};

/// A list spends this many bits on a member, so from this density on a bit row is smaller.
const LIST_BITS_PER_MEMBER: usize = 32;

/// For each `K`, a set of `M`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sets<K, M> {
    universe: usize,
    spans: Per<K, Span>,
    lists: Vec<M>,
    bit_rows: Vec<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Span {
    /// An index into `bit_rows` if `is_dense`, else into `lists`.
    start: usize,
    size: u32,
    is_dense: bool,
}

impl<K: Id, M: Id> Sets<K, M> {
    pub fn new(universe: usize) -> Self {
        Self { universe, ..Self::default() }
    }

    /// Takes over `members`, which holds ascending lists one after another, up to each of `ends`.
    pub fn from_lists(universe: usize, mut members: Vec<M>, ends: &[usize]) -> Self {
        let mut sets = Self::new(universe);
        sets.spans.reserve_exact(ends.len());
        let (mut start, mut listed) = (0, 0);
        for &end in ends {
            let size = end - start;
            if sets.is_dense(size) {
                sets.push(Set::List(&members[start..end]));
            } else {
                let start = move_down(&mut members, start, size, &mut listed);
                sets.spans.push(Span { start, size: size as u32, is_dense: false });
            }
            start = end;
        }
        members.truncate(listed);
        members.shrink_to_fit();
        Self { lists: members, ..sets }
    }

    fn is_dense(&self, size: usize) -> bool {
        size > 0 && size * LIST_BITS_PER_MEMBER >= self.universe
    }

    pub fn len(&self) -> usize {
        self.spans.len()
    }

    pub fn universe(&self) -> usize {
        self.universe
    }

    #[inline]
    pub fn size(&self, key: K) -> u32 {
        self.spans[key].size
    }

    pub fn total_size(&self) -> u64 {
        self.spans.iter().map(|span| u64::from(span.size)).sum()
    }

    #[inline]
    pub fn get(&self, key: K) -> Set<'_, M> {
        let Span { start, size, is_dense } = self.spans[key];
        if is_dense {
            Set::Bits(&self.bit_rows[start..start + words_for(self.universe)])
        } else {
            Set::List(&self.lists[start..start + size as usize])
        }
    }

    pub fn push(&mut self, set: Set<'_, M>) {
        let size = match set {
            Set::List(list) => list.len(),
            Set::Bits(bits) => words::count(bits),
        };
        let is_dense = self.is_dense(size);
        let start = if is_dense { self.bit_rows.len() } else { self.lists.len() };
        self.spans.push(Span { start, size: size as u32, is_dense });
        match (set, is_dense) {
            (Set::List(list), false) => self.lists.extend_from_slice(list),
            (Set::Bits(bits), true) => self.bit_rows.extend_from_slice(bits),
            (Set::Bits(_), false) => {
                self.lists.reserve(size);
                set.iter().for_each(|id| self.lists.push(id));
            }
            (Set::List(list), true) => {
                self.bit_rows.resize(start + words_for(self.universe), 0);
                let row = &mut self.bit_rows[start..];
                list.iter().for_each(|id| words::set(row, id.index()));
            }
        }
    }

    /// Adds a set whose members may come in any order, and more than once.
    pub fn push_unsorted(&mut self, members: &mut Vec<M>) {
        if !members.is_sorted_by(|a, b| a < b) {
            if members.len() >= words_for(self.universe) {
                let mut bits = vec![0; words_for(self.universe)];
                members.iter().for_each(|id| words::set(&mut bits, id.index()));
                return self.push(Set::Bits(&bits));
            }
            members.sort_unstable();
            members.dedup();
        }
        self.push(Set::List(members));
    }

    /// Adds the union of some sets of `from`, which has the same universe.
    pub fn push_union(&mut self, from: &Self, keys: &[K]) {
        let sets = || keys.iter().map(|&key| from.get(key));
        if sets().map(Set::ticks).sum::<u64>() < words_for(self.universe) as u64 {
            return self.push_unsorted(&mut sets().flat_map(Set::iter).collect());
        }
        self.push(Set::Bits(from.union(keys.iter().copied()).words()));
    }

    pub fn union(&self, keys: impl IntoIterator<Item = K>) -> Mask<M> {
        let mut union = Mask::empty(self.universe);
        keys.into_iter().for_each(|key| self.get(key).add_to(&mut union));
        union
    }

    pub fn union_of_all(&self) -> Mask<M> {
        self.union(ids(self.len()))
    }

    pub fn append(&mut self, other: &Self) {
        debug_assert_eq!(self.universe, other.universe);
        let (lists, bit_rows) = (self.lists.len(), self.bit_rows.len());
        self.spans.extend(other.spans.iter().map(|span| Span {
            start: span.start + if span.is_dense { bit_rows } else { lists },
            ..*span
        }));
        self.lists.extend_from_slice(&other.lists);
        self.bit_rows.extend_from_slice(&other.bit_rows);
    }

    pub fn clear(&mut self) {
        self.spans.clear();
        self.lists.clear();
        self.bit_rows.clear();
    }

    /// Keeps the sets of the ascending `keys`, in place, and numbers them afresh.
    pub fn retain(&mut self, keys: &[K]) {
        let (mut lists, mut bit_rows) = (0, 0);
        for (new, &old) in keys.iter().enumerate() {
            let mut span = self.spans[old];
            span.start = if span.is_dense {
                move_down(&mut self.bit_rows, span.start, words_for(self.universe), &mut bit_rows)
            } else {
                move_down(&mut self.lists, span.start, span.size as usize, &mut lists)
            };
            self.spans[K::new(new)] = span;
        }
        self.spans.truncate(keys.len());
        self.lists.truncate(lists);
        self.bit_rows.truncate(bit_rows);
        self.lists.shrink_to_fit();
        self.bit_rows.shrink_to_fit();
    }

    /// For each set, the first that equals it.
    pub fn first_equals(&self) -> Per<K, K> {
        let hash = |index| FxBuildHasher.hash_one(self.get(K::new(index)));
        let indices = (0..self.len()).into_par_iter().with_min_len(256);
        let hashes: Per<K, u64> = indices.map(hash).collect::<Vec<_>>().into();
        let mut firsts = HashTable::<K>::with_capacity(self.len());
        let first_equal = |key| {
            let is_equal = |&first: &K| self.get(first) == self.get(key);
            *firsts.entry(hashes[key], is_equal, |&first| hashes[first]).or_insert(key).get()
        };
        ids(self.len()).map(first_equal).collect()
    }
}

/// Moves `length` values from `start` down to `*end`, and returns their new start.
fn move_down<T: Copy>(values: &mut [T], start: usize, length: usize, end: &mut usize) -> usize {
    if start != *end {
        values.copy_within(start..start + length, *end);
    }
    *end += length;
    *end - length
}
