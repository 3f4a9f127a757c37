//! Every engine that takes a query, in every way that it can run.

use fastrand::Rng;
use search_core::generics::{AnyOptions, FromQuery, Targets, WithoutScore};
use search_core::{
    AStar, AnytimeAStar, Beam, BranchAndBound, Dijkstra, Error, Heuristic, IdaStar, Limits,
    OutcomeOf, Query,
};

use super::puzzle::{KEYS, Move, Puzzle, for_seeds};

type Results = Vec<(&'static str, Result<OutcomeOf<Puzzle>, Error>)>;

/// Without a table, with one that forgets nearly all, and with one that forgets nothing.
const TABLES: [usize; 3] = [0, 3, 1000];

/// Runs a search a slice at a time, and checks each path that it shows on the way.
macro_rules! in_slices {
    ($engine:expr, $puzzle:expr, $query:expr) => {{
        let (mut search, mut shown) = ($engine.start($query), None);
        (0..)
            .find_map(|slice| {
                let step = match slice % 3 {
                    2 => search.run_until_improved($puzzle),
                    _ => search.step($puzzle, 1),
                };
                if let (Ok(None), Ok(Some(path))) = (&step, search.best_path($puzzle)) {
                    $puzzle.replay(&path);
                    assert_eq!($puzzle.best([shown, Some(path.cost())]), Some(path.cost()));
                    shown = Some(path.cost());
                }
                step.transpose()
            })
            .unwrap()
    }};
}

fn run_all<H: Heuristic<Puzzle> + Sync, O: AnyOptions<usize, u64> + WithoutScore + Sync>(
    puzzle: &Puzzle,
    query: impl Fn() -> Query<usize, u64, Targets, FromQuery<H>, O>,
) -> Results {
    let mut results = vec![
        ("A*", AStar::new().search(puzzle, query())),
        ("A* in slices", in_slices!(AStar::new(), puzzle, query())),
        ("beam", Beam::new().search(puzzle, query())),
        ("beam in slices", in_slices!(Beam::new(), puzzle, query())),
        ("narrow beam", Beam::new().width(1).search(puzzle, query())),
        ("narrow beam", Beam::new().width(2).search(puzzle, query())),
        #[cfg(feature = "serde")]
        ("packed A*", AStar::new().packed().search(puzzle, query())),
        #[cfg(feature = "serde")]
        ("packed beam", Beam::new().packed().search(puzzle, query())),
        #[cfg(feature = "parallel")]
        ("A* on threads", AStar::new().par_search(puzzle, query())),
        #[cfg(feature = "parallel")]
        ("beam on threads", Beam::new().par_search(puzzle, query())),
    ];
    for states in TABLES {
        let engine = || BranchAndBound::new().transposition_table(states);
        results.extend([
            ("branch and bound", engine().search(puzzle, query())),
            ("branch and bound in slices", in_slices!(engine(), puzzle, query())),
            #[cfg(feature = "parallel")]
            ("branch and bound on threads", engine().par_search(puzzle, query())),
        ]);
    }
    results
}

fn results(puzzle: &Puzzle, limits: &Limits, max_cost: Option<u64>) -> Results {
    let plain = || {
        let query = Query::from_starts(puzzle.starts.clone()).targets(puzzle.goals.clone());
        max_cost.into_iter().fold(query.limits(limits.clone()), Query::max_cost)
    };
    let (bound, key) = (|&state: &usize| puzzle.bounds[state], |state: &usize| state % KEYS);
    let is_as_good = |&a: &usize, &b: &usize| puzzle.as_good.contains(&(a, b));
    match (puzzle.maximizes, puzzle.as_good.is_empty()) {
        (true, true) => run_all(puzzle, || plain().maximize(bound)),
        (true, false) => run_all(puzzle, || plain().maximize(bound).dominance(key, is_as_good)),
        (false, false) => {
            let query = || plain().dominance(key, is_as_good).heuristic(bound);
            let mut results = run_all(puzzle, query);
            results.push(("Dijkstra", Dijkstra::new().search(puzzle, query())));
            results.push(("anytime A*", AnytimeAStar::new().search(puzzle, query())));
            results
        }
        (false, true) => Vec::from_iter(TABLES.into_iter().flat_map(|states| {
            let query = || plain().heuristic(bound);
            let mut deepening = IdaStar::new().transposition_table(states);
            let mut improving = BranchAndBound::new().transposition_table(states);
            [
                ("IDA*", deepening.search(puzzle, query())),
                ("branch and bound", improving.search(puzzle, query())),
                #[cfg(feature = "parallel")]
                ("IDA* on threads", deepening.par_search(puzzle, query())),
                #[cfg(feature = "parallel")]
                ("branch and bound on threads", improving.par_search(puzzle, query())),
                ("IDA* in slices", in_slices!(deepening, puzzle, query())),
            ]
        })),
    }
}

/// On a pool of its own, so that threads take part on any machine.
fn for_seeds_on_threads(count: u64, test: impl Fn(bool, &mut Rng) + Send) {
    #[cfg(feature = "parallel")]
    rayon::ThreadPoolBuilder::new()
        .num_threads(2)
        .build()
        .unwrap()
        .install(|| for_seeds(count, test));
    #[cfg(not(feature = "parallel"))]
    for_seeds(count, test);
}

fn any_thresholds(random: &mut Rng) -> Limits {
    if random.bool() { Limits::none() } else { Limits::none().with_low_thresholds() }
}

fn assert_solved(puzzle: &Puzzle, random: &mut Rng) {
    // A search that loops fails, and does not hang.
    let limits = any_thresholds(random).max_expansions(20_000);
    for (engine, result) in results(puzzle, &limits, None) {
        let outcome = result.unwrap_or_else(|error| panic!("{engine}: {error} in {puzzle:?}"));
        let is_proved = puzzle.judge(engine, &outcome);
        assert!(is_proved || engine == "narrow beam", "{engine}: {outcome:?} of {puzzle:?}");
    }
}

#[test]
fn uneven_bounds_and_free_cycles() {
    for_seeds_on_threads(400, |max, random| assert_solved(&Puzzle::tangle(max, random), random));
}

#[test]
fn move_pruning_with_and_without_a_table() {
    for_seeds_on_threads(600, |max, random| {
        assert_solved(&Puzzle::tangle(max, random).with_pruning(random), random);
    });
}

#[test]
fn a_state_may_dominate_what_it_waits_for() {
    for_seeds_on_threads(300, |max, random| {
        let puzzle = Puzzle::timetable(max, random);
        puzzle.checker().check().unwrap();
        assert_solved(&puzzle.with_pruning(random), random);
    });
}

#[test]
fn any_dominance_that_the_checker_accepts() {
    for_seeds_on_threads(2400, |max, random| {
        let puzzle = Puzzle::tangle(max, random).with_dominance(random);
        if puzzle.checker().check().is_ok() {
            assert_solved(&puzzle, random);
        }
    });
}

#[test]
fn a_limit_leaves_only_true_claims() {
    for_seeds_on_threads(800, |max, random| {
        let new = if random.bool() { Puzzle::tangle } else { Puzzle::timetable };
        let (puzzle, limits, most) = (new(max, random), any_thresholds(random), random.usize(..9));
        let (limits, max_cost) = match random.u8(..5) {
            0 => (limits.max_expansions(most as u64), None),
            1 => (limits.max_states(most), None),
            2 => (limits.max_bytes(most * 1500), None),
            3 if !max => (limits, Some(most as u64 / 2)),
            _ => (limits.max_depth(most / 2), None),
        };
        let within_depth = limits.depth().map(|depth| puzzle.best_from(&puzzle.starts, depth));
        for (engine, result) in results(&puzzle, &limits, max_cost) {
            let outcome = result.unwrap_or_else(|error| panic!("{engine}: {error} in {puzzle:?}"));
            puzzle.judge(engine, &outcome);
            let cost = outcome.path().map(|path| path.cost());
            if let Some(max) = max_cost
                && engine != "narrow beam"
            {
                assert_eq!(cost, puzzle.optimum().filter(|&cost| cost <= max), "{engine}");
            }
            if let Some(best) = within_depth
                && engine.starts_with("branch and bound")
                && puzzle.as_good.is_empty()
            {
                assert_eq!(cost, best, "{engine} within {limits:?} of {puzzle:?}");
            }
        }
    });
}

#[test]
fn a_cycle_that_gains_is_reported() {
    for_seeds_on_threads(200, |_, random| {
        let mut puzzle = Puzzle::tangle(true, random);
        let Some(walk) = random.choice(puzzle.solutions(0)) else { return };
        let to = random.choice(walk.states.iter().copied()).unwrap();
        puzzle.moves.push(Move { from: walk.end(), to, cost: 1 });
        puzzle.bounds.fill(random.choice([1 << 40, u64::MAX]).unwrap());
        for (engine, result) in results(&puzzle, &any_thresholds(random), None) {
            let is_reported = matches!(result, Err(Error::GainingCycle { .. }));
            assert!(is_reported || engine == "narrow beam", "{engine}: {result:?} of {puzzle:?}");
        }
        assert!(puzzle.checker().check().unwrap_err().breaks(search_core::Rule::GainingCycle));
    });
}

#[test]
fn slices_and_threads_leave_branch_and_bound_its_path() {
    for_seeds_on_threads(300, |max, random| {
        let puzzle = Puzzle::tangle(max, random);
        let results = results(&puzzle, &Limits::none().with_low_thresholds(), None);
        let ours = results.into_iter().filter(|each| each.0.starts_with("branch and bound"));
        let paths = Vec::from_iter(ours.map(|each| each.1.unwrap().into_path().unwrap()));
        assert!(paths.iter().all(|path| *path == paths[0]), "{paths:?} of {puzzle:?}");
    });
}
