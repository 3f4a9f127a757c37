//! Finds the atoms and actions that can be reached if nothing is ever deleted, as a Datalog program.

use crate::datalog::{Body, Matcher, Relation, Rule, saturate};
use crate::meter::Stop;
use crate::pddl::model::{Atom, Formula};

/// Fills the matcher's relations, and adds one for each action, which holds its arguments.
/// Gives the number of rows that each predicate had at the start.
pub fn explore(matcher: &mut Matcher<'_, '_>) -> Result<Vec<u32>, Stop> {
    let Matcher { model, relations, meter, .. } = matcher;
    let initial_rows = relations.iter().map(Relation::len).collect();
    let mut rules = Vec::new();
    let mut add_rules = |given: Option<&Atom>, condition: &Formula, heads: &[Atom]| {
        Body::necessary_for(model, condition, true).into_iter().try_for_each(|mut body| {
            body.atoms.splice(0..0, given.cloned());
            let atoms = body.atoms.len() + body.filters.len() + heads.len();
            rules.push(Rule { body, heads: heads.to_vec() });
            meter.hold(4 * atoms * size_of::<Atom>())
        })
    };
    for action in &model.actions {
        let applied = Atom::over(relations.len(), &action.parameters);
        relations.push(Relation::new(action.parameters.len()));
        add_rules(None, &action.precondition, std::slice::from_ref(&applied))?;
        for effect in action.effects.iter().filter(|effect| !effect.adds.is_empty()) {
            add_rules(Some(&applied), &effect.condition, &effect.adds)?;
        }
    }
    for rule in &model.derivations {
        add_rules(None, &rule.body, &[Atom::over(rule.predicate, &rule.parameters)])?;
    }
    saturate(model, &rules, relations, meter)?;
    Ok(initial_rows)
}
