//! A changeable set with one bit for every id.

use std::marker::PhantomData;

use bitvec::vec::BitVec;

use super::{Id, words};

/// Bits past the last id are always zero, so that kernels can take whole words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Mask<I>(BitVec<u64>, PhantomData<I>);

impl<I: Id> Mask<I> {
    pub fn empty(universe: usize) -> Self {
        Self(BitVec::repeat(false, universe), PhantomData)
    }

    pub fn full(universe: usize) -> Self {
        let mut bits = BitVec::repeat(true, universe);
        bits.set_uninitialized(false);
        Self(bits, PhantomData)
    }

    pub fn of(universe: usize, members: impl IntoIterator<Item = I>) -> Self {
        let mut mask = Self::empty(universe);
        members.into_iter().for_each(|id| mask.insert(id));
        mask
    }

    #[inline]
    pub fn words(&self) -> &[u64] {
        self.0.as_raw_slice()
    }

    #[inline]
    pub fn contains(&self, id: I) -> bool {
        words::has(self.words(), id.index())
    }

    #[inline]
    pub fn insert(&mut self, id: I) {
        words::set(self.0.as_raw_mut_slice(), id.index());
    }

    pub(super) fn insert_words(&mut self, bits: &[u64]) {
        self.0.as_raw_mut_slice().iter_mut().zip(bits).for_each(|(word, bits)| *word |= bits);
    }

    #[inline]
    pub fn remove(&mut self, id: I) {
        words::clear(self.0.as_raw_mut_slice(), id.index());
    }

    pub fn count(&self) -> usize {
        words::count(self.words())
    }

    /// The ids that just one of the two has.
    pub fn differences(&self, other: &Self) -> Vec<I> {
        let differing = self.words().iter().zip(other.words()).map(|(word, other)| word ^ other);
        words::ones(differing).map(I::new).collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = I> {
        words::ones(self.words().iter().copied()).map(I::new)
    }
}
