//! Every claim of the greedy, beam and anytime engines, against the oracle.

use search_core::{
    AStar, AnytimeAStar, Beam, Engine, Error, Greedy, Limits, Outcome, OutcomeOf, Query,
    StopReason, space_from_fn,
};

use crate::graph::{G, Graph, S, stop_reason};
use crate::kinds::Kind;
use crate::oracle::{Puzzle, Sketch, distances, for_sketches};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Method {
    Greedy,
    Beam(usize),
    Widening,
    Anytime,
}

const METHODS: [Method; 6] = [
    Method::Greedy,
    Method::Beam(1),
    Method::Beam(2),
    Method::Beam(99),
    Method::Widening,
    Method::Anytime,
];

/// A puzzle with a score for each state and, if `knows_dead_ends`, no estimate where no goal is left.
struct Trial {
    puzzle: Puzzle,
    scores: Vec<f64>,
    estimates: Vec<Option<u64>>,
}

impl Trial {
    fn new(sketch: &Sketch) -> Self {
        let mut puzzle = sketch.puzzle(u64::from);
        sketch.lower_some_estimates(&mut puzzle.graph);
        Self::of(puzzle, sketch.spare.into())
    }

    fn of(puzzle: Puzzle, seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let wild = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -1e300, -0.0, 0.0, 1.0, 2.0, 3.5];
        let scores =
            puzzle.graph.to_goal.iter().map(|_| wild[random.usize(..wild.len())]).collect();
        let exact = distances(&puzzle.graph, &puzzle.targets, false, |cost| cost);
        let known = |(exact, &h): (Option<u64>, _)| (exact.is_some() || random.bool()).then_some(h);
        let estimates = exact.into_iter().zip(&puzzle.graph.to_goal).map(known).collect();
        Self { puzzle, scores, estimates }
    }

    /// Runs in slices of `slice` expansions, and checks each path that it is shown on the way.
    fn run(&self, method: Method, limits: &Limits, max_cost: u64, slice: u64) -> OutcomeOf<Graph> {
        let graph = &self.puzzle.graph;
        let query = self.puzzle.query().limits(limits.clone());
        let query = if max_cost == u64::MAX { query } else { query.max_cost(max_cost) };
        let query = query.heuristic_or_dead_end(|&state| self.estimates[state as usize]);
        let score = |&state: &u32, g| self.scores[state as usize] + g as f64;
        macro_rules! in_slices {
            ($search:expr) => {{
                let mut search = $search;
                loop {
                    match search.step(graph, slice).unwrap() {
                        Some(outcome) => break outcome,
                        None => search
                            .best_path(graph)
                            .unwrap()
                            .iter()
                            .for_each(|path| self.puzzle.replay(path)),
                    }
                }
            }};
        }
        match method {
            Method::Greedy => in_slices!(Greedy::new().start(query.score(score))),
            Method::Beam(width) => in_slices!(Beam::new().width(width).start(query.score(score))),
            Method::Widening => in_slices!(Beam::new().start(query.score(score))),
            Method::Anytime => in_slices!(AnytimeAStar::new().start(query)),
        }
    }

    fn assert_true(&self, method: Method, outcome: &OutcomeOf<Graph>) {
        let (puzzle, context) = (&self.puzzle, (method, outcome));
        puzzle.assert_bound_and_closest(outcome);
        match outcome {
            Outcome::Found { path, optimal, .. } => {
                puzzle.replay(path);
                assert!(puzzle.targets.contains(path.end()), "{context:?}");
                assert!(!optimal || Some(path.cost()) == puzzle.cost, "{context:?}");
                assert!(outcome.lower_bound().is_some(), "{context:?}");
            }
            Outcome::Unreachable { .. } => assert_eq!(puzzle.cost, None, "{context:?}"),
            Outcome::Stopped { .. } => {}
        }
    }
}

#[test]
fn without_limits_only_a_narrow_beam_gives_up_and_the_improving_engines_prove_the_best() {
    for_sketches(|sketch| {
        let trial = Trial::new(sketch);
        for method in METHODS {
            let outcome = trial.run(method, &sketch.limits(), u64::MAX, u64::MAX);
            trial.assert_true(method, &outcome);
            let is_narrow = matches!(method, Method::Beam(1 | 2));
            match outcome {
                Outcome::Stopped { reason, .. } => {
                    assert!(is_narrow && reason == StopReason::Width)
                }
                Outcome::Found { optimal, .. } if !is_narrow => {
                    assert_eq!(optimal, method != Method::Greedy, "{method:?}");
                }
                _ => {}
            }
        }
    });
}

#[test]
fn under_limits_and_in_slices_every_claim_is_true() {
    for_sketches(|sketch| {
        let (trial, size) = (Trial::new(sketch), usize::from(sketch.spare / 8 % 12));
        let (none, mut max_cost) = (sketch.limits(), u64::MAX);
        let limits = match sketch.spare / 128 % 5 {
            0 => none.max_expansions(size as u64),
            1 => none.max_states(size),
            2 => none.max_depth(size / 3),
            3 => none.max_bytes(size * 400),
            _ => {
                max_cost = size as u64;
                none
            }
        };
        for method in METHODS {
            let whole = trial.run(method, &limits, max_cost, u64::MAX);
            trial.assert_true(method, &whole);
            let (expansions, states, bytes, depth) = (
                limits.expansions().unwrap_or(u64::MAX),
                limits.states().unwrap_or(usize::MAX),
                limits.bytes().unwrap_or(usize::MAX),
                limits.depth().unwrap_or(usize::MAX),
            );
            let stats = whole.stats();
            assert!(
                stats.expanded <= expansions && stats.stored <= states && stats.peak_bytes <= bytes
            );
            assert!(
                whole.path().is_none_or(|path| path.moves() <= depth && path.cost() <= max_cost)
            );
            if bytes == usize::MAX {
                let sliced = trial.run(method, &limits, max_cost, 1);
                assert_eq!(
                    (sliced.path(), sliced.lower_bound()),
                    (whole.path(), whole.lower_bound())
                );
            }
        }
    });
}

#[test]
fn larger_graphs_take_many_passes() {
    for seed in 0..30 {
        let trial = Trial::of(Puzzle::new(Graph::tangle(1500, 9, seed), &[0], &[1499], seed), seed);
        for method in [Method::Widening, Method::Anytime] {
            for most in [50, 400, 2000, u64::MAX] {
                let outcome = trial.run(method, &Limits::none().max_expansions(most), u64::MAX, 97);
                trial.assert_true(method, &outcome);
                assert!(most < u64::MAX || outcome.lower_bound() == trial.puzzle.cost);
            }
        }
    }
}

#[test]
fn each_better_path_is_shown_and_reported() {
    let puzzle = Puzzle::new(Graph::parse("S>G:30 S>A A>G:20 A>B B>G:10"), &[S], &[G], 0);
    let (sender, reports) = std::sync::mpsc::channel();
    let report = move |progress: &search_core::Progress| sender.send(progress.best).unwrap();
    let limits = Limits::none().on_progress(std::time::Duration::ZERO, report);
    let (mut search, mut costs) = (Beam::new().start(puzzle.query().limits(limits)), Vec::new());
    while search.run_until_improved(&puzzle.graph).unwrap().is_none() {
        costs.push(search.best_path(&puzzle.graph).unwrap().unwrap().cost());
    }
    assert_eq!(costs, [30, 21, 12]);
    assert!(reports.try_iter().any(|best| best == Some(21.0)));
}

#[test]
fn a_width_of_zero_is_an_error() {
    let result = Engine::search(&mut Beam::new().width(0), &Graph::chain(1), Query::new(0, 1));
    assert!(matches!(result, Err(Error::InvalidWidth)));
}

#[test]
fn a_beam_holds_width_times_depth_states() {
    let tree = space_from_fn(|&(depth, name): &(u32, u64), out| {
        (0..50).for_each(|n| out.push((), (depth + 1, name.wrapping_mul(101).wrapping_add(n))));
    });
    let query = Query::from_start((0, 1)).goal(|&(depth, _)| depth == 200);
    let query = query.score(|&(_, name), _| (name % 1000) as f64);
    let outcome = Beam::new().width(30).search(&tree, query).unwrap();
    assert_eq!(outcome.path().unwrap().moves(), 200);
    assert!(outcome.stats().stored <= 30 * (200 + 50), "{}", outcome.stats());
}

/// The score leads down endless corridors, and the goal lies behind the fortieth door.
#[test]
fn a_widening_beam_leaves_an_endless_pass() {
    let doors = space_from_fn(|&(door, steps): &(u32, u32), out| match door {
        0 => (1..=40).for_each(|door| out.push((), (door, 0))),
        _ => out.push((), (door, steps + 1)),
    });
    let query = Query::new((0, 0), (40, 3)).score(|&(door, _), _| door.into());
    let outcome = Beam::new().search(&doors, query).unwrap();
    assert!(matches!(outcome, Outcome::Found { optimal: true, .. }), "{outcome:?}");
}

#[test]
fn a_dead_end_is_not_expanded() {
    let graph = Graph::<u64> { panics_at: Some(0), ..Graph::parse("S>A A>C S>B:5 B>G") };
    for kind in [Kind::AStar, Kind::IdaStar, Kind::BidirectionalAStar] {
        let query = Query::new(S, G).heuristic_or_dead_end(|&state| (state != 0).then_some(0));
        let outcome = with_engine!(kind, |mut engine| engine.search(&graph, query), AStar IdaStar BidirectionalAStar);
        let outcome = outcome.unwrap();
        assert_eq!(outcome.path().unwrap().cost(), 6);
        assert!(outcome.stats().stored <= 4 + usize::from(kind.is_bidirectional()), "{kind:?}");
    }
}

#[test]
fn closest_leads_to_the_lowest_estimate() {
    let mut graph = Graph::<u64>::parse("S>A A>B B>C S>D G>S");
    graph.to_goal = vec![9; 26];
    graph.to_goal[1] = 2;
    let query = || Query::new(S, G);
    let outcomes = [
        AStar::new().search(&graph, query()),
        Kind::IdaStar.search(&graph, query()),
        Beam::new().search(&graph, query()),
    ];
    for outcome in outcomes.map(Result::unwrap) {
        assert_eq!((stop_reason(&outcome), outcome.lower_bound()), (None, None));
        assert_eq!(outcome.closest().unwrap().states(), [S, 0, 1]);
    }
}
