//! A view of one stored set, in whichever form suits its density.

use super::{Id, Mask, words};

/// Equal sets of one [`super::Sets`] have the same form, so they compare and hash as equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Set<'a, I> {
    /// Ascending, without repeats.
    List(&'a [I]),
    Bits(&'a [u64]),
}

impl<'a, I: Id> Set<'a, I> {
    #[inline]
    pub fn contains(self, id: I) -> bool {
        match self {
            Self::List(list) => list.binary_search(&id).is_ok(),
            Self::Bits(bits) => words::has(bits, id.index()),
        }
    }

    /// The members in ascending order. Consuming it whole, as `for_each` and `sum` do, is
    /// faster than a `for` loop, which asks for the form at every member.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = I> + 'a {
        let (list, bits) = self.forms();
        list.iter().copied().chain(words::ones(bits.iter().copied()).map(I::new))
    }

    /// The members that are also in `mask`, in ascending order.
    #[inline]
    pub fn within(self, mask: &'a Mask<I>) -> impl Iterator<Item = I> + 'a {
        let (list, bits) = self.forms();
        let mask = mask.words();
        let shared = bits.iter().zip(mask).map(|(bits, mask)| bits & mask);
        let listed = list.iter().copied().filter(|id| words::has(mask, id.index()));
        listed.chain(words::ones(shared).map(I::new))
    }

    #[inline]
    pub fn count_within(self, mask: &Mask<I>) -> u32 {
        let count = match self {
            Self::List(list) => list.iter().filter(|&&id| mask.contains(id)).count(),
            Self::Bits(bits) => words::shared(bits, mask.words()),
        };
        count as u32
    }

    pub fn add_to(self, mask: &mut Mask<I>) {
        match self {
            Self::List(list) => list.iter().for_each(|&id| mask.insert(id)),
            Self::Bits(bits) => mask.insert_words(bits),
        }
    }

    /// The work of one pass over the set: its list entries or its words.
    #[inline]
    pub fn ticks(self) -> u64 {
        let (list, bits) = self.forms();
        (list.len() + bits.len()) as u64
    }

    #[inline]
    fn forms(self) -> (&'a [I], &'a [u64]) {
        match self {
            Self::List(list) => (list, &[]),
            Self::Bits(bits) => (&[], bits),
        }
    }
}
