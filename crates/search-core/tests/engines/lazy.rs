//! Lazy greedy search.

use std::collections::HashSet;

use search_core::{
    Bfs, Error, Evaluator, LazyGreedy, LazySpace, Limits, Moves, Outcome, OutcomeOf, Query,
    StateSpace, StopReason,
};

/// For each state, where its moves lead and what they cost. An action is a place in that list.
struct Table(Vec<Vec<(usize, i8)>>);

impl Table {
    /// Each state leads to the next `width`.
    fn line(length: usize, width: usize) -> Self {
        Self(
            (0..length)
                .map(|at| (at + 1..length).take(width).map(|to| (to, 1)).collect())
                .collect(),
        )
    }
}

impl StateSpace for Table {
    type State = usize;
    type Action = usize;
    type Cost = i8;

    fn successors(&self, &state: &usize, out: &mut impl Moves<Self>) {
        for (action, &(next, cost)) in self.0[state].iter().enumerate() {
            out.push_weighted(action, next, cost);
        }
    }
}

impl LazySpace for Table {
    fn actions(&self, &state: &usize, out: &mut Vec<usize>) {
        out.extend(0..self.0[state].len());
    }

    fn apply(&self, &state: &usize, &action: &usize) -> (usize, i8) {
        self.0[state][action]
    }
}

/// Gives the estimates of a closure, and checks what the engine promises an evaluator.
struct Spy<'a, F> {
    table: &'a Table,
    estimates: F,
    preferred: Option<usize>,
    seen: HashSet<usize>,
}

fn spy<F: FnMut(usize) -> Option<Vec<u64>>>(table: &Table, estimates: F) -> Spy<'_, F> {
    Spy { table, estimates, preferred: None, seen: HashSet::new() }
}

impl<F: FnMut(usize) -> Option<Vec<u64>>> Evaluator<Table> for Spy<'_, F> {
    type Data = usize;

    fn evaluate(
        &mut self,
        &state: &usize,
        parent: Option<&usize>,
        out: &mut Vec<u64>,
    ) -> Option<usize> {
        assert!(self.seen.insert(state), "{state} is evaluated twice");
        assert!(parent.is_none_or(|&parent| self.table.0[parent].iter().any(|to| to.0 == state)));
        out.extend((self.estimates)(state)?);
        Some(state)
    }

    fn prefers(&self, &action: &usize) -> bool {
        self.preferred == Some(action)
    }
}

fn search(
    table: &Table,
    query: Query<usize, i8>,
    evaluator: &mut impl Evaluator<Table>,
) -> OutcomeOf<Table> {
    LazyGreedy::new().search(table, query, evaluator).unwrap()
}

#[test]
fn it_finds_a_path_exactly_when_there_is_one_whatever_the_estimates() {
    let mut found = 0;
    for seed in 0..500 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let size = rng.usize(2..60);
        let moves = |_| (0..rng.u8(..4)).map(|_| (rng.usize(..size), rng.i8(0..3))).collect();
        let table = Table((0..size).map(moves).collect());
        let query = || Query::from_starts([0, size / 2]).target(size - 1);
        let reaches = |state| Bfs::new().path(&table, state, size - 1).unwrap().is_some();
        let mut noise = spy(&table, |_| Some((0..rng.u8(..3)).map(|_| rng.u64(..)).collect()));
        noise.preferred = Some(1);
        let dead_ends = spy(&table, |state| (state % 2 == 0 || reaches(state)).then(Vec::new));
        match search(&table, query(), &mut (noise, dead_ends)) {
            Outcome::Found { path, optimal, .. } => {
                let steps = path.states().windows(2).zip(path.actions());
                assert!(
                    steps.into_iter().all(|(ends, &action)| table.0[ends[0]][action].0 == ends[1])
                );
                assert!(
                    [0, size / 2].contains(path.start()) && *path.end() == size - 1 && !optimal
                );
                found += 1;
            }
            Outcome::Unreachable { .. } => {
                assert!(!reaches(0) && !reaches(size / 2), "seed {seed}")
            }
            stopped => panic!("{stopped:?}"),
        }
    }
    assert!((100..400).contains(&found), "{found}");
}

#[test]
fn preferred_moves_and_a_second_heuristic_save_evaluations() {
    let table = Table::line(101, 10);
    let expanded = |estimates: fn(usize) -> Option<Vec<u64>>, preferred| {
        let mut spy = Spy { preferred, ..spy(&table, estimates) };
        search(&table, Query::new(0, 100), &mut spy).stats().expanded
    };
    assert_eq!(expanded(|_| Some(vec![0]), None), 100);
    assert_eq!(expanded(|_| Some(vec![0]), Some(9)), 10);

    // A comb, whose teeth the first heuristic takes for progress.
    let teeth = |at: usize| (0..20).map(move |tooth| (20 + 20 * at + tooth, 1));
    let spine = (0..20).map(|at| [((at + 1).min(19), 1)].into_iter().chain(teeth(at)).collect());
    let comb = Table(spine.chain((0..400).map(|_| Vec::new())).collect());
    let expanded = |count: usize| {
        let estimates = |state: usize| Some([state as u64, 500 - state as u64][..count].to_vec());
        search(&comb, Query::new(0, 19), &mut spy(&comb, estimates)).stats().expanded
    };
    assert!(expanded(1) > 350 && expanded(2) < 40);
}

#[test]
fn every_limit_is_a_stop_with_the_closest_path() {
    let table = Table::line(100, 1);
    let query = |limits| Query::new(0, 99).limits(limits);
    for (query, expected, moves) in [
        (query(Limits::none().max_expansions(10)), StopReason::Expansions, Some(9)),
        (query(Limits::none().max_states(10)), StopReason::States, Some(9)),
        (query(Limits::none().max_depth(10)), StopReason::Depth, Some(10)),
        (query(Limits::none()).max_cost(10), StopReason::Cost, Some(10)),
        (query(Limits::none().max_bytes(10)), StopReason::Bytes, None),
        (query(Limits::none().max_time(Default::default())), StopReason::Time, None),
    ] {
        let outcome =
            search(&table, query, &mut spy(&table, |state| Some(vec![99 - state as u64])));
        assert!(
            matches!(outcome, Outcome::Stopped { reason, .. } if reason == expected),
            "{outcome:?}"
        );
        assert_eq!(outcome.closest().map(|path| path.moves()), moves, "{expected}");
    }
}

#[test]
fn bad_costs_are_errors() {
    let error = |table: Table| {
        let query = Query::new(0, table.0.len() - 1);
        LazyGreedy::new().search(&table, query, &mut spy(&table, |_| Some(vec![]))).unwrap_err()
    };
    assert!(matches!(error(Table(vec![vec![(1, -1)], vec![]])), Error::InvalidCost { .. }));
    assert!(matches!(error(Table::line(200, 1)), Error::Overflow { .. }));
}

/// Each state's estimate.
struct Nearer(&'static [u64]);

impl Evaluator<Table> for Nearer {
    type Data = ();

    fn evaluate(&mut self, &at: &usize, _: Option<&()>, out: &mut Vec<u64>) -> Option<()> {
        out.push(self.0[at]);
        Some(())
    }
}

#[test]
fn a_path_within_max_cost_is_found_by_a_later_way() {
    let table = Table(vec![vec![(1, 5), (2, 1)], vec![(3, 5)], vec![(1, 1)], vec![]]);
    let outcome = search(&table, Query::new(0, 3).max_cost(8), &mut Nearer(&[2, 1, 2, 0]));
    assert_eq!(outcome.path().map(|path| path.cost()), Some(7));
}

#[test]
fn a_path_within_both_limits_is_found_by_a_costlier_and_shorter_way() {
    let table = Table(vec![vec![(1, 1), (2, 5)], vec![(2, 1)], vec![(3, 1)], vec![]]);
    let query = Query::new(0, 3).max_cost(8).limits(Limits::none().max_depth(2));
    let outcome = search(&table, query, &mut Nearer(&[3, 2, 1, 0]));
    assert_eq!(outcome.path().map(|path| path.states()), Some(&[0, 2, 3][..]));
}
