//! Searches shaped to reach the batches, the ties and the loop on marks, and the ways out of them.

use std::cell::RefCell;

use search_core::{
    AStar, Banned, Bfs, Dijkstra, IdaStar, Limits, Moves, Query, StateSpace, space_from_fn,
};

use crate::graph::{G, Graph, S, STORAGES, Storage};
use crate::kinds::Kind;
use crate::oracle::{Puzzle, distances};
use crate::pauses::assert_same_in_slices;

/// The last state of the first layer reaches the other side, and then `fan` new states. The first
/// begins a decoy that is one move longer.
#[test]
fn a_meeting_counts_though_its_parent_outgrows_the_table() {
    let [start, target, meeting, decoy] = [0, 1, 2, 3];
    let (layer, behind) = (10..30, 100..400);
    for fan in 0..150 {
        let mut moves = vec![(layer.start, decoy), (decoy, behind.start)];
        moves.extend(layer.clone().map(|state| (start, state)));
        moves.extend(layer.clone().flat_map(|state| [(state, start); 30]));
        moves.extend([(layer.end - 1, meeting), (meeting, target)]);
        moves.extend((400..400 + fan).map(|state| (layer.end - 1, state)));
        moves.extend(behind.clone().map(|state| (state, target)));
        let graph = Graph::new(600, moves.into_iter().map(|(from, to)| (from, to, 1_u64)));
        let graph = Graph { storage: Storage::Ranked, ..graph };
        let outcome = Kind::BidirectionalBfs.search(&graph, Query::new(start, target)).unwrap();
        assert_eq!(outcome.path().unwrap().moves(), 3, "fan {fan}");
    }
}

/// Costs of 0, 1 and 2, and from 1 to 60 moves a state.
fn crowded(size: u32, seed: u64) -> Graph {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut moves = Vec::new();
    for from in 0..size {
        let count = if random.u8(..16) == 0 { random.u32(1..=60) } else { random.u32(1..=3) };
        moves.extend((0..count).map(|_| (from, random.u32(..size), random.u64(..8).div_ceil(4))));
    }
    Graph::new(size, moves)
}

#[test]
fn crowds_of_ties_give_the_right_path_at_any_slice_size() {
    for seed in 0..16 {
        let mut puzzle = Puzzle::new(crowded(3000, seed), &[0], &[2999], seed % 4);
        let limits =
            if seed % 8 < 4 { Limits::none().with_low_thresholds() } else { Limits::none() };
        let few_states = limits.clone().max_states(seed as usize * 20);
        for storage in STORAGES {
            puzzle.graph.storage = storage;
            for kind in Kind::storing() {
                puzzle.expect(kind, kind.search(&puzzle.graph, puzzle.query()));
                assert_same_in_slices(kind, &puzzle, &limits, &[Some(1), Some(7)]);
                assert_same_in_slices(kind, &puzzle, &few_states, &[Some(1), Some(7)]);
            }
        }
    }
}

/// The estimates are inconsistent, so one tie can improve another.
#[test]
fn a_large_guided_search_takes_ties_together_and_stays_right() {
    let (graph, mut random) = (Graph::tangle(3000, 2, 5), fastrand::Rng::with_seed(5));
    let costs = distances(&graph, &[0], true, |cost| cost);
    let farthest = (0..graph.size()).max_by_key(|&state| costs[state as usize]).unwrap();
    let mut puzzle = Puzzle::new(graph, &[0], &[farthest], 4);
    puzzle.graph.to_goal.iter_mut().for_each(|estimate| *estimate = random.u64(..=*estimate));
    let low = Limits::none().with_low_thresholds();
    let mut expanded = Vec::new();
    for storage in STORAGES {
        puzzle.graph.storage = storage;
        let outcome =
            Kind::AStar.search(&puzzle.graph, puzzle.query().limits(low.clone())).unwrap();
        expanded.push(outcome.stats().expanded);
        puzzle.expect(Kind::AStar, Ok(outcome));
        assert_same_in_slices(Kind::AStar, &puzzle, &low, &[Some(3), None]);
    }
    // A small array of ranks is used from the start, and takes nodes one by one.
    assert_ne!(expanded[0], expanded[1], "no ties were taken together");
    let guided = AStar::new().all_paths(&puzzle.graph, puzzle.query()).unwrap();
    let blind = Dijkstra::new().all_paths(&puzzle.graph, puzzle.query()).unwrap();
    assert_eq!(guided.iter().count(), blind.iter().count());
}

/// A, B and C tie. A improves B, whose move back to its first parent P then improves P.
#[test]
fn a_tie_that_another_improves_does_the_same_in_slices() {
    let mut moves = Graph::<u64>::parse("S>A S>C:52 S>P:50 P>G:200 P>B A>B A>C B>P C>P").moves;
    let (p, size) = (15, 50);
    moves.extend((30..43).map(|dead_end| (p, dead_end, 20)));
    moves.splice(..0, (43..size).map(|dead_end| (S, dead_end, 1_000_000)));
    let mut puzzle = Puzzle::new(Graph::new(size, moves), &[S], &[G], 0);
    let estimates = &mut puzzle.graph.to_goal;
    estimates[..3].copy_from_slice(&[99, 49, 48]);
    estimates[30..43].fill(30);
    let low = Limits::none().with_low_thresholds();
    puzzle
        .expect(Kind::AStar, Kind::AStar.search(&puzzle.graph, puzzle.query().limits(low.clone())));
    assert_same_in_slices(Kind::AStar, &puzzle, &low, &[Some(1)]);
}

#[test]
fn a_move_that_overflows_on_its_way_back_is_no_error() {
    let cost = |n| (1_u32, if n == 199 { 200_u8 } else { 0 });
    let moves = (0..399).flat_map(|n| [(n, n + 1, cost(n)), (n + 1, n, cost(n))]);
    for storage in STORAGES {
        let graph = Graph { storage, ..Graph::new(400, moves.clone()) };
        for kind in [Kind::Dijkstra, Kind::AStar] {
            let outcome = kind.search(&graph, Query::new(0, 300)).unwrap();
            assert_eq!(outcome.path().unwrap().cost(), (300, 200), "{kind:?} {storage:?}");
        }
    }
}

#[test]
fn a_cycle_cuts_the_partial_path_alike_in_slices() {
    let puzzle = Puzzle::new(Graph::parse("S>D D>D C>D D>B S>C"), &[S], &[G], 0);
    for kind in [Kind::Iddfs, Kind::IdaStar] {
        assert_same_in_slices(kind, &puzzle, &Limits::none().max_depth(3), &[Some(1)]);
    }
}

#[test]
fn an_exact_estimate_leads_straight_to_the_goal_however_far() {
    const FAR: u32 = 200_000;
    let quadrant = space_from_fn(|&(x, y): &(u32, u32), out| {
        out.push((), (x + 1, y));
        out.push((), (x, y + 1));
        out.push((), (x.abs_diff(1), y));
    });
    let estimate = |&(x, y): &(u32, u32)| FAR.abs_diff(x) + FAR.abs_diff(y);
    let query = || Query::new((0, 0), (FAR, FAR)).heuristic(estimate);
    let expanded = [
        AStar::new().search(&quadrant, query()).unwrap().stats().expanded,
        IdaStar::new().search(&quadrant, query()).unwrap().stats().expanded,
    ];
    assert_eq!(expanded, [2 * u64::from(FAR); 2]);
}

/// A binary tree that notes the states it is told to prefetch.
#[derive(Default)]
struct Warned(RefCell<Vec<u32>>);

impl StateSpace for Warned {
    type State = u32;
    type Action = ();
    type Cost = u32;

    fn successors(&self, &state: &u32, out: &mut impl Moves<Self>) {
        out.push((), 2 * state);
        out.push((), 2 * state + 1);
    }

    fn prefetch(&self, &state: &u32) {
        self.0.borrow_mut().push(state);
    }
}

#[test]
fn a_space_hears_of_coming_states_through_its_adapters() {
    let tree = Warned::default();
    let space = Banned::new(&tree, |&state: &u32| state == 5);
    let assert_warned = |moves: usize| {
        let warned = tree.0.take();
        assert_eq!(moves, 9);
        assert!(warned.len() > 100 && !warned.contains(&5) && !warned.contains(&10), "{warned:?}");
    };
    assert_warned(Bfs::new().path(&space, 1, 1000).unwrap().unwrap().moves());
    assert_warned(Dijkstra::new().path(&space, 1, 1000).unwrap().unwrap().moves());
}
