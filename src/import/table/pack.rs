//! Turns a run of cells like `,0,1,1` into bits.

/// Each cell is a separator and a digit.
const CELL_BYTES: usize = 2;
const WORD_BYTES: usize = 64 * CELL_BYTES;

/// Fills `words`, one bit for each of the `cells` that `text` starts with, and returns their
/// length in bytes. `None` unless every cell is the separator and then `0` or `1`.
pub fn pack_cells(text: &[u8], cells: usize, separator: u8, words: &mut [u64]) -> Option<usize> {
    let (whole, rest) = text.get(..cells * CELL_BYTES)?.as_chunks::<WORD_BYTES>();
    let (whole_words, last_word) = words.split_at_mut(whole.len());
    let mut last = [[separator, b'0']; 64];
    last.as_flattened_mut()[..rest.len()].copy_from_slice(rest);
    let (last, _) = last.as_flattened().as_chunks::<WORD_BYTES>();
    // The end goes first: a row that is not plain is nearly always out of step there.
    (pack(last, separator, last_word) && pack(whole, separator, whole_words))
        .then_some(cells * CELL_BYTES)
}

#[allow(unsafe_code)]
fn pack(text: &[[u8; WORD_BYTES]], separator: u8, words: &mut [u64]) -> bool {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has AVX2, which is all that the function asks.
        return unsafe { pack_avx2(text, separator, words) };
    }
    pack_portable(text, separator, words)
}

/// Four cells at a time, in a 64-bit register.
fn pack_portable(text: &[[u8; WORD_BYTES]], separator: u8, words: &mut [u64]) -> bool {
    const EACH_CELL: u64 = 0x0001_0001_0001_0001;
    /// Moves the bits 0, 16, 32 and 48 to 48, 49, 50 and 51.
    const GATHER: u64 = 1 << 48 | 1 << 33 | 1 << 18 | 1 << 3;
    let all_misses = EACH_CELL * u64::from(u16::from_le_bytes([separator, b'0']));
    let mut seen = 0;
    for (cells, word) in text.iter().zip(words) {
        *word = 0;
        for (index, four) in cells.as_chunks::<8>().0.iter().enumerate() {
            let difference = u64::from_le_bytes(*four) ^ all_misses;
            seen |= difference;
            *word |= ((difference >> 8).wrapping_mul(GATHER) >> 48 & 0xf) << (4 * index);
        }
    }
    seen & !(EACH_CELL << 8) == 0
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[allow(unsafe_code)]
fn pack_avx2(text: &[[u8; WORD_BYTES]], separator: u8, words: &mut [u64]) -> bool {
    use std::arch::x86_64::*;

    let all_misses = _mm256_set1_epi16(i16::from_le_bytes([separator, b'0']));
    let mut seen = _mm256_setzero_si256();
    let mut hits_in_sign_bits = |sixteen: &[u8; 32]| {
        // SAFETY: `sixteen` is 32 readable bytes, and this load needs no alignment.
        let cells = unsafe { _mm256_loadu_si256(sixteen.as_ptr().cast()) };
        let difference = _mm256_xor_si256(cells, all_misses);
        seen = _mm256_or_si256(seen, difference);
        _mm256_slli_epi16::<7>(difference)
    };
    for (cells, word) in text.iter().zip(words) {
        let vectors = cells.as_chunks::<32>().0;
        let mut half = |first: usize| {
            let (a, b) =
                (hits_in_sign_bits(&vectors[first]), hits_in_sign_bits(&vectors[first + 1]));
            // Packing interleaves the 128-bit lanes of its operands; the permutation undoes that.
            let bytes = _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi16(a, b));
            u64::from(_mm256_movemask_epi8(bytes) as u32)
        };
        *word = half(0) | half(2) << 32;
    }
    _mm256_testz_si256(seen, _mm256_set1_epi16(!0x0100)) == 1
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::bits::words::{has, words_for};
    use crate::random::stream;

    #[test]
    fn every_cell_becomes_its_bit() {
        let mut rng = stream(0, 0);
        for cells in 0..300 {
            let hits: Vec<bool> = (0..cells).map(|_| rng.random()).collect();
            let text: Vec<u8> = hits.iter().flat_map(|&hit| [b';', b'0' + u8::from(hit)]).collect();
            let mut words = vec![u64::MAX; words_for(cells)];
            assert_eq!(pack_cells(&text, cells, b';', &mut words), Some(text.len()));
            assert!(
                (0..words.len() * 64).all(|bit| has(&words, bit) == (hits.get(bit) == Some(&true)))
            );
        }
    }

    #[test]
    fn the_vector_kernel_and_its_safe_twin_agree_on_every_byte_in_every_place() {
        let mut rng = stream(1, 0);
        let plain: [u8; WORD_BYTES] =
            std::array::from_fn(
                |at| if at % 2 == 0 { b',' } else { b'0' + rng.random_range(0..2) },
            );
        for at in 0..WORD_BYTES {
            for byte in 0..=u8::MAX {
                let mut text = [plain; 2];
                text[at % 2][at] = byte;
                let is_plain = if at % 2 == 0 { byte == b',' } else { b"01".contains(&byte) };
                let (mut fast, mut safe) = ([0; 2], [0; 2]);
                assert_eq!(pack(&text, b',', &mut fast), is_plain);
                assert_eq!(pack_portable(&text, b',', &mut safe), is_plain);
                assert!(!is_plain || fast == safe);
            }
        }
    }
}
