//! The search as one worker sees it: breadth first, a layer at a time.
//!
//! Every worker runs this same loop. It branches only on what all have been told, so all take part
//! in the same rounds and come to the same ending.

mod resume;

use std::sync::{Mutex, MutexGuard, PoisonError};

use search_core::{Stats, StopReason};
use serde::{Deserialize, Serialize};

use self::resume::{REMADE, Sampler};
use crate::disk::folder::Folder;
use crate::disk::run::{Run, RunReader};
use crate::disk::shard::{SAMPLES, Shard, Summary};
use crate::disk::sorter::Sorter;
use crate::error::Error;
use crate::exchange::Exchange;
use crate::expander::Expander;
use crate::halt::Result;
use crate::memory::Memory;
use crate::packed::{Batch, Outbox, Packed};
use crate::problem::Problem;

/// A worker inspects this many states of each layer.
const INSPECTED: usize = 4;

/// The most expansions between two looks for a halt.
const STRIDE: usize = 128;

/// The expansions between two steps of timely, which acknowledges what has arrived.
const POLL: u64 = 1024;

/// The most expansions in a round, so that progress is reported even if states have few successors.
const ROUND: u64 = 1 << 16;

/// The limits that hold for all workers together.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Bounds {
    pub expansions: u64,
    pub states: u64,
    pub depth: u64,
}

/// An ending that all workers reach together.
pub enum Ending {
    Exhausted,
    Found(Found),
    Stopped(StopReason),
    Refused(Error),
}

pub struct Found {
    /// From a start to a goal.
    pub states: Vec<Packed>,
    pub is_cheapest: bool,
}

/// What the whole job has done, as far as this process knows.
#[derive(Default)]
pub struct Tally {
    pub layers: Vec<u64>,
    pub deepest: Vec<Packed>,
    /// The depth of the last layer of earlier runs.
    pub resumed: Option<usize>,
    pub stats: Stats,
}

/// What the workers of a process share.
pub struct Shared<'a> {
    pub problem: &'a Problem<'a>,
    pub folder: &'a Folder,
    pub threads: usize,
    pub memory: Memory,
    pub bounds: Bounds,
    pub tally: Mutex<Tally>,
}

impl Shared<'_> {
    pub fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One worker's part in a round of expansion.
#[derive(Serialize, Deserialize)]
struct Work {
    expanded: u64,
    generated: u64,
    is_done: bool,
    must_spill: bool,
}

/// One worker's part in a finished layer.
#[derive(Serialize, Deserialize)]
struct Part {
    summary: Summary,
    /// See [`Expander::extremes`]. They lie in the layer before.
    extremes: Vec<Packed>,
    /// False if an earlier run stored it, under other moves.
    is_sound: bool,
}

pub fn run(shared: &Shared, exchange: &mut Exchange) -> Result<Ending> {
    let mut shard = Shard::open(shared.folder, exchange.index())?;
    let (finished, bounds): (Vec<_>, Vec<_>) =
        exchange.gather(&(shard.layers().len(), shared.bounds))?.into_iter().unzip();
    let finished = match common_layers(&finished, shared) {
        Ok(finished) => finished,
        Err(error) => return Ok(Ending::Refused(error)),
    };
    shard.roll_back(finished)?;
    let bounds = bounds.into_iter().fold(shared.bounds, |a, b: Bounds| Bounds {
        expansions: a.expansions.min(b.expansions),
        states: a.states.min(b.states),
        depth: a.depth.min(b.depth),
    });
    let mut worker = Worker {
        shared,
        exchange,
        shard,
        sorter: Sorter::new(shared.memory),
        expander: shared.problem.space.expander(),
        bounds,
        expansions_left: Some(bounds.expansions),
        remade: Vec::new(),
        has_just_spilled: false,
        peak_bytes: 0,
    };
    worker.record(|tally| tally.resumed = finished.checked_sub(1));
    let ending = worker.search();
    // This gives a full disk its room back. If it fails, the next run tries again.
    _ = worker.shard.remove_unfinished();
    ending
}

/// How many layers every worker has finished. No worker starts a layer before all have finished
/// the one before, so a wider gap means a wrong folder, and going back would destroy the others' work.
fn common_layers(finished: &[usize], shared: &Shared) -> Result<usize, Error> {
    let behind = (0..finished.len()).min_by_key(|&worker| finished[worker]).unwrap_or(0);
    let (least, most) = (finished[behind], *finished.iter().max().unwrap_or(&0));
    if most <= least + 1 {
        return Ok(least);
    }
    let reason = format!(
        "worker {behind}, of rank {}, has {least} layers where another has {most}; give that rank \
         the folder that it last used, or start again with every folder empty",
        behind / shared.threads
    );
    Err(Error::Folder { path: shared.folder.path.clone(), reason })
}

struct Worker<'a, 'b> {
    shared: &'a Shared<'a>,
    exchange: &'a mut Exchange<'b>,
    shard: Shard<'a>,
    sorter: Sorter,
    expander: Box<dyn Expander + 'a>,
    bounds: Bounds,
    /// `None` while a stored layer is tested, which does not count.
    expansions_left: Option<u64>,
    /// The last layers that were made again, if the stored ones may be deleted.
    remade: Vec<Run>,
    has_just_spilled: bool,
    peak_bytes: usize,
}

impl Worker<'_, '_> {
    fn search(&mut self) -> Result<Ending> {
        let problem = self.shared.problem;
        let (mut sizes, mut total) = (Vec::<u64>::new(), 0);
        loop {
            let depth = sizes.len();
            if depth as u64 > self.bounds.depth {
                return Ok(Ending::Stopped(StopReason::Depth));
            }
            if self.expander.is_past_max_cost() {
                return Ok(Ending::Stopped(StopReason::Cost));
            }
            let (is_stored, is_early) = (depth < self.shard.layers().len(), total <= REMADE);
            let is_sound = if is_stored && is_early {
                self.remakes(depth)?
            } else if is_stored {
                self.sample_holds(depth)?
            } else if self.make_layer(depth, is_early)? {
                true
            } else {
                return Ok(Ending::Stopped(StopReason::Expansions));
            };

            // Once this round ends, the layer is on every worker's disk.
            let (summary, extremes) =
                (self.shard.layers()[depth].clone(), self.expander.extremes());
            let parts = self.exchange.gather(&Part { summary, extremes, is_sound })?;
            if parts.iter().any(|part| !part.is_sound) {
                return Ok(Ending::Refused(self.stale(depth)));
            }
            let size = parts.iter().map(|part| part.summary.contents.states).sum();
            if size == 0 {
                return Ok(Ending::Exhausted);
            }
            sizes.push(size);
            total += size;
            let extremes: Vec<_> = parts.iter().flat_map(|part| part.extremes.clone()).collect();
            self.expander.end_layer(&extremes)?;
            let first_kept = if problem.keeps_all_layers() { 0 } else { depth.saturating_sub(2) };
            let stored: u64 = sizes[first_kept..].iter().sum();
            if !problem.keeps_all_layers() && depth >= 2 {
                self.shard.remove(&self.shard.layer(depth - 2))?;
            }
            if stored > self.bounds.states {
                return Ok(Ending::Stopped(StopReason::States));
            }
            self.record(|tally| {
                tally.layers.push(size);
                tally.stats.stored =
                    tally.stats.stored.max(stored.try_into().unwrap_or(usize::MAX));
                tally.deepest = parts.into_iter().flat_map(|part| part.summary.samples).collect();
                tally.deepest.sort_unstable();
                tally.deepest.truncate(SAMPLES);
            });

            if let Some(goal) = &problem.goal
                && let Some(end) = self.find(depth, &|state| goal.is_reached(state))?
            {
                let states = self.path_to(end, depth)?;
                let is_cheapest = self.expander.has_equal_costs();
                return Ok(Ending::Found(Found { states, is_cheapest }));
            }
        }
    }

    /// Writes this worker's part of the layer at `depth`. False if the expansions ran out first.
    fn make_layer(&mut self, depth: usize, is_early: bool) -> Result<bool> {
        self.keep_remade(0)?;
        let earlier = self.layers_before(depth);
        let Some(sample) = self.expand_last(&earlier)? else { return Ok(false) };
        // Two layers back, an inspection expands only states that the search has expanded too.
        if let Some(inspected) = depth.checked_sub(2) {
            let mut states = self.shard.layers()[inspected].samples.iter().take(INSPECTED);
            states.try_for_each(|state| self.shared.problem.space.inspect(state))?;
        }
        let layer = self.finish_layer(self.shard.empty_layer(depth), &earlier)?;
        if !is_early {
            self.save_sample(depth - 1, sample)?;
        }
        self.shard.commit(&layer)?;
        Ok(true)
    }

    /// The layers that a state at `depth` can repeat. Where moves can be undone, those are two.
    fn layers_before(&self, depth: usize) -> Vec<Run> {
        let first = if self.shared.problem.is_undirected { depth.saturating_sub(2) } else { 0 };
        (first..depth).map(|depth| self.shard.layer(depth)).collect()
    }

    /// Writes the sorter's states to `layer`, less those in the `earlier` ones.
    fn finish_layer(&mut self, layer: Run, earlier: &[Run]) -> Result<Run> {
        let layer =
            self.sorter.finish(layer, earlier, &self.shard, &mut || self.exchange.poll())?;
        self.record_memory();
        Ok(layer)
    }

    /// Gives the sorters the successors of the last of the `earlier` layers or, if there is none, the
    /// starts. It returns a sample of that layer, or `None` if the expansions ran out first.
    ///
    /// timely queues without limit, so the successors go in rounds of a bounded size.
    fn expand_last(&mut self, earlier: &[Run]) -> Result<Option<Vec<Packed>>> {
        let Some(last) = earlier.last() else {
            let mut outbox = Outbox::new(self.exchange.workers(), usize::MAX);
            self.shared.problem.starts.iter().for_each(|start| outbox.push(start));
            let own = outbox.into_batches().swap_remove(self.exchange.index());
            return self.sorter.add(own, &self.shard).map(|()| Some(Vec::new()));
        };
        let mut layer = RunReader::open(last, self.shared.memory.buffer)?;
        let mut sampler = Sampler::new(last);
        let (index, workers) = (self.exchange.index() as u64, self.exchange.workers() as u64);
        // Each round is expanded while the one before travels, and must leave it its expansions.
        let mut reserved = 0;
        for round in 0.. {
            reserved = (self.expansions_left.unwrap_or(u64::MAX) - reserved).min(ROUND * workers);
            // The odd ones go to each worker in turn, since some may have nothing left to expand.
            let allowed = (reserved + (index + round / 2) % workers) / workers;
            let (work, batches) = self.expand_some(&mut layer, &mut sampler, allowed)?;
            self.exchange.send(&work, batches)?;
            if round > 0 && (self.receive()? || self.expansions_left == Some(0)) {
                break;
            }
        }
        Ok(self.receive()?.then_some(sampler.states))
    }

    /// Sorts the states of the oldest round. True if no worker has more to expand.
    fn receive(&mut self) -> Result<bool> {
        let (mut is_done, mut must_spill) = (true, false);
        for (work, batch) in self.exchange.receive::<Work>()? {
            self.sorter.add(batch, &self.shard)?;
            is_done &= work.is_done;
            must_spill |= work.must_spill;
            if let Some(left) = &mut self.expansions_left {
                *left -= work.expanded;
                self.record(|tally| {
                    tally.stats.expanded += work.expanded;
                    tally.stats.generated += work.generated;
                });
            }
        }
        // All sort in the same round, or each would wait for every other's sort in turn. The
        // reports of the next round were made before that, and are out of date.
        self.has_just_spilled = must_spill && !self.has_just_spilled;
        if self.has_just_spilled {
            self.sorter.spill(&self.shard)?;
        }
        self.record_memory();
        Ok(is_done)
    }

    fn expand_some(
        &mut self,
        layer: &mut RunReader,
        sampler: &mut Sampler,
        allowed: u64,
    ) -> Result<(Work, Vec<Batch>)> {
        let mut outbox = Outbox::new(self.exchange.workers(), self.shared.memory.round);
        let (mut expanded, mut generated, mut polled) = (0, 0, 0);
        while expanded < allowed && !outbox.is_full() && !layer.peek()?.is_empty() {
            self.exchange.check()?;
            if expanded >= polled + POLL {
                self.exchange.poll()?;
                polled = expanded;
            }
            let mut count = 0;
            for state in layer.peek()?.iter().take(STRIDE.min((allowed - expanded) as usize)) {
                generated += self.expander.expand(state, &mut outbox)?;
                sampler.offer(state);
                count += 1;
                if outbox.is_full() {
                    break;
                }
            }
            layer.advance(count);
            expanded += count as u64;
        }
        let (is_done, must_spill) = (layer.peek()?.is_empty(), self.sorter.is_nearly_full());
        Ok((Work { expanded, generated, is_done, must_spill }, outbox.into_batches()))
    }

    /// The first state at `depth`, among those of all workers, that passes `test`.
    fn find(
        &mut self,
        depth: usize,
        test: &dyn Fn(&Packed) -> Result<bool>,
    ) -> Result<Option<Packed>> {
        let mut layer = RunReader::open(&self.shard.layer(depth), self.shared.memory.buffer)?;
        let mut found = None;
        while found.is_none() && !layer.peek()?.is_empty() {
            self.exchange.poll()?;
            let block = layer.peek()?;
            for state in block {
                if test(state)? {
                    found = Some(state.clone());
                    break;
                }
            }
            let count = block.len();
            layer.advance(count);
        }
        Ok(self.exchange.gather(&found)?.into_iter().flatten().min())
    }

    /// No parents are stored: each layer is read again for a state with a move to the path so far.
    fn path_to(&mut self, end: Packed, depth: usize) -> Result<Vec<Packed>> {
        let (space, mut path) = (self.shared.problem.space, vec![end]);
        for depth in (0..depth).rev() {
            let child = &path[path.len() - 1];
            let parent = self.find(depth, &|state| space.has_move(state, child))?;
            path.push(parent.ok_or_else(|| self.stale(depth + 1))?);
        }
        path.reverse();
        Ok(path)
    }

    fn stale(&self, depth: usize) -> Error {
        let reason = format!(
            "the space's moves have changed since it stored the states at depth {depth}; start \
             again in an empty folder"
        );
        Error::Folder { path: self.shared.folder.path.clone(), reason }
    }

    /// All workers learn the same, so the first of each process keeps the tally.
    fn record(&self, change: impl FnOnce(&mut Tally)) {
        if self.exchange.index().is_multiple_of(self.shared.threads) {
            change(&mut self.shared.tally());
        }
    }

    fn record_memory(&mut self) {
        let before = std::mem::replace(&mut self.peak_bytes, self.sorter.peak_bytes());
        self.shared.tally().stats.peak_bytes += self.peak_bytes - before;
    }
}
