//! Finds a good plan quickly: lazy greedy search, and then two passes that make its plan cheaper.

mod elimination;
mod neighbourhood;

use search_core::{Error, Evaluator, LazyGreedy, Limits, Outcome, OutcomeOf, Query};

use crate::heuristics::{Ff, LandmarkCount, Landmarks, Novelty, Passed, RelaxedTask};
use crate::meter::Meter;
use crate::{OperatorId, State, Task};
pub use elimination::drop_needless_steps;
pub use neighbourhood::search_nearby;

/// The moves that are tried as short cuts for each state that the search evaluated, and in all. Making a
/// move takes about a hundredth of the time of an evaluation.
const MOVES_PER_EVALUATION: usize = 16;
const MAX_MOVES: usize = 200_000;

impl Task {
    /// Finds a plan quickly, or proves that there is none. The plan need not be the cheapest.
    ///
    /// The same task always gives the same plan. The limit on memory counts the task itself.
    pub fn plan(&self, limits: Limits) -> Result<OutcomeOf<Self>, Error> {
        let mut meter = Meter::new(limits);
        let relaxed = RelaxedTask::new(self);
        let landmarks = meter
            .hold(self.bytes() + relaxed.bytes())
            .and_then(|()| Landmarks::find(self, &relaxed, &mut meter));
        let landmarks = match landmarks.map_err(|stop| *stop) {
            Ok(landmarks) => LandmarkCount::new(self, landmarks),
            Err(Error::Stopped { reason, stats, .. }) => {
                return Ok(Outcome::stopped(reason, stats));
            }
            Err(error) => return Err(error),
        };
        let mut guide = Guide {
            task: self,
            ff: Ff::new(self, &relaxed),
            landmarks,
            novelty: Novelty::new(self),
        };
        let query = Query::from_start(self.initial_state()).goal(|state| self.is_goal(state));
        let mut outcome =
            LazyGreedy::new().search(self, query.limits(meter.remaining()), &mut guide)?;
        drop(guide);
        if let Outcome::Found { path, stats, .. } = &mut outcome {
            *path = drop_needless_steps(self, path.actions(), &mut meter)?;
            let moves = (stats.expanded as usize).saturating_mul(MOVES_PER_EVALUATION);
            if let Some(cheaper) =
                search_nearby(self, path, moves.min(MAX_MOVES), meter.remaining())
            {
                *path = drop_needless_steps(self, cheaper.actions(), &mut meter)?;
            }
        }
        let (Outcome::Found { stats, .. }
        | Outcome::Unreachable { stats, .. }
        | Outcome::Stopped { stats, .. }) = &mut outcome;
        let before = meter.stats();
        (stats.time, stats.peak_bytes) = (before.time, before.peak_bytes + stats.peak_bytes);
        Ok(outcome)
    }
}

/// The heuristics of the search.
struct Guide<'a> {
    task: &'a Task,
    ff: Ff<'a>,
    landmarks: LandmarkCount<'a>,
    novelty: Novelty<'a>,
}

impl Evaluator<Task> for Guide<'_> {
    type Data = Passed;

    fn evaluate(
        &mut self,
        state: &State,
        parent: Option<&Passed>,
        estimates: &mut Vec<u64>,
    ) -> Option<Passed> {
        let values = self.task.values(state);
        let steps = self.ff.estimate(&values)?;
        let (landmarks, passed) = self.landmarks.estimate(&values, parent.copied());
        let plateau = landmarks << 32 | steps;
        let is_stale = !self.novelty.is_novel(&values, plateau);
        estimates.extend([steps, landmarks, u64::from(is_stale) << 63 | plateau]);
        Some(passed)
    }

    fn prefers(&self, &id: &OperatorId) -> bool {
        self.ff.prefers(id)
    }

    fn bytes(&self) -> usize {
        self.ff.bytes() + self.landmarks.bytes() + self.novelty.bytes()
    }
}
