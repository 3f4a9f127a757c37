use search_core::{Checker, Report, Reversed, Rule, Violation, space_from_fn};

use crate::Test;
use crate::ring::{Around, Ring, Toll, apart};

#[test]
fn sound_spaces_pass() -> Test {
    let checker = Checker::new(&Ring, 0).target(4).heuristic_object(Around(4));
    let report: Report = checker.heuristic_from_object(Around(0)).check()?;
    assert!(report.is_whole() && report.states() == 12 && report.violations().is_empty());

    let checker = Checker::from_starts(&Ring, [0]).targets([4, 5]).tolerance(Toll(0));
    assert!(checker.heuristic_from(|&hour| apart(0, hour)).check()?.is_whole());
    assert!(Checker::new(&Reversed::new(Ring), 0).check()?.is_whole());

    let endless = space_from_fn(|&n: &u32, out| out.push((), n + 1));
    assert!(!Checker::new(&endless, 0).max_states(5).check()?.is_whole());
    Ok(())
}

#[test]
fn an_overestimate_is_named() {
    let checker = Checker::new(&Ring, 0).goal(|&hour| hour == 0).allow_inconsistent();
    let report = checker.heuristic(|&hour| Toll(hour.into())).check().unwrap_err();
    assert!(report.breaks(Rule::Overestimate) && !report.breaks(Rule::InconsistentHeuristic));
    let violation: &Violation = &report.violations()[0];
    assert_eq!(violation.rule(), Rule::Overestimate);
    assert!(report.to_string().contains(&violation.to_string()));
}
