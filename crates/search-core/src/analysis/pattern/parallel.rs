//! Building a table on many threads.

use rayon::prelude::*;

use super::build::{Shared, build, by_rank};
use super::expansion::{Batch, Job, Worker};
use super::table::PatternTable;
use crate::memory::account::Memory;
use crate::search::monitor::Monitor;
use crate::tuning::PATTERN_ROUND;
use crate::vocabulary::error::Error;
use crate::vocabulary::limits::Limits;
use crate::vocabulary::space::Reversible;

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
        build(space, targets, by_rank(), limits, rayon::current_num_threads(), share_batch)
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
        build(
            space,
            targets,
            Some((entries, entry)),
            limits,
            rayon::current_num_threads(),
            share_batch,
        )
    }
}

/// Has each worker expand an equal part of `batch`, if it is worth sharing out.
fn share_batch<S, E>(
    job: &Job<'_, S, E>,
    batch: &Batch<'_, S::State>,
    workers: &mut [Worker<S::State>],
    monitor: &mut Monitor,
) -> Shared
where
    S: Reversible<State: Send + Sync, Cost: TryInto<u8>> + Sync,
    E: Fn(&S::State) -> usize + Sync,
{
    let allowed = monitor.limits.expansions.saturating_sub(monitor.expanded);
    let (threads, count) = (workers.len(), allowed.min(batch.len() as u64) as usize);
    if count < monitor.limits.tuning.threaded_layer || threads == 1 {
        return Ok(None);
    }
    monitor.poll()?;
    let (count, bytes) = (count.min(threads * PATTERN_ROUND), monitor.memory.available() / threads);
    let work = workers.par_iter_mut().enumerate().with_max_len(1).map(|(at, worker)| {
        let part = batch.part(count * at / threads..count * (at + 1) / threads);
        let mut memory = Memory::new(0, bytes);
        (job.expand::<true>(part, worker, &mut memory), memory)
    });
    let mut first = Ok(());
    for ((ended, memory), worker) in work.collect::<Vec<_>>().into_iter().zip(workers) {
        monitor.memory.reclaim(&memory);
        first = first.and(worker.report(monitor)).and(ended);
    }
    first.map(|()| Some(count))
}
