//! One worker's own numbering of the names in a column, so that it need not wait for the others.

use super::records::{is_line_end, plain_field};
use super::{cell, guard};
use crate::bits::{Id, Per};
use crate::error::Result;
use crate::matrix::NameIndex;

/// Past this many names a worker starts afresh, or each would end up with a copy of them all.
const MOST_NAMES: usize = 1 << 17;
/// Where names seldom came back, a worker goes this many blocks without looking for them.
const FORGETFUL_BLOCKS: u32 = 200;

#[derive(Default)]
pub struct Interner<I> {
    /// The column's label. It is never plain, because its row may be a second header.
    label: String,
    names: NameIndex<I>,
    entries: Per<I, Entry<I>>,
    /// Each name as it was last written, for comparing without parsing.
    spellings: Vec<u8>,
    last: I,
    scratch: Vec<u8>,
    /// How often a name differed from the one in the row before.
    changes: usize,
    /// While any are left, a name may have many ids, and none outlasts its block.
    forgetful_blocks: u32,
}

#[derive(Clone, Copy, Default)]
struct Entry<I> {
    /// Empty until the name is seen in a plain field.
    spelling: (u32, u32),
    /// The name that followed this one last time. Sorted pairs repeat one column and run through
    /// the other in the same order again and again, so it usually does again.
    next: I,
    is_shared: bool,
    shared_id: Option<I>,
}

impl<I: Id> Interner<I> {
    pub fn new(label: &str) -> Self {
        Self { label: label.to_owned(), ..Self::default() }
    }

    pub fn start_block(&mut self) {
        if self.forgetful_blocks > 0 {
            self.forgetful_blocks -= 1;
        } else if self.entries.len() <= MOST_NAMES && self.spellings.len() <= 256 * MOST_NAMES {
            return;
        } else if self.changes < 2 * self.entries.len() {
            self.forgetful_blocks = FORGETFUL_BLOCKS;
        }
        self.names.clear();
        self.entries.clear();
        self.spellings.clear();
        (self.last, self.changes) = Default::default();
    }

    /// The name in the field that `text` starts with, and that field's length.
    #[inline]
    pub fn plain(&mut self, text: &[u8], separator: u8) -> Option<(I, usize)> {
        if let Some(last) = self.entries.get(self.last.index()) {
            let (start, end) = self.entries[last.next].spelling;
            let spelling = &self.spellings[start as usize..end as usize];
            let is_field_end = |&byte: &u8| byte == separator || is_line_end(byte);
            if start < end
                && text.get(spelling.len()).is_some_and(is_field_end)
                && text.starts_with(spelling)
            {
                self.changes += usize::from(self.last != last.next);
                self.last = last.next;
                return Some((self.last, spelling.len()));
            }
        }
        self.unexpected(text, separator)
    }

    fn unexpected(&mut self, text: &[u8], separator: u8) -> Option<(I, usize)> {
        let mut scratch = std::mem::take(&mut self.scratch);
        let found = plain_field(text, separator, &mut scratch)
            .and_then(|(field, length)| Some((self.field(field).ok()?, length)));
        self.scratch = scratch;
        let (id, length) = found?;
        if self.entries[id].spelling == (0, 0) {
            if cell::is_label(self.names.get(id).as_bytes(), &self.label) {
                return None;
            }
            let start = self.spellings.len() as u32;
            self.spellings.extend_from_slice(&text[..length]);
            self.entries[id].spelling = (start, self.spellings.len() as u32);
        }
        self.entries[self.last].next = id;
        self.last = id;
        found
    }

    pub fn field(&mut self, field: &[u8]) -> Result<I> {
        self.changes += 1;
        let is_forgetful = self.forgetful_blocks > 0;
        if !is_forgetful && let Some(id) = self.names.find(field) {
            return Ok(id);
        }
        // Kept as written, so that looking it up needs no cleaning.
        let name = cell::untrimmed(field)?;
        let id =
            if is_forgetful { self.names.push_unindexed(name) } else { self.names.intern(name) };
        self.entries.push(Entry { next: id, ..Entry::default() });
        Ok(id)
    }

    /// Gets from `intern_all` the ids that all workers share, for those of `used` that have none.
    pub fn share(
        &mut self,
        used: impl Iterator<Item = I>,
        intern_all: impl FnOnce(&[&str]) -> Vec<I>,
    ) {
        let is_new = |&id: &I| !std::mem::replace(&mut self.entries[id].is_shared, true);
        let named = used.filter(is_new).map(|id| (id, self.names.get(id).trim()));
        let named = named.filter(|(_, name)| !name.is_empty());
        let (ids, names): (Vec<I>, Vec<_>) =
            named.map(|(id, it)| (id, guard::unescaped(it))).unzip();
        let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
        for (id, shared_id) in ids.into_iter().zip(intern_all(&names)) {
            self.entries[id].shared_id = Some(shared_id);
        }
    }

    /// `None` for an empty name.
    #[inline]
    pub fn shared_id(&self, id: I) -> Option<I> {
        debug_assert!(self.entries[id].is_shared);
        self.entries[id].shared_id
    }
}
