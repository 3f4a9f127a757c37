//! From the packed states of a path to its real moves.

use search_core::{
    Cost, Path, PathOf, StateSpace, StopReason, for_each_successor, weighted_space_from_fn,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::halt::{Halt, Result};
use crate::packed::Packed;
use crate::packing::{pack, unpack};

/// The path from one of `starts` through the states of `packed`. Those are representatives, so
/// each step takes the cheapest real move into the next one's class.
pub fn replay<S: StateSpace<State: Serialize + DeserializeOwned>>(
    space: &S,
    starts: Vec<S::State>,
    packed: &[Packed],
    max_cost: Option<S::Cost>,
) -> Result<PathOf<S>> {
    let (mut states, mut costs) = (Vec::new(), Vec::new());
    let mut choices = Vec::from_iter(starts.into_iter().map(|start| (start, S::Cost::ZERO)));
    for wanted in packed {
        let mut best = None;
        for (state, cost) in choices.drain(..) {
            if pack(space, &state)? == *wanted
                && best.as_ref().is_none_or(|&(_, least)| cost < least)
            {
                best = Some((state, cost));
            }
        }
        // With no such move, the replay below fails and names the step.
        let (state, cost) = match best {
            Some(best) => best,
            None => (unpack(wanted)?, S::Cost::ZERO),
        };
        if states.len() + 1 < packed.len() {
            for_each_successor(space, &state, |_, next, cost| choices.push((next, cost)))?;
        }
        states.push(state);
        costs.push(cost);
    }
    if max_cost.is_some_and(|max_cost| exceed(&costs[1..], max_cost)) {
        return Err(Halt::Stop(StopReason::Cost));
    }
    Ok(PathOf::<S>::replay(space, states)?)
}

/// Whether moves of these `costs` come to more than `max_cost`, with rounding judged as in memory.
pub fn exceed<C: Cost>(costs: &[C], max_cost: C) -> bool {
    let line =
        weighted_space_from_fn(|&step: &usize, out| out.push_weighted((), step + 1, costs[step]));
    !matches!(Path::replay_within(&line, (0..=costs.len()).collect(), max_cost), Ok(Some(_)))
}
