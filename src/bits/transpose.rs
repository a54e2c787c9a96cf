//! Turns rows into columns.

use rayon::prelude::*;

use super::words::{self, WORD_BITS, words_for};
use super::{Id, Set, Sets};

/// One cache line of each dense row is transposed at a time.
const BAND_WORDS: usize = 8;
const BAND_BITS: usize = BAND_WORDS * WORD_BITS;
/// The hits of this many sparse columns fit the cache.
const GROUP_COLUMNS: usize = 1 << 13;
/// Below one hit in this many cells, moving single hits is less work than moving words.
const CELLS_PER_HIT_FOR_WORDS: u64 = 128;

/// The columns of the given `rows` of `sets`. Their members are positions in `rows`.
pub fn transpose<K: Id, M: Id>(sets: &Sets<K, M>, rows: &[K]) -> Sets<M, K> {
    let hits: u64 = rows.iter().map(|&row| u64::from(sets.size(row))).sum();
    let cells = rows.len() as u64 * sets.universe() as u64;
    if hits * CELLS_PER_HIT_FOR_WORDS > cells { by_words(sets, rows) } else { by_hits(sets, rows) }
}

/// Sorts the hits into groups of columns, and then each group into its columns. Going straight to
/// the columns would miss the cache at every hit.
fn by_hits<K: Id, M: Id>(sets: &Sets<K, M>, rows: &[K]) -> Sets<M, K> {
    let mut group_ends = vec![0; sets.universe().div_ceil(GROUP_COLUMNS)];
    for &row in rows {
        sets.get(row).iter().for_each(|column| group_ends[column.index() / GROUP_COLUMNS] += 1);
    }
    let hits = sizes_to_starts(&mut group_ends, 0);
    let (mut members, mut offsets) = (vec![K::default(); hits], vec![0; hits]);
    for (position, &row) in rows.iter().enumerate() {
        sets.get(row).iter().for_each(|column| {
            let end = &mut group_ends[column.index() / GROUP_COLUMNS];
            members[*end] = K::new(position);
            offsets[*end] = (column.index() % GROUP_COLUMNS) as u16;
            *end += 1;
        });
    }
    let (mut rest, mut start) = (&mut members[..], 0);
    let group = |end: usize| {
        let members = rest.split_off_mut(..end - start).expect("the groups add up to the hits");
        (members, std::mem::replace(&mut start, end)..end)
    };
    let groups: Vec<_> = group_ends.into_iter().map(group).collect();
    let mut ends = vec![0; sets.universe()];
    (groups, ends.par_chunks_mut(GROUP_COLUMNS)).into_par_iter().for_each(
        |((members, span), ends)| sort_group(members, &offsets[span.clone()], span.start, ends),
    );
    Sets::from_lists(rows.len(), members, &ends)
}

/// Sorts `members` by their columns' `offsets`. `ends` counts from `start`, where the group is.
fn sort_group<K: Id>(members: &mut [K], offsets: &[u16], start: usize, ends: &mut [usize]) {
    offsets.iter().for_each(|&offset| ends[usize::from(offset)] += 1);
    sizes_to_starts(ends, start);
    let unsorted = members.to_vec();
    for (member, &offset) in unsorted.into_iter().zip(offsets) {
        let end = &mut ends[usize::from(offset)];
        members[*end - start] = member;
        *end += 1;
    }
}

/// Returns where the last one ends.
fn sizes_to_starts(sizes: &mut [usize], start: usize) -> usize {
    sizes.iter_mut().fold(start, |start, size| start + std::mem::replace(size, start))
}

fn by_words<K: Id, M: Id>(sets: &Sets<K, M>, rows: &[K]) -> Sets<M, K> {
    let bands: Vec<usize> = (0..sets.universe()).step_by(BAND_BITS).collect();
    let mut columns = Sets::new(rows.len());
    // A few bands at a time, so that the result is never held twice.
    for bands in bands.chunks(8 * rayon::current_num_threads()) {
        let done: Vec<_> = bands.par_iter().map(|&first| band(sets, rows, first)).collect();
        done.iter().for_each(|band| columns.append(band));
    }
    columns
}

/// The [`BAND_BITS`] columns from `first` on, or as many as there are.
fn band<K: Id, M: Id>(sets: &Sets<K, M>, rows: &[K], first: usize) -> Sets<M, K> {
    let column_words = words_for(rows.len());
    let mut bits = vec![0; BAND_BITS * column_words];
    for (word, rows) in rows.chunks(WORD_BITS).enumerate() {
        let mut squares = [[0; WORD_BITS]; BAND_WORDS];
        for (position, &row) in rows.iter().enumerate() {
            for (square, bits) in squares.iter_mut().zip(band_of_row(sets.get(row), first)) {
                square[position] = bits;
            }
        }
        for (square, columns) in squares.iter_mut().zip(bits.chunks_mut(WORD_BITS * column_words)) {
            if *square != [0; WORD_BITS] {
                words::transpose_square(square);
                for (column, &bits) in columns.chunks_mut(column_words).zip(&*square) {
                    column[word] = bits;
                }
            }
        }
    }
    let mut columns = Sets::new(rows.len());
    for column in bits.chunks(column_words).take(sets.universe() - first) {
        columns.push(Set::Bits(column));
    }
    columns
}

fn band_of_row<M: Id>(row: Set<'_, M>, first: usize) -> [u64; BAND_WORDS] {
    let mut band = [0; BAND_WORDS];
    match row {
        Set::Bits(bits) => {
            band.iter_mut().zip(&bits[first / WORD_BITS..]).for_each(|(to, from)| *to = *from);
        }
        Set::List(list) => {
            let onwards = &list[list.partition_point(|id| id.index() < first)..];
            let offsets = onwards.iter().map(|id| id.index() - first);
            offsets.take_while(|&bit| bit < BAND_BITS).for_each(|bit| words::set(&mut band, bit));
        }
    }
    band
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::bits::{RequirementId, TestId, ids};
    use crate::random::stream;

    #[test]
    fn both_methods_give_the_columns_cell_by_cell() {
        for seed in 0..40 {
            let mut rng = stream(seed, 0);
            let widest = if seed < 4 { 3 * GROUP_COLUMNS } else { 1200 };
            let (height, width) = (rng.random_range(1..150), rng.random_range(1..widest));
            let mut sets = Sets::<TestId, RequirementId>::new(width);
            for _ in 0..height {
                let density = [0.0, 0.01, 0.04, 0.6][rng.random_range(0..4)];
                sets.push_unsorted(&mut ids(width).filter(|_| rng.random_bool(density)).collect());
            }
            let rows: Vec<TestId> = ids(height).step_by(1 + seed as usize % 2).collect();
            let columns = by_words(&sets, &rows);
            assert_eq!(columns, by_hits(&sets, &rows));
            for column in ids(width) {
                let has_column = |at: &TestId| sets.get(rows[at.index()]).contains(column);
                assert!(columns.get(column).iter().eq(ids(rows.len()).filter(has_column)));
            }
        }
    }
}
