//! An external sort: states in any order become runs, and the runs become one layer.

use std::collections::VecDeque;

use search_core::StopReason;

use super::merge::merge;
use super::run::{Run, RunWriter};
use super::shard::Shard;
use crate::halt::{Halt, Result};
use crate::memory::Memory;
use crate::packed::{Batch, Key, Packed};

pub struct Sorter {
    memory: Memory,
    /// The states that wait to be sorted. They are in `short` until the first with a tail comes,
    /// and in `long` from then on, so only one of the two holds memory.
    short: Vec<u64>,
    long: Vec<Packed>,
    /// The memory of the states in `long` beyond their places there.
    heap: usize,
    runs: VecDeque<Run>,
    runs_made: u64,
    peak_sort: usize,
    peak_merge: usize,
}

impl Sorter {
    pub fn new(memory: Memory) -> Self {
        let (short, long, runs) = Default::default();
        Self { memory, short, long, heap: 0, runs, runs_made: 0, peak_sort: 0, peak_merge: 0 }
    }

    pub fn peak_bytes(&self) -> usize {
        self.peak_sort + self.peak_merge
    }

    pub fn add(&mut self, batch: Batch, shard: &Shard) -> Result<()> {
        if batch.long.is_empty() && self.long.capacity() == 0 {
            return self.add_short(&batch.short, shard);
        }
        if self.long.capacity() == 0 {
            self.spill(shard)?;
            self.short = Vec::new();
            // The other half is for the tails that do not fit in their places.
            reserve(&mut self.long, self.memory.sort / 2)?;
        }
        for state in batch.short.iter().map(|&head| Packed::new(head, &[])).chain(batch.long) {
            if self.long.len() == self.long.capacity() || self.heap >= self.memory.sort / 2 {
                self.spill(shard)?;
            }
            self.heap += state.bytes() - size_of::<Packed>();
            self.long.push(state);
        }
        Ok(())
    }

    fn add_short(&mut self, mut heads: &[u64], shard: &Shard) -> Result<()> {
        if self.short.capacity() == 0 {
            reserve(&mut self.short, self.memory.sort)?;
        }
        while let Some(fitting) = heads.split_off(..self.short.capacity() - self.short.len()) {
            self.short.extend_from_slice(fitting);
            self.spill(shard)?;
        }
        self.short.extend_from_slice(heads);
        Ok(())
    }

    /// Whether the states of the next three rounds might not fit.
    pub fn is_nearly_full(&self) -> bool {
        let long = size_of_val(&self.long[..]).max(self.heap);
        let (sort, coming) = (self.memory.sort, 3 * self.memory.round);
        size_of_val(&self.short[..]) + coming > sort || long + coming > sort / 2
    }

    /// Writes the waiting states as a run.
    pub fn spill(&mut self, shard: &Shard) -> Result<()> {
        let bytes = size_of_val(&self.short[..]) + size_of_val(&self.long[..]) + self.heap;
        (self.peak_sort, self.heap) = (self.peak_sort.max(bytes), 0);
        if bytes > 0 {
            let (run, buffer) = (self.next_run(shard), self.memory.buffer);
            self.runs.push_back(match self.long.is_empty() {
                true => write_sorted(&mut self.short, shard.create(run, buffer)?)?,
                false => write_sorted(&mut self.long, shard.create(run, buffer)?)?,
            });
        }
        Ok(())
    }

    pub fn next_run(&mut self, shard: &Shard) -> Run {
        self.runs_made += 1;
        shard.empty_run(self.runs_made)
    }

    /// Writes `layer`: the states that were added, without repeats and without those in `old`.
    pub fn finish(
        &mut self,
        layer: Run,
        mut old: &[Run],
        shard: &Shard,
        poll: &mut dyn FnMut() -> Result<()>,
    ) -> Result<Run> {
        self.spill(shard)?;
        let fan_in = self.memory.fan_in;
        while self.runs.len() + old.len() > fan_in {
            // Merge no more than it takes for the rest to fit one pass.
            let excess = self.runs.len() + old.len() - fan_in;
            let new = (excess + 1).min(fan_in).min(self.runs.len());
            let (now, later) = old.split_at((fan_in - new).min(excess + 1 - new).min(old.len()));
            let run = self.next_run(shard);
            let run = self.merge(new, now, run, shard, poll)?;
            self.runs.push_back(run);
            old = later;
        }
        self.merge(self.runs.len(), old, layer, shard, poll)
    }

    /// Merges the first `count` runs into `out`, and deletes them.
    fn merge(
        &mut self,
        count: usize,
        old: &[Run],
        out: Run,
        shard: &Shard,
        poll: &mut dyn FnMut() -> Result<()>,
    ) -> Result<Run> {
        let (new, buffer): (Vec<_>, _) = (self.runs.drain(..count).collect(), self.memory.buffer);
        self.peak_merge = self.peak_merge.max(self.memory.of_merge(count + old.len()));
        let merged = match new.iter().chain(old).any(|run| run.contents.has_tails) {
            true => merge::<Packed>(&new, old, shard.create(out, buffer)?, buffer, poll)?,
            false => merge::<u64>(&new, old, shard.create(out, buffer)?, buffer, poll)?,
        };
        new.iter().try_for_each(|run| shard.remove(run))?;
        Ok(merged)
    }
}

/// Takes the whole buffer at once, as growing would need it twice. Pages cost nothing until used.
fn reserve<K>(keys: &mut Vec<K>, bytes: usize) -> Result<()> {
    keys.try_reserve_exact(bytes / size_of::<K>()).map_err(|_| Halt::Stop(StopReason::OutOfMemory))
}

fn write_sorted<K: Key>(keys: &mut Vec<K>, mut out: RunWriter<K>) -> Result<Run> {
    keys.sort_unstable();
    keys.dedup();
    out.extend(keys)?;
    keys.clear();
    out.finish()
}
