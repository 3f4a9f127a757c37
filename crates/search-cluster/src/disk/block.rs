//! The compression of a few thousand sorted states.
//!
//! Neighbours in sorted order start alike. So a head is stored as its difference from the one
//! before, in as many bits as that takes, and a tail as what follows the bytes that it shares with
//! the one before.

use serde::{Deserialize, Serialize};

use crate::identity::encode;
use crate::packed::Key;

/// The bits that give the width of a difference.
const WIDTH_BITS: u32 = 6;

/// The width that stands for all 64 bits, stored in full.
const FULL_WIDTH: u32 = 63;

/// Bits are read and written sixteen bytes at a time.
const WINDOW: usize = 16;

#[derive(Serialize, Deserialize)]
struct Header {
    states: u16,
    /// The low bits that are zero in every head, and are left out.
    shift: u8,
    has_tails: bool,
}

/// The bits that are stored of a difference of `width`, and its leading one, which is not.
#[inline(always)]
fn layout(width: u32) -> (u32, u64) {
    match width {
        FULL_WIDTH => (64, 0),
        _ => (width.saturating_sub(1), 1 << width >> 1),
    }
}

/// Makes `out` the compressed form of `keys`, which are sorted.
pub fn compress<K: Key>(keys: &[K], out: &mut Vec<u8>) {
    let shift = keys.iter().fold(0, |bits, key| bits | key.head()).trailing_zeros().min(63);
    let has_tails = keys.iter().any(|key| !key.tail().is_empty());
    let states = keys.len().try_into().expect("a block is small");
    out.clear();
    out.extend(encode(&Header { states, shift: shift as u8, has_tails }));

    let mut end = out.len();
    out.resize(end + 9 * keys.len() + WINDOW, 0);
    let (mut previous, mut pending, mut filled) = (0, 0_u128, 0);
    for key in keys {
        let difference = (key.head() - previous) >> shift;
        previous = key.head();
        let width = (u64::BITS - difference.leading_zeros()).min(FULL_WIDTH);
        let (bits, leading_one) = layout(width);
        pending |=
            (u128::from(difference ^ leading_one) << WIDTH_BITS | u128::from(width)) << filled;
        filled += WIDTH_BITS + bits;
        out[end..end + WINDOW].copy_from_slice(&pending.to_le_bytes());
        end += filled as usize / 8;
        pending >>= filled / 8 * 8;
        filled %= 8;
    }
    out.truncate(end + usize::from(filled > 0));

    if has_tails {
        let mut previous: &[u8] = &[];
        for tail in keys.iter().map(K::tail) {
            let shared = tail.iter().zip(previous).take_while(|(a, b)| a == b).count();
            let written = postcard::to_extend(&(shared, &tail[shared..]), std::mem::take(out));
            *out = written.expect("postcard can write numbers and bytes");
            previous = tail;
        }
    }
}

/// Adds the states of a block to `keys`. `None` if `bytes` are not a block.
pub fn decompress<K: Key>(bytes: &[u8], keys: &mut Vec<K>) -> Option<()> {
    let (Header { states, shift, has_tails }, bytes) = postcard::take_from_bytes(bytes).ok()?;
    let (first, mut head, mut position) = (keys.len(), 0_u64, 0);
    keys.extend((0..states).map(|_| {
        let (window, skipped) = (window(bytes, position / 8), position as u32 % 8);
        let (bits, leading_one) = layout((window as u32 >> skipped) % (1 << WIDTH_BITS));
        let mask = !u64::MAX.unbounded_shl(bits);
        let difference = (window >> (skipped + WIDTH_BITS)) as u64 & mask | leading_one;
        position += (WIDTH_BITS + bits) as usize;
        head = head.wrapping_add(difference.wrapping_shl(shift.into()));
        K::new(head, &[])
    }));

    let mut bytes = bytes.get(position.div_ceil(8)..)?;
    if has_tails {
        let mut tail = Vec::new();
        for key in &mut keys[first..] {
            let ((shared, rest), unread): ((usize, &[u8]), _) =
                postcard::take_from_bytes(bytes).ok()?;
            tail.truncate(shared);
            tail.extend_from_slice(rest);
            (*key, bytes) = (K::new(key.head(), &tail), unread);
        }
    }
    bytes.is_empty().then_some(())
}

/// The sixteen bytes from `start` on, with zeros past the end.
#[inline(always)]
fn window(bytes: &[u8], start: usize) -> u128 {
    let rest = bytes.get(start..).unwrap_or_default();
    match rest.first_chunk() {
        Some(&window) => u128::from_le_bytes(window),
        None => rest.iter().rev().fold(0, |window, &byte| window << 8 | u128::from(byte)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::packed::Packed;

    #[test]
    fn blocks_come_back_as_they_were() {
        let mut random = fastrand::Rng::with_seed(1);
        for case in 0..2000 {
            let (low, high) = (random.u32(..64), random.u32(..64));
            let mut keys: Vec<_> = (0..random.usize(1..20))
                .map(|_| {
                    let head = [0, u64::MAX, 1 << 62, random.u64(..)][random.usize(..8).min(3)];
                    let length = random.usize(..=case % 3 * 100);
                    let tail: Vec<_> = (0..length).map(|_| random.u8(..2)).collect();
                    Packed::new(
                        head >> (high * (case as u32 % 2)) << (low * (case as u32 % 5 / 3)),
                        &tail,
                    )
                })
                .collect();
            keys.sort();
            let (mut bytes, mut copy) = (Vec::new(), Vec::<Packed>::new());
            compress(&keys, &mut bytes);
            assert_eq!(decompress(&bytes, &mut copy), Some(()));
            assert_eq!(copy, keys);
            assert_eq!(decompress(&bytes[..bytes.len() - 1], &mut copy), None);
        }
    }
}
