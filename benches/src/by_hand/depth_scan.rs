//! The scan by depth with which cube solvers fill their tables. Every move must cost one and have
//! an inverse, and every rank must be a state.

const UNSEEN: u8 = u8::MAX;

/// Each rank's distance from rank 0. With `looks_back`, once the last layer is larger than a
/// quarter of the unseen ranks, each of those looks for one neighbour in that layer instead.
pub fn depth_scan<I: Iterator<Item = usize>>(
    count: usize,
    looks_back: bool,
    moves: impl Fn(usize) -> I,
) -> Vec<u8> {
    let mut table = vec![UNSEEN; count];
    table[0] = 0;
    let (mut depth, mut layer, mut unseen) = (0, 1, count - 1);
    while unseen > 0 {
        let is_backward = looks_back && layer > unseen / 4;
        layer = 0;
        for rank in 0..count {
            if is_backward {
                if table[rank] == UNSEEN && moves(rank).any(|next| table[next] == depth) {
                    (table[rank], layer) = (depth + 1, layer + 1);
                }
            } else if table[rank] == depth {
                moves(rank).for_each(|next| {
                    if table[next] == UNSEEN {
                        (table[next], layer) = (depth + 1, layer + 1);
                    }
                });
            }
        }
        (depth, unseen) = (depth + 1, unseen - layer);
    }
    table
}
