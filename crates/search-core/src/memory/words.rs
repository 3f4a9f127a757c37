//! Reading 32-bit words four at a time, or as bytes.
#![allow(unsafe_code)]

/// The same memory as bytes.
#[inline]
pub fn as_bytes(words: &[u32]) -> &[u8] {
    // SAFETY: the slices cover the same memory, and any bytes are valid as either type.
    unsafe { std::slice::from_raw_parts(words.as_ptr().cast(), size_of_val(words)) }
}

/// The same memory as bytes that can be changed.
#[inline]
pub fn as_bytes_mut(words: &mut [u32]) -> &mut [u8] {
    // SAFETY: the slices cover the same memory, and any bytes are valid as either type.
    unsafe { std::slice::from_raw_parts_mut(words.as_mut_ptr().cast(), size_of_val(words)) }
}

/// The four words from `at`, which wraps round if the number of words is a power of two.
#[inline]
pub fn four_at(words: &[u32], at: usize) -> &[u32; 4] {
    let last = words.len().checked_sub(4).expect("a table has cells");
    // SAFETY: the masked position is at most `last`, so four words follow it.
    unsafe { &*words.as_ptr().add(at & last).cast() }
}

/// A bit for each of four words whose `bits` equal `value`.
#[inline]
pub fn matching(four: &[u32; 4], bits: u32, value: u32) -> u32 {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE2, and the load, which needs no alignment, reads just the four.
    unsafe {
        use std::arch::x86_64::*;
        let words =
            _mm_and_si128(_mm_loadu_si128(four.as_ptr().cast()), _mm_set1_epi32(bits as i32));
        _mm_movemask_ps(_mm_castsi128_ps(_mm_cmpeq_epi32(words, _mm_set1_epi32(value as i32))))
            as u32
    }
    #[cfg(not(target_arch = "x86_64"))]
    matching_one_by_one(four, bits, value)
}

#[cfg(any(test, not(target_arch = "x86_64")))]
#[inline]
fn matching_one_by_one(four: &[u32; 4], bits: u32, value: u32) -> u32 {
    four.iter().rev().fold(0, |found, word| found << 1 | u32::from(word & bits == value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ways_of_matching_agree() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..1000 {
            let four = [(); 4].map(|()| random.u32(..8) << 29);
            let (bits, value) = (random.u32(..8) << 29, random.u32(..4) << 29);
            assert_eq!(matching(&four, bits, value), matching_one_by_one(&four, bits, value));
        }
    }
}
