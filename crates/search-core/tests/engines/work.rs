//! No estimate, dead end or clone is computed without need, and the statistics say what was.

use std::cell::{Cell, RefCell};

use search_core::{
    AStar, Limits, Query, Stats, for_each_successor, space_from_fn, weighted_space_from_fn,
};

use crate::graph::{G, Graph, S, STORAGES};
use crate::kinds::Kind;

#[test]
fn each_estimate_and_each_dead_end_is_computed_once() {
    let (mut graph, mut random) = (Graph::tangle(2000, 9, 1), fastrand::Rng::with_seed(1));
    let estimates =
        Vec::from_iter((0..2000).map(|state| (state % 7 != 3).then(|| random.u64(..30))));
    let asked = RefCell::new(Vec::new());
    let estimate = |&state: &u32| {
        asked.borrow_mut().push(state);
        estimates[state as usize]
    };
    for storage in STORAGES {
        graph.storage = storage;
        for limits in [Limits::none(), Limits::none().with_low_thresholds()] {
            // The target is a dead end, so the search sees all that it can.
            let query = || Query::new(0, 3).heuristic_or_dead_end(&estimate).limits(limits.clone());
            let assert_once = |stats: &Stats| {
                let mut states = asked.take();
                assert_eq!(states.len() as u64, stats.evaluated);
                states.sort();
                states.dedup();
                assert!(states.len() as u64 == stats.evaluated && states.len() > 1500, "{stats:?}");
            };
            for weight in [1.0, 3.0] {
                let outcome = AStar::new().weight(weight).search(&graph, query()).unwrap();
                assert!(outcome.stats().reopened > 0);
                assert_once(outcome.stats());
            }
            for kind in [Kind::Greedy, Kind::AnytimeAStar] {
                let outcome = with_engine!(kind, |mut engine| engine.search(&graph, query()), Greedy AnytimeAStar);
                assert_once(outcome.unwrap().stats());
            }
            for kind in [Kind::IdaStar, Kind::Beam] {
                let query = query().limits(limits.clone().max_expansions(1));
                let outcome =
                    with_engine!(kind, |mut engine| engine.search(&graph, query), IdaStar Beam);
                assert_eq!(
                    outcome.unwrap().stats().evaluated,
                    asked.take().len() as u64,
                    "{kind:?}"
                );
            }
        }
    }
}

#[test]
fn only_an_inconsistent_heuristic_reopens_a_state() {
    let mut graph = Graph::<u64>::parse("S>A A>B S>B:4 B>G:5");
    for (estimate, reopened, expanded) in [(1, 0, 3), (5, 1, 4)] {
        graph.to_goal[0] = estimate;
        let stats = *Kind::AStar.search(&graph, Query::new(S, G)).unwrap().stats();
        assert_eq!((stats.reopened, stats.expanded, stats.evaluated), (reopened, expanded, 4));
    }
    for kind in Kind::ALL.into_iter().filter(|kind| !kind.is_informed()) {
        let stats = *kind.search(&graph, Query::new(S, G)).unwrap().stats();
        assert_eq!((stats.reopened, stats.evaluated), (0, 0), "{kind:?}");
    }
}

thread_local!(static CLONES: Cell<u64> = const { Cell::new(0) });

#[derive(Debug, PartialEq, Eq, Hash)]
struct Costly(Box<u32>);

impl Clone for Costly {
    fn clone(&self) -> Self {
        CLONES.set(CLONES.get() + 1);
        Self(self.0.clone())
    }
}

#[test]
fn a_lent_state_is_cloned_only_if_it_is_kept() {
    let mut random = fastrand::Rng::with_seed(2);
    let graph = Graph::new(501, (0..20_000).map(|n| (n / 40, random.u32(..500), random.u64(1..9))));
    let lending = weighted_space_from_fn(|state: &Costly, out| {
        let lend = |_, next, cost| out.push_weighted_ref((), &Costly(Box::new(next)), cost);
        for_each_successor(&graph, &state.0, lend).unwrap();
    });
    for limits in [Limits::none(), Limits::none().with_low_thresholds()] {
        for kind in [Kind::Bfs, Kind::Dijkstra, Kind::AStar, Kind::Greedy] {
            let query = Query::new(Costly(Box::new(0)), Costly(Box::new(500))).uninformed();
            let outcome = with_engine!(kind, |mut engine| engine.search(&lending, query.limits(limits.clone())),
                Bfs Dijkstra AStar Greedy);
            let (stats, clones) = (*outcome.unwrap().stats(), CLONES.take());
            assert_eq!((stats.stored, stats.generated), (500, 20_000));
            assert!(clones <= 550, "{kind:?}: {clones}");
        }
    }
}

/// Every state whose f is below the optimum must be expanded. Of those that tie with it, a search that
/// took them breadth first would expand the whole open plain beyond the wall.
#[test]
fn a_large_search_still_goes_straight_through_its_last_ties() {
    const SIDE: i32 = 400;
    let plain = space_from_fn(|&(x, y): &(i32, i32), out| {
        for next @ (x, y) in [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)] {
            let is_wall = x == 20 && y > 0;
            if (0..SIDE).contains(&x) && (0..SIDE).contains(&y) && !is_wall {
                out.push((), next);
            }
        }
    });
    let (start, target) = ((0, SIDE - 1), (SIDE - 1, SIDE - 1));
    let manhattan = |&(x, y): &(i32, i32)| x.abs_diff(target.0) + y.abs_diff(target.1);
    let outcome =
        AStar::new().search(&plain, Query::new(start, target).heuristic(manhattan)).unwrap();
    let (moves, before_wall) = (3 * (SIDE as u64 - 1), 20 * SIDE as u64);
    assert_eq!(outcome.path().map(|path| path.moves() as u64), Some(moves));
    assert!(outcome.stats().expanded <= before_wall + moves, "{}", outcome.stats());
}
