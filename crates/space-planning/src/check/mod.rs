//! Replays a plan on the unground rules.

mod interpreter;

use std::collections::HashMap;
use std::fmt;

use crate::Error;
use crate::meter::Meter;
use crate::pddl::model::{Action, Model, ObjectId};
use crate::pddl::syntax::{Node, Source, unknown};
use interpreter::Interpreter;

/// Whether a plan solves a task.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Verdict {
    /// Every step applies, and the goal holds at the end.
    Valid {
        /// The number of steps.
        steps: usize,
        /// Their cost.
        cost: u64,
    },
    /// A step cannot be taken.
    BadStep {
        /// The first such step, counted from 1.
        step: usize,
        /// Its line in the plan.
        line: usize,
        /// The step, as PDDL.
        action: String,
        /// The first condition that is false, or the name that is unknown, in a sentence.
        cause: String,
    },
    /// Every step applies, but the goal does not hold at the end.
    GoalUnmet {
        /// The first part of the goal that is false, as PDDL.
        condition: String,
    },
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Valid { steps: 1, cost } => write!(f, "1 step, cost {cost}"),
            Self::Valid { steps, cost } => write!(f, "{steps} steps, cost {cost}"),
            Self::BadStep { step, line, action, cause } => {
                write!(f, "step {step} on line {line}, {action}: {cause}")
            }
            Self::GoalUnmet { condition } => {
                write!(f, "the goal needs {condition}, which is false at the end")
            }
        }
    }
}

pub fn check(model: &Model, plan: &Source, meter: &mut Meter) -> Result<Verdict, Error> {
    let plan = plan.parse(meter)?;
    let steps = plan.items().iter().filter(|node| !node.as_word().is_some_and(is_timing));
    let steps = steps.map(|node| Ok((node, words(node)?))).collect::<Result<Vec<_>, Error>>()?;
    let objects = model.objects.iter().map(String::as_str).zip(0..).collect();
    let mut interpreter = Interpreter::new(model, meter)?;
    let mut cost = 0;
    for (step, (node, words)) in (1..).zip(&steps) {
        let taken = match resolve(model, &objects, words) {
            Ok((action, arguments)) => interpreter.take(action, &arguments)?,
            Err(cause) => Err(cause),
        };
        match taken {
            Ok(price) => cost += price,
            Err(cause) => {
                let action = format!("({})", words.join(" "));
                return Ok(Verdict::BadStep { step, line: node.line(), action, cause });
            }
        }
    }
    Ok(match interpreter.first_false(&model.goal)? {
        Some(condition) => Verdict::GoalUnmet { condition },
        None => Verdict::Valid { steps: steps.len(), cost },
    })
}

/// Some planners write `3: (step) [1]`.
fn is_timing(word: &str) -> bool {
    let number =
        word.strip_suffix(':').or(word.strip_prefix('[').and_then(|w| w.strip_suffix(']')));
    number.is_some_and(|number| number.parse::<f64>().is_ok())
}

fn words<'a>(step: &Node<'a>) -> Result<Vec<&'a str>, Error> {
    step.first("a step such as `(move a b)`")?;
    step.items().iter().map(|word| word.name("the name of an action or an object")).collect()
}

/// The action and the objects that a step names.
fn resolve<'m>(
    model: &'m Model,
    objects: &HashMap<&str, ObjectId>,
    words: &[&str],
) -> Result<(&'m Action, Vec<ObjectId>), String> {
    let (name, arguments) = (words[0], &words[1..]);
    let action = model.actions.iter().find(|action| action.name == name);
    let known = model.actions.iter().map(|action| &*action.name);
    let action = action.ok_or_else(|| unknown("action", name, known))?;
    let (wanted, found) = (action.parameters.len(), arguments.len());
    if found != wanted {
        return Err(format!("the number of arguments must be {wanted}, not {found}"));
    }
    let resolved = arguments.iter().zip(&action.parameters).map(|(&name, &parameter)| {
        let &object =
            objects.get(name).ok_or_else(|| unknown("object", name, objects.keys().copied()))?;
        match model.type_of(parameter) {
            wanted if wanted.has(object) => Ok(object),
            wanted => Err(format!("`{name}` is not of type `{}`", wanted.name)),
        }
    });
    Ok((action, resolved.collect::<Result<_, _>>()?))
}
