//! A census on many threads.

use std::ops::Range;

use rayon::prelude::*;

use crate::analysis::census::{Census, take_census};
use crate::analysis::two_bits::TwoBits;
use crate::bfs::parallel::grow_on_threads;
use crate::search::monitor::Monitor;
use crate::search::workers::Workers;
use crate::tuning::CENSUS_GROUP;
use crate::tuning::threads::CENSUS_WORDS;
use crate::vocabulary::error::{Error, Interrupt};
use crate::vocabulary::limits::Limits;
use crate::vocabulary::space::StateSpace;

/// As [`census`](crate::census), on the current rayon pool once layers are large enough to gain.
///
/// The result is the same. With two bits a state, the limits on time and states and the cancel
/// flag are read between batches, of at most 2²⁰ expansions for each thread.
pub fn par_census<S: StateSpace<State: Send + Sync, Cost: Send + Sync> + Sync>(
    space: &S,
    starts: impl IntoIterator<Item = S::State>,
    limits: Limits,
) -> Result<Census<S::State>, Error> {
    let mut workers = Workers::default();
    let grow = |tree: &mut _, monitor: &mut _| {
        let grown = grow_on_threads(tree, space, &mut workers, monitor);
        // The census may start again in an array, with an empty account.
        grown.inspect_err(|_| workers.free(monitor))
    };
    take_census(space, starts, limits, grow, |array, size, monitor| {
        share_layer(array, size, space, monitor)
    })
}

/// Expands the array's layer of `size` states if that is worth sharing out, and gives the size of
/// the next.
fn share_layer<S: StateSpace + Sync>(
    array: &TwoBits,
    size: usize,
    space: &S,
    monitor: &mut Monitor,
) -> Result<Option<usize>, Interrupt> {
    let is_allowed = monitor.expanded + size as u64 <= monitor.limits.expansions;
    if size < (array.words() / 128).max(monitor.limits.tuning.threaded_layer)
        || !is_allowed
        || rayon::current_num_threads() == 1
    {
        return Ok(None);
    }
    let (threads, mut next_size) = (rayon::current_num_threads(), 0);
    rayon::scope(|_| {
        for first in (0..array.words()).step_by(threads * CENSUS_WORDS) {
            monitor.poll()?;
            let end = array.words().min(first + threads * CENSUS_WORDS);
            let step = (end - first).div_ceil(threads * 64).max(64);
            let [expanded, generated, reached] = (first..end)
                .into_par_iter()
                .step_by(step)
                .with_max_len(1)
                .map(|start| expand_words(array, start..end.min(start + step), space))
                .try_reduce(|| [0; 3], |a, b| Ok([a[0] + b[0], a[1] + b[1], a[2] + b[2]]))?;
            monitor.expanded += expanded;
            monitor.generated += generated;
            monitor.store_many(reached as usize)?;
            next_size += reached as usize;
        }
        Ok(Some(next_size))
    })
}

/// Expands the layer's states in `words`. Counts them, their moves and the new states.
fn expand_words<S: StateSpace>(
    array: &TwoBits,
    words: Range<usize>,
    space: &S,
) -> Result<[u64; 3], Interrupt> {
    let index = space.state_index().ok_or(Error::SpaceChanged)?;
    let (mut layer, mut counts) = (array.layer(words), [0; 3]);
    let (mut group, mut ranks) =
        (Vec::with_capacity(CENSUS_GROUP), Vec::with_capacity(16 * CENSUS_GROUP));
    loop {
        group.clear();
        group.extend(layer.by_ref().take(CENSUS_GROUP));
        if group.is_empty() {
            return Ok(counts);
        }
        let reached = array.expand::<true, S>(space, &index, &group, &mut ranks, false)?;
        counts[0] += group.len() as u64;
        counts[1] += reached.generated;
        counts[2] += reached.new as u64;
    }
}
