//! A census on many threads.

use std::ops::Range;

use rayon::prelude::*;

use crate::analysis::census::{Census, Workers, take_census};
use crate::analysis::two_bits::{GROUP, TwoBits};
use crate::bfs::threads::Crew;
use crate::bfs::tree::Tree;
use crate::search::monitor::{Interrupt, Monitor};
use crate::vocabulary::error::{Error, Fault};
use crate::vocabulary::limits::Limits;
use crate::vocabulary::space::StateSpace;

/// The most words of the array that a thread scans between two looks at the limits.
const MOST_WORDS: usize = 1 << 15;

/// As [`census`](crate::census), on the current rayon pool once layers are large enough to gain.
///
/// The result is the same. With two bits a state, the limits on time and states and the cancel
/// flag are read between batches, of at most 2²⁰ expansions for each thread.
pub fn par_census<S: StateSpace<State: Send + Sync> + Sync>(
    space: &S,
    starts: impl IntoIterator<Item = S::State>,
    limits: Limits,
) -> Result<Census<S::State>, Error> {
    take_census(space, starts, limits, Crew::default())
}

impl<S: StateSpace<State: Send + Sync> + Sync> Workers<S> for Crew<S::State> {
    fn grow(
        &mut self,
        tree: &mut Tree<S::State>,
        space: &S,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        Crew::grow(self, tree, space, monitor)
    }

    fn sweep(
        &self,
        array: &TwoBits,
        size: usize,
        space: &S,
        monitor: &mut Monitor,
    ) -> Result<Option<usize>, Interrupt> {
        let is_allowed = monitor.expanded + size as u64 <= monitor.limits.expansions;
        if size < (array.words() / 128).max(4096)
            || !is_allowed
            || rayon::current_num_threads() == 1
        {
            return Ok(None);
        }
        let (threads, mut next_size) = (rayon::current_num_threads(), 0);
        rayon::scope(|_| {
            for first in (0..array.words()).step_by(threads * MOST_WORDS) {
                monitor.poll()?;
                let end = array.words().min(first + threads * MOST_WORDS);
                let step = (end - first).div_ceil(threads * 64).max(64);
                let [expanded, generated, reached] = (first..end)
                    .into_par_iter()
                    .step_by(step)
                    .with_max_len(1)
                    .map(|start| sweep_words(array, start..end.min(start + step), space))
                    .try_reduce(|| [0; 3], |a, b| Ok([a[0] + b[0], a[1] + b[1], a[2] + b[2]]))?;
                monitor.expanded += expanded;
                monitor.generated += generated;
                monitor.store_many(reached as usize)?;
                next_size += reached as usize;
            }
            Ok(Some(next_size))
        })
    }
}

/// Expands the layer's states in `words`. Counts them, their moves and the new states.
fn sweep_words<S: StateSpace>(
    array: &TwoBits,
    words: Range<usize>,
    space: &S,
) -> Result<[u64; 3], Fault> {
    let index = space.state_index().ok_or(Error::SpaceChanged)?;
    let (mut layer, mut counts) = (array.layer(words), [0; 3]);
    let (mut group, mut ranks) = (Vec::with_capacity(GROUP), Vec::with_capacity(16 * GROUP));
    loop {
        group.clear();
        group.extend(layer.by_ref().take(GROUP));
        if group.is_empty() {
            return Ok(counts);
        }
        let reached = array.expand::<true, S>(space, &index, &group, &mut ranks, false)?;
        counts[0] += group.len() as u64;
        counts[1] += reached.generated;
        counts[2] += reached.new as u64;
    }
}
