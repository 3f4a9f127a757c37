//! Threads give the answers of one thread, and keep to the limits.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use search_core::StopReason::*;
use search_core::{
    AStar, Beam, Bfs, Dijkstra, Error, IdaStar, Limits, Query, Stats, par_batch, par_census,
    par_stream, space_from_fn,
};

use crate::census::{assert_true, for_methods};
use crate::graph::{Graph, STORAGES, Threads, stop_reason};
use crate::kinds::Kind;
use crate::oracle::{self, Puzzle, for_sketches};

fn on_pools(test: impl Fn(usize) + Sync) {
    for threads in [1, 2, 7] {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| test(threads));
    }
}

/// No limits, and threads even where they lose.
fn forced() -> Limits {
    Limits::none().with_low_thresholds()
}

/// Limits that cancel themselves once this many expansions are done.
fn cancelled_after(expansions: u64) -> Limits {
    let flag = Arc::new(AtomicBool::new(false));
    forced().cancel_on(flag.clone()).on_progress(Duration::ZERO, move |progress| {
        flag.fetch_or(progress.stats.expanded >= expansions, Relaxed);
    })
}

/// A graph with layers wide enough to share out, and those layers.
fn wide() -> (Graph, Vec<Vec<u32>>) {
    let graph = Graph::tangle(70_000, 1, 11);
    let layers = oracle::layers(&graph, &[0]);
    (graph, layers)
}

#[test]
fn bfs_finds_the_same_path() {
    let (mut graph, layers) = wide();
    let lost = oracle::depths(&graph, &[0]).iter().position(Option::is_none).unwrap() as u32;
    let goals =
        [&layers[3][..1], &layers[10][..50], &layers[12][..1], layers.last().unwrap(), &[lost]];
    for storage in STORAGES {
        graph.storage = storage;
        for targets in goals {
            let query = || Query::from_start(0).targets(targets.to_vec());
            let alone = Bfs::new().search(&graph, query()).unwrap().into_path().unwrap();
            on_pools(|threads| {
                for limits in [Limits::none(), forced()] {
                    let shared = Bfs::new().par_search(&graph, query().limits(limits)).unwrap();
                    assert_eq!(shared.into_path().unwrap(), alone, "{storage:?} on {threads}");
                }
            });
        }
    }
}

#[test]
fn every_threaded_search_uses_a_second_thread() {
    let mut puzzle = Puzzle::new(Graph::tangle(5000, 3, 1), &[0], &[4999], 0);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    for engine in 0..6 {
        puzzle.graph.threads = Some(Threads::default());
        let (graph, query) = (&puzzle.graph, puzzle.query().limits(forced()));
        pool.install(|| match engine {
            0 => drop(Bfs::new().par_search(graph, query)),
            1 => drop(Dijkstra::new().par_search(graph, query)),
            2 => drop(AStar::new().par_search(graph, query)),
            3 => drop(Beam::new().par_search(graph, query)),
            4 => drop(IdaStar::new().par_search(graph, query)),
            _ => drop(par_census(graph, [0], forced())),
        });
        assert!(graph.threads.as_ref().unwrap().are_many.load(Relaxed), "engine {engine}");
    }
}

/// The paths of the best-first engines, which must be right under `limits`.
fn best_first_paths(puzzle: &Puzzle, limits: &Limits) -> Vec<Option<Vec<u32>>> {
    let (graph, query) = (&puzzle.graph, || puzzle.query().limits(limits.clone()));
    let beam = Beam::new().par_search(graph, query()).unwrap();
    assert_eq!(beam.path(), Beam::new().search(graph, query()).unwrap().path());
    puzzle.assert_bound_and_closest(&beam);
    let outcomes =
        [Dijkstra::new().par_search(graph, query()), AStar::new().par_search(graph, query())];
    let alone = [Dijkstra::new().search(graph, query()), AStar::new().search(graph, query())];
    let counts = |stats: &Stats| (stats.expanded, stats.generated, stats.evaluated, stats.reopened);
    for (shared, alone) in outcomes.iter().flatten().zip(alone.iter().flatten()) {
        assert_eq!((shared.path(), counts(shared.stats())), (alone.path(), counts(alone.stats())));
    }
    let paths = outcomes.map(Result::unwrap).map(|outcome| {
        puzzle.judge(Kind::AStar, &outcome);
        assert!(
            stop_reason(&outcome).is_none()
                || Some(outcome.stats().expanded) == limits.expansions()
        );
        outcome.path().map(|path| path.states().to_vec())
    });
    paths.into()
}

#[test]
fn best_first_searches_find_the_same_path_on_any_number_of_threads() {
    for_sketches(|sketch| {
        let mut puzzle = sketch.puzzle(u64::from);
        sketch.lower_some_estimates(&mut puzzle.graph);
        best_first_paths(&puzzle, &forced().max_expansions((sketch.spare % 30).into()));
    });
    for (seed, storage) in (0..).zip(STORAGES) {
        let graph = Graph { storage, ..Graph::tangle(6000, 9, seed) };
        let puzzle = Puzzle::new(graph, &[0], &[5999], 10);
        for limits in [Limits::none(), forced()] {
            let first = best_first_paths(&puzzle, &limits);
            on_pools(|threads| {
                assert_eq!(best_first_paths(&puzzle, &limits), first, "on {threads}")
            });
        }
    }
}

#[test]
fn bfs_with_very_many_moves_keeps_its_memory_and_its_errors() {
    let bushy =
        space_from_fn(|&n: &u64, out| (1..=6000).for_each(|step| out.push((), n + step * step)));
    // The first rank out of range is a move from the 40th state.
    let ranked = bushy.clone().with_index(6000 * 6000 + 40 * 40, |&n| n as usize);
    on_pools(|threads| {
        let query = Query::new(0, u64::MAX).limits(forced().max_states(120_000));
        let stats = *Bfs::new().par_search(&bushy, query).unwrap().stats();
        assert!(stats.stored == 120_000 && stats.peak_bytes < (5 + 2 * threads) << 20, "{stats}");
        let result = Bfs::new().par_search(&ranked, Query::new(0, 7 << 40).limits(forced()));
        assert!(matches!(result, Err(Error::RankOutOfRange { .. })), "{result:?}");
    });
}

#[test]
fn a_stream_stops_after_a_panic() {
    let (queries, solved) = (Vec::from_iter(0..100_000), AtomicU32::new(0));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let stream = || {
        let caller = std::thread::current().id();
        let has_panicked = AtomicBool::new(false);
        par_batch(
            &queries,
            || (),
            |(), _| {
                // Unwinding at once spares the time that a panic's message takes.
                if std::thread::current().id() != caller && !has_panicked.swap(true, Relaxed) {
                    std::panic::resume_unwind(Box::new(()));
                }
                std::thread::sleep(Duration::from_micros(200));
                solved.fetch_add(1, Relaxed)
            },
        )
    };
    assert!(
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| pool.install(stream))).is_err()
    );
    assert!(solved.into_inner() < 50_000);
}

#[test]
fn bfs_keeps_to_limits_and_passes_errors_on() {
    let (graph, layers) = wide();
    let mut puzzle = Puzzle::new(graph, &[0], layers.last().unwrap(), 0);
    for storage in STORAGES {
        (puzzle.graph.storage, puzzle.graph.fails_at) = (storage, None);
        on_pools(|threads| {
            let mut engine = Bfs::new();
            let mut stats = |query, reason| {
                let outcome = engine.par_search(&puzzle.graph, query).unwrap();
                puzzle.judge(Kind::Bfs, &outcome);
                assert_eq!(stop_reason(&outcome), Some(reason), "{storage:?} on {threads}");
                *outcome.stats()
            };
            let (within, none) = (|limits| puzzle.query().limits(limits), forced);
            assert_eq!(stats(within(none().max_expansions(30_001)), Expansions).expanded, 30_001);
            assert_eq!(stats(within(none().max_states(40_001)), States).stored, 40_001);
            assert!(stats(within(none().max_bytes(500_000)), Bytes).peak_bytes <= 500_000);
            stats(within(none().max_depth(13)), Depth);
            stats(puzzle.query().max_cost(13), Cost);
            stats(within(cancelled_after(30_000)), Cancelled);
        });
        puzzle.graph.fails_at = Some(layers[10][500]);
        on_pools(|_| {
            assert!(matches!(
                Bfs::new().par_search(&puzzle.graph, puzzle.query().limits(forced())),
                Err(Error::Space(_))
            ))
        });
    }
}

#[test]
fn ida_star_finds_the_same_path() {
    // A grid has a great many equally good paths, and the walled-off corner has none.
    let walled = Graph { banned: Some(24), ..Graph::new(26, Graph::grid(5).moves) };
    let (tangle, layers) = wide();
    let puzzles = [
        Puzzle::new(Graph::grid(9), &[0], &[61], 0),
        Puzzle::new(Graph::grid(9), &[2, 0, 1], &[70, 62], 1),
        Puzzle::new(Graph::grid(9), &[0, 1], &[70], 2),
        Puzzle::new(tangle, &[0], &layers[11][..3], 1),
        Puzzle::new(walled, &[0], &[25], 0),
    ];
    for puzzle in &puzzles {
        for engine in [IdaStar::new(), IdaStar::new().parent_only()]
            .into_iter()
            .take(1 + usize::from(puzzle.cost.is_some()))
        {
            let alone = engine.clone().search(&puzzle.graph, puzzle.query()).unwrap();
            puzzle.judge(Kind::IdaStar, &alone);
            assert!(alone.stats().expanded > 30_000, "too small to share: {:?}", alone.stats());
            on_pools(|threads| {
                let shared = engine.clone().par_search(&puzzle.graph, puzzle.query()).unwrap();
                assert_eq!(shared.into_path().unwrap().as_ref(), alone.path(), "on {threads}");
            });
        }
    }
}

#[test]
fn ida_star_keeps_to_limits_and_passes_errors_on() {
    let mut puzzle = Puzzle::new(Graph::grid(20), &[0], &[399], 0);
    on_pools(|threads| {
        let mut engine = IdaStar::new();
        let mut stats = |query, reason| {
            let outcome = engine.par_search(&puzzle.graph, query).unwrap();
            puzzle.judge(Kind::IdaStar, &outcome);
            assert_eq!(stop_reason(&outcome), Some(reason), "on {threads}");
            *outcome.stats()
        };
        let (within, none) = (|limits| puzzle.query().limits(limits), Limits::none);
        let expanded = stats(within(none().max_expansions(200_001)), Expansions).expanded;
        assert!((200_001..=200_001 + threads as u64).contains(&expanded), "{expanded}");
        assert_eq!(stats(within(none().max_states(14)), States).stored, 14);
        assert!(
            stats(within(none().max_bytes(500_000).max_depth(13)), Depth).peak_bytes <= 500_000
        );
        stats(puzzle.query().max_cost(13), Cost);
        stats(within(cancelled_after(100_000)), Cancelled);
        stats(within(none().max_time(Duration::from_millis(20))), Time);
    });
    puzzle.graph.fails_at = Some(13);
    on_pools(|_| {
        assert!(matches!(
            IdaStar::new().par_search(&puzzle.graph, puzzle.query()),
            Err(Error::Space(_))
        ))
    });
}

#[test]
fn a_census_has_the_same_layers_and_keeps_to_limits() {
    let both_ways = Graph::tangle(40_000, 1, 2)
        .moves
        .into_iter()
        .flat_map(|(a, b, cost)| [(a, b, cost), (b, a, cost)]);
    let graph = Graph { undirected: true, ..Graph::new(40_000, both_ways) };
    let layers = oracle::layers(&graph, &[0]);
    for_methods(graph, |graph| {
        on_pools(|threads| {
            let stats = |limits, reason| {
                let census = par_census(graph, [0], limits).unwrap();
                assert_eq!(census.stopped(), reason, "{:?} on {threads}", graph.storage);
                assert_true(&census, &layers);
                *census.stats()
            };
            stats(Limits::none(), None);
            stats(forced(), None);
            stats(Limits::none().max_depth(7), Some(Depth));
            assert_eq!(
                stats(Limits::none().max_expansions(20_001), Some(Expansions)).expanded,
                20_001
            );
            assert_eq!(stats(Limits::none().max_states(30_001), Some(States)).stored, 30_001);
        });
    });
}

#[test]
fn a_batch_keeps_the_order_of_its_queries() {
    let (graph, targets) = (Graph::tangle(2000, 1, 4), Vec::from_iter(0..600));
    let solve = |engine: &mut Bfs, &target: &u32| engine.path(&graph, 0, target).unwrap();
    let alone: Vec<_> = targets.iter().map(|target| solve(&mut Bfs::new(), target)).collect();
    on_pools(|_| {
        assert!(par_batch(&targets, Bfs::new, solve) == alone);
        assert!(par_batch(&targets[..0], Bfs::new, solve).is_empty());
        let mut delivered = Vec::new();
        let flow = par_stream(&targets, Bfs::new, solve, |path| {
            delivered.push(path);
            if delivered.len() == 400 {
                ControlFlow::Break("enough")
            } else {
                ControlFlow::Continue(())
            }
        });
        assert!(flow == ControlFlow::Break("enough") && delivered == alone[..400]);
        let panicking = || {
            par_batch(&targets, Bfs::new, |engine, target| {
                assert!(solve(engine, target).is_some() | (*target < 300))
            })
        };
        assert!(std::panic::catch_unwind(panicking).is_err());
    });
}
