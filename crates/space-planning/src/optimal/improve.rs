//! Goes on from a quick plan to cheaper ones.

use search_core::{Error, Limits, Outcome, OutcomeOf, PathOf};

use super::rounds::{Progress, Rounds};
use super::with_bound;
use crate::Task;
use crate::meter::{Meter, Stop};
use crate::quick::{drop_needless_steps, search_nearby};

/// The weights of A*. Each plan that it finds moves it on to the next.
const WEIGHTS: [f64; 5] = [5.0, 3.0, 2.0, 1.5, 1.2];
/// The work of one move in the search for short cuts.
const MOVE_WORK: u64 = 64;

impl Task {
    /// Finds a plan quickly, and then cheaper ones, until one is proved the cheapest or a limit is
    /// met. `on_plan` sees each as it is found. The outcome has the last, and a lower bound.
    pub fn improve_plan(
        &self,
        limits: Limits,
        mut on_plan: impl FnMut(&PathOf<Self>),
    ) -> Result<OutcomeOf<Self>, Error> {
        let mut meter = Meter::new(limits);
        let first = self.plan(meter.remaining())?;
        let Some(best) = first.path().cloned() else { return Ok(first) };
        meter.charge(first.stats());
        on_plan(&best);
        let mut improver = Improver { task: self, rounds: Rounds::new(self, meter), best, on_plan };
        let bound = match improver.run().map_err(|stop| *stop) {
            Ok(()) => improver.best.cost(),
            Err(Error::Stopped { .. }) => improver.rounds.lower_bound.min(improver.best.cost()),
            Err(error) => return Err(error),
        };
        let Improver { best, rounds, .. } = improver;
        let optimal = bound == best.cost();
        Ok(with_bound(Outcome::found(best, optimal, rounds.meter.stats()), bound))
    }
}

struct Improver<'a, F> {
    task: &'a Task,
    rounds: Rounds<'a>,
    best: PathOf<Task>,
    on_plan: F,
}

impl<F: FnMut(&PathOf<Task>)> Improver<'_, F> {
    /// Takes turns between short cuts, weighted A* and a round of the search for the cheapest
    /// plan, until the best plan is proved the cheapest.
    fn run(&mut self) -> Result<(), Stop> {
        let mut weights = WEIGHTS.into_iter().peekable();
        while self.rounds.lower_bound < self.best.cost() {
            let work = self.rounds.work;
            let moves = usize::try_from(2 * (work / MOVE_WORK)).unwrap_or(usize::MAX);
            while let Some(plan) =
                search_nearby(self.task, &self.best, moves, self.rounds.meter.remaining())
            {
                self.accept(&plan)?;
            }
            while let Some(&weight) = weights.peek()
                && self.rounds.lower_bound < self.best.cost()
            {
                let (guide, below) = (self.rounds.strongest_guide, Some(self.best.cost()));
                match self.rounds.search(guide, weight, work, below)? {
                    Progress::Plan(plan) => self.accept(&plan)?,
                    Progress::Exhausted => return Ok(()),
                    Progress::Unfinished => break,
                }
                weights.next();
            }
            match self.rounds.next(Some(self.best.cost()))? {
                Progress::Plan(plan) => return self.accept(&plan),
                Progress::Exhausted => return Ok(()),
                Progress::Unfinished => {}
            }
        }
        Ok(())
    }

    fn accept(&mut self, cheaper: &PathOf<Task>) -> Result<(), Stop> {
        self.best = drop_needless_steps(self.task, cheaper.actions(), &mut self.rounds.meter)?;
        (self.on_plan)(&self.best);
        Ok(())
    }
}
