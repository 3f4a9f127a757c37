//! Spaces from closures and from other spaces.

use std::cell::RefCell;

use search_core::{
    AStar, Banned, BidirectionalAStar, BidirectionalBfs, ByRef, Checker, Dijkstra, Heuristic,
    Informed, MaxOf, Query, Repriced, Reversed, Rule, StateSpace, SumOf, for_each_predecessor,
    space_from_fn, weighted_space_from_fn,
};

use crate::graph::{G, Graph, S, Storage};
use crate::kinds::Kind;
use crate::oracle::{Puzzle, for_sketches};

#[test]
fn adapters_give_the_answers_of_a_graph_changed_by_hand() {
    for_sketches(|sketch| {
        let puzzle = sketch.puzzle(u64::from);
        let Puzzle { graph, starts, targets, .. } = &puzzle;
        let best = |moves: Vec<(u32, u32, u64)>, banned| {
            Puzzle::new(Graph { banned, ..Graph::new(10, moves) }, starts, targets, 0).cost
        };
        let mut engine = BidirectionalAStar::new();

        let back = Query::from_starts(targets.clone()).targets(starts.clone());
        let outcome = engine.search(&Reversed::new(graph), back).unwrap();
        assert_eq!(outcome.path().map(|path| path.cost()), puzzle.cost);

        let price =
            |from: u32, action: usize, cost: u64| 9 - cost + u64::from(from) + action as u64;
        let repriced = Repriced::new(graph, |&from, &action, _, cost| price(from, action, cost));
        let moves = graph
            .moves
            .iter()
            .enumerate()
            .map(|(action, &(from, to, cost))| (from, to, price(from, action, cost)));
        let outcome = engine.search(&repriced, puzzle.query().uninformed()).unwrap();
        assert_eq!(outcome.path().map(|path| path.cost()), best(moves.collect(), graph.banned));
        let (Ok(report) | Err(report)) = Checker::from_starts(&repriced, starts.clone()).check();
        assert!(
            report.violations().iter().all(|violation| violation.rule() == Rule::Setup),
            "{report}"
        );

        let banned = graph.banned.unwrap_or(u32::from(sketch.spare % 10));
        let outcome =
            engine.search(&Banned::new(graph, |&state| state == banned), puzzle.query()).unwrap();
        assert_eq!(outcome.path().map(|path| path.cost()), best(graph.moves.clone(), Some(banned)));
    });
}

#[test]
fn adapters_keep_the_index_and_pass_errors_on() {
    let graph = Graph::<u64> { storage: Storage::Ranked, fails_at: Some(G), ..Graph::parse("S>G") };
    let wrapped = Reversed::new(Repriced::new(Banned::new(&graph, |_| false), |_, _, _, _| 0.5));
    assert!(wrapped.state_index().is_some());
    let error = Dijkstra::new().path(&wrapped, G, S).unwrap_err();
    assert_eq!(error.downcast_ref(), Some(&std::fmt::Error));
    assert!(for_each_predecessor(&graph, &G, |_, _| {}).is_err());
}

#[test]
fn a_closure_takes_predecessors_an_index_and_an_error_of_its_own() {
    let halving = weighted_space_from_fn(|&n: &usize, out| match n {
        13 => out.fail("unlucky"),
        _ => out.push_weighted("halve", n / 2, 0.5),
    })
    .with_predecessors(|&n, out| {
        (2 * n..32.min(2 * n + 2)).for_each(|from| out.push_weighted("", from, 0.5))
    })
    .with_index(32, |&n| n)
    .with_unrank(|rank| rank);
    Checker::new(&halving, 31).check().unwrap();
    let path = BidirectionalBfs::new().path(&halving, 31, 3).unwrap().unwrap();
    assert_eq!(path.into_parts(), (vec![31, 15, 7, 3], vec!["halve"; 3], 1.5));
    let error = Dijkstra::new().path(&halving, 26, 0).unwrap_err();
    assert_eq!(error.to_string(), "the space failed: unlucky");
}

#[test]
fn no_engine_enters_a_space_twice_at_once() {
    let scratch = RefCell::new(Vec::new());
    let hops = space_from_fn(|&n: &i32, out| {
        let mut scratch = scratch.borrow_mut();
        scratch.extend([n + 1, n - 1, n + 5, n - 5]);
        scratch.drain(..).for_each(|next| out.push((), next));
    })
    .undirected();
    let hops = Repriced::new(&hops, |_, _, _, cost| cost);
    for kind in Kind::ALL {
        let query = Query::new(0, 14).uninformed().max_cost(9);
        let outcome = with_engine!(kind, |mut engine| engine.search(&hops, query)).unwrap();
        assert_eq!(outcome.path().unwrap().moves(), 4, "{kind:?}");
    }
}

/// The distance along a line. Its update is right only from its own estimate.
struct Along(u32);

impl Heuristic<Line> for Along {
    fn estimate(&self, &n: &u32) -> u32 {
        n.abs_diff(self.0)
    }

    fn update(&self, &parent: &u32, before: u32, _: &(), child: &u32) -> u32 {
        before + Heuristic::<Line>::estimate(self, child) - self.0.abs_diff(parent)
    }
}

struct Line;

impl StateSpace for Line {
    type State = u32;
    type Action = ();
    type Cost = u32;

    fn successors(&self, &n: &u32, out: &mut impl search_core::Moves<Self>) {
        out.push_weighted((), n.saturating_sub(1), 2);
        out.push_weighted((), 99.min(n + 1), 2);
    }
}

impl Informed for Line {
    fn heuristic(&self, &target: &u32) -> impl Heuristic<Self> {
        Along(target)
    }
}

#[test]
fn combined_heuristics_do_not_misuse_the_incremental_update() {
    let (along, flat) = (Along(40), |&n: &u32| u32::from(n != 40) * 2);
    let checker =
        Checker::new(&Line, 0).target(40).heuristic_object(SumOf(ByRef(&along), Along(40)));
    checker.heuristic_object(MaxOf(ByRef(&along), flat)).check().unwrap();
    let outcome = AStar::new().search(&Line, Query::from_start(50).targets([10, 80, 25])).unwrap();
    assert_eq!(outcome.path().map(|path| (*path.end(), path.cost())), Some((25, 50)));
}
