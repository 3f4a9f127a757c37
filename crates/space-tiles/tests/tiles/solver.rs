//! The solver, its tables and its cache.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use search_core::{BidirectionalAStar, Heuristic, Limits, Outcome, PatternTable, StopReason};
use space_tiles::{Board, Event, GoalOrder, Solver, Tiles};

use crate::oracle::{SIZES, board, replay, scrambled, shuffled};

/// Hard enough to need tables.
const HARD: &str = "0 3 2 1 / 8 7 6 5 / 4 11 10 9";

fn by_manhattan(start: &Board, goal: &Board) -> u32 {
    let tiles = Tiles::<u128>::packed(goal).unwrap();
    let path = BidirectionalAStar::new().path(&tiles, tiles.position(start).unwrap(), tiles.goal());
    path.unwrap().unwrap().cost()
}

/// A solver, and a call that gives the first letter of each event since the last.
fn watched(cache: Option<&Path>) -> (Solver, impl Fn() -> String + use<>) {
    let log = Arc::new(Mutex::new(String::new()));
    let writer = Arc::clone(&log);
    let solver = Solver::new().cache(cache.map(Path::to_owned)).on_event(move |event| {
        writer.lock().unwrap().push(match event {
            Event::Building { .. } => 'B',
            Event::Ready => 'R',
            Event::Unusable(_) => 'U',
            Event::NotSaved(_) => 'S',
            Event::NoRoom => 'M',
            _ => '?',
        });
    });
    (solver, move || std::mem::take(&mut *log.lock().unwrap()))
}

fn path(solver: &Solver, start: &Board) -> search_core::Path<Board, space_tiles::Slide, u32> {
    solver.solve(start, Limits::none()).unwrap().into_path().unwrap().unwrap()
}

#[test]
fn easy_boards_of_every_size_and_goal_are_solved_without_tables() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (width, height) in SIZES {
        let goal = shuffled(width, height, &mut rng);
        let (solver, events) = watched(None);
        let solver = solver.goal(goal);
        for moves in [0, 1, 16] {
            let start = scrambled(&goal, moves, &mut rng);
            assert_eq!(replay(&path(&solver, &start), &start, &goal), by_manhattan(&start, &goal));
        }
        let other = std::iter::repeat_with(|| shuffled(width, height, &mut rng));
        let other = { other }.find(|other| !other.can_reach(&goal)).unwrap();
        assert!(matches!(solver.solve(&other, Limits::none()), Ok(Outcome::Unreachable { .. })));
        assert_eq!(events(), "");
    }
}

fn tables_keep_the_path(sizes: &[(usize, usize)], goals: usize) {
    let mut rng = fastrand::Rng::with_seed(2);
    for &(width, height) in sizes.iter().cycle().take(sizes.len() * goals) {
        let goal = shuffled(width, height, &mut rng);
        let solver = || Solver::new().cache(None).goal(goal);
        let ready = solver();
        ready.tables_for_goal(&goal, Limits::none()).unwrap();
        for _ in 0..10 {
            let start = scrambled(&goal, 30, &mut rng);
            let found = path(&ready, &start);
            assert_eq!(replay(&found, &start, &goal), by_manhattan(&start, &goal));
            assert_eq!(found, path(&solver(), &start));
        }
    }
}

#[test]
fn tables_do_not_change_the_path() {
    tables_keep_the_path(&[(2, 2), (2, 3), (3, 3), (5, 2)], 4);
    tables_keep_the_path(&[(3, 4), (6, 3)], 1);
}

#[test]
fn the_cache_is_used_repaired_or_done_without() {
    let (folder, start) = (tempfile::tempdir().unwrap(), board(HARD));
    let cache = folder.path().join("cache");
    let run = |cache: &Path, expected: &str| {
        let (solver, events) = watched(Some(cache));
        let found = path(&solver, &start);
        assert_eq!((&path(&solver, &start), events().as_str()), (&found, expected));
        found
    };
    let first = run(&cache, "BBR");
    assert_eq!(replay(&first, &start, &start.sorted()), by_manhattan(&start, &start.sorted()));
    assert_eq!(run(&cache, "R"), first);

    let files: Vec<_> = fs::read_dir(&cache).unwrap().map(|file| file.unwrap().path()).collect();
    let file = files.iter().max_by_key(|file| file.metadata().unwrap().len()).unwrap();
    let sound = fs::read(file).unwrap();
    fs::write(file, [&sound[..1000], &[200], &sound[1001..]].concat()).unwrap();
    assert_eq!(run(&cache, "UBR"), first);
    assert!(fs::read(file).unwrap() == sound);

    // A sound file with the right label, whose entries are too high.
    let label = file.file_stem().unwrap().to_str().unwrap();
    let entries = PatternTable::load(file, label).unwrap().entries().to_vec();
    let doubled = entries.iter().map(|entry| entry.saturating_mul(2)).collect();
    PatternTable::from_entries(doubled).save(file, label).unwrap();
    assert_eq!(run(&cache, "UBR"), first);

    // Nobody can write below a file, whatever their rights.
    assert_eq!(run(&file.join("cache"), "BSBSR"), first);
}

#[test]
fn limits_cover_the_tables() {
    let (start, flag) = (board(HARD), Arc::new(AtomicBool::new(false)));
    let cancel = Arc::clone(&flag);
    let solver = Solver::new().cache(None).on_event(move |_| cancel.store(true, Ordering::Relaxed));
    let outcome = solver.solve(&start, Limits::none().cancel_on(flag)).unwrap();
    assert!(matches!(outcome, Outcome::Stopped { reason: StopReason::Cancelled, .. }));
    assert!(outcome.stats().expanded > 10_000, "the search before the tables counts");
    let outcome = solver.solve(&start, Limits::none()).unwrap();
    assert!(outcome.stats().peak_bytes > 12_usize.pow(6), "the tables count");

    let (solver, events) = watched(None);
    let outcome = solver.solve(&start, Limits::none().max_expansions(5000)).unwrap();
    assert!(matches!(outcome, Outcome::Stopped { reason: StopReason::Expansions, .. }));
    assert_eq!((outcome.stats().expanded, events().as_str()), (5000, ""));

    let outcome = solver.solve(&start, Limits::none().max_bytes(1 << 20)).unwrap();
    assert_eq!((outcome.path(), events().as_str()), (Some(&path(&solver, &start)), "M"));
}

#[test]
fn a_weight_bounds_the_length() {
    let start = board(HARD);
    let shortest = f64::from(by_manhattan(&start, &start.sorted()));
    for weight in [1.05, 1.5, 4.0] {
        let solver = Solver::new().cache(None).weight(weight);
        let Ok(Outcome::Found { path: found, optimal: false, .. }) =
            solver.solve(&start, Limits::none())
        else {
            panic!("weight {weight}")
        };
        assert!(f64::from(replay(&found, &start, &start.sorted())) <= weight * shortest);
        solver.tables_for_goal(&start.sorted(), Limits::none()).unwrap();
        assert_eq!(path(&solver, &start), found);
    }
    let goal = Board::ordered(5, 5).unwrap();
    let start = scrambled(&goal, 1000, &mut fastrand::Rng::with_seed(3));
    replay(&path(&Solver::new().cache(None).weight(3.0), &start), &start, &goal);
    for weight in [0.5, f64::NAN, f64::INFINITY] {
        assert!(Solver::new().weight(weight).solve(&goal, Limits::none()).is_err());
    }
}

#[test]
#[cfg(feature = "parallel")]
fn threads_give_the_same_paths_in_order_and_build_once() {
    use std::ops::ControlFlow;

    let mut rng = fastrand::Rng::with_seed(4);
    let mut boards: Vec<_> = (0..60).map(|_| shuffled(4, 3, &mut rng)).collect();
    boards.extend([board("12/03"), board(HARD), board(HARD)]);
    let (alone, (shared, events)) = (Solver::new().cache(None), watched(None));
    let mut expected = boards.iter().map(|start| alone.solve(start, Limits::none()).unwrap());
    let _: ControlFlow<()> = shared.par_solve_all(&boards, Limits::none(), |outcome| {
        assert_eq!(outcome.unwrap().path(), expected.next().unwrap().path());
        ControlFlow::Continue(())
    });
    assert_eq!((expected.len(), events().as_str()), (0, "BBR"));
    assert!(shared.par_solve_all(&boards, Limits::none(), ControlFlow::Break).is_break());
    let outcome = shared.par_solve(&board(HARD), Limits::none()).unwrap();
    assert_eq!(outcome.path(), Some(&path(&alone, &board(HARD))));
}

#[test]
fn tables_for_a_goal_lead_to_it_whatever_the_solvers_own() {
    let (goal, start) = (board("012/345/678"), board("724/506/831"));
    let (tiles, solver) = (Tiles::new(&goal).unwrap(), Solver::new().cache(None));
    let tables = solver.tables_for_goal(&goal, Limits::none()).unwrap();
    assert_eq!(tables.estimate(&tiles.goal()), 0);
    assert!((18..=26).contains(&tables.estimate(&tiles.position(&start).unwrap())));
    // The solver's own goal and tables are as they were.
    let own = solver.tables_for_goal(&goal.sorted(), Limits::none()).unwrap();
    assert_eq!(own.estimate(&tiles.position(&goal.sorted()).unwrap()), 0);
    assert_eq!(*path(&solver, &goal).end(), goal.sorted());
}

#[test]
fn a_goal_order_serves_boards_of_every_size() {
    for (order, goals) in [
        (GoalOrder::BlankFirst, ["01/23", "012/345", "0 1 2 3/4 5 6 7/8 9 10 11/12 13 14 15"]),
        (GoalOrder::Snail, ["12/03", "1234/0765", "1 2 3 4/12 13 14 5/11 0 15 6/10 9 8 7"]),
        (GoalOrder::Snail, ["123/054", "12/03/54", "123/804/765"]),
    ] {
        let solver = Solver::new().cache(None).goal_order(order);
        for goal in goals.map(board) {
            let start = scrambled(&goal, 9, &mut fastrand::Rng::with_seed(5));
            assert_eq!(replay(&path(&solver, &start), &start, &goal), by_manhattan(&start, &goal));
        }
    }
    for (width, height) in SIZES {
        let snail = GoalOrder::Snail.goal_for(&Board::ordered(width, height).unwrap());
        assert!(Board::new(width, snail.tiles()).is_ok());
    }
}

#[test]
#[cfg(unix)]
fn the_cache_is_private_and_a_save_clears_what_a_killed_one_left() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let cache = folder.path().join("cache");
    let save =
        |goal| Solver::new().cache(cache.clone()).tables_for_goal(&board(goal), Limits::none());
    save(HARD).unwrap();
    assert_eq!(cache.metadata().unwrap().permissions().mode() & 0o777, 0o700);

    let files =
        [".unfinished-pattern-table-killed", ".unfinished-pattern-table-busy", ".tmp123456"];
    let files = files.map(|name| cache.join(name));
    files.iter().for_each(|file| fs::write(file, "part").unwrap());
    let busy = fs::File::open(&files[1]).unwrap();
    busy.lock().unwrap();
    save("1 0 2 3 / 4 5 6 7 / 8 9 10 11").unwrap();
    assert_eq!(files.map(|file| file.exists()), [false, true, true]);
}
