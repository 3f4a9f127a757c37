//! The checker faults the rules and the bounds that brute force does.

use std::collections::HashSet;

use search_core::Rule;

use super::puzzle::{KEYS, Puzzle, Walk, for_seeds};

fn reached(puzzle: &Puzzle) -> HashSet<usize> {
    puzzle.walks(&puzzle.starts).iter().map(Walk::end).collect()
}

#[test]
fn false_dominance_gets_a_counterexample() {
    for_seeds(400, |max, random| {
        let mut puzzle = Puzzle::tangle(max, random);
        let a = random.usize(..puzzle.size);
        let b = random.choice(Vec::from_iter((a % KEYS..puzzle.size).step_by(KEYS))).unwrap();
        puzzle.as_good.insert((a, b));
        let values = [puzzle.values[a], puzzle.values[b]];
        let is_reached = reached(&puzzle).is_superset(&[a, b].into());
        let (Ok(report) | Err(report)) = puzzle.checker().check();
        if is_reached && puzzle.best(values) != values[0] {
            assert!(report.breaks(Rule::FalseDominance));
            assert!(report.to_string().contains(&format!("calls {a} as good as {b}")), "{report}");
        } else if values[0] != values[1] {
            assert!(!report.breaks(Rule::FalseDominance), "{report}");
        }
    });
}

#[test]
fn a_bound_is_faulted_only_below_the_gain() {
    for_seeds(200, |_, random| {
        let mut puzzle = Puzzle::tangle(true, random);
        let (state, bound) = (random.usize(..puzzle.size), random.u64(..4));
        puzzle.bounds[state] = bound;
        let is_low = reached(&puzzle).contains(&state) && puzzle.values[state] > Some(bound);
        let faulted = puzzle.checker().check().err();
        assert_eq!(
            faulted.map(|report| report.breaks(Rule::Underestimate)),
            is_low.then_some(true)
        );
    });
}
