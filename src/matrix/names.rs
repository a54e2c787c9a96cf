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

    pub fn any_contains(&self, byte: u8) -> bool {
        memchr::memchr(byte, self.text.as_bytes()).is_some()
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
    table: HashTable<I>,
}

impl<I: Id> NameIndex<I> {
    #[inline]
    pub fn find(&self, name: impl AsRef<[u8]>) -> Option<I> {
        let name = name.as_ref();
        self.table.find(hash(name), |&id| self.names.get(id).as_bytes() == name).copied()
    }

    /// The id of `name`, which is added if it is new.
    pub fn intern(&mut self, name: &str) -> I {
        self.find(name).unwrap_or_else(|| {
            let id = self.names.push(name);
            let rehash = |&id: &I| hash(self.names.get(id).as_bytes());
            self.table.insert_unique(hash(name.as_bytes()), id, rehash);
            id
        })
    }

    /// A new id even if the name is known. `find` does not see it.
    pub fn push_unindexed(&mut self, name: &str) -> I {
        self.names.push(name)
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

#[inline]
fn hash(name: &[u8]) -> u64 {
    FxBuildHasher.hash_one(name)
}
