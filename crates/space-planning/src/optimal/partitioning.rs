//! Saturated cost partitioning over pattern databases (Seipp, Keller and Helmert 2020).

use std::cmp::Reverse;

use super::projection::Projection;
use super::selection::Patterns;
use super::tables::{Partition, Tables};
use super::{INFINITE, capped_costs};
use crate::meter::{Meter, Stop};
use crate::{State, Task};

/// The most states or transitions in one projection.
const MAX_PROJECTION: usize = 1 << 21;
/// A pattern may grow by one transition for this much work, which leaves work for other patterns.
const WORK_PER_TRANSITION: u64 = 128;
/// No projection or partition is added once the tables and their makings hold this much.
const MAX_BYTES: usize = 256 << 20;

/// A projection that partitions may use.
struct Candidate {
    projection: Projection,
    /// Its pattern's number in the tables.
    pattern: usize,
    /// Its distances under the full costs, and the operators' costs that those need.
    distances: Vec<u32>,
    needs: Vec<(usize, u32)>,
    /// How much of those costs other candidates need too.
    contested: u64,
    is_used: bool,
}

impl Candidate {
    fn bytes(&self) -> usize {
        self.projection.bytes() + size_of_val(&self.distances[..]) + size_of_val(&self.needs[..])
    }
}

/// Makes the [`Tables`], and makes them better for as much work as it is given.
pub struct Partitioner<'a> {
    task: &'a Task,
    costs: Vec<u32>,
    patterns: Patterns<'a>,
    candidates: Vec<Candidate>,
    /// The samples of all rounds. A search no longer meets the states that the tables rate well,
    /// so its own samples cannot tell which partitions to keep.
    all_samples: Vec<State>,
    candidate_bytes: usize,
    max_bytes: usize,
    /// What the meter has been told of.
    held: usize,
    pub tables: Tables,
}

impl<'a> Partitioner<'a> {
    /// It keeps to about a quarter of `memory`, and leaves the rest to the search.
    pub fn new(task: &'a Task, memory: Option<usize>) -> Self {
        Self {
            task,
            costs: capped_costs(task),
            patterns: Patterns::new(task),
            candidates: Vec::new(),
            all_samples: Vec::new(),
            candidate_bytes: 0,
            max_bytes: memory.map_or(MAX_BYTES, |bytes| MAX_BYTES.min(bytes / 4)),
            held: 0,
            tables: Tables::default(),
        }
    }

    /// Spends about `work` on raising the estimates of states like the `samples`, and says how
    /// many of those it has raised.
    pub fn improve(
        &mut self,
        samples: &[State],
        work: u64,
        meter: &mut Meter,
    ) -> Result<usize, Stop> {
        let (began, before) = (meter.done(), self.estimates(samples));
        self.add_candidates(samples, work / 2, meter)?;
        self.weigh_candidates();
        samples.iter().for_each(|state| self.tables.learn_dead_end(&self.task.values(state)));
        let mut best = self.estimates(samples);
        // A prime stride visits every sample, in a mixed order.
        for index in (0..samples.len()).map(|turn| turn * 7919 % samples.len()) {
            if best[index].is_none() {
                continue;
            }
            let partition = self.partition_for(&samples[index], meter)?;
            let mut is_better = false;
            for (state, best) in samples.iter().zip(&mut best) {
                let Some(best) = best else { continue };
                let estimate = self.tables.estimate_by(&partition, &self.task.values(state));
                is_better |= estimate > *best;
                *best = estimate.max(*best);
            }
            meter.work(samples.len() * (8 + 4 * partition.len()))?;
            if is_better {
                self.tables.add_partition(partition);
            }
            if meter.done() - began > work || self.bytes() > self.max_bytes {
                break;
            }
        }
        self.all_samples.extend_from_slice(samples);
        self.tables.keep_best_for(self.all_samples.iter().map(|state| self.task.values(state)));
        self.candidates.retain_mut(|candidate| std::mem::take(&mut candidate.is_used));
        self.candidate_bytes = self.candidates.iter().map(Candidate::bytes).sum();
        self.account(meter)?;
        Ok(before.iter().zip(best).filter(|&(&before, after)| before != after).count())
    }

    fn estimates(&mut self, states: &[State]) -> Vec<Option<u64>> {
        states.iter().map(|state| self.tables.estimate(&self.task.values(state))).collect()
    }

    fn bytes(&self) -> usize {
        self.candidate_bytes + self.tables.bytes()
    }

    fn account(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let bytes = self.bytes() + self.patterns.bytes();
        meter.release(self.held.saturating_sub(bytes));
        let more = bytes.saturating_sub(std::mem::replace(&mut self.held, bytes));
        meter.hold(more)
    }

    fn add_candidates(
        &mut self,
        samples: &[State],
        work: u64,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let began = meter.done();
        let largest = MAX_PROJECTION.min(self.max_bytes / 64);
        let has_room = |this: &Self| this.bytes() < this.max_bytes / 2;
        while meter.done() - began < work / 2 && has_room(self) {
            let Some(projection) = self.patterns.systematic(largest, meter)? else { break };
            self.add_candidate(projection, meter)?;
        }
        let max_size = (work / WORK_PER_TRANSITION).min(largest as u64) as usize;
        for start in samples {
            if meter.done() - began > work || !has_room(self) {
                break;
            }
            if let Some(projection) = self.patterns.refined(start, &self.costs, max_size, meter)? {
                self.add_candidate(projection, meter)?;
            }
        }
        Ok(())
    }

    fn add_candidate(&mut self, projection: Projection, meter: &mut Meter) -> Result<(), Stop> {
        meter.work(2 * projection.pass_work())?;
        let distances = projection.distances(&self.costs, None);
        let pattern = self.tables.add_pattern(projection.pattern.clone());
        if projection.any(&distances, |distance| distance == INFINITE) {
            self.tables.add_dead_ends(pattern, &distances);
        }
        let needs = projection.saturated_costs(&distances).collect();
        let candidate =
            Candidate { projection, pattern, distances, needs, contested: 0, is_used: false };
        self.candidate_bytes += candidate.bytes();
        self.candidates.push(candidate);
        self.account(meter)
    }

    fn weigh_candidates(&mut self) {
        let mut wanted = vec![0; self.costs.len()];
        for &(operator, need) in self.candidates.iter().flat_map(|candidate| &candidate.needs) {
            wanted[operator] += u64::from(need);
        }
        let contested = |&(operator, need): &(usize, u32)| {
            wanted[operator].saturating_sub(self.costs[operator].into()).min(need.into())
        };
        for candidate in &mut self.candidates {
            candidate.contested = candidate.needs.iter().map(contested).sum();
        }
    }

    /// Hands the costs to one candidate after another, each keeping only what it needs. Those
    /// that give `state` the most for the least go first.
    fn partition_for(&mut self, state: &State, meter: &mut Meter) -> Result<Partition, Stop> {
        let values = self.task.values(state);
        self.candidates.sort_by_cached_key(|candidate| {
            let distance = candidate.distances[candidate.projection.pattern.rank(&values) as usize];
            Reverse((u64::from(distance) << 24) / candidate.contested.max(1))
        });
        let (mut left, mut partition) = (self.costs.clone(), Partition::default());
        // The first pass takes only what `state` itself needs (Seipp and Helmert 2019).
        for is_first_pass in [true, false] {
            for Candidate { projection, pattern, is_used, .. } in &mut self.candidates {
                let horizon = is_first_pass.then(|| projection.pattern.rank(&values));
                let distances = projection.distances(&left, horizon);
                meter.work(projection.pass_work())?;
                if projection.any(&distances, |distance| distance != 0 && distance != INFINITE) {
                    meter.work(projection.pass_work())?;
                    for (operator, need) in projection.saturated_costs(&distances) {
                        left[operator] -= need;
                    }
                    partition.add(*pattern, distances);
                    *is_used = true;
                }
            }
        }
        Ok(partition)
    }
}
