//! Action elimination: drops the steps that a plan can do without (Nakhost and Müller 2010).

use search_core::{Error, LazySpace, Path, PathOf};

use crate::meter::Meter;
use crate::{OperatorId, State, Task};

/// The most steps that are replayed. The work grows with the square of a plan's length.
const MAX_REPLAYED: usize = 2_000_000;

/// Tries to leave out each step, along with the later ones that then no longer apply.
/// A limit only ends that early, since the plan is good as it stands.
pub fn drop_needless_steps(
    task: &Task,
    plan: &[OperatorId],
    meter: &mut Meter,
) -> Result<PathOf<Task>, Error> {
    let mut plan = plan.to_vec();
    let mut states = vec![task.initial_state()];
    let mut replayed = 0;
    while let Some(step) = plan.get(states.len() - 1) {
        let (state, later) = (&states[states.len() - 1], &plan[states.len()..]);
        replayed += later.len();
        if replayed > MAX_REPLAYED || meter.work(8 * later.len()).is_err() {
            replayed = MAX_REPLAYED + 1;
        } else if let Some(shorter) = steps_that_apply(task, state.clone(), later) {
            plan.splice(states.len() - 1.., shorter);
            continue;
        }
        states.push(task.apply(state, step).0);
    }
    Path::replay(task, states)
}

/// Those of `steps` that apply one after another, if they reach the goal.
fn steps_that_apply(
    task: &Task,
    mut state: State,
    steps: &[OperatorId],
) -> Option<Vec<OperatorId>> {
    let mut taken = Vec::new();
    let mut rest = steps.iter();
    loop {
        let values = task.values(&state);
        if values.hold(task.goal()) {
            return Some(taken);
        }
        let &step = rest.find(|&&id| values.hold(task.operator(id).preconditions()))?;
        taken.push(step);
        state = task.successor(&values, step);
    }
}
