//! `--compare`: several engines on one query, checked and laid out by `search-bench`.

use std::cell::RefCell;

use search_bench::{Error, harness};
use search_core::{Stats, StopReason};

use crate::engine::Engine;
use crate::failure::{Failure, Result};
use crate::interrupt;
use crate::report::{Ending, Report};

/// The best report of those that `search` gives for the `engines`, which holds all of them. Of
/// equal ones, it is that of the engine that is `preferred`.
pub fn run(
    engines: impl Iterator<Item = Engine>,
    preferred: Engine,
    search: impl FnMut(Engine) -> Result<Report>,
) -> Result<Report> {
    let cancelled = || Ending::Stopped { reason: StopReason::Cancelled.to_string(), partial: None };
    let (search, reports) = (RefCell::new(search), RefCell::new(Vec::new()));
    let answer = &|engine| {
        let report = match interrupt::is_set() {
            true => Report { engine: Some(engine), ..Report::new(cancelled(), Stats::default()) },
            false => search.borrow_mut()(engine).map_err(Failure::into_message)?,
        };
        Ok(reports.borrow_mut().push_mut(report).answer())
    };
    let table = harness::run_once(engines.map(|engine| (engine.name(), move || answer(engine))));
    let table = table.map_err(|error| match error {
        Error::Search { cause, .. } => Failure::bad_input(cause),
        other => Failure::bad_input(other),
    })?;

    let compared = reports.into_inner();
    let merit = |report: &&Report| {
        let is_unproved = matches!(report.ending, Ending::Found { optimal: false, .. });
        (report.status() as u8, is_unproved, report.engine != Some(preferred))
    };
    let mut best = compared.iter().min_by_key(merit).expect("one engine always applies").clone();
    if interrupt::is_set() {
        best.ending = cancelled();
    }
    Ok(Report { compared, table: Some(table.to_string()), ..best })
}
