//! Lower bounds on the moves between two words.

use smallvec::SmallVec;

use crate::letters::Letter;

/// The positions at which two words of one length differ.
#[inline]
pub(crate) fn hamming_distance(a: &[Letter], b: &[Letter]) -> u32 {
    a.iter().zip(b).map(|(a, b)| u32::from(a != b)).sum()
}

/// The fewest changes, additions and drops between two words. The Hamming distance would
/// overestimate: `slate` is two edits from `later`, though they differ at all five positions.
pub(crate) fn edit_distance(a: &[Letter], b: &[Letter]) -> u32 {
    // `row[j]` is the distance from the part of `a` seen so far to the first `j` letters of `b`.
    let mut row: SmallVec<[u32; 32]> = (0..=b.len() as u32).collect();
    for from in a {
        let mut diagonal = row[0];
        row[0] += 1;
        for (j, to) in b.iter().enumerate() {
            let best = (diagonal + u32::from(from != to)).min(row[j].min(row[j + 1]) + 1);
            diagonal = std::mem::replace(&mut row[j + 1], best);
        }
    }
    row[b.len()]
}
