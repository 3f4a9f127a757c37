//! IDA* and branch and bound on many threads.

use crate::depth_first::branch_and_bound::{BranchAndBound, improve, verdict};
use crate::depth_first::ida_star::{IdaStar, deepen};
use crate::depth_first::search::DepthFirst;
use crate::depth_first::subtrees::Job;
use crate::search::engine::{OutcomeOf, run_whole};
use crate::search::monitor::Monitor;
use crate::search::workers::while_small;
use crate::vocabulary::cost::Cost;
use crate::vocabulary::error::Error;
use crate::vocabulary::goal::Goal;
use crate::vocabulary::guide::Guide;
use crate::vocabulary::options::{AnyOptions, Minimizing, WithoutDominance, WithoutScore};
use crate::vocabulary::query::Query;
use crate::vocabulary::space::StateSpace;

impl IdaStar {
    /// As [`search`](Self::search), on the current rayon pool once iterations are large enough to gain.
    ///
    /// It finds the same path. The limit on expansions may be passed by one for each thread, and
    /// that on states holds for each thread's own path. Each has its share of a transposition table.
    pub fn par_search<S, G, H, O>(
        &mut self,
        space: &S,
        query: Query<S::State, S::Cost, G, H, O>,
    ) -> Result<OutcomeOf<S>, Error>
    where
        S: StateSpace<State: Send + Sync, Cost: Send + Sync> + Sync,
        G: Goal<S::State> + Sync,
        H: Guide<S> + Sync,
        O: AnyOptions<S::State, S::Cost> + WithoutScore + WithoutDominance + Minimizing + Sync,
    {
        run_whole(self, space, query, |engine, search, problem, monitor| {
            let descend = |search: &mut DepthFirst<_, _>, monitor: &mut Monitor| {
                engine.descend(
                    search,
                    space,
                    &problem.guide.toward(space, problem.targets.as_slice()),
                    problem,
                    monitor,
                )
            };
            let (job, mut last_size) =
                (Job { descend, objective: O::OBJECTIVE, improves: false, table: engine.table }, 0);
            search.table.capacity = engine.table;
            deepen::<S, _, _, _>(search, problem, |search| {
                let (before, is_large) =
                    (monitor.expanded, last_size >= monitor.limits.tuning.threaded_iteration);
                let found = while_small(monitor, if is_large { 0 } else { u64::MAX }, |monitor| {
                    descend(search, monitor)
                })?;
                let found = found
                    .map_or_else(|| job.finish::<S>(search, last_size as usize / 256, monitor), Ok);
                last_size = monitor.expanded - before;
                found
            })
        })
    }
}

impl BranchAndBound {
    /// As [`IdaStar::par_search`]. Threads learn of each other's paths every few milliseconds. Under
    /// dominance, which of several equally good paths it finds may depend on them.
    pub fn par_search<S, G, H, O>(
        &mut self,
        space: &S,
        query: Query<S::State, S::Cost, G, H, O>,
    ) -> Result<OutcomeOf<S>, Error>
    where
        S: StateSpace<State: Send + Sync, Cost: Send + Sync> + Sync,
        G: Goal<S::State> + Sync,
        H: Guide<S> + Sync,
        O: AnyOptions<S::State, S::Cost> + WithoutScore + Sync,
    {
        run_whole(self, space, query, |engine, search, problem, monitor| {
            let heuristic = || problem.guide.toward(space, problem.targets.as_slice());
            let descend = |search: &mut DepthFirst<_, _>, monitor: &mut Monitor| match improve(
                search,
                space,
                &heuristic(),
                problem,
                monitor,
            )? {
                true => Ok(Some(search.marked()?).zip(search.bound.value)),
                false => Ok(None),
            };
            let job = Job {
                descend,
                objective: O::OBJECTIVE,
                improves: true,
                table: engine.table::<_, _, O>(),
            };
            engine.begin::<S, _, _, _>(search, problem);
            let alone = while_small(monitor, monitor.limits.tuning.threaded_iteration, |monitor| {
                let heuristic = heuristic();
                while improve(search, space, &heuristic, problem, monitor)? {
                    monitor.improve(search.bound.value.and_then(Cost::magnitude))?;
                }
                Ok(())
            });
            let ended = alone.and_then(|done| {
                done.map_or_else(|| job.finish::<S>(search, usize::MAX, monitor).map(drop), Ok)
            });
            verdict::<S, O>(search, ended)
        })
    }
}
