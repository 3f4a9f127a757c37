//! Dijkstra's algorithm from the targets backward, with a byte for each distance.
//!
//! The open list is a bucket of states for each value of that byte. If the buckets grow large and
//! the index can unrank, they are dropped: the table itself says which ranks lie at each distance.

use std::sync::atomic::AtomicU8;

use super::cells::{BLOCK, FAR, cell, far_cells, lower, next_distance, scan};
use super::expansion::{Batch, Job, Worker, with_representative};
use super::table::PatternTable;
use crate::memory::account::Host;
use crate::search::monitor::{Monitor, Slice};
use crate::tuning::{PATTERN_GROUP, PATTERN_ROUND, RANKS_PER_SPARE_BYTE};
use crate::vocabulary::error::{Error, Interrupt};
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::limits::Limits;
use crate::vocabulary::space::Reversible;
use crate::vocabulary::stats::StopReason;

impl PatternTable {
    /// The distance to the nearest of `targets` for each rank of the abstract `space`.
    ///
    /// The space needs a [`state_index`](crate::StateSpace::state_index) and integer costs, which may
    /// be zero. The table is consistent. A limit gives [`Error::Stopped`]; that on depth bounds the
    /// distance.
    ///
    /// Building holds a byte for each rank. If the index can [`unrank`](StateIndex::unrank) it
    /// needs little more, and is several times as fast. Otherwise it also holds the open states.
    ///
    /// In a [`Symmetric`](crate::Symmetric) space, a canonical state gets its distance to the
    /// nearest member of a target's class, which is where a search of that space ends. Any other
    /// state gets at most its distance to `targets`.
    pub fn build<S: Reversible<Cost: TryInto<u8>>>(
        space: &S,
        targets: impl IntoIterator<Item = S::State>,
        limits: Limits,
    ) -> Result<Self, Error> {
        build(space, targets, by_rank(), limits, 1, |_, _, _, _| Ok(None))
    }

    /// As [`build`](Self::build), with `entries` entries: each is the least distance of the states
    /// to which `entry` gives its number.
    ///
    /// So the abstract space can track something that the table forgets, such as the blank of a
    /// sliding puzzle. The table never overestimates, but it need not be consistent.
    pub fn build_minimized<S: Reversible<Cost: TryInto<u8>>>(
        space: &S,
        targets: impl IntoIterator<Item = S::State>,
        entries: usize,
        entry: impl Fn(&S::State) -> usize,
        limits: Limits,
    ) -> Result<Self, Error> {
        build(space, targets, Some((entries, entry)), limits, 1, |_, _, _, _| Ok(None))
    }
}

/// The count and the numbering of the entries, if they are not the ranks.
pub type Minimized<E> = Option<(usize, E)>;

pub fn by_rank<T>() -> Minimized<fn(&T) -> usize> {
    None
}

/// `share` may have the workers expand the first states of a batch, and then says how many.
pub fn build<S: Reversible<Cost: TryInto<u8>>, E: Fn(&S::State) -> usize>(
    space: &S,
    targets: impl IntoIterator<Item = S::State>,
    minimized: Minimized<E>,
    limits: Limits,
    threads: usize,
    share: impl Fn(
        &Job<'_, S, E>,
        &Batch<'_, S::State>,
        &mut [Worker<S::State>],
        &mut Monitor,
    ) -> Shared,
) -> Result<PatternTable, Error> {
    let mut monitor = Monitor::running(limits);
    let run = || {
        let count = space.state_index().ok_or(Error::MissingIndex)?.count();
        let distances = far_cells(count, &mut monitor)?;
        let minimized = match minimized {
            Some((entries, entry)) => Some((far_cells(entries, &mut monitor)?, entry)),
            None => None,
        };
        let job = Job { space, distances, minimized, distance: 0 };
        let workers = (0..threads).map(|_| Worker::new()).collect();
        let mut builder = Builder { job, workers, share, monitor: &mut monitor };
        builder.run(targets)?;
        Ok(builder.job.minimized.map_or(builder.job.distances, |(entries, _)| entries))
    };
    let cells = run().map_err(|interrupt| monitor.error(interrupt))?;
    Ok(PatternTable::from_entries(cells.into_iter().map(AtomicU8::into_inner).collect()))
}

/// How many states threads expanded, if they were used.
pub type Shared = Result<Option<usize>, Interrupt>;

struct Builder<'a, S: Reversible, E, F> {
    job: Job<'a, S, E>,
    workers: Vec<Worker<S::State>>,
    share: F,
    monitor: &'a mut Monitor,
}

impl<S, E, F> Builder<'_, S, E, F>
where
    S: Reversible<Cost: TryInto<u8>>,
    E: Fn(&S::State) -> usize,
    F: Fn(&Job<'_, S, E>, &Batch<'_, S::State>, &mut [Worker<S::State>], &mut Monitor) -> Shared,
{
    /// Buckets go first even if the table can be scanned, since a scan of a sparse table, or of one
    /// with many thin layers, would cost more than all the expansions.
    fn run(&mut self, targets: impl IntoIterator<Item = S::State>) -> Result<(), Interrupt> {
        let (space, held) = (self.job.space, self.monitor.memory.held());
        let index = space.state_index().ok_or(Error::SpaceChanged)?;
        let mut targets = targets.into_iter().filter(|target| space.allows(target)).peekable();
        let first = targets.peek().map(|target| index.rank(target));
        let can_scan =
            first.is_some_and(|rank| rank < index.count() && index.unrank(rank).is_some());
        let limit = self.monitor.memory.limit;
        let spare = self.monitor.memory.available().min(index.count() / RANKS_PER_SPARE_BYTE);
        if can_scan {
            self.monitor.memory.limit = held + spare;
        }
        let mut closed = 0;
        match self.open(&index, targets).and_then(|()| self.by_buckets(&mut closed)) {
            Err(Interrupt::Stop(StopReason::Bytes | StopReason::OutOfMemory)) if can_scan => {}
            ended => return ended,
        }
        for bucket in self.workers.iter_mut().flat_map(|worker| worker.buckets.drain(..)) {
            self.monitor.memory.free(bucket);
        }
        // The unfinished layer is expanded again, and must count once.
        self.monitor.memory.limit = limit;
        (self.monitor.expanded, self.monitor.stored) = (closed, closed as usize);
        self.monitor.begin(Slice::WHOLE);
        self.by_scans(spare)
    }

    /// Writes the cell of every target, even if the bucket has no room for them all.
    fn open(
        &mut self,
        index: &impl StateIndex<S::State>,
        targets: impl Iterator<Item = S::State>,
    ) -> Result<(), Interrupt> {
        let (mut listed, mut states) = (Ok(()), Vec::new());
        for target in targets {
            self.monitor.handle(1)?;
            with_representative(self.job.space, target, |state| states.push(state));
            for state in states.drain(..) {
                if lower::<false>(cell(&self.job.distances, index.rank(&state), &state)?, 0) > 0 {
                    let bucket = &mut self.workers[0].buckets[0];
                    listed = listed.and_then(|()| self.monitor.memory.push(bucket, state));
                }
            }
        }
        Ok(listed?)
    }

    /// Keeps in `closed` the number of states in the finished layers.
    fn by_buckets(&mut self, closed: &mut u64) -> Result<(), Interrupt> {
        while self.job.distance < FAR {
            let distance = usize::from(self.job.distance);
            // Moves of cost zero may fill a bucket again.
            let mut buckets = self.workers.iter_mut().map(|worker| &mut worker.buckets[distance]);
            if let Some(bucket) = buckets.find(|bucket| !bucket.is_empty()).map(std::mem::take) {
                let ended = self.expand(Batch::Listed(&bucket));
                self.monitor.memory.free(bucket);
                ended?;
            } else {
                (*closed, self.job.distance) = (self.monitor.expanded, self.job.distance + 1);
            }
        }
        Ok(())
    }

    fn by_scans(&mut self, spare: usize) -> Result<(), Interrupt> {
        let room = (spare / 2 / size_of::<usize>()).min(PATTERN_ROUND * self.workers.len());
        let mut ranks = Vec::new();
        self.monitor.memory.resize(&mut ranks, room.max(BLOCK))?;
        while self.job.distance < FAR {
            let mut cursor = 0;
            loop {
                self.monitor.poll()?;
                ranks.clear();
                for Worker { missed, .. } in &mut self.workers {
                    let room = ranks.capacity() - ranks.len();
                    ranks.extend(missed.drain(missed.len().saturating_sub(room)..));
                }
                if ranks.is_empty() {
                    if cursor == self.job.distances.len() {
                        break;
                    }
                    cursor = scan(&mut self.job.distances, cursor, self.job.distance, &mut ranks);
                }
                self.expand(Batch::Scanned { ranks: &ranks, cursor })?;
            }
            self.job.distance =
                next_distance(&mut self.job.distances, self.job.distance, self.monitor)?;
        }
        Ok(())
    }

    fn expand(&mut self, mut batch: Batch<'_, S::State>) -> Result<(), Interrupt> {
        let Self { job, workers, share, monitor } = self;
        monitor.bound = Some(job.distance.into());
        while batch.len() > 0 {
            let before = monitor.expanded;
            let done = match share(job, &batch, workers, monitor)? {
                Some(done) => done,
                None => {
                    // A whole group at the least, or its cache misses would not overlap.
                    let group =
                        monitor.limits.expansions.saturating_sub(before).min(PATTERN_GROUP as u64);
                    let granted =
                        monitor.grant(PATTERN_ROUND)?.max(group as usize).min(batch.len());
                    let worker = &mut workers[0];
                    let ended =
                        job.expand::<false>(batch.part(0..granted), worker, &mut monitor.memory);
                    worker.report(monitor)?;
                    ended.map(|()| granted)?
                }
            };
            if monitor.expanded > before {
                monitor.descend(job.distance.into())?;
            }
            batch = batch.part(done..batch.len());
        }
        Ok(())
    }
}
