//! `Distances::to_goal` and `KPaths::parallel_moves_apart`.

use std::collections::BTreeSet;

use search_core::{AStar, Distances, Error, Limits, Query};

use super::puzzle::{Puzzle, Walk, for_seeds};

#[test]
fn distances_hints_dead_ends_and_counts() {
    for_seeds(400, |is_low, random| {
        let puzzle = Puzzle::tangle(false, random);
        let limits = if is_low { Limits::none().with_low_thresholds() } else { Limits::none() };
        let build = |limits| {
            Distances::to_goal(&puzzle, puzzle.starts.clone(), |at| puzzle.is_goal(at), limits)
        };
        let table = build(limits).unwrap();
        let reached = BTreeSet::from_iter(puzzle.walks(&puzzle.starts).iter().map(Walk::end));
        for (state, &value) in puzzle.values.iter().enumerate() {
            if !reached.contains(&state) {
                assert!(matches!(table.distance(&state), Err(Error::OutsideTable { .. })));
                continue;
            }
            assert_eq!(table.distance(&state).unwrap(), value);
            let path = table.path(&state).unwrap().inspect(|path| puzzle.replay(path));
            assert_eq!(path.as_ref().map(|path| path.cost()), value);
            let first = path.and_then(|path| Some((*path.actions().first()?, path.states()[1])));
            assert_eq!(table.hint(&state).unwrap(), first);
            let best = puzzle.solutions(state).into_iter().filter(|walk| Some(walk.cost) == value);
            let count = BTreeSet::from_iter(best.map(|walk| walk.states)).len();
            assert_eq!(table.solutions(&state).unwrap().to_u64(), Some(count as u64), "{puzzle:?}");
        }
        let with = |value| {
            BTreeSet::from_iter(reached.iter().copied().filter(|&at| puzzle.values[at] == value))
        };
        assert_eq!(BTreeSet::from_iter(table.dead_ends().copied()), with(None));
        assert_eq!(table.iter().count(), reached.len() - with(None).len());
        let farthest = table.farthest().unwrap().map(|(far, all)| (far, BTreeSet::from_iter(all)));
        let most = reached.iter().filter_map(|&at| puzzle.values[at]).max();
        assert_eq!(farthest, most.map(|most| (most, with(Some(most)))));

        assert!(build(Limits::none().max_states(reached.len())).is_ok());
        let short = build(Limits::none().max_states(reached.len() - 1));
        assert!(matches!(short, Err(Error::Stopped { .. })));
    });
}

#[test]
fn parallel_moves_are_paths_of_their_own() {
    for_seeds(400, |_, random| {
        let puzzle = Puzzle::tangle(false, random);
        let query = Query::from_start(0).targets(puzzle.goals.clone());
        let paths = AStar::new().k_paths(&puzzle, query.heuristic(|&at| puzzle.bounds[at]));
        let paths = Vec::from_iter(paths.parallel_moves_apart().map(Result::unwrap));
        paths.iter().for_each(|path| puzzle.replay(path));
        assert!(paths.is_sorted_by_key(|path| path.cost()));
        let mut found = Vec::from_iter(paths.iter().map(|path| path.actions().to_vec()));
        let mut all = Vec::from_iter(puzzle.solutions(0).into_iter().map(|walk| walk.actions));
        found.sort();
        all.sort();
        assert_eq!(found, all, "{puzzle:?}");
    });
}
