//! The verdict of `--check`.

use serde::Serialize;
use space_planning::Verdict;

use crate::context::Context;
use crate::failure::{Result, Status};
use crate::output::terminal::{BAD, GOOD, paint};

#[derive(Serialize)]
#[serde(untagged)]
enum Json<'a> {
    Valid { outcome: &'a str, moves: usize, cost: u64 },
    BadStep { outcome: &'a str, step: usize, line: usize, action: &'a str, reason: &'a str },
    GoalUnmet { outcome: &'a str, reason: String },
}

pub fn show(verdict: &Verdict, context: &Context) -> Result<Status> {
    let (outcome, style, status) = match verdict {
        Verdict::Valid { .. } => ("valid", GOOD, Status::Found),
        _ => ("invalid", BAD, Status::Unreachable),
    };
    let json = || match *verdict {
        Verdict::Valid { steps, cost } => Json::Valid { outcome, moves: steps, cost },
        Verdict::BadStep { step, line, ref action, ref cause } => {
            Json::BadStep { outcome, step, line, action, reason: cause }
        }
        Verdict::GoalUnmet { .. } => Json::GoalUnmet { outcome, reason: verdict.to_string() },
    };
    context.print(json, || format!("{} {verdict}\n", paint(style, format!("{outcome}:"))))?;
    Ok(status)
}
