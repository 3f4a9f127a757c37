//! The verdict of `--check`.

use space_planning::Verdict;

use crate::context::Context;
use crate::failure::{Result, Status};
use crate::output::json::Object;
use crate::output::terminal::{BAD, GOOD, paint};

pub fn show(verdict: &Verdict, context: &Context) -> Result<Status> {
    let (word, style, status) = match verdict {
        Verdict::Valid { .. } => ("valid", GOOD, Status::Found),
        _ => ("invalid", BAD, Status::Unreachable),
    };
    let json = || {
        let object = Object::new().field("outcome", word);
        match verdict {
            Verdict::Valid { steps, cost } => object.field("moves", steps).field("cost", cost),
            Verdict::BadStep { step, line, action, cause } => object
                .field("step", step)
                .field("line", line)
                .field("action", action)
                .field("reason", cause),
            Verdict::GoalUnmet { .. } => object.field("reason", verdict.to_string()),
        }
    };
    context.print(json, || format!("{} {verdict}\n", paint(style, format!("{word}:"))))?;
    Ok(status)
}
