//! The rules for the canonical form of a [`Symmetric`](crate::Symmetric) space.
//!
//! The checker does not know the classes. A form that gives two members of one class different
//! states shows when a state and its canonical form reach different ones.

use super::graph::{Graph, MoveList, canonical};
use super::moves::{first_difference, show_cost};
use super::plan::Plan;
use super::report::{Report, Rule};
use crate::vocabulary::error::name;
use crate::vocabulary::space::StateSpace;

const METHOD: &str = "the canonical form";

/// A canonical form is its own, and is allowed and a goal just as the state is.
pub fn states<S: StateSpace>(plan: &Plan<'_, S>, graph: &Graph<S>, report: &mut Report) {
    report.note_checked(METHOD);
    for (id, state) in graph.states.iter().enumerate() {
        let form = canonical(plan.space, state);
        let again = canonical(plan.space, &form);
        let (rule, fault) = if again != form {
            (Rule::InexactCanonicalForm, format!("that of {} is {}", name(&form), name(&again)))
        } else if !plan.space.allows(&form) {
            (Rule::FalseSymmetry, "`allows` bans that".to_owned())
        } else if plan.is_goal(state) != plan.is_goal(&form) {
            (Rule::AsymmetricGoal, "only one of them is a goal".to_owned())
        } else {
            continue;
        };
        report.add(rule, METHOD, || {
            format!("of {} is {}, but {fault}{}", name(state), name(&form), graph.reached_by(id))
        });
    }
}

/// A state and its canonical form have the same least cost for each class among their `neighbours`,
/// which lie in the `direction` "to" or "from". Those are `None` where the space fails.
pub fn moves<S: StateSpace>(
    plan: &Plan<'_, S>,
    graph: &Graph<S>,
    direction: &str,
    neighbours: impl Fn(&S::State) -> Option<MoveList<S>>,
    report: &mut Report,
) {
    let rounding = plan.rounding(graph);
    let classes = |state: &S::State| {
        let mut moves = neighbours(state)?;
        moves.iter_mut().for_each(|(next, _)| plan.space.make_representative(next));
        Some(moves)
    };
    for (id, state) in graph.states.iter().enumerate() {
        let form = canonical(plan.space, state);
        if *form != *state
            && let Some((first, second)) = classes(state).zip(classes(&form))
            && let Some((class, costs)) = first_difference::<S>(&first, &second, rounding)
        {
            return report.add(Rule::FalseSymmetry, METHOD, || {
                let (state, form, [first, second]) =
                    (name(state), name(&form), costs.map(show_cost));
                format!(
                    "of {state} is {form}, but for a move {direction} the class of {} the first \
                     gives {first} and the second {second}; either the two are not alike, or \
                     states that are alike have different forms{}",
                    name(class),
                    graph.reached_by(id),
                )
            });
        }
    }
}
