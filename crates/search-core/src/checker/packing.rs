//! The rule for packing: two states have equal bytes exactly when they are equal.
//!
//! Bytes unpack to one state only, so unequal states with the same bytes fail the round trip.

use std::collections::HashMap;

use super::graph::{Graph, canonical};
use super::plan::{Pack, Plan};
use super::report::{Report, Rule};
use crate::vocabulary::HASHER;
use crate::vocabulary::error::name;
use crate::vocabulary::space::StateSpace;

const METHOD: &str = "packing";

pub fn check<S: StateSpace>(
    plan: &Plan<'_, S>,
    graph: &Graph<S>,
    pack: Pack<S::State>,
    report: &mut Report,
) {
    report.note_checked(METHOD);
    let mut packed = HashMap::<S::State, _, _>::with_hasher(HASHER);
    let ends = plan.starts.iter().chain(&plan.targets).cloned();
    for state in ends.chain(graph.successors(plan.space)) {
        let stored = canonical(plan.space, &state);
        let real = if S::IS_SYMMETRIC { pack(&state).map(drop) } else { Ok(()) };
        let fault = match (real.and_then(|()| pack(&stored)), packed.get_key_value(&*stored)) {
            (Err(error), _) => error.to_string(),
            (Ok(bytes), Some((equal, known))) if *known != bytes => format!(
                "{} and {} are equal, but have different bytes; pack only what `Eq` compares, in \
                 a fixed order",
                name(equal),
                name(&stored),
            ),
            (Ok(bytes), known) => {
                if known.is_none() && graph.id(&state).is_some() {
                    packed.insert(stored.into_owned(), bytes);
                }
                continue;
            }
        };
        let path = graph.id(&state).map(|id| graph.reached_by(id)).unwrap_or_default();
        return report.add(Rule::BrokenPacking, METHOD, || format!("fails: {fault}{path}"));
    }
}
