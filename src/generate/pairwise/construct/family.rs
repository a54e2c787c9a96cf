//! Covers tuples of three or more with a covering perfect hash family, which a search finds.
//!
//! In each block, a column is a vector over a finite field, and a row is its product with one
//! other vector. A set of columns is covered by any block in which its vectors are independent.
//! Every column's vectors start with 1, so the blocks share their constant rows.

use rand::RngExt;

use super::field::Field;
use crate::generate::pairwise::sets::advance;
use crate::generate::pairwise::space::{Level, Row};
use crate::random::Stream;
use crate::stop::TickLimit;

/// How many vectors are tried for each column of an uncovered set.
const DRAWS: usize = 6;

pub struct HashFamily<'a> {
    field: &'a Field,
    strength: usize,
    /// By block, then by column.
    vectors: Vec<Vec<Vec<usize>>>,
    sets: Vec<Vec<usize>>,
    sets_of: Vec<Vec<usize>>,
    /// For each set, a bit for each block that covers it.
    covers: Vec<u64>,
    matrix: Vec<usize>,
    ticks: u64,
}

pub const MOST_BLOCKS: usize = u64::BITS as usize;

pub fn rows(order: usize, strength: usize, blocks: usize) -> usize {
    (order.saturating_pow(strength as u32) - order).saturating_mul(blocks).saturating_add(order)
}

impl<'a> HashFamily<'a> {
    pub fn new(field: &'a Field, strength: usize, columns: usize, blocks: usize) -> Self {
        let (mut sets, mut sets_of) = (Vec::new(), vec![Vec::new(); columns]);
        let mut set: Vec<usize> = (0..strength).collect();
        loop {
            set.iter().for_each(|&column| sets_of[column].push(sets.len()));
            sets.push(set.clone());
            if !advance(&mut set, columns) {
                break;
            }
        }
        let (vectors, covers) = (vec![vec![Vec::new(); columns]; blocks], vec![0; sets.len()]);
        Self { field, strength, vectors, sets, sets_of, covers, matrix: Vec::new(), ticks: 0 }
    }

    /// Adds its work to `ticks`.
    pub fn find(
        mut self,
        random: &mut Stream,
        ticks: &mut u64,
        mut limit: TickLimit,
    ) -> Option<Vec<Row>> {
        let mut allows = |family: &mut Self| {
            *ticks += std::mem::take(&mut family.ticks);
            limit.allows(*ticks)
        };
        for block in 0..self.vectors.len() {
            self.vectors[block] = self.sets_of.iter().map(|_| self.draw(random)).collect();
            for set in 0..self.sets.len() {
                self.refresh(block, set);
                allows(&mut self).then_some(())?;
            }
        }
        loop {
            let open: Vec<usize> =
                (0..self.sets.len()).filter(|&set| self.covers[set] == 0).collect();
            if open.is_empty() {
                return Some(self.develop());
            }
            self.ticks += self.sets.len() as u64;
            allows(&mut self).then_some(())?;
            self.mend(open[random.random_range(0..open.len())], random);
        }
    }

    fn draw(&self, random: &mut Stream) -> Vec<usize> {
        let coordinate = |at| if at == 0 { 1 } else { random.random_range(0..self.field.order) };
        (0..self.strength).map(coordinate).collect()
    }

    fn is_covered(&mut self, block: usize, set: usize) -> bool {
        self.ticks += 4 * self.strength.pow(3) as u64;
        self.matrix.clear();
        self.matrix.extend(self.sets[set].iter().flat_map(|&column| &self.vectors[block][column]));
        self.field.is_regular(&mut self.matrix, self.strength)
    }

    fn refresh(&mut self, block: usize, set: usize) {
        let bit = u64::from(self.is_covered(block, set));
        self.covers[set] = self.covers[set] & !(1 << block) | bit << block;
    }

    /// Gives one column of an open set, in one block, the drawn vector that leaves fewest open.
    fn mend(&mut self, set: usize, random: &mut Stream) {
        let column = self.sets[set][random.random_range(0..self.strength)];
        let block = random.random_range(0..self.vectors.len());
        self.ticks += 3 * self.sets_of[column].len() as u64;
        let mut exposed = self.sets_of[column].clone();
        exposed.retain(|&set| self.covers[set] & !(1 << block) == 0);
        let open = exposed.iter().filter(|&&set| self.covers[set] == 0).count();
        let mut allowed = open + usize::from(random.random_ratio(1, 20));
        let (before, mut best) = (self.vectors[block][column].clone(), None);
        for _ in 0..DRAWS * self.field.order {
            self.ticks += 60;
            self.vectors[block][column] = self.draw(random);
            let failures = exposed.iter().filter(|&&set| !self.is_covered(block, set));
            let open = failures.take(allowed + 1).count();
            if open <= allowed && self.vectors[block][column] != before {
                (allowed, best) = (open, Some(self.vectors[block][column].clone()));
            }
        }
        let is_changed = best.is_some();
        self.vectors[block][column] = best.unwrap_or(before);
        if is_changed {
            self.sets_of[column].clone().into_iter().for_each(|set| self.refresh(block, set));
        }
    }

    fn develop(&self) -> Vec<Row> {
        let (order, mut rows) = (self.field.order, Vec::new());
        for (block, vectors) in self.vectors.iter().enumerate() {
            for index in (if block == 0 { 0 } else { order })..order.pow(self.strength as u32) {
                let factor = self.field.vector(index, self.strength);
                rows.push(
                    vectors.iter().map(|vector| self.field.dot(vector, &factor) as Level).collect(),
                );
            }
        }
        rows
    }
}
