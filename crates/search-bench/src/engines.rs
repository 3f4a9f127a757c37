//! Engines and closures as solvers.

use std::rc::Rc;
use std::time::Duration;

use search_core::generics::AnyOptions;
use search_core::{Cost, Engine, Goal, Outcome, Query, StateSpace, StopReason};

use crate::answer::Answer;
use crate::error::{Cause, Error};
use crate::harness::{DEFAULT_TIME, Solver};

/// An engine is given no more queries once the default time has stopped it this often.
const MOST_TIMEOUTS: usize = 3;

pub type QueryOf<S, G, H, O> = Query<<S as StateSpace>::State, <S as StateSpace>::Cost, G, H, O>;

pub type Tasks<Q> = Rc<[Task<Q>]>;

/// A query, and the time that it is allowed.
#[derive(Clone)]
pub struct Task<Q> {
    query: Q,
    time: Option<Duration>,
    is_default_time: bool,
}

impl<T, C, G, H, O> Task<Query<T, C, G, H, O>> {
    /// Gives the default time to a query that might otherwise never end.
    pub fn new(query: Query<T, C, G, H, O>) -> Self {
        let limits = query.get_limits().clone();
        let is_default_time = limits.time().is_none() && limits.expansions().is_none();
        let limits = if is_default_time { limits.max_time(DEFAULT_TIME) } else { limits };
        Self { time: limits.time(), query: query.limits(limits), is_default_time }
    }
}

/// An engine, reused for every query.
pub struct EngineSolver<'a, S: StateSpace, E, Q> {
    space: &'a S,
    engine: E,
    tasks: Tasks<Q>,
    /// A search consumes its query, so each run gets copies.
    copies: Vec<Task<Q>>,
    answers: Vec<Answer<S::Cost>>,
    ran_out_of_time: bool,
}

impl<'a, S: StateSpace, E, Q> EngineSolver<'a, S, E, Q> {
    pub fn new(space: &'a S, engine: E, tasks: Tasks<Q>) -> Self {
        let answers = Vec::with_capacity(tasks.len());
        Self { space, engine, tasks, copies: Vec::new(), answers, ran_out_of_time: false }
    }
}

impl<S, E, G, H, O> Solver<S::Cost> for EngineSolver<'_, S, E, QueryOf<S, G, H, O>>
where
    S: StateSpace,
    E: Engine<S, G, H, O>,
    G: Goal<S::State> + Clone,
    H: Clone,
    O: AnyOptions<S::State, S::Cost> + Clone,
{
    fn name(&self) -> String {
        self.engine.label()
    }

    fn prepare(&mut self) {
        self.copies = self.tasks.to_vec();
        self.answers.clear();
    }

    fn run(&mut self, _is_timed: bool) -> Result<(), Error> {
        let mut timeouts = 0;
        for (query, task) in self.copies.drain(..).enumerate() {
            if task.is_default_time && timeouts >= MOST_TIMEOUTS {
                self.answers.push(Answer::stopped("it ran out of time on earlier queries"));
                continue;
            }
            let outcome = self.engine.search(self.space, task.query);
            let outcome = outcome.map_err(|cause| Error::Search {
                query,
                solver: self.engine.label(),
                cause: cause.into(),
            })?;
            // An improving engine that runs out of time is not stopped if it has a path.
            let is_late = matches!(outcome, Outcome::Stopped { reason: StopReason::Time, .. })
                || task.time.is_some_and(|time| outcome.stats().time >= time);
            let answer = Answer::from(outcome);
            self.ran_out_of_time |= is_late;
            timeouts += usize::from(is_late && answer.is_stopped());
            self.answers.push(answer);
        }
        Ok(())
    }

    fn answers(&self) -> Vec<Answer<S::Cost>> {
        self.answers.clone()
    }

    fn ran_out_of_time(&self) -> bool {
        self.ran_out_of_time
    }
}

/// A closure that answers a query by its place in the list.
pub struct ClosureSolver<F, C> {
    name: String,
    solve: F,
    queries: usize,
    answers: Vec<Answer<C>>,
}

impl<F, C> ClosureSolver<F, C> {
    pub fn new(name: &str, solve: F, queries: usize) -> Self {
        Self { name: name.to_owned(), solve, queries, answers: Vec::with_capacity(queries) }
    }
}

impl<F, C: Cost> Solver<C> for ClosureSolver<F, C>
where
    F: FnMut(usize) -> Result<Answer<C>, Cause>,
{
    fn name(&self) -> String {
        self.name.clone()
    }

    fn prepare(&mut self) {
        self.answers.clear();
    }

    fn run(&mut self, _is_timed: bool) -> Result<(), Error> {
        for query in 0..self.queries {
            let answer = (self.solve)(std::hint::black_box(query));
            let failed = |cause| Error::Search { query, solver: self.name.clone(), cause };
            self.answers.push(answer.map_err(failed)?);
        }
        Ok(())
    }

    fn answers(&self) -> Vec<Answer<C>> {
        self.answers.clone()
    }

    fn ran_out_of_time(&self) -> bool {
        self.answers.iter().any(Answer::is_stopped)
    }
}
