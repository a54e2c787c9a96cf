//! Sets as plain lists only, for inner loops that cannot afford to ask for a set's form.

use super::{Id, Per, Sets, ids};

#[derive(Clone, Debug)]
pub struct Lists<K, M> {
    spans: Per<K, (u32, u32)>,
    members: Vec<M>,
}

impl<K: Id, M: Id> Lists<K, M> {
    /// The sets must have fewer than 2^32 members in all.
    pub fn of(sets: &Sets<K, M>) -> Self {
        let mut members = Vec::with_capacity(sets.total_size() as usize);
        let span = |key| {
            let start = members.len() as u32;
            sets.get(key).iter().for_each(|member| members.push(member));
            (start, members.len() as u32)
        };
        Self { spans: ids(sets.len()).map(span).collect(), members }
    }

    #[inline]
    pub fn get(&self, key: K) -> &[M] {
        let (start, end) = self.spans[key];
        &self.members[start as usize..end as usize]
    }
}
