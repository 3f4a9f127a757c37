//! The rule for `Eq`: engines keep one of two equal states, so either must do.
//!
//! Their actions may differ, since a path is replayed from the successors that the space gives.

use super::graph::{Graph, moves_from};
use super::moves::{first_difference, show_cost};
use super::plan::Plan;
use super::report::{Report, Rule};
use crate::vocabulary::error::name;
use crate::vocabulary::space::StateSpace;

/// How many of the moves into a state are followed, to compare the states that they give.
const COPIES: u8 = 8;

/// Gives whether equal states were seen to list their moves differently, so that an action may not
/// mean the same in each.
pub fn check<S: StateSpace>(plan: &Plan<'_, S>, graph: &Graph<S>, report: &mut Report) -> bool {
    let (space, rounding) = (plan.space, plan.rounding(graph));
    let (mut compared, mut lists_differ) = (vec![0; graph.states.len()], false);
    for copy in plan.starts.iter().cloned().chain(graph.successors(space)) {
        let Some(id) = graph.id(&copy).filter(|&id| compared[id] < COPIES) else { continue };
        compared[id] += 1;
        let state = &graph.states[id];
        let mut add = |difference: String| {
            report.add(Rule::EqualStatesDiffer, "`Eq`", || {
                let (state, copy, path) = (name(state), name(&copy), graph.reached_by(id));
                format!(
                    "says that {state} and {copy} are equal, but {difference}; compare all that \
                     moves and goals depend on{path}"
                )
            });
        };
        if plan.is_goal(state) != plan.is_goal(&copy) {
            add("only one is a goal".to_owned());
        }
        let [(first, Ok(())), (second, Ok(()))] =
            [state, &copy].map(|each| moves_from(space, each))
        else {
            continue;
        };
        lists_differ |= first != second;
        if let Some((next, costs)) = first_difference::<S>(&first, &second, rounding) {
            let (next, [first, second]) = (name(next), costs.map(show_cost));
            add(format!("for a move to {next} the first gives {first} and the second {second}"));
        }
    }
    lists_differ
}
