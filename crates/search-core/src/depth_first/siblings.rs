//! Ordering and thinning the successors of one state, which wait on a stack.

use std::collections::HashMap;

use crate::depth_first::rules::Pending;
use crate::tuning::MANY_SIBLINGS;
use crate::vocabulary::cost::Cost;
use crate::vocabulary::objective::Objective;
use crate::vocabulary::stats::StopReason;
use crate::vocabulary::{HASHER, State};

/// Puts the best bound last, and of equal ones the first pushed.
#[inline(always)]
pub fn best_last<T, M: Cost>(siblings: &mut [Pending<T, M>], objective: Objective) {
    if siblings.len() > MANY_SIBLINGS {
        return sort_many(siblings, objective);
    }
    let f = |node: &Pending<T, M>| objective.total(node.g, node.h).unwrap_or(node.g);
    for next in 1..siblings.len() {
        let (mut at, own) = (next, f(&siblings[next]));
        while at > 0 && !objective.is_better(own, f(&siblings[at - 1])) {
            siblings.swap(at, at - 1);
            at -= 1;
        }
    }
}

/// The standard sort may panic on a partial order, so it is given magnitudes.
#[cold]
fn sort_many<T, M: Cost>(siblings: &mut [Pending<T, M>], objective: Objective) {
    let sign = if objective == Objective::Minimize { 1 } else { -1 };
    siblings.sort_by_cached_key(|node| {
        sign * objective
            .total(node.g, node.h)
            .and_then(M::magnitude)
            .map_or(0, |f| f.abs().to_bits() as i64)
    });
    siblings.reverse();
}

/// Keeps only the best of the successors, from `first` on, that have one state and one history.
/// Gives the length at which to do so again.
#[cold]
pub fn drop_repeats<T: State, M: Cost>(
    pending: &mut Vec<Pending<T, M>>,
    first: usize,
    objective: Objective,
) -> Result<usize, StopReason> {
    let (siblings, mut best, mut kept) =
        (&pending[first..], HashMap::with_hasher(HASHER), Vec::new());
    best.try_reserve(siblings.len())
        .and(kept.try_reserve(siblings.len()))
        .map_err(|_| StopReason::OutOfMemory)?;
    for (at, sibling) in siblings.iter().enumerate() {
        let best = best.entry((&sibling.state, sibling.history)).or_insert(at);
        if objective.is_better(sibling.g, siblings[*best].g) {
            *best = at;
        }
    }
    kept.extend(best.into_values());
    kept.sort_unstable();
    kept.iter().enumerate().for_each(|(to, &from)| pending.swap(first + to, first + from));
    pending.truncate(first + kept.len());
    Ok(pending.len() + kept.len().max(MANY_SIBLINGS))
}
