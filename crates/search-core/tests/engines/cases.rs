//! One table of awkward little spaces, through every engine, storage and code path.

use search_core::{
    AStar, BidirectionalAStar, BidirectionalBfs, Cost, Error, Limits, Outcome, Query, space_from_fn,
};

use crate::graph::{G, Graph, S, STORAGES, Storage};
use crate::kinds::Kind;

/// The answer to S → G as text: the states and the cost, "none", or the kind of error.
fn answer<C: Cost>(kind: Kind, graph: &Graph<C>, limits: Limits) -> String {
    match kind.search(graph, Query::new(S, G).limits(limits)).and_then(Outcome::into_path) {
        Ok(Some(path)) => {
            let letters = path.states().iter().map(|&state| char::from(b'A' + state as u8));
            format!("{} {:?}", String::from_iter(letters), path.cost())
        }
        Ok(None) => "none".into(),
        Err(error) => format!("{error:?}").split([' ', '(']).next().unwrap().into(),
    }
}

#[track_caller]
fn assert_answers<C: Cost>(mut graph: Graph<C>, expected: impl Fn(Kind) -> &'static str) {
    for storage in STORAGES {
        graph.storage = storage;
        for kind in Kind::ALL {
            for limits in [Limits::none(), Limits::none().with_low_thresholds()] {
                let context = (kind, storage, &graph.moves);
                assert_eq!(answer(kind, &graph, limits), expected(kind), "{context:?}");
            }
        }
    }
}

/// Each row is a space, its cheapest path, and its path of fewest moves.
#[track_caller]
fn assert_table<C: Cost + std::str::FromStr<Err: std::fmt::Debug>>(rows: &[[&'static str; 3]]) {
    for &[text, cheapest, fewest] in rows {
        assert_answers(Graph::<C>::parse(text), |kind| {
            if kind.counts_moves() { fewest } else { cheapest }
        });
    }
}

#[test]
fn integer_costs() {
    assert_table::<u64>(&[
        ["S>A S>B A>X X>C C>G B>D D>G", "SBDG 3", "SBDG 3"],
        ["S>M:4 M>G:4 S>G:7", "SG 7", "SG 7"],
        ["S>M:3 M>G:3 S>G:7", "SMG 6", "SG 7"],
        ["S>A:2 A-B:0 A>G:3", "SAG 5", "SAG 5"],
        ["S>A A>G:6 A>G:2", "SAG 3", "SAG 3"],
        ["S>G:1000000000000", "SG 1000000000000", "SG 1000000000000"],
        ["S>G:18446744073709551615", "SG 18446744073709551615", "SG 18446744073709551615"],
        ["S>S:0 S>A:0 A>B:0 B>S:0 B>G", "SABG 1", "SABG 1"],
        ["S>A:0 A>B:0 B>S:0 G>C C>D D>G", "none", "none"],
        ["G>S", "none", "none"],
        ["", "none", "none"],
    ]);
}

#[test]
fn sums_never_wrap() {
    assert_table::<u8>(&[
        ["S>A:200 A>G:100 S>G:250", "SG 250", "SG 250"],
        ["S>A:200 A>G:100", "Overflow", "Overflow"],
        ["S>A:200 A>G:55", "SAG 255", "SAG 255"],
        ["S>A:100 A>B:100 B>C:100 C>G:100", "Overflow", "Overflow"],
        ["S>A:200 A>G:100 S>B:85 B>C:85 C>G:85", "SBCG 255", "Overflow"],
        ["S-A:200 G-B:200", "none", "none"],
        ["S>A:100 A>B:100 B>S:100", "none", "none"],
    ]);
}

#[test]
fn float_costs() {
    assert_table::<f64>(&[
        ["S>A:0.25 A>G:0.5 S>G:0.8", "SAG 0.75", "SG 0.8"],
        ["S>A:1e-300 A>G:1e300 S>G:1e301", "SAG 1e300", "SG 1e301"],
        ["S>A:1e308 A>G:1e308", "Overflow", "Overflow"],
        ["S>A:-0 A>G", "SAG 1.0", "SAG 1.0"],
        ["S>A:-1 A>G", "InvalidCost", "InvalidCost"],
        ["S>A A>G:NaN", "InvalidCost", "InvalidCost"],
    ]);
}

#[test]
fn pairs_compare_lexicographically_and_both_halves_must_be_valid() {
    let graph = |last| Graph::new(26, [(S, G, (2_u8, 9.0)), (S, 0, (1, 1.0)), (0, G, (1, last))]);
    assert_answers(
        graph(7.0),
        |kind| if kind.counts_moves() { "SG (2, 9.0)" } else { "SAG (2, 8.0)" },
    );
    assert_answers(Graph::new(26, [(S, G, (1_u8, f64::NAN))]), |_| "InvalidCost");
}

#[test]
fn an_inconsistent_heuristic_reopens_states() {
    let mut graph = Graph::<u64>::parse("S>A A>B S>B:4 B>G:5");
    graph.to_goal[0] = 5;
    assert_answers(graph, |kind| match kind {
        _ if kind.counts_moves() => "SBG 9",
        _ => "SABG 7",
    });
}

#[test]
fn an_estimate_at_the_goal_is_no_part_of_the_cost() {
    assert_answers(Graph::<u64> { to_goal: vec![5; 26], ..Graph::parse("S>G") }, |_| "SG 1");
}

#[test]
fn an_invalid_estimate_is_an_error_and_an_infinite_one_a_dead_end() {
    for (estimate, expected) in
        [(f64::NAN, "InvalidEstimate"), (-1.0, "InvalidEstimate"), (f64::INFINITY, "SBG 2.0")]
    {
        let mut graph = Graph::parse("S>A S>B B>G");
        graph.to_goal[0] = estimate;
        assert_answers(graph, |kind| if kind.is_informed() { expected } else { "SBG 2.0" });
    }
}

#[test]
fn a_banned_end_is_unreachable() {
    for banned in [S, G] {
        let graph = Graph::<u64> { banned: Some(banned), ..Graph::parse("S-G") };
        for kind in Kind::ALL {
            let outcome = kind.search(&graph, Query::new(banned, banned));
            assert!(matches!(outcome, Ok(Outcome::Unreachable { .. })), "{kind:?}");
        }
        assert_answers(graph, |_| "none");
    }
}

#[test]
fn a_false_predecessor_is_named_and_never_followed() {
    let graph = Graph::<u64> { mirrors: true, ..Graph::parse("S>A S>B G>A") };
    let error = BidirectionalBfs::new().path(&graph, S, G).unwrap_err();
    assert!(matches!(error, Error::FalseMove { from, to, .. } if from == "0" && to == "6"));
    assert_answers(graph, |kind| if kind.is_bidirectional() { "FalseMove" } else { "none" });
}

#[test]
fn a_mispriced_predecessor_is_an_error() {
    let graph = Graph::<u64> { mirrors: true, ..Graph::parse("S-A A>G:9 G>A") };
    let result = BidirectionalAStar::new().path(&graph, S, G);
    assert!(matches!(result, Err(Error::MispricedMove { .. })), "{result:?}");
}

#[test]
fn the_cheaper_of_parallel_moves_gives_the_action() {
    for kind in Kind::ALL {
        let outcome = kind.search(&Graph::<u64>::parse("S>A A>G:6 A>G:2 A>G:2"), Query::new(S, G));
        assert_eq!(outcome.unwrap().path().unwrap().actions(), [0, 2], "{kind:?}");
    }
}

#[test]
fn a_huge_cost_takes_no_memory() {
    let graph = Graph::<u64>::parse("S>G:1000000000000");
    for kind in Kind::ALL {
        let stats = *kind.search(&graph, Query::new(S, G)).unwrap().stats();
        assert!(stats.peak_bytes < 8192 && stats.expanded <= 2, "{kind:?}: {stats:?}");
    }
}

#[test]
fn an_exhausted_side_ends_a_search_of_an_endless_space() {
    let evens = space_from_fn(|&n: &u64, out| out.push((), n + 2)).with_predecessors(|_, _| {});
    let query = || Query::new(0, 1).limits(Limits::none().max_expansions(2));
    let by_moves = BidirectionalBfs::new().search(&evens, query());
    let by_cost = BidirectionalAStar::new().search(&evens, query().uninformed());
    assert!(
        [by_moves, by_cost]
            .iter()
            .all(|outcome| matches!(outcome, Ok(Outcome::Unreachable { .. })))
    );
}

#[test]
fn a_weight_must_be_finite_and_at_least_one() {
    for weight in [0.5, f64::NAN, f64::INFINITY] {
        let result = AStar::new().weight(weight).path(&Graph::chain(1), 0, 1);
        assert!(matches!(result, Err(Error::InvalidWeight { .. })));
    }
}

#[test]
fn ties_go_to_the_larger_g() {
    let mut graph = Graph::grid(30);
    graph.to_goal = (0..900).map(|cell| 58 - cell / 30 - cell % 30).collect();
    assert_eq!(AStar::new().search(&graph, Query::new(0, 899)).unwrap().stats().expanded, 58);
}

#[test]
fn a_long_chain_fits_a_small_stack() {
    let search = || {
        let mut graph = Graph::chain(200_000);
        let moves = |kind: Kind, graph: &Graph, target| {
            kind.search(graph, Query::new(0, target)).unwrap().path().unwrap().moves()
        };
        for kind in [Kind::Iddfs, Kind::IdaStar] {
            assert_eq!(moves(kind, &graph, 3000), 3000);
        }
        graph.to_goal = (0..=200_000).rev().collect();
        assert_eq!(moves(Kind::IdaStar, &graph, 200_000), 200_000);
        for storage in [Storage::Hashed, Storage::Ranked] {
            graph.storage = storage;
            Kind::storing().for_each(|kind| assert_eq!(moves(kind, &graph, 200_000), 200_000));
        }
        let paths = AStar::new().all_paths(&graph, Query::new(0, 200_000)).unwrap();
        assert_eq!(Vec::from_iter(paths.iter().map(|states| states.len())), [200_001]);
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(search).unwrap().join().unwrap();
}
