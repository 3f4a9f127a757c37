//! Building a table on many threads.

use rayon::prelude::*;

use super::build::{Job, Lane, Layer, OneThread, Workers, build, whole};
use super::table::PatternTable;
use crate::memory::account::Memory;
use crate::search::monitor::Monitor;
use crate::vocabulary::error::{Error, Interrupt};
use crate::vocabulary::limits::Limits;
use crate::vocabulary::space::Reversible;

/// Fewer states than this are not worth sharing out.
const SMALLEST_ROUND: usize = 1024;
/// The most states that a thread expands between two looks at the limits.
const SHARE: usize = 16_384;

impl PatternTable {
    /// As [`build`](Self::build), on the current rayon pool. It gives the same table.
    ///
    /// Limits are looked at each time a thread has expanded up to 16,384 states.
    pub fn par_build<S>(
        space: &S,
        targets: impl IntoIterator<Item = S::State>,
        limits: Limits,
    ) -> Result<Self, Error>
    where
        S: Reversible<State: Send + Sync, Cost: TryInto<u8>> + Sync,
    {
        build(space, targets, whole(), limits, &Pool)
    }

    /// As [`build_minimized`](Self::build_minimized), on the current rayon pool.
    pub fn par_build_minimized<S>(
        space: &S,
        targets: impl IntoIterator<Item = S::State>,
        entries: usize,
        entry: impl Fn(&S::State) -> usize + Sync,
        limits: Limits,
    ) -> Result<Self, Error>
    where
        S: Reversible<State: Send + Sync, Cost: TryInto<u8>> + Sync,
    {
        build(space, targets, Some((entries, entry)), limits, &Pool)
    }
}

struct Pool;

impl<S, E> Workers<S, E> for Pool
where
    S: Reversible<State: Send + Sync, Cost: TryInto<u8>> + Sync,
    E: Fn(&S::State) -> usize + Sync,
{
    fn lanes(&self) -> usize {
        rayon::current_num_threads()
    }

    fn advance(
        &self,
        job: &Job<'_, S, E>,
        layer: &mut Layer<'_, S::State>,
        lanes: &mut [Lane<S::State>],
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let allowed = monitor.limits.expansions.saturating_sub(monitor.expanded);
        let round = allowed.min(layer.left as u64) as usize;
        if round < SMALLEST_ROUND || lanes.len() == 1 {
            return OneThread.advance(job, layer, lanes, monitor);
        }
        monitor.poll()?;
        let (share, distance) = ((round / lanes.len()).clamp(1, SHARE), layer.distance);
        let bytes = monitor.memory.available() / lanes.len();
        let shares: Vec<_> = lanes.iter().map(|_| layer.take(share)).collect();
        let work = lanes.par_iter_mut().zip(shares).with_max_len(1).map(|(lane, states)| {
            let mut memory = Memory::new(0, bytes);
            (job.expand::<true>(states, distance, lane, &mut memory), memory)
        });
        for ((ended, memory), lane) in work.collect::<Vec<_>>().into_iter().zip(lanes) {
            monitor.memory.reclaim(&memory);
            lane.report(monitor)?;
            ended?;
        }
        Ok(())
    }
}
