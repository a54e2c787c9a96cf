//! Kernels on rows of 64-bit words, compiled for several processors and chosen at run time.

use multiversion::multiversion;

pub const WORD_BITS: usize = 64;

pub fn words_for(bits: usize) -> usize {
    bits.div_ceil(WORD_BITS)
}

#[inline]
pub fn has(words: &[u64], bit: usize) -> bool {
    words[bit / WORD_BITS] >> (bit % WORD_BITS) & 1 == 1
}

#[inline]
pub fn set(words: &mut [u64], bit: usize) {
    words[bit / WORD_BITS] |= 1 << (bit % WORD_BITS);
}

#[inline]
pub fn clear(words: &mut [u64], bit: usize) {
    words[bit / WORD_BITS] &= !(1 << (bit % WORD_BITS));
}

/// The positions of the set bits of one word, lowest first.
#[inline]
pub fn ones_of(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

/// The positions of the set bits of a row, lowest first.
#[inline]
pub fn ones(words: impl IntoIterator<Item = u64>) -> impl Iterator<Item = usize> {
    let in_word = |(index, word)| ones_of(word).map(move |bit| index * WORD_BITS + bit);
    words.into_iter().enumerate().flat_map(in_word)
}

#[multiversion(targets("x86_64+avx2+popcnt", "x86_64+popcnt"))]
pub fn count(words: &[u64]) -> usize {
    words.iter().map(|word| word.count_ones() as usize).sum()
}

/// Keeps in `words` only the bits of `other`, and counts them.
#[multiversion(targets("x86_64+avx2+popcnt", "x86_64+popcnt"))]
pub fn intersect(words: &mut [u64], other: &[u64]) -> usize {
    let mut left = 0;
    for (word, other) in words.iter_mut().zip(other) {
        *word &= other;
        left += word.count_ones() as usize;
    }
    left
}

#[multiversion(targets("x86_64+avx2+popcnt", "x86_64+popcnt"))]
pub fn distance(a: &[u64], b: &[u64]) -> usize {
    a.iter().zip(b).map(|(a, b)| (a ^ b).count_ones() as usize).sum()
}

#[multiversion(targets("x86_64+avx2+popcnt", "x86_64+popcnt"))]
pub fn shared(a: &[u64], b: &[u64]) -> usize {
    a.iter().zip(b).map(|(a, b)| (a & b).count_ones() as usize).sum()
}

/// Mirrors a square of 64 × 64 bits in its diagonal, by swapping ever smaller quadrants.
#[multiversion(targets("x86_64+avx2"))]
pub fn transpose_square(square: &mut [u64; WORD_BITS]) {
    swap_quadrants::<32>(square, 0x0000_0000_ffff_ffff);
    swap_quadrants::<16>(square, 0x0000_ffff_0000_ffff);
    swap_quadrants::<8>(square, 0x00ff_00ff_00ff_00ff);
    swap_quadrants::<4>(square, 0x0f0f_0f0f_0f0f_0f0f);
    swap_quadrants::<2>(square, 0x3333_3333_3333_3333);
    swap_quadrants::<1>(square, 0x5555_5555_5555_5555);
}

#[inline(always)]
fn swap_quadrants<const SIDE: usize>(square: &mut [u64; WORD_BITS], left_halves: u64) {
    for rows in square.chunks_exact_mut(2 * SIDE) {
        let (upper, lower) = rows.split_at_mut(SIDE);
        for (upper, lower) in upper.iter_mut().zip(lower) {
            let differing = ((*upper >> SIDE) ^ *lower) & left_halves;
            *upper ^= differing << SIDE;
            *lower ^= differing;
        }
    }
}
