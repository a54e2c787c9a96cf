//! Hits that come as bit rows, in which bit `k` is line `k`. They stay packed until each line's
//! requirement is known, and are then unpacked once, in order.

use super::contexts::{ContextId, FileId, Names, Tests};
use super::points::Point;
use crate::bits::{Id, Per, RequirementId, Set, Sets};
use crate::error::{Error, Result};
use crate::matrix::Matrix;

const WORD_LINES: usize = u64::BITS as usize;

/// Some of 64 lines of a file.
#[derive(Clone, Copy)]
struct Word {
    file: FileId,
    index: u32,
    bits: u64,
}

#[derive(Default)]
pub struct LineBits {
    /// The lines that any context ran.
    unions: Per<FileId, Vec<u64>>,
    /// The words that are not zero, as they came.
    words: Vec<Word>,
    /// Where in `words` each run of a context's rows starts and ends.
    runs: Per<ContextId, Vec<(usize, usize)>>,
}

impl LineBits {
    pub fn hit(&mut self, context: ContextId, file: FileId, numbits: &[u8]) -> Result<()> {
        if numbits.len() > i32::MAX as usize / 8 {
            return Err(Error::new("numbits has more lines than any file"));
        }
        let (whole, rest) = numbits.as_chunks();
        let last = rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        let union = self.unions.grown_to(file);
        if union.len() <= whole.len() {
            union.resize(whole.len() + 1, 0);
        }
        let start = self.words.len();
        let words = whole.iter().map(|&bytes| u64::from_le_bytes(bytes)).chain([last]);
        words.enumerate().filter(|&(_, bits)| bits != 0).for_each(|(index, bits)| {
            union[index] |= bits;
            self.words.push(Word { file, index: index as u32, bits });
        });
        let runs = self.runs.grown_to(context);
        match runs.last_mut() {
            Some((_, end)) if *end == start => *end = self.words.len(),
            _ => runs.push((start, self.words.len())),
        }
        Ok(())
    }

    pub fn into_matrix(mut self, names: &Names, tests: Tests) -> Result<Matrix> {
        let Tests { mut builder, contexts } = tests;
        // Each word of a union that is not zero has a table, from bit to requirement.
        let mut tables: Vec<[RequirementId; WORD_LINES]> = Vec::new();
        let mut table_of = Per::<FileId, Vec<u32>>::default();
        let mut label = String::new();
        for file in names.files_by_path() {
            for (index, &bits) in self.unions.grown_to(file).iter().enumerate() {
                table_of.grown_to(file).push(tables.len() as u32);
                let mut table = [RequirementId::default(); WORD_LINES];
                for bit in set_bits(bits) {
                    let point =
                        Point { file, line: (index * WORD_LINES + bit) as i32, target: None };
                    table[bit] = point.add_to(&mut builder, names, &mut label);
                }
                tables.extend((bits != 0).then_some(table));
            }
        }

        // A test's phases meet here, with a bit in `touched` for each table that they use.
        let mut merged = vec![0_u64; tables.len()];
        let mut touched = vec![0_u64; tables.len().div_ceil(WORD_LINES)];
        let (mut rows, mut row) = (Sets::new(builder.requirement_count()), Vec::new());
        for phases in contexts.iter() {
            let runs = phases.iter().filter_map(|context| self.runs.get(context.index())).flatten();
            for word in runs.flat_map(|&(start, end)| &self.words[start..end]) {
                let table = table_of[word.file][word.index as usize] as usize;
                merged[table] |= word.bits;
                touched[table / WORD_LINES] |= 1 << (table % WORD_LINES);
            }
            row.clear();
            for (index, marks) in touched.iter_mut().enumerate() {
                for table in set_bits(std::mem::take(marks)).map(|bit| index * WORD_LINES + bit) {
                    let (bits, table) = (std::mem::take(&mut merged[table]), &tables[table]);
                    row.extend(set_bits(bits).map(|bit| table[bit]));
                }
            }
            rows.push(Set::List(&row));
        }
        builder.build_with_rows(rows)
    }
}

/// It knows its length, so a vector takes it with no check for each item.
#[inline]
fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    (0..bits.count_ones()).map(move |_| {
        let bit = bits.trailing_zeros() as usize % WORD_LINES;
        bits &= bits - 1;
        bit
    })
}
