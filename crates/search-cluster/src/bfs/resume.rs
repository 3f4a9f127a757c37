//! Testing the layers of earlier runs against the space, whose moves may have changed since.
//!
//! The first layers are made again, which is exact. For each later one, a sample of the states that
//! it was made from must have the moves that they had then.

use super::Worker;
use crate::disk::run::{Run, RunReader};
use crate::halt::Result;
use crate::packed::{Outbox, Packed};

/// Layers are made again while that expands at most this many states in all.
pub const REMADE: u64 = 500_000;

/// A worker's sample of a later layer has about this many states.
const SAMPLE: u64 = 128;

/// Picks states at even steps from a layer.
pub struct Sampler {
    pub states: Vec<Packed>,
    step: u64,
    to_skip: u64,
}

impl Sampler {
    pub fn new(layer: &Run) -> Self {
        Self { states: Vec::new(), step: layer.contents.states.div_ceil(SAMPLE), to_skip: 0 }
    }

    #[inline]
    pub fn offer(&mut self, state: &Packed) {
        if self.to_skip == 0 {
            self.states.push(state.clone());
            self.to_skip = self.step;
        }
        self.to_skip -= 1;
    }
}

impl Worker<'_, '_> {
    /// Whether this worker's part of the layer at `depth` comes out as it was stored.
    pub(super) fn remakes(&mut self, depth: usize) -> Result<bool> {
        let keeps_all_layers = self.shared.problem.keeps_all_layers();
        let earlier =
            if keeps_all_layers { self.layers_before(depth) } else { self.remade.clone() };
        let allowed = self.expansions_left.take();
        self.expand_last(&earlier)?;
        self.expansions_left = allowed;
        let run = self.sorter.next_run(&self.shard);
        let run = self.finish_layer(run, &earlier)?;

        let is_on_disk = keeps_all_layers || depth + 2 >= self.shard.layers().len();
        let is_same = self.shard.summarize(&run)? == self.shard.layers()[depth]
            && (!is_on_disk || self.hold_same_states(&run, &self.shard.layer(depth))?);
        self.remade.push(run);
        self.keep_remade(if keeps_all_layers { 0 } else { 2 })?;
        Ok(is_same)
    }

    /// Deletes all but the last `count` of the layers that were made again.
    pub(super) fn keep_remade(&mut self, count: usize) -> Result<()> {
        let excess = self.remade.len().saturating_sub(count);
        self.remade.drain(..excess).try_for_each(|run| self.shard.remove(&run))
    }

    fn hold_same_states(&self, one: &Run, other: &Run) -> Result<bool> {
        let open = |run| RunReader::<Packed>::open(run, self.shared.memory.buffer);
        let (mut one, mut other) = (open(one)?, open(other)?);
        loop {
            match (one.next_state()?, other.next_state()?) {
                (None, None) => return Ok(true),
                (a, b) if a != b => return Ok(false),
                _ => {}
            }
        }
    }

    /// Stores `states`, which lie at `depth`, with a checksum of each one's moves. Those with the
    /// cheapest and the costliest move go with them, so that a later run learns the range of costs.
    pub(super) fn save_sample(&self, depth: usize, states: Vec<Packed>) -> Result<()> {
        let with_checksum = |state| Ok((self.shared.problem.space.checksum(&state)?, state));
        let sample = states.into_iter().chain(self.expander.extremes()).map(with_checksum);
        self.shard.save_sample(depth, &sample.collect::<Result<_>>()?)
    }

    /// Whether the sample of the layer before `depth` still has its moves.
    pub(super) fn sample_holds(&mut self, depth: usize) -> Result<bool> {
        let sample = self.shard.load_sample(depth - 1)?;
        if self.exchange.gather(&sample.is_none())?.contains(&true) {
            self.expander.miss_layer();
            return Ok(!self.shared.problem.keeps_all_layers() || self.has_successors(depth)?);
        }
        for (checksum, state) in sample.unwrap_or_default() {
            self.exchange.check()?;
            if self.shared.problem.space.checksum(&state)? != checksum {
                return Ok(false);
            }
            self.expander.expand(&state, &mut Outbox::new(1, usize::MAX))?;
        }
        Ok(true)
    }

    /// For a folder without samples: whether the successors of the first states of the layer before
    /// `depth` are all stored.
    fn has_successors(&mut self, depth: usize) -> Result<bool> {
        let mut outbox = Outbox::new(self.exchange.workers(), usize::MAX);
        for state in &self.shard.layers()[depth - 1].samples {
            self.expander.expand(state, &mut outbox)?;
        }
        self.exchange.send(&(), outbox.into_batches())?;
        for ((), batch) in self.exchange.receive()? {
            self.sorter.add(batch, &self.shard)?;
        }
        let mut stored = self.layers_before(depth);
        stored.push(self.shard.layer(depth));
        let missing = self.sorter.next_run(&self.shard);
        let missing = self.finish_layer(missing, &stored)?;
        self.shard.remove(&missing)?;
        Ok(missing.contents.states == 0)
    }
}
