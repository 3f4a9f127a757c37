//! A search in slices is the same search.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use search_core::{Bfs, Error, Limits, Outcome, OutcomeOf, Query, Search, StopReason};

use crate::graph::{Graph, STORAGES, Storage, stop_reason};
use crate::kinds::Kind;
use crate::oracle::{Puzzle, for_sketches};

/// Runs in slices of this many expansions or, with `None`, in the shortest slices of time.
fn in_slices(
    kind: Kind,
    graph: &Graph,
    query: Query<u32, u64>,
    slice: Option<u64>,
) -> OutcomeOf<Graph> {
    with_engine!(kind, |engine| {
        let mut search = engine.start(query);
        loop {
            let before = search.stats().expanded;
            let result = match slice {
                Some(expansions) => search.step(graph, expansions),
                None => search.run_for(graph, Duration::ZERO),
            };
            match result.unwrap() {
                Some(outcome) => break outcome,
                None => {
                    assert!(slice.is_none_or(|slice| search.stats().expanded == before + slice))
                }
            }
        }
    })
}

pub fn assert_same_in_slices(kind: Kind, puzzle: &Puzzle, limits: &Limits, slices: &[Option<u64>]) {
    let summary = |outcome: OutcomeOf<Graph>| {
        let stats = *outcome.stats();
        let partial =
            if let Outcome::Stopped { partial, .. } = &outcome { partial.clone() } else { None };
        (stop_reason(&outcome), stats.expanded, stats.generated, outcome.path().cloned(), partial)
    };
    let query = || puzzle.query().limits(limits.clone());
    let whole = summary(kind.search(&puzzle.graph, query()).unwrap());
    for &slice in slices {
        let sliced = summary(in_slices(kind, &puzzle.graph, query(), slice));
        assert_eq!(sliced, whole, "{kind:?} {:?} {slice:?}", puzzle.graph.storage);
    }
}

#[test]
fn small_searches_give_the_same_path_at_any_slice_size() {
    for_sketches(|sketch| {
        let puzzle = sketch.puzzle(u64::from);
        let limits = sketch.limits().max_expansions((sketch.spare % 40).into());
        let limits = if sketch.spare % 3 == 0 {
            limits.max_states((sketch.spare % 7).into())
        } else {
            limits
        };
        Kind::ALL.into_iter().for_each(|kind| {
            assert_same_in_slices(kind, &puzzle, &limits, &[None, Some(1), Some(3)])
        });
    });
}

/// Slices of no time also pause in the middle of a table's growth.
#[test]
fn large_searches_do_too() {
    let mut grid = Puzzle::new(Graph::grid(120), &[0], &[14_399], 20);
    let mut crowd = Puzzle::new(
        Graph::chain(60_000),
        &Vec::from_iter(0..9000),
        &Vec::from_iter(59_990..60_000),
        0,
    );
    for storage in STORAGES {
        (grid.graph.storage, crowd.graph.storage) = (storage, storage);
        for kind in Kind::storing() {
            assert_same_in_slices(kind, &grid, &Limits::none(), &[None, Some(1), Some(1000)]);
            assert_same_in_slices(kind, &crowd, &Limits::none().max_expansions(100), &[None]);
        }
    }
}

#[test]
fn a_paused_search_shows_its_frontier() {
    let graph = Graph::new(15, (1..15).map(|child| ((child - 1) / 2, child, 1_u64)));
    for kind in Kind::ALL {
        let mut frontier: Vec<u32> = with_engine!(kind, |engine| {
            let mut search = engine.start(Query::new(0, 14));
            assert!(search.step(&graph, 0).unwrap().is_none() && search.stats().expanded == 0);
            // A deepening engine's first iteration expands only the start.
            assert!(search.step(&graph, 1 + u64::from(kind.deepens())).unwrap().is_none());
            search.frontier().copied().collect()
        });
        frontier.sort();
        assert_eq!(frontier, [1, 2, 14][..2 + usize::from(kind.is_bidirectional())], "{kind:?}");
    }
}

#[test]
fn a_search_that_has_ended_says_so_and_gives_its_engine_back() {
    let chain = Graph::chain(9);
    let (failing, panicking) = (
        Graph { fails_at: Some(1), ..Graph::chain(9) },
        Graph { panics_at: Some(1), ..Graph::chain(9) },
    );
    for kind in Kind::ALL {
        for graph in [&chain, &failing, &panicking] {
            with_engine!(kind, |engine| {
                let mut search = engine.start(Query::new(0, 9));
                let first = catch_unwind(AssertUnwindSafe(|| search.step(graph, 1000)));
                assert!(!matches!(first, Ok(Ok(None))));
                assert!(matches!(search.step(&chain, 1), Err(Error::SearchEnded)));
                assert_eq!(search.into_engine().path(&chain, 0, 9).unwrap().unwrap().moves(), 9);
            });
        }
    }
}

#[test]
fn a_search_lives_beside_its_space_and_notices_a_new_index() {
    struct Game {
        world: Graph,
        search: Search<Bfs, u32, u64>,
    }
    let mut game = Game { world: Graph::chain(9), search: Bfs::new().start(Query::new(0, 9)) };
    assert!(game.search.step(&game.world, 2).unwrap().is_none());
    game.world.storage = Storage::Ranked;
    assert!(matches!(game.search.step(&game.world, 2), Err(Error::SpaceChanged)));
}

#[test]
fn the_clock_stands_still_during_a_pause() {
    let (chain, limits) = (Graph::chain(9), Limits::none().max_expansions(5));
    let mut search = Bfs::new().start(Query::new(0, 9).limits(limits));
    assert!(search.step(&chain, 2).unwrap().is_none());
    let paused = search.stats();
    std::thread::sleep(Duration::from_millis(1));
    assert_eq!(search.stats(), paused);
    assert_eq!(
        stop_reason(&search.step(&chain, 9).unwrap().unwrap()),
        Some(StopReason::Expansions)
    );
}
