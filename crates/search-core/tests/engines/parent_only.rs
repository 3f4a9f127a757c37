//! Parent-only IDA*, against a plain recursion.

use search_core::{
    Cost, Error, IdaStar, Limits, Outcome, OutcomeOf, Query, StopReason, space_from_fn,
};

use crate::graph::{Graph, stop_reason};
use crate::kinds::Kind;
use crate::oracle::{Puzzle, distances};

/// IDA* as a textbook has it, but that it tries the last move first.
struct Recursion<'a, C> {
    puzzle: &'a Puzzle<C>,
    path: Vec<u32>,
    expanded: Vec<u32>,
    next_bound: Option<C>,
}

impl<'a, C: Cost> Recursion<'a, C> {
    fn solve(puzzle: &'a Puzzle<C>) -> Self {
        let mut search = Self { puzzle, path: vec![], expanded: vec![], next_bound: Some(C::ZERO) };
        while let Some(bound) = search.next_bound.take()
            && !puzzle.starts.iter().any(|&start| search.visit(start, C::ZERO, bound))
        {}
        assert!(search.expanded.len() > 1000, "only {}", search.expanded.len());
        search
    }

    fn visit(&mut self, state: u32, g: C, bound: C) -> bool {
        let graph = &self.puzzle.graph;
        let Some(f) = g.checked_add(graph.to_goal[state as usize]) else { return false };
        if f > bound {
            self.next_bound = self.next_bound.filter(|&least| least < f).or(Some(f));
            return false;
        }
        let parent = self.path.last().copied().unwrap_or(state);
        self.path.push(state);
        if self.puzzle.targets.contains(&state) {
            return true;
        }
        self.expanded.push(state);
        for &action in graph.outgoing[state as usize].iter().rev() {
            let (_, next, cost) = graph.moves[action];
            if next != parent && g.checked_add(cost).is_some_and(|g| self.visit(next, g, bound)) {
                return true;
            }
        }
        self.path.pop();
        false
    }

    /// States that are first expanded well into the search.
    fn late_states(&self) -> Vec<u32> {
        let mut is_seen = vec![false; self.puzzle.graph.size() as usize];
        let is_late = |&(at, &state): &(usize, &u32)| {
            !std::mem::replace(&mut is_seen[state as usize], true) && at > 1000
        };
        self.expanded.iter().enumerate().filter(is_late).map(|(_, &state)| state).collect()
    }

    /// Asserts that the engine finds this path, by the same number of expansions.
    fn assert_matched(&self) {
        let outcome = search(&self.puzzle.graph, self.puzzle.query()).unwrap();
        self.puzzle.replay(outcome.path().unwrap());
        assert_eq!(outcome.path().unwrap().states(), self.path);
        assert_eq!(outcome.stats().expanded, self.expanded.len() as u64);
    }
}

fn search<C: Cost>(graph: &Graph<C>, query: Query<u32, C>) -> Result<OutcomeOf<Graph<C>>, Error> {
    IdaStar::new().parent_only().search(graph, query)
}

/// A tangle in which a quarter of the moves can be undone, with `targets` among its farthest states.
fn maze<C: Cost>(seed: u64, targets: usize, cost: impl Fn(u64) -> C) -> Puzzle<C> {
    let mut moves = Graph::tangle(6000, 2, seed).moves;
    moves.extend(moves.clone().into_iter().step_by(4).map(|(from, to, cost)| (to, from, cost)));
    let graph = Graph::new(6000, moves.into_iter().map(|(from, to, c)| (from, to, cost(c))));
    let costs = distances(&graph, &[0, 1], true, |cost| cost);
    let mut reached = Vec::from_iter((0..6000).filter(|&state| costs[state as usize].is_some()));
    reached.sort_by(|&a, &b| costs[a as usize].partial_cmp(&costs[b as usize]).unwrap());
    Puzzle::new(graph, &[0, 1], &reached[5400..][..targets], cost(seed % 2))
}

#[test]
fn it_ends_on_the_path_of_a_plain_recursion() {
    for seed in 0..6 {
        let puzzle = maze(seed, [1, 3, 40][seed as usize / 2], |cost| cost);
        let plain = Recursion::solve(&puzzle);
        plain.assert_matched();

        let query = Query::from_starts([0, 1]).goal(|state| puzzle.targets.contains(state));
        let query = query.heuristic(|&state| puzzle.graph.to_goal[state as usize]);
        let outcome = IdaStar::new().parent_only().search(&puzzle.graph, query).unwrap();
        puzzle.judge(Kind::IdaStar, &outcome);
        assert_eq!(outcome.path().unwrap().states(), plain.path);
    }
}

#[test]
fn a_state_may_have_thousands_of_moves() {
    let mut puzzle = maze(0, 1, |cost| cost);
    let late = Recursion::solve(&puzzle).late_states();
    let mut moves = puzzle.graph.moves;
    for (&state, count) in late.iter().step_by(97).zip([300, 1023, 1024, 1025, 5000]) {
        moves.extend((0..count).map(|end| (state, 6000 + end, 1)));
    }
    puzzle.graph = Graph::new(11_000, moves);
    Recursion::solve(&puzzle).assert_matched();
}

#[test]
fn dead_ends_and_sums_that_overflow_are_left_out() {
    let mut puzzle = maze(3, 1, |cost| cost as u8);
    let plain = Recursion::solve(&puzzle);
    let mut late = plain.late_states();
    late.retain(|state| !plain.path.contains(state));
    for pair in late.chunks_exact(2).step_by(50) {
        puzzle.graph.to_goal[pair[0] as usize] = u8::MAX - (pair[0] % 2) as u8;
        puzzle.graph.moves[puzzle.graph.outgoing[pair[1] as usize][0]].2 = u8::MAX;
    }
    Recursion::solve(&puzzle).assert_matched();
}

#[test]
fn a_fault_on_the_way_is_an_error() {
    let mut puzzle = maze(0, 1, |cost| cost as f64);
    let late = Recursion::solve(&puzzle).late_states();
    for &state in late.iter().step_by(late.len() / 4) {
        puzzle.graph.fails_at = Some(state);
        assert!(matches!(search(&puzzle.graph, puzzle.query()), Err(Error::Space(_))));
        puzzle.graph.fails_at = None;
        puzzle.graph.to_goal[state as usize] = f64::NAN;
        let result = search(&puzzle.graph, puzzle.query());
        assert!(matches!(result, Err(Error::InvalidEstimate { .. })), "{result:?}");
        puzzle.graph.to_goal[state as usize] = 0.0;
    }
}

/// In a tree, the state left of the goal's parent comes after the goal.
#[test]
fn a_fault_beyond_the_goal_is_no_error() {
    let (mut tree, faulty) = (binary_tree(), 50_001);
    // The estimate keeps it out of every iteration before the goal's.
    tree.to_goal[faulty as usize] = 1;
    let clean = search(&tree, Query::new(1, 2 * faulty + 2)).unwrap();
    tree.fails_at = Some(faulty);
    let outcome = search(&tree, Query::new(1, 2 * faulty + 2)).unwrap();
    assert_eq!(outcome.path(), clean.path());
    assert!(matches!(search(&tree, Query::new(1, 2 * faulty - 1)), Err(Error::Space(_))));
}

/// Rooted at 1, and 17 moves deep.
fn binary_tree() -> Graph {
    Graph::new(1 << 18, (2..1 << 18).map(|child| (child / 2, child, 1)))
}

#[test]
fn it_keeps_to_limits_and_is_the_same_in_slices() {
    let puzzle = maze(1, 1, |cost| cost);
    let summary = |outcome: OutcomeOf<Graph>| {
        puzzle.judge(Kind::IdaStar, &outcome);
        let (stats, reason) = (*outcome.stats(), stop_reason(&outcome));
        let path = match outcome {
            Outcome::Stopped { partial, .. } => partial,
            found => found.path().cloned(),
        };
        (reason, stats.expanded, stats.generated, path.unwrap())
    };
    let (none, plain) = (Limits::none, Recursion::solve(&puzzle));
    let moves = plain.path.len() - 1;
    for (limits, reason) in [
        (none(), None),
        (none().max_bytes(20_000), None),
        (none().max_expansions(3001), Some(StopReason::Expansions)),
        (none().max_depth(moves - 1), Some(StopReason::Depth)),
    ] {
        let query = || puzzle.query().limits(limits.clone());
        let whole = summary(search(&puzzle.graph, query()).unwrap());
        assert_eq!(whole.0, reason);
        assert!(reason != Some(StopReason::Expansions) || whole.1 == 3001);
        for slice in [1, 100, 7777] {
            let mut paused = IdaStar::new().parent_only().start(query());
            let outcome = loop {
                let before = paused.stats().expanded;
                match paused.step(&puzzle.graph, slice).unwrap() {
                    Some(outcome) => break outcome,
                    None => assert_eq!(paused.stats().expanded, before + slice),
                }
            };
            assert_eq!(summary(outcome), whole, "{limits:?} in slices of {slice}");
        }
    }
}

/// In a tree, an iteration expands the frontier and what lies below it, and nothing else.
#[test]
fn the_frontier_of_a_paused_search_is_what_remains() {
    const DEPTH: u32 = 16;
    let tree = binary_tree();
    let before: u64 = (0..DEPTH).map(|bound| (2 << bound) - 1).sum();
    let mut paused = IdaStar::new().parent_only().start(Query::new(1, 0));
    assert!(paused.step(&tree, before).unwrap().is_none());
    for _ in 0..100 {
        assert!(paused.step(&tree, 1299).unwrap().is_none());
        let below: u64 = paused.frontier().map(|state| (2 << (DEPTH - state.ilog2())) - 1).sum();
        assert_eq!(paused.stats().expanded - before + below, (2 << DEPTH) - 1);
    }
}

#[test]
fn a_stop_keeps_a_deep_partial_path() {
    let puzzle = Puzzle::new(binary_tree(), &[1], &[0], 0);
    let within = |limits| puzzle.query().limits(limits);
    let after = |expansions| within(Limits::none().max_expansions(expansions));
    for query in [puzzle.query().max_cost(16), within(Limits::none().max_depth(16)), after(200_000)]
    {
        let outcome = search(&puzzle.graph, query).unwrap();
        let Outcome::Stopped { partial: Some(path), .. } = outcome else { panic!("{outcome:?}") };
        puzzle.replay(&path);
        assert!(path.moves() > 8, "{path:?}");
    }
}

#[test]
fn a_burst_of_moves_takes_little_memory() {
    let bursting = space_from_fn(|&n: &u64, out| match n {
        ..0x1_0000 => (0..2).for_each(|bit| out.push((), 2 * n + bit)),
        0x1_0000..0x1_0200 => (0..1000).for_each(|digits| out.push((), 1000 * n + digits)),
        _ => out.push((), n << 20),
    });
    let query = Query::new(1, 0).uninformed().max_cost(17);
    let stats = *IdaStar::new().parent_only().search(&bursting, query).unwrap().stats();
    assert!(stats.expanded > 512_000 && stats.peak_bytes < 4 << 20, "{stats:?}");
}

#[test]
fn a_goal_that_is_equal_only_one_way_round_still_meets_the_limit() {
    #[derive(Clone, Debug, Eq)]
    struct Lopsided(u64);

    impl PartialEq for Lopsided {
        fn eq(&self, other: &Self) -> bool {
            self.0 == other.0 || other.0 == 0
        }
    }

    impl std::hash::Hash for Lopsided {
        fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
    }

    let tree = space_from_fn(|&Lopsided(n), out| {
        (0..2).for_each(|bit| out.push((), Lopsided(2 * n + bit)));
    });
    let query = Query::new(Lopsided(1), Lopsided(0)).limits(Limits::none().max_expansions(99_999));
    let outcome = IdaStar::new().parent_only().search(&tree, query.uninformed()).unwrap();
    assert_eq!(stop_reason(&outcome), Some(StopReason::Expansions));
}
