//! Names packed into one buffer, with or without a way back from name to id.

use std::hash::BuildHasher;
use std::ops::Deref;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::bits::{Id, Per};

#[derive(Clone, Debug, Default)]
pub struct Names<I> {
    text: String,
    ends: Per<I, usize>,
}

impl<I: Id> Names<I> {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn get(&self, id: I) -> &str {
        let start = id.index().checked_sub(1).map_or(0, |before| self.ends[I::new(before)]);
        &self.text[start..self.ends[id]]
    }

    pub fn push(&mut self, name: &str) -> I {
        self.text.push_str(name);
        self.ends.push(self.text.len());
        I::new(self.len() - 1)
    }
}

#[derive(Clone, Debug, Default)]
pub struct NameIndex<I> {
    names: Names<I>,
    table: HashTable<(ShortHash, I)>,
}

/// Stored beside each id, so that neither a look-up nor a growing table reads unrelated names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct ShortHash(u32);

impl ShortHash {
    #[inline]
    fn of(name: &[u8]) -> Self {
        Self(FxBuildHasher.hash_one(name) as u32)
    }

    /// The table uses both the highest and the lowest bits.
    #[inline]
    fn widened(self) -> u64 {
        u64::from(self.0) << u32::BITS | u64::from(self.0)
    }
}

impl<I: Id> NameIndex<I> {
    #[inline]
    pub fn find(&self, name: impl AsRef<[u8]>) -> Option<I> {
        let name = name.as_ref();
        self.find_hashed(name, ShortHash::of(name))
    }

    #[inline]
    fn find_hashed(&self, name: &[u8], hash: ShortHash) -> Option<I> {
        let is_it = |&(its_hash, id): &_| hash == its_hash && self.names.get(id).as_bytes() == name;
        self.table.find(hash.widened(), is_it).map(|&(_, id)| id)
    }

    /// The id of `name`, which is added if it is new.
    pub fn intern(&mut self, name: &str) -> I {
        let hash = ShortHash::of(name.as_bytes());
        self.find_hashed(name.as_bytes(), hash).unwrap_or_else(|| {
            let id = self.names.push(name);
            self.table.insert_unique(hash.widened(), (hash, id), |(hash, _)| hash.widened());
            id
        })
    }

    /// As [`Self::intern`] on each in turn. Among millions of names every step of a look-up misses
    /// the cache, so each step is taken for all names at once, and the processor overlaps the waits.
    pub fn intern_all(&mut self, names: &[&str]) -> Vec<I> {
        let hashes: Vec<_> = names.iter().map(|name| ShortHash::of(name.as_bytes())).collect();
        let guess = |hash: &ShortHash| self.table.find(hash.widened(), |entry| entry.0 == *hash);
        let guesses: Vec<_> = hashes.iter().map(|hash| Some(guess(hash)?.1)).collect();
        let guessed: Vec<_> = guesses.iter().map(|id| id.map(|id| self.names.get(id))).collect();
        let is_right: Vec<_> = guessed.iter().zip(names).map(|(a, &b)| *a == Some(b)).collect();
        let id = |at: usize| {
            guesses[at].filter(|_| is_right[at]).unwrap_or_else(|| self.intern(names[at]))
        };
        (0..names.len()).map(id).collect()
    }

    /// A new id even if the name is known. `find` does not see it.
    pub fn push_unindexed(&mut self, name: &str) -> I {
        self.names.push(name)
    }

    pub fn clear(&mut self) {
        self.names.text.clear();
        self.names.ends.clear();
        self.table.clear();
    }

    pub fn into_names(self) -> Names<I> {
        self.names
    }
}

impl<I> Deref for NameIndex<I> {
    type Target = Names<I>;

    fn deref(&self) -> &Names<I> {
        &self.names
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::bits::TestId;

    #[test]
    fn names_with_one_hash_keep_their_own_ids() {
        let mut first_with = HashMap::new();
        let mut names = (0u64..).map(|number| format!("m{}", number.pow(3)));
        let with_twin = |name: String| {
            Some((first_with.insert(ShortHash::of(name.as_bytes()).0, name.clone())?, name))
        };
        let (a, b) = names.find_map(with_twin).unwrap();
        let mut index = NameIndex::<TestId>::default();
        assert_eq!(index.intern_all(&[&a, "c", &a]), [0, 1, 0].map(TestId::new));
        assert_eq!(index.find(&b), None);
        assert_eq!(index.intern_all(&[&b, &a, "c", &b]), [2, 0, 1, 2].map(TestId::new));
        assert_eq!(index.intern_all(&[&b, &a]), [2, 0].map(TestId::new));
    }
}
