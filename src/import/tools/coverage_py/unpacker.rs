//! Turns one test's words of lines into its ascending requirements.

use multiversion::multiversion;

use super::contexts::FileId;
use crate::bits::{Id, Per, RequirementId};

pub const WORD_LINES: usize = u64::BITS as usize;

/// Some of 64 lines of a file.
#[derive(Clone, Copy)]
pub struct Word {
    pub file: FileId,
    pub index: u32,
    pub bits: u64,
}

/// One for each word of each file.
struct Slot {
    /// The lines that are requirements, and the id of the first.
    union: u64,
    first: usize,
    /// Where the phases of a test meet.
    merged: u64,
}

pub struct Unpacker {
    pub requirements: usize,
    slots: Vec<Slot>,
    first_slots: Per<FileId, usize>,
    /// A bit for each slot in which something is merged.
    touched: Vec<u64>,
    row: Vec<RequirementId>,
}

impl Unpacker {
    /// Numbers the lines of `unions` in the order of `files`.
    pub fn new(unions: &Per<FileId, Vec<u64>>, files: &[FileId]) -> Self {
        let (mut slots, mut requirements) = (Vec::new(), 0);
        let mut first_slots = Per::filled(0, files.len());
        for &file in files {
            first_slots[file] = slots.len();
            for &union in &unions[file] {
                slots.push(Slot { union, first: requirements, merged: 0 });
                requirements += union.count_ones() as usize;
            }
        }
        let touched = vec![0; slots.len().div_ceil(WORD_LINES)];
        Self { requirements, slots, first_slots, touched, row: Vec::new() }
    }

    pub fn merge(&mut self, words: &[Word]) {
        for word in words {
            let slot = self.first_slots[word.file] + word.index as usize;
            self.slots[slot].merged |= word.bits;
            self.touched[slot / WORD_LINES] |= 1 << (slot % WORD_LINES);
        }
    }

    /// All that was merged since the last call.
    pub fn take_row(&mut self) -> &[RequirementId] {
        self.row.clear();
        unpack(&mut self.slots, &mut self.touched, &mut self.row);
        &self.row
    }
}

/// A line's id follows from the count of the requirements below it. A table would leave the cache.
#[multiversion(targets("x86_64+bmi1+popcnt", "x86_64+popcnt"))]
fn unpack(slots: &mut [Slot], touched: &mut [u64], row: &mut Vec<RequirementId>) {
    for (index, marks) in touched.iter_mut().enumerate() {
        for bit in set_bits(std::mem::take(marks)) {
            let Slot { union, first, ref mut merged } = slots[index * WORD_LINES + bit];
            let mut bits = std::mem::take(merged);
            row.extend((0..bits.count_ones()).map(move |_| {
                let below = (bits - 1) & !bits;
                bits &= bits - 1;
                RequirementId::new(first + (union & below).count_ones() as usize)
            }));
        }
    }
}

#[inline]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    (0..bits.count_ones()).map(move |_| {
        let bit = bits.trailing_zeros() as usize;
        bits &= bits - 1;
        bit
    })
}
