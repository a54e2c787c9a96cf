//! Our ids, by the keys of one of the database's tables.

use crate::bits::WordId;

/// Ascending by key.
#[derive(Default)]
pub struct Keys(Vec<(i64, WordId)>);

impl Keys {
    /// `key` is no less than any before it.
    pub fn push(&mut self, key: i64, id: WordId) {
        self.0.push((key, id));
    }

    #[inline]
    pub fn find(&self, key: i64) -> Option<WordId> {
        // SQLite counts from 1, so only a table that lost rows needs the search.
        let guess = key.wrapping_sub(1) as usize;
        match self.0.get(guess) {
            Some(&(found, id)) if found == key => Some(id),
            _ => self.0.binary_search_by_key(&key, |&(key, _)| key).ok().map(|at| self.0[at].1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bits::Id;

    #[test]
    fn keys_need_not_count_from_one() {
        let (mut keys, all) = (Keys::default(), [-4, 2, 7, 8, i64::MAX]);
        all.iter().enumerate().for_each(|(at, &key)| keys.push(key, WordId::new(at)));
        assert_eq!(all.map(|key| keys.find(key).map(Id::index)), [0, 1, 2, 3, 4].map(Some));
        assert_eq!([i64::MIN, 0, 1, 3].map(|key| keys.find(key)), [None; 4]);
    }
}
