//! Plain answers to hold the engines to, and random questions to ask.

use std::collections::VecDeque;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use search_core::{Cost, Error, Limits, Outcome, OutcomeOf, PathOf, Query, StateSpace};

use crate::graph::{Graph, STORAGES, Storage};
use crate::kinds::Kind;

/// Bellman and Ford's distances from `ends`, or to them. A sum that overflows is no path.
pub fn distances<C: Cost, D: Cost>(
    graph: &Graph<C>,
    ends: &[u32],
    is_forward: bool,
    price: impl Fn(C) -> D,
) -> Vec<Option<D>> {
    let mut best = vec![None; graph.size() as usize];
    let mut queue: VecDeque<_> = ends.iter().map(|&end| (end, D::ZERO)).collect();
    while let Some((state, cost)) = queue.pop_front() {
        if graph.allows(&state) && best[state as usize].is_none_or(|known| cost < known) {
            best[state as usize] = Some(cost);
            for &action in
                &(if is_forward { &graph.outgoing } else { &graph.incoming })[state as usize]
            {
                let (from, to, step) = graph.moves[action];
                let other = if is_forward { to } else { from };
                queue.extend(cost.checked_add(price(step)).map(|sum| (other, sum)));
            }
        }
    }
    best
}

pub fn depths<C: Cost>(graph: &Graph<C>, starts: &[u32]) -> Vec<Option<usize>> {
    distances(graph, starts, true, |_| 1)
}

/// The states at each depth, sorted.
pub fn layers(graph: &Graph, starts: &[u32]) -> Vec<Vec<u32>> {
    let mut layers = Vec::new();
    for (state, depth) in (0..).zip(depths(graph, starts)) {
        if let Some(depth) = depth {
            layers.resize(layers.len().max(depth + 1), Vec::new());
            layers[depth].push(state);
        }
    }
    layers
}

/// A question and its right answer.
pub struct Puzzle<C = u64> {
    pub graph: Graph<C>,
    pub starts: Vec<u32>,
    pub targets: Vec<u32>,
    pub cost: Option<C>,
    pub moves: Option<usize>,
}

impl<C: Cost> Puzzle<C> {
    /// The heuristics are the true distances cut off at `horizon`, so they are consistent.
    pub fn new(mut graph: Graph<C>, starts: &[u32], targets: &[u32], horizon: C) -> Self {
        fn nearest<D: Cost>(table: &[Option<D>], targets: &[u32]) -> Option<D> {
            let reached = targets.iter().filter_map(|&target| table[target as usize]);
            reached.reduce(|a, b| if b < a { b } else { a })
        }
        let from_start = distances(&graph, starts, true, |cost| cost);
        let (cost, moves) =
            (nearest(&from_start, targets), nearest(&depths(&graph, starts), targets));
        let cut = |exact: Option<C>| exact.filter(|&exact| exact < horizon).unwrap_or(horizon);
        graph.to_goal =
            distances(&graph, targets, false, |cost| cost).into_iter().map(cut).collect();
        graph.from_start = from_start.into_iter().map(cut).collect();
        Self { graph, starts: starts.to_vec(), targets: targets.to_vec(), cost, moves }
    }

    pub fn query(&self) -> Query<u32, C> {
        Query::from_starts(self.starts.clone()).targets(self.targets.clone())
    }

    /// Asserts that `path` leaves a start, follows its actions and costs their sum.
    pub fn replay(&self, path: &PathOf<Graph<C>>) {
        assert!(self.starts.contains(path.start()), "{path:?}");
        assert!(path.states().iter().all(|state| self.graph.allows(state)), "{path:?}");
        assert_eq!(path.states().len(), path.actions().len() + 1);
        let mut sum = C::ZERO;
        for (step, &action) in path.states().windows(2).zip(path.actions()) {
            let (from, to, cost) = self.graph.moves[action];
            assert_eq!(step, [from, to]);
            sum = sum.checked_add(cost).unwrap();
        }
        assert_eq!(path.cost(), sum);
    }

    pub fn assert_bound_and_closest(&self, outcome: &OutcomeOf<Graph<C>>) {
        if let Some((bound, best)) = outcome.lower_bound().zip(self.cost) {
            assert!(!bound.clearly_exceeds(best), "{best:?} is best: {outcome:?}");
        }
        outcome.closest().iter().for_each(|path| self.replay(path));
    }

    /// Asserts that nothing in the outcome is false. A stop passes.
    pub fn judge(&self, kind: Kind, outcome: &OutcomeOf<Graph<C>>) {
        let context = (kind, self.graph.storage);
        self.assert_bound_and_closest(outcome);
        assert!(!kind.counts_moves() || outcome.lower_bound().is_none());
        match outcome {
            Outcome::Found { path, optimal, .. } => {
                self.replay(path);
                assert!(self.targets.contains(path.end()), "{context:?}");
                let costs_vary =
                    self.graph.moves.iter().any(|each| each.2 != self.graph.moves[0].2);
                assert!(*optimal || kind.counts_moves() && costs_vary, "{context:?}");
                if kind.counts_moves() {
                    assert_eq!(Some(path.moves()), self.moves, "{context:?}");
                } else {
                    let (cost, best) = (path.cost(), self.cost.unwrap());
                    assert!(!cost.clearly_exceeds(best), "{context:?}: {cost:?} for {best:?}");
                }
            }
            Outcome::Unreachable { .. } => assert_eq!(self.moves, None, "{context:?}"),
            Outcome::Stopped { partial, .. } => partial.iter().for_each(|path| self.replay(path)),
        }
    }

    /// Asserts that `result` is the right answer.
    pub fn expect(&self, kind: Kind, result: Result<OutcomeOf<Graph<C>>, Error>) {
        let outcome = result.unwrap_or_else(|error| panic!("{kind:?}: {error}"));
        assert!(!matches!(outcome, Outcome::Stopped { .. }), "{kind:?}: {outcome:?}");
        self.judge(kind, &outcome);
    }
}

/// A small random puzzle, before it has a cost type. Costs run from 0 to 9, with many zeros.
#[derive(Clone, Debug)]
pub struct Sketch {
    moves: Vec<(u32, u32, u8)>,
    starts: Vec<u32>,
    targets: Vec<u32>,
    banned: Option<u32>,
    storage: Storage,
    horizon: u8,
    /// A free number for each test's own use.
    pub spare: u16,
}

const SKETCH_SIZE: u32 = 10;

impl Sketch {
    pub fn puzzle<C: Cost>(&self, price: impl Fn(u8) -> C) -> Puzzle<C> {
        let moves = self.moves.iter().map(|&(from, to, cost)| (from, to, price(cost)));
        let graph =
            Graph { banned: self.banned, storage: self.storage, ..Graph::new(SKETCH_SIZE, moves) };
        Puzzle::new(graph, &self.starts, &self.targets, price(self.horizon))
    }

    /// No limits, and for half of the sketches thresholds so low that every fast path is taken.
    pub fn limits(&self) -> Limits {
        if self.horizon.is_multiple_of(2) {
            Limits::none().with_low_thresholds()
        } else {
            Limits::none()
        }
    }

    /// Zeroes some estimates, which leaves them admissible and no longer consistent.
    pub fn lower_some_estimates<C: Cost>(&self, graph: &mut Graph<C>) {
        let lowered = (0..graph.to_goal.len()).filter(|state| self.spare >> state & 1 == 1);
        lowered.for_each(|state| graph.to_goal[state] = C::ZERO);
    }
}

/// Runs `test` on the same sketches each time, and shrinks the first that fails.
pub fn for_sketches(test: impl Fn(&Sketch)) {
    let state = || 0..SKETCH_SIZE;
    let cost = (0..12_u8).prop_map(|cost| cost.saturating_sub(2));
    let ends = || prop_oneof![6 => vec(state(), 1), 3 => vec(state(), 0..4), 1 => vec(state(), 9)];
    let moves = vec((state(), state(), cost), 0..32);
    let parts = (
        moves,
        ends(),
        ends(),
        proptest::option::weighted(0.2, state()),
        0..3_usize,
        0..16_u8,
        any::<u16>(),
    );
    let sketches = parts.prop_map(|(moves, starts, targets, banned, storage, horizon, spare)| {
        Sketch { moves, starts, targets, banned, storage: STORAGES[storage], horizon, spare }
    });
    let cases = std::env::var("PROPTEST_CASES").map_or(2000, |cases| cases.parse().unwrap());
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::XorShift));
    let result = runner.run(&sketches, |sketch| {
        test(&sketch);
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
}
