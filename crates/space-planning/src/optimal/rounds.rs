//! Searches in rounds, each with at least four times the work of the last and with better tables.

use std::cell::RefCell;
use std::cmp::Ordering;

use search_core::{AStar, Outcome, PathOf, Query, StopReason};

use super::lm_cut::LmCut;
use super::partitioning::Partitioner;
use super::pruned::Pruned;
use super::stubborn::StubbornSets;
use crate::meter::{Meter, Stop};
use crate::{State, Task};

/// The work of the first round's search. A unit is a few nanoseconds.
const FIRST_WORK: u64 = 1 << 15;
const GROWTH: u64 = 4;
/// The most work that stubborn sets may take for each move that they save the tables.
const PRUNING_WORK: u64 = 800;

/// Which estimate guides a search.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Guide {
    Tables,
    /// The higher of LM-cut and the tables.
    LmCut,
}

/// What a search or a round has come to, short of a limit.
pub enum Progress {
    Plan(PathOf<Task>),
    /// There is no plan, or none within the bound on cost.
    Exhausted,
    /// Its work is used up.
    Unfinished,
}

/// What lasts from one round to the next.
pub struct Rounds<'a> {
    task: &'a Task,
    pub meter: Meter,
    partitioner: Partitioner<'a>,
    lm_cut: LmCut<'a>,
    stubborn_sets: Option<StubbornSets<'a>>,
    /// For each guide, whether its searches use the stubborn sets.
    prunes: [bool; 2],
    cheapest_operator: u64,
    samples: Vec<State>,
    /// For each guide, the work of an expansion in its last search.
    expansion_work: [u64; 2],
    /// The work of the coming round's search, and of its tables.
    pub work: u64,
    table_work: u64,
    /// No plan costs less.
    pub lower_bound: u64,
    /// The bound that the last search proved by itself.
    last_bound: u64,
    /// LM-cut, if it beat the tables on the last round's samples.
    pub strongest_guide: Guide,
}

impl<'a> Rounds<'a> {
    pub fn new(task: &'a Task, meter: Meter) -> Self {
        Self {
            task,
            partitioner: Partitioner::new(task, meter.remaining().bytes()),
            meter,
            lm_cut: LmCut::new(task),
            stubborn_sets: StubbornSets::new(task),
            prunes: [false; 2],
            cheapest_operator: task.operators().map(|operator| operator.cost()).min().unwrap_or(0),
            samples: Vec::new(),
            expansion_work: [1000; 2],
            work: FIRST_WORK,
            table_work: FIRST_WORK * GROWTH,
            lower_bound: 0,
            last_bound: 0,
            strongest_guide: Guide::Tables,
        }
    }

    /// Runs one round, for plans that cost less than `below`. A plan that it gives is the cheapest.
    pub fn next(&mut self, below: Option<u64>) -> Result<Progress, Stop> {
        let mut work = self.work;
        self.work = work.saturating_mul(GROWTH);
        if self.samples.is_empty() {
            let pruning = self.stubborn_sets.as_ref().map_or(0, StubbornSets::bytes);
            self.meter.hold(self.task.bytes() + self.lm_cut.bytes() + pruning)?;
            return self.search(Guide::Tables, 1.0, work, below);
        }
        let raised = self.partitioner.improve(&self.samples, self.table_work, &mut self.meter)?;
        // While the tables make little progress, the search outgrows them.
        if 4 * raised < self.samples.len() {
            (work, self.work) = (work.saturating_mul(2), self.work.saturating_mul(2));
        }
        self.table_work = self.table_work.saturating_mul(GROWTH).max(self.work / 16);
        self.prunes = self.pruning_pays(work / 32)?;
        self.strongest_guide =
            if self.lm_cut_may_pay(work / 8)? { Guide::LmCut } else { Guide::Tables };
        if self.strongest_guide == Guide::Tables {
            return self.search(Guide::Tables, 1.0, work, below);
        }
        // Both guides get the same trial, and the one that proves more gets the round.
        let mut bounds = [0; 2];
        for guide in [Guide::Tables, Guide::LmCut] {
            match self.search(guide, 1.0, work / 8, below)? {
                Progress::Unfinished => bounds[guide as usize] = self.last_bound,
                finished => return Ok(finished),
            }
        }
        match bounds[Guide::LmCut as usize].cmp(&bounds[Guide::Tables as usize]) {
            Ordering::Less => self.search(Guide::Tables, 1.0, work, below),
            Ordering::Greater => self.search(Guide::LmCut, 1.0, work.saturating_mul(2), below),
            Ordering::Equal => match self.search(Guide::LmCut, 1.0, work / 2, below)? {
                Progress::Unfinished => self.search(Guide::Tables, 1.0, work, below),
                finished => Ok(finished),
            },
        }
    }

    /// Stubborn sets must drop a fifth of the samples' moves. Beside the tables, which are quick,
    /// they must also be quick for the number of moves that they drop.
    fn pruning_pays(&mut self, work: u64) -> Result<[bool; 2], Stop> {
        let Some(sets) = &mut self.stubborn_sets else { return Ok([false; 2]) };
        let (began, mut all, mut kept) = (self.meter.done(), 0_u64, 0);
        for state in self.samples.iter().rev() {
            let values = self.task.values(state);
            self.task.for_each_applicable(&values, |_| all += 1);
            sets.for_each_kept(&values, |_| kept += 1);
            self.meter.work(sets.take_work())?;
            if self.meter.done() - began > work {
                break;
            }
        }
        let drops_enough = 5 * kept < 4 * all;
        let is_quick = self.meter.done() - began < (all - kept) * PRUNING_WORK;
        Ok([drops_enough && is_quick, drops_enough])
    }

    /// Whether LM-cut beats the tables on many samples, and `work` is enough for a trial of it.
    fn lm_cut_may_pay(&mut self, work: u64) -> Result<bool, Stop> {
        let (began, mut tried, mut wins, mut moves) = (self.meter.done(), 0, 0, 0);
        for state in self.samples.iter().rev().step_by(4) {
            if self.meter.done() - began + self.lm_cut.bytes() as u64 / 4 > work / 4 {
                break;
            }
            let values = self.task.values(state);
            let Some(tables) = self.partitioner.tables.estimate(&values) else { continue };
            let floor = tables.max(self.cheapest_operator);
            wins += u64::from(self.lm_cut.estimate(&values).is_none_or(|cuts| cuts > floor));
            tried += 1;
            self.task.for_each_applicable(&values, |_| moves += 1);
            self.meter.work(self.lm_cut.take_work())?;
        }
        if 4 * wins <= tried {
            return Ok(false);
        }
        let expansion = (self.meter.done() - began) / tried * moves.max(tried) / tried;
        self.expansion_work[Guide::LmCut as usize] = expansion;
        Ok(expansion <= work / 2)
    }

    /// Runs A* with this `weight` from the start, for about this much `work`.
    pub fn search(
        &mut self,
        guide: Guide,
        weight: f64,
        work: u64,
        below: Option<u64>,
    ) -> Result<Progress, Stop> {
        let (task, limits) = (self.task, self.meter.remaining());
        let allowed = (work / self.expansion_work[guide as usize].max(1)).max(1);
        let is_last = limits.expansions().is_some_and(|left| left <= allowed);
        let limits = if is_last { limits } else { limits.max_expansions(allowed) };
        let sets = if self.prunes[guide as usize] { self.stubborn_sets.as_mut() } else { None };
        let space = Pruned::new(task, sets, allowed);
        let table_work = self.partitioner.tables.estimate_work();
        let heuristics = RefCell::new((&mut self.partitioner.tables, &mut self.lm_cut));
        let estimate = |state: &State| {
            let (values, (tables, lm_cut)) = (task.values(state), &mut *heuristics.borrow_mut());
            if values.hold(task.goal()) {
                return Some(0);
            }
            space.count(table_work + task.axioms().len());
            let estimate = tables.estimate(&values)?.max(self.cheapest_operator);
            if guide == Guide::Tables {
                return Some(estimate);
            }
            let cuts = lm_cut.estimate(&values);
            space.count(lm_cut.take_work());
            Some(estimate.max(cuts?))
        };
        let mut query = Query::from_start(task.initial_state())
            .goal(|state| task.is_goal(state))
            .heuristic_or_dead_end(estimate)
            .limits(limits);
        if let Some(cost) = below {
            let Some(most) = cost.checked_sub(1) else { return Ok(Progress::Exhausted) };
            query = query.max_cost(most);
        }
        let outcome = AStar::new().weight(weight).search(&space, query)?;

        self.meter.charge(outcome.stats());
        self.expansion_work[guide as usize] = space.work_per_expansion();
        if weight == 1.0 {
            self.samples = space.into_samples();
        }
        self.last_bound = outcome.lower_bound().unwrap_or(0);
        self.lower_bound = self.lower_bound.max(self.last_bound);
        match outcome {
            Outcome::Found { path, .. } => Ok(Progress::Plan(path)),
            Outcome::Unreachable { .. } | Outcome::Stopped { reason: StopReason::Cost, .. } => {
                Ok(Progress::Exhausted)
            }
            Outcome::Stopped { reason: StopReason::Expansions, .. } if !is_last => {
                Ok(Progress::Unfinished)
            }
            stopped => Ok(stopped.into_path()?.map_or(Progress::Exhausted, Progress::Plan)),
        }
    }
}
