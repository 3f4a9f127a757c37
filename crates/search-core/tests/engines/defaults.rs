//! Ordinary calls, with no options, that must not give a wrong answer or pass a limit.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use search_core::{
    AStar, AnytimeAStar, BidirectionalAStar, Consistent, Cost, Dijkstra, Distances, Error, Greedy,
    Layers, Limits, Outcome, Path, Query, Repriced, StopReason, census, space_from_fn,
};

use crate::graph::{G, Graph, S, STORAGES, Storage, stop_reason};
use crate::kinds::Kind;
use crate::oracle::{Puzzle, for_sketches};

/// The cost of the path, and whether it is said to be optimal.
fn claim<T, A, C: Cost>(outcome: Result<Outcome<T, A, C>, Error>) -> Option<(C, bool)> {
    match outcome.unwrap() {
        Outcome::Found { path, optimal, .. } => Some((path.cost(), optimal)),
        _ => None,
    }
}

/// Exact sums of 200,001 by the fewest moves, and of 200,000 by more.
const NEAR_TIE: &str = "S>G:200001 S>A:100000 A>B:50000 B>G:50000";

#[test]
fn exact_float_sums_do_not_tie() {
    let graph = Graph::<f32>::parse(NEAR_TIE);
    for kind in Kind::EVERY {
        let search = |query| kind.search_any(&graph, query);
        let found = claim(search(Query::new(S, G)));
        let is_rough = kind.counts_moves() || kind == Kind::Greedy;
        assert!(found == Some((200_000.0, true)) || is_rough && !found.unwrap().1, "{kind:?}");

        let outcome = search(Query::new(S, G).max_cost(199_999.0)).unwrap();
        assert_eq!(stop_reason(&outcome), Some(StopReason::Cost), "{kind:?}");
        let within = claim(search(Query::new(S, G).max_cost(200_000.0))).map(|(cost, _)| cost);
        assert_eq!(within, (!kind.counts_moves()).then_some(200_000.0), "{kind:?}");

        let shallow = claim(search(Query::new(S, G).limits(Limits::none().max_depth(2))));
        assert!(kind.counts_moves() || shallow != Some((200_001.0, true)), "{kind:?}");
    }
}

#[test]
fn analyses_keep_exact_float_sums_apart() {
    let graph = Graph::<f32>::parse(&format!("{NEAR_TIE} S>C:199999"));
    let within = |max| Query::new(S, G).max_cost(max);
    assert!(Dijkstra::new().all_paths(&graph, Query::new(S, G)).unwrap().is_unique());
    assert!(AStar::new().all_paths(&graph, Query::new(S, G)).unwrap().is_unique());
    assert!(Dijkstra::new().all_paths(&graph, within(199_999.0)).is_err());
    for (max, costs) in
        [(199_999.0, &[][..]), (200_000.0, &[200_000.0]), (200_001.0, &[200_000.0, 200_001.0])]
    {
        let paths = Dijkstra::new().k_paths(&graph, within(max)).map_while(Result::ok);
        assert_eq!(Vec::from_iter(paths.map(|path| path.cost())), costs);
    }
    let table = Distances::from_starts(&graph, [S], Limits::none()).unwrap();
    assert_eq!(table.farthest().unwrap(), Some((200_000.0, vec![G])));
    let table = Distances::from_starts_within(&graph, [S], 199_999.0, Limits::none()).unwrap();
    assert!(table.distance(&G).is_err() && table.distance(&2).is_ok());
    let table = Distances::to_goal(&graph, [S], |&state| state == G, Limits::none()).unwrap();
    assert_eq!(table.solutions(&S).unwrap(), 1);
    assert_eq!(Path::replay_within(&graph, vec![S, G], 200_000.0).unwrap(), None);
}

#[test]
fn sums_tie_within_the_rounding_that_they_incurred_and_no_further() {
    let count = |graph: &Graph<f64>, start, target| {
        let all = Dijkstra::new().all_paths(graph, Query::new(start, target)).unwrap().count();
        let table = Distances::to_goal(graph, [start], |&at| at == target, Limits::none());
        assert_eq!(table.unwrap().solutions(&start).unwrap(), all);
        all
    };
    let orders = Graph::parse("S>A:0.1 A>B:0.2 B>G:0.3 S>C:0.3 C>D:0.2 D>G:0.1");
    assert_eq!(count(&orders, S, G), 2);

    // Each of 60 stages has a way that is costlier by a part in 10¹⁰ of the whole.
    let stages = (0..60).map(|stage| 3 * stage).flat_map(|at| {
        [(at, at + 1, 0.1), (at + 1, at + 3, 0.1), (at, at + 2, 0.1), (at + 2, at + 3, 0.1 + 1e-9)]
    });
    assert_eq!(count(&Graph::new(181, stages), 0, 180), 1);
}

#[test]
fn bidirectional_a_star_takes_any_admissible_heuristic() {
    let mut graph = Graph::<u64>::parse("A-B:9 A-C:7 C-B B-D:9");
    graph.to_goal[..4].copy_from_slice(&[0, 3, 10, 0]);
    assert_eq!(claim(BidirectionalAStar::new().search(&graph, Query::new(0, 3))), Some((17, true)));

    for_sketches(|sketch| {
        let mut puzzle = sketch.puzzle(u64::from);
        let graph = &puzzle.graph;
        let declared = puzzle
            .query()
            .heuristic_object(Consistent(|&state: &u32| graph.to_goal[state as usize]))
            .heuristic_from_object(Consistent(|&state: &u32| graph.from_start[state as usize]));
        let outcome = BidirectionalAStar::new().search(graph, declared.limits(sketch.limits()));
        puzzle.expect(Kind::BidirectionalAStar, outcome);

        let mut random = fastrand::Rng::with_seed(sketch.spare.into());
        let Graph { to_goal, from_start, .. } = &mut puzzle.graph;
        to_goal.iter_mut().chain(from_start).for_each(|h| *h = random.u64(..=*h));
        let query = puzzle.query().limits(sketch.limits());
        puzzle.expect(
            Kind::BidirectionalAStar,
            Kind::BidirectionalAStar.search(&puzzle.graph, query),
        );
    });
}

#[test]
fn an_engine_that_counts_moves_claims_the_best_only_where_costs_are_even() {
    for (text, expected) in [
        ("S>G:12 S>A:2 A>G:3", (12, false)),
        ("S>A S>B A>G:9 B>C C>D D>G", (10, false)),
        ("S>G S>A:0 A>G:0", (1, false)),
        ("S>G:4 S>A:4 A>G:4", (4, true)),
        ("S>A A>B B>G", (3, true)),
    ] {
        for storage in STORAGES {
            let graph = Graph::<u64> { storage, ..Graph::parse(text) };
            for limits in [Limits::none(), Limits::none().with_low_thresholds()] {
                let query = || Query::new(S, G).limits(limits.clone());
                for kind in Kind::ALL.into_iter().filter(|kind| kind.counts_moves()) {
                    assert_eq!(
                        claim(kind.search(&graph, query())),
                        Some(expected),
                        "{kind:?} {text}"
                    );
                }
                #[cfg(feature = "parallel")]
                assert_eq!(
                    claim(search_core::Bfs::new().par_search(&graph, query())),
                    Some(expected)
                );
            }
        }
    }
}

#[test]
fn a_ring_that_prices_make_one_way_is_counted_once() {
    let ring = (0..5000).flat_map(|n| [(n, (n + 1) % 5000, 1_u64), ((n + 1) % 5000, n, 1)]);
    let ring = Graph { undirected: true, ..Graph::new(5000, ring) };
    let price = |_: &_, action: &usize, _: &_, _| [1.0, f64::INFINITY][action % 2];
    let (one_way, limits) = (Repriced::new(&ring, price), Limits::none().max_expansions(20_000));
    let counted = census(&one_way, [0], limits.clone()).unwrap();
    assert_eq!((counted.total(), counted.stopped()), (5000, None));
    assert_eq!(Layers::new(&one_way, [0], limits).map(Result::unwrap).count(), 5000);
}

#[test]
fn a_path_within_the_limits_is_never_missed() {
    let mut graph = Graph::<u64>::parse("A>B:5 A>C C>B B>D:5");
    graph.to_goal[2] = 1;
    assert_eq!(claim(Greedy::new().search(&graph, Query::new(0, 3).max_cost(8))), Some((7, false)));

    for_sketches(|sketch| {
        let mut puzzle = sketch.puzzle(u64::from);
        sketch.lower_some_estimates(&mut puzzle.graph);
        let (Some(cost), Some(moves)) = (puzzle.cost, puzzle.moves) else { return };
        let query = || puzzle.query().limits(sketch.limits()).max_cost(cost);
        for kind in Kind::EVERY.into_iter().filter(|kind| !kind.counts_moves()) {
            let found = claim(kind.search_any(&puzzle.graph, query()));
            assert_eq!(found.map(|(cost, _)| cost), Some(cost), "{kind:?}");
        }
        let weighted = AStar::new().weight(9.0).search(&puzzle.graph, query());
        assert_eq!(claim(weighted), Some((cost, false)));
        let shallow = puzzle.query().limits(sketch.limits().max_depth(moves));
        assert!(claim(Greedy::new().search(&puzzle.graph, shallow)).is_some());
    });
}

#[test]
#[cfg(debug_assertions)]
fn ranks_that_collide_are_named() {
    let steps = |&(x, y): &(usize, usize)| {
        let around = [(x + 1, y), (x.wrapping_sub(1), y), (x, y + 1), (x, y.wrapping_sub(1))];
        around.into_iter().filter(|&(x, y)| x < 8 && y < 5)
    };
    let grid = || {
        let plain = space_from_fn(move |cell, out| steps(cell).for_each(|next| out.push((), next)));
        plain.undirected().with_index(40, |&(x, y)| y * 5 + x)
    };
    let assert_named = |error: Error| match error {
        Error::BrokenIndex { states, .. } if states.len() == 2 => assert_ne!(states[0], states[1]),
        other => panic!("{other:?}"),
    };
    let space = grid();
    for target in (0..40).map(|cell| (cell % 8, cell / 8)) {
        let (query, moves) = (|| Query::new((0, 0), target).uninformed(), target.0 + target.1);
        for kind in Kind::storing().chain([Kind::Greedy, Kind::AnytimeAStar]) {
            let outcome = with_engine!(kind, |mut engine| engine.search(&space, query()),
                Bfs BidirectionalBfs Dijkstra AStar BidirectionalAStar Greedy AnytimeAStar);
            match outcome {
                Ok(outcome) => assert_eq!(outcome.path().map(Path::moves), Some(moves), "{kind:?}"),
                Err(error) => assert_named(error),
            }
        }
    }
    let (start, none, query) = ([(0, 0)], Limits::none, || Query::new((0, 0), (7, 4)));
    assert_named(census(&space, start, none()).unwrap_err());
    assert_named(
        census(&grid().with_unrank(|rank| (rank % 5, rank / 5)), start, none()).unwrap_err(),
    );
    assert_named(Layers::new(&space, start, none()).find_map(Result::err).unwrap());
    assert_named(Distances::from_starts(&space, start, none()).unwrap_err());
    assert_named(Distances::to_targets(&space, start, none()).unwrap_err());
    assert_named(Distances::to_goal(&space, start, |_| false, none()).unwrap_err());
    assert_named(Dijkstra::new().all_paths(&space, query()).unwrap_err());
    assert_named(Dijkstra::new().k_paths(&space, query()).next().unwrap().unwrap_err());
}

#[test]
#[cfg(debug_assertions)]
fn a_space_that_is_not_undirected_is_named() {
    let mirrored = |graph| Graph::<u64> { mirrors: true, undirected: true, ..graph };
    // Entering G costs 9.
    let costly = mirrored(Graph::parse("S-A A>G:9 G>A"));
    for error in [
        Distances::to_targets(&costly, [G], Limits::none()).unwrap_err(),
        BidirectionalAStar::new().path(&costly, S, G).unwrap_err(),
    ] {
        let Error::MispricedMove { from, to, .. } = error else { panic!("{error:?}") };
        assert_eq!([from, to], ["0", "6"]);
    }
    // No move leaves G, so the backward side ends at once.
    let one_way = mirrored(Graph::parse("S>A S>B A>C C>G"));
    for kind in [Kind::BidirectionalBfs, Kind::BidirectionalAStar] {
        let result = kind.search(&one_way, Query::new(S, G));
        assert!(matches!(result, Err(Error::FalseMove { .. })), "{kind:?}: {result:?}");
    }
    #[cfg(feature = "serde")]
    assert!(search_core::BidirectionalBfs::new().packed().path(&one_way, S, G).is_err());
    let ring = mirrored(Graph::new(5000, (0..5000).map(|n| (n, (n + 1) % 5000, 1))));
    let counted = census(&ring, [0], Limits::none().max_expansions(20_000));
    assert!(matches!(counted, Err(Error::FalseMove { .. })), "{counted:?}");
}

#[test]
fn a_path_that_costs_more_when_it_is_replayed_is_an_error() {
    let calls = Cell::new(0);
    let inflating = space_from_fn(|&n: &u32, out| {
        out.push_weighted((), n + 1, calls.replace(calls.get() + 1) + 1);
    });
    let kinds = [Kind::Dijkstra, Kind::AStar, Kind::Greedy, Kind::AnytimeAStar, Kind::Beam];
    for kind in kinds.into_iter().chain([Kind::BranchAndBound]) {
        let query = Query::new(0, 3).uninformed();
        let result = with_engine!(kind, |mut engine| engine.search(&inflating, query),
            Dijkstra AStar Greedy AnytimeAStar Beam BranchAndBound);
        assert!(matches!(result, Err(Error::MispricedPath { .. })), "{kind:?}: {result:?}");
    }
    let table = Distances::from_starts_within(&inflating, [0], 1000, Limits::none()).unwrap();
    assert!(matches!(table.path(&3), Err(Error::MispricedPath { .. })));
}

/// It runs itself again, in a process that may take 80 MB.
#[test]
#[cfg(target_os = "linux")]
fn an_endless_search_stops_before_memory_runs_out() {
    if std::env::var_os("IS_CONFINED").is_none() {
        let name = "defaults::an_endless_search_stops_before_memory_runs_out";
        let output = std::process::Command::new("sh")
            .args(["-c", "ulimit -d 80000 && IS_CONFINED=1 exec \"$0\" --exact \"$1\""])
            .args([std::env::current_exe().unwrap().as_os_str(), name.as_ref()])
            .output()
            .unwrap();
        return assert!(
            String::from_utf8_lossy(&output.stdout).contains(" 1 passed"),
            "{output:?}"
        );
    }
    let board = |n: u32| vec![n.to_le_bytes().to_vec(), vec![1; 2000], vec![2; 2000]];
    let tree = space_from_fn(|state: &Vec<Vec<u8>>, out| {
        let n = u32::from_le_bytes(state[0][..].try_into().unwrap());
        (0..2).for_each(|bit| out.push((), board(2 * n + bit)));
    });
    for kind in [Kind::Bfs, Kind::Dijkstra] {
        let result =
            with_engine!(kind, |mut engine| engine.path(&tree, board(1), board(0)), Bfs Dijkstra);
        let Err(Error::Stopped { reason, stats, .. }) = result else { panic!("{kind:?}") };
        assert!(reason == StopReason::OutOfMemory && stats.stored > 5000, "{kind:?}: {stats}");
    }
}

thread_local!(static SUMS: Cell<u64> = const { Cell::new(0) });

/// A cost that counts its additions.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
struct Counted(u32);

impl Cost for Counted {
    const ZERO: Self = Self(0);

    fn checked_add(self, other: Self) -> Option<Self> {
        SUMS.set(SUMS.get() + 1);
        self.0.checked_add(other.0).map(Self)
    }

    fn weighted(self, weight: f64) -> Option<Self> {
        self.0.weighted(weight).map(Self)
    }
}

#[test]
fn the_bound_of_a_stopped_search_takes_no_pass_over_its_states() {
    // One tree grows out of state 0, and another into state 1.
    let links = (2..40_000).map(|child| (child, (child / 2 - 1) / 2 * 2 + child % 2));
    let moves =
        links.map(|(a, b)| if a % 2 == 0 { (b, a, Counted(1)) } else { (a, b, Counted(1)) });
    let graph = Graph::new(40_000, moves);
    let query = || {
        let flag = Arc::new(AtomicBool::new(false));
        let limits = Limits::none().with_low_thresholds().cancel_on(flag.clone());
        Query::new(0, 1).limits(limits.on_progress(Duration::ZERO, move |progress| {
            SUMS.set(0);
            flag.store(progress.stats.stored > 15_000, Relaxed);
        }))
    };
    let assert_prompt = |name, outcome: Result<Outcome<_, _, _>, Error>| {
        let (sums, outcome) = (SUMS.get(), outcome.unwrap());
        assert_eq!(stop_reason(&outcome), Some(StopReason::Cancelled), "{name}");
        assert!(
            sums < 3000 && outcome.lower_bound() > Some(Counted(8)),
            "{name}: {sums} {outcome:?}"
        );
    };
    assert_prompt("A*", AStar::new().search(&graph, query()));
    assert_prompt("weighted", AStar::new().weight(2.0).search(&graph, query()));
    assert_prompt("anytime", AnytimeAStar::new().search(&graph, query()));
    assert_prompt("greedy", Greedy::new().search(&graph, query()));
    assert_prompt("bidirectional", BidirectionalAStar::new().search(&graph, query()));
}

#[test]
fn many_starts_do_not_hold_up_a_stop() {
    let graph = Graph { storage: Storage::Ranked, ..Graph::chain(30_000) };
    let (starts, limits) = (0..20_000, || Limits::none().max_time(Duration::ZERO));
    let query = || Query::from_starts(starts.clone()).target(30_000).limits(limits());
    let mut work =
        Vec::from(Kind::EVERY.map(|kind| *kind.search_any(&graph, query()).unwrap().stats()));
    work.push(*Distances::from_starts(&graph, starts.clone(), limits()).unwrap().stats());
    let table = Distances::to_goal(&graph, starts.clone(), |_| false, limits());
    let Err(Error::Stopped { stats, .. }) = table else { panic!("{table:?}") };
    work.push(stats);
    work.push(*census(&graph, starts.clone(), limits()).unwrap().stats());
    for (at, stats) in work.iter().enumerate() {
        assert!(stats.stored <= 2048 && stats.evaluated <= 2048, "{at}: {stats:?}");
    }
}

#[test]
fn many_goals_that_are_each_cheaper_take_few_replays() {
    let graph = Graph::new(2, (0..20_000).map(|n| (0, 1, 20_000 - n)));
    let puzzle = Puzzle::<u64>::new(graph, &[0], &[1], 0);
    for kind in Kind::EVERY {
        puzzle.graph.calls.store(0, Relaxed);
        assert_eq!(claim(kind.search_any(&puzzle.graph, puzzle.query())).unwrap().0, 1, "{kind:?}");
        let calls = puzzle.graph.calls.load(Relaxed);
        assert!(calls <= 20, "{kind:?}: {calls}");
    }
}
