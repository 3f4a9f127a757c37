use std::collections::{HashMap, HashSet, VecDeque};

use search_core::{
    AStar, Bfs, BidirectionalAStar, BidirectionalBfs, Checker, Dijkstra, Limits, PathOf, census,
};
use space_lock::Lock;

fn turned(code: &str, ring: &[char], wheel: usize, up: bool) -> String {
    let mut code: Vec<char> = code.chars().collect();
    let at = ring.iter().position(|&symbol| symbol == code[wheel]).unwrap();
    code[wheel] = ring[(at + if up { 1 } else { ring.len() - 1 }) % ring.len()];
    code.into_iter().collect()
}

fn oracle(ring: &[char], dead: &HashSet<String>, start: &str) -> HashMap<String, usize> {
    let mut depths = HashMap::new();
    let mut queue = VecDeque::from([(start.to_owned(), 0)]);
    while let Some((code, depth)) = queue.pop_front() {
        if dead.contains(&code) || depths.contains_key(&code) {
            continue;
        }
        for wheel in 0..code.chars().count() {
            queue.extend([true, false].map(|up| (turned(&code, ring, wheel, up), depth + 1)));
        }
        depths.insert(code, depth);
    }
    depths
}

fn every_engine(lock: &Lock, start: &str, target: &str) -> [Option<PathOf<Lock>>; 5] {
    let (start, target) = (lock.code(start).unwrap(), lock.code(target).unwrap());
    [
        Bfs::new().path(lock, start, target),
        BidirectionalBfs::new().path(lock, start, target),
        Dijkstra::new().path(lock, start, target),
        AStar::new().path(lock, start, target),
        BidirectionalAStar::new().path(lock, start, target),
    ]
    .map(Result::unwrap)
}

const SHAPES: [(usize, &str); 8] = [
    (4, "0123456789"),
    (3, "0123456789"),
    (1, "0123456789"),
    (3, "x"),
    (7, "01"),
    (5, "abc"),
    (2, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"),
    (4, "♠♥♦♣é"),
];

#[test]
fn engines_and_census_agree_with_the_oracle() {
    let mut random = fastrand::Rng::with_seed(752);
    for (wheels, symbols) in SHAPES {
        for percent in [0, 5, 40, 150] {
            let ring: Vec<char> = symbols.chars().collect();
            let mut code = || (0..wheels).map(|_| ring[random.usize(..ring.len())]).collect();
            let count = ring.len().pow(wheels as u32) * percent / 100;
            let dead: HashSet<String> = (0..count).map(|_| code()).collect();
            let lock = Lock::new(wheels, symbols).unwrap().with_dead_ends(&dead).unwrap();
            let start: String = code();
            let depths = oracle(&ring, &dead, &start);

            for target in [code(), code(), code(), start.clone()] {
                for path in every_engine(&lock, &start, &target) {
                    assert_eq!(
                        path.as_ref().map(|path| path.moves()),
                        depths.get(&target).copied()
                    );
                    let Some(path) = path else { continue };
                    let mut at = start.clone();
                    for (turn, &next) in path.actions().iter().zip(&path.states()[1..]) {
                        at = turned(&at, &ring, turn.wheel(), turn.is_up());
                        assert!(at == lock.spell(next) && !dead.contains(&at));
                    }
                    assert_eq!(at, target);
                }
            }

            let mut layers = vec![0; depths.values().max().map_or(0, |depth| depth + 1)];
            depths.values().for_each(|&depth| layers[depth] += 1);
            let counted = census(&lock, [lock.code(&start).unwrap()], Limits::none()).unwrap();
            assert_eq!(counted.layers(), layers);
        }
    }
}

#[test]
fn every_shape_passes_the_checker() {
    for (wheels, symbols) in SHAPES.into_iter().chain([(7, "0123456789"), (18, "0123456789")]) {
        let mut lock = Lock::new(wheels, symbols).unwrap();
        let codes = lock.code_count();
        for dead in [0..0, 2..codes.min(5000)] {
            for number in dead.step_by(7) {
                lock.add_dead_end(lock.nth_code(number).unwrap());
            }
            let report = Checker::new(&lock, lock.start()).check().unwrap();
            assert_eq!(report.is_whole(), codes <= 10_000);
        }
    }
}

#[test]
fn a_dead_start_or_target_is_unreachable() {
    let lock = Lock::classic().with_dead_ends(["0000"]).unwrap();
    for (start, target) in [("0000", "0001"), ("0001", "0000"), ("0000", "0000")] {
        assert!(every_engine(&lock, start, target).iter().all(Option::is_none));
    }
}

#[test]
fn the_largest_locks_open_at_once() {
    for (wheels, symbols, far, moves) in
        [(12, "0123456789", "5", 60), (18, "0123456789", "5", 90), (63, "01", "1", 63)]
    {
        let ring: Vec<char> = symbols.chars().collect();
        let (start, target) = ("0".repeat(wheels), far.repeat(wheels));
        let lock = Lock::new(wheels, symbols).unwrap();
        assert_eq!(lock.solve(&start, &target).unwrap().unwrap().moves(), moves);

        let walls = |up| (0..wheels).map(|wheel| turned(&target, &ring, wheel, up)).collect();
        let walls: [Vec<_>; 2] = [true, false].map(walls);
        let lock = lock.with_dead_ends(walls.concat()).unwrap();
        assert_eq!(lock.solve(&start, &target).unwrap(), None);
    }
}

#[test]
fn a_large_lock_goes_around_its_dead_ends() {
    let lock = Lock::decimal(12).unwrap().with_dead_ends(["000000000001"]).unwrap();
    for path in every_engine(&lock, "000000000000", "000000000002") {
        assert_eq!(path.unwrap().moves(), 4);
    }
}

#[test]
#[ignore = "needs STATESPACE_DATA"]
fn judge_752() {
    let data = std::env::var("STATESPACE_DATA").expect("STATESPACE_DATA names the data folder");
    let rows = std::fs::read_to_string(format!("{data}/judge/leetcode_752.jsonl")).unwrap();
    assert!(!rows.is_empty());
    for row in rows.lines() {
        let row: serde_json::Value = serde_json::from_str(row).unwrap();
        let dead = row["input"]["deadends"].as_array().unwrap();
        let dead: Vec<_> = dead.iter().map(|code| code.as_str().unwrap()).collect();
        let target = row["input"]["target"].as_str().unwrap();
        let expected = row["expected"].as_u64().map(|moves| moves as usize);
        assert_eq!(space_lock::solve(target, &dead).unwrap().map(|path| path.moves()), expected);
        let lock = Lock::classic().with_dead_ends(dead).unwrap();
        for path in every_engine(&lock, "0000", target) {
            assert_eq!(path.map(|path| path.moves()), expected, "{row}");
        }
    }
}
