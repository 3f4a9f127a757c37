//! The space, its index and its heuristics.

use search_core::{
    AStar, Bfs, BidirectionalAStar, BidirectionalBfs, Checker, Dijkstra, Heuristic, IdaStar, Iddfs,
    Limits, Outcome, Query, StateIndex, StateSpace, census, for_each_successor,
};
use space_tiles::{Board, LinearConflict, Manhattan, Packing, Solver, Tiles};

use crate::oracle::{SIZES, board, distances, neighbours, replay, scrambled, shuffled};

fn check<P: Packing>(goal: &Board, rng: &mut fastrand::Rng) {
    let tiles = Tiles::<P>::packed(goal).unwrap();
    for start in [scrambled(goal, 5, rng), scrambled(goal, 301, rng)] {
        let position = tiles.position(&start).unwrap();
        let (mut moves, expected) = (Vec::new(), neighbours(&start));
        for_each_successor(&tiles, &position, |_, next, _| moves.push(tiles.board(&next))).unwrap();
        assert!(moves.len() == expected.len() && expected.iter().all(|next| moves.contains(next)));

        let checker = || Checker::new(&tiles, position).target(tiles.goal()).max_states(2000);
        checker().check().unwrap();
        checker().heuristic_object(LinearConflict::new(goal)).check().unwrap();
    }
}

#[test]
fn every_size_passes_the_checker_with_any_goal() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (width, height) in SIZES {
        let goal = shuffled(width, height, &mut rng);
        check::<u128>(&goal, &mut rng);
        if width * height <= 16 {
            check::<u64>(&goal, &mut rng);
        }
    }
}

#[test]
fn the_index_numbers_exactly_the_solvable_half() {
    let mut rng = fastrand::Rng::with_seed(2);
    for (width, height) in SIZES.into_iter().filter(|(width, height)| width * height <= 16) {
        let goal = shuffled(width, height, &mut rng);
        let tiles = Tiles::new(&goal).unwrap();
        let Some(index) = tiles.state_index() else {
            assert!(cfg!(target_pointer_width = "32") && width * height > 12);
            continue;
        };
        assert_eq!(index.count(), (3..=width * height).product::<usize>());
        assert_eq!(index.unrank(index.count()), None);
        for rank in (0..500).map(|_| rng.usize(..index.count())).chain([0, index.count() - 1]) {
            let position = index.unrank(rank).unwrap();
            assert!(Board::new(width, tiles.board(&position).tiles()).unwrap().can_reach(&goal));
            assert_eq!(index.rank(&position), rank);
        }
    }
}

#[test]
fn a_census_of_the_eight_puzzle_finds_its_two_hardest_boards() {
    let tiles = Tiles::new(&Board::ordered(3, 3).unwrap()).unwrap();
    let census = census(&tiles, [tiles.goal()], Limits::none()).unwrap();
    assert_eq!((census.total(), census.depth(), census.deepest().len()), (181_440, 31, 2));
    for hardest in ["867/254/301", "647/850/321"] {
        assert!(census.deepest().contains(&tiles.position(&board(hardest)).unwrap()));
    }
}

#[test]
fn every_engine_agrees_with_the_oracle_and_refuses_the_other_parity_at_once() {
    let mut rng = fastrand::Rng::with_seed(3);
    let goal = shuffled(3, 2, &mut rng);
    let (tiles, distances) = (Tiles::new(&goal).unwrap(), distances(&goal));
    for _ in 0..60 {
        let start = shuffled(3, 2, &mut rng);
        let query = || Query::new(tiles.position(&start).unwrap(), tiles.goal());
        for outcome in [
            Bfs::new().search(&tiles, query()),
            BidirectionalBfs::new().search(&tiles, query()),
            Dijkstra::new().search(&tiles, query()),
            AStar::new().search(&tiles, query()),
            BidirectionalAStar::new().search(&tiles, query()),
            IdaStar::new().parent_only().search(&tiles, query()),
            Iddfs::new().search(&tiles, query()),
        ] {
            match outcome.unwrap().map(|position| tiles.board(&position), |slide| slide) {
                Outcome::Found { path, .. } => {
                    assert_eq!(replay(&path, &start, &goal), distances[&start])
                }
                Outcome::Unreachable { stats, .. } => {
                    assert!(stats.expanded == 0 && !distances.contains_key(&start))
                }
                stopped => panic!("{stopped:?}"),
            }
        }
    }
}

#[test]
fn stronger_heuristics_lie_between_manhattan_and_the_true_distance() {
    for goal in [
        "03/12",
        "102/345",
        "1234/5067",
        "76/54/32/10",
        "123/456/780",
        "123/804/765",
        "123/450/678",
    ] {
        let goal = board(goal);
        let (tiles, wide) = (Tiles::new(&goal).unwrap(), Tiles::<u128>::packed(&goal).unwrap());
        let tables = Solver::new().goal(goal).tables_for_goal(&goal, Limits::none()).unwrap();
        let heuristics: [&dyn Heuristic<Tiles>; 3] =
            [&Manhattan::new(&goal), &LinearConflict::new(&goal), &tables];
        let mut gains = [0, 0];
        for (start, distance) in distances(&goal) {
            let position = tiles.position(&start).unwrap();
            let [manhattan, stronger @ ..] =
                heuristics.map(|heuristic| heuristic.estimate(&position));
            for (gain, estimate) in gains.iter_mut().zip(stronger) {
                assert!((manhattan..=distance).contains(&estimate), "{start} to {goal}");
                *gain += estimate - manhattan;
            }
            let position = wide.position(&start).unwrap();
            assert_eq!(Heuristic::<Tiles<u128>>::estimate(&tables, &position), stronger[1]);
        }
        assert!(goal.tiles().len() == 4 || gains.iter().all(|&gain| gain > 0));
        let checker = Checker::new(&tiles, tiles.goal()).target(tiles.goal());
        checker.heuristic_object(tables).allow_inconsistent().check().unwrap();
    }
}

#[test]
fn a_reversed_row_costs_two_moves_for_all_but_one_of_its_tiles() {
    let goal = Board::ordered(3, 3).unwrap();
    let position = Tiles::new(&goal).unwrap().position(&board("321/456/780")).unwrap();
    assert_eq!(Heuristic::<Tiles>::estimate(&Manhattan::new(&goal), &position), 4);
    assert_eq!(Heuristic::<Tiles>::estimate(&LinearConflict::new(&goal), &position), 8);
}
