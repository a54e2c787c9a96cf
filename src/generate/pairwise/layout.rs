//! Numbers the tuples of all sets, and finds those that a row holds.

use std::ops::Range;

use super::space::{Assignment, Level, decode, encode};

/// A column's part in a tuple's number: its value times the stride.
#[derive(Clone, Copy, Default)]
pub struct ColumnStride {
    pub column: u32,
    pub stride: u32,
}

/// A set, as one of its columns sees it.
#[derive(Clone, Copy)]
pub struct SetMembership {
    pub set: u32,
    pub stride: u32,
    first: u32,
}

pub struct TupleLayout {
    pub sizes: Vec<usize>,
    pub sets: Vec<Vec<usize>>,
    /// The most columns in a set.
    pub width: usize,
    starts: Vec<usize>,
    links: Vec<Vec<SetMembership>>,
    /// The other columns of each link, padded to one length with strides of 0.
    partners: Vec<Vec<ColumnStride>>,
}

impl TupleLayout {
    pub fn new(sizes: Vec<usize>, sets: Vec<Vec<usize>>) -> Self {
        let width = sets.iter().map(Vec::len).max().unwrap_or(0).max(2);
        let mut links = vec![Vec::new(); sizes.len()];
        let mut partners = vec![Vec::new(); sizes.len()];
        let (mut starts, mut terms) = (vec![0], Vec::new());
        for (index, set) in sets.iter().enumerate() {
            let mut stride = 1;
            terms.clear();
            for &column in set.iter().rev() {
                terms.push(ColumnStride { column: column as u32, stride: stride as u32 });
                stride *= sizes[column];
            }
            let first = starts[index];
            for member in &terms {
                let column = member.column as usize;
                links[column].push(SetMembership {
                    set: index as u32,
                    stride: member.stride,
                    first: first as u32,
                });
                partners[column].extend(terms.iter().filter(|term| term.column != member.column));
                partners[column].resize(links[column].len() * (width - 1), ColumnStride::default());
            }
            starts.push(first + stride);
        }
        Self { sizes, sets, width, starts, links, partners }
    }

    pub fn tuples(&self) -> usize {
        self.starts[self.sets.len()]
    }

    pub fn range(&self, set: usize) -> Range<usize> {
        self.starts[set]..self.starts[set + 1]
    }

    pub fn cells(&self, set: usize, tuple: usize) -> Vec<Assignment> {
        decode(&self.sets[set], &self.sizes, tuple - self.starts[set])
    }

    /// The tuple that a row holds in a set.
    pub fn tuple(&self, set: usize, row: &[Level]) -> usize {
        let cells = self.sets[set].iter().map(|&column| (column, row[column]));
        self.starts[set] + encode(cells, &self.sizes)
    }

    pub fn degree(&self, column: usize) -> usize {
        self.links[column].len()
    }

    /// The sets of a column, each with its other columns.
    #[inline]
    pub fn around(&self, column: usize) -> impl Iterator<Item = (&SetMembership, &[ColumnStride])> {
        self.links[column].iter().zip(self.partners[column].chunks_exact(self.width - 1))
    }
}

impl SetMembership {
    /// The tuple that the row would hold if the link's own column had value 0.
    #[inline]
    pub fn base(&self, partners: &[ColumnStride], row: &[Level]) -> usize {
        let parts = partners.iter().map(|term| term.stride * row[term.column as usize]);
        (self.first + parts.sum::<u32>()) as usize
    }
}
