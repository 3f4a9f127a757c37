//! Combination locks, with and without their index.

use search_core::{
    AStar, Bfs, BidirectionalAStar, BidirectionalBfs, Dijkstra, IdaStar, Moves, StateSpace,
};
use space_lock::{Code, Lock, Turn};

use crate::by_hand::lock::{Bits, Queue, turns};
use crate::{Bench, Contender, Section, Trial, Workload, estimate, neighbours, priced_neighbours};

pub fn workloads() -> Vec<Workload> {
    let classic = "classic lock, 500 dead ends, BFS to 100 targets";
    let mut all = vec![
        Workload::new("lock-bfs", classic, one_way).under(Section::Pathfinding),
        Workload::new("lock-bidirectional", "the same, bidirectional, to 1,000 targets", two_way)
            .under(Section::Pathfinding),
        Workload::new("lock-no-index", "the same BFS with no index", no_index)
            .under(Section::Pathfinding),
        Workload::new("lock-7-wheels", "7-wheel lock, BFS over 9.5 million states", seven_wheels)
            .under(Section::Pathfinding),
        Workload::new("hand-lock", classic, by_hand).under(Section::Hand),
        Workload::new("hand-lock-bits", "the same, against whole layers as sets of bits", by_bits)
            .under(Section::Hand),
    ];
    all.extend((4..=7).zip(["10⁴", "10⁵", "10⁶", "10⁷"]).map(|(wheels, states)| {
        let (name, title) = (format!("growth-1e{wheels}"), format!("BFS over {states} codes"));
        Workload::new(&name, &title, move |bench| growth(bench, wheels)).under(Section::Growth)
    }));
    all
}

/// A lock that keeps its index to itself.
struct Unindexed(Lock);

impl StateSpace for Unindexed {
    type State = Code;
    type Action = Turn;
    type Cost = u32;

    #[inline(always)]
    fn successors(&self, code: &Code, out: &mut impl Moves<Self>) {
        self.0.successors(code, &mut out.forward());
    }
}

fn open_lock(wheels: usize) -> Lock {
    Lock::decimal(wheels).expect("a lock of a few wheels")
}

/// All fives, the last code that a search from all zeros meets.
pub fn farthest(lock: &Lock) -> Code {
    lock.nth_code(lock.code_count() / 9 * 5).expect("a code of the lock")
}

/// Endless random codes.
fn codes(lock: &Lock, seed: u64) -> impl Iterator<Item = Code> {
    let mut random = fastrand::Rng::with_seed(seed);
    std::iter::from_fn(move || lock.nth_code(random.u64(..lock.code_count())))
}

/// A lock on which one code in twenty is a dead end, but not the start or the farthest.
pub fn lock_with_dead_ends(wheels: usize) -> Lock {
    let (open, mut lock) = (open_lock(wheels), open_lock(wheels));
    let mut due = lock.code_count() / 20;
    for code in codes(&open, 752).filter(|&code| code != open.start() && code != farthest(&open)) {
        due -= u64::from(!lock.is_dead_end(code));
        lock.add_dead_end(code);
        if due == 0 {
            break;
        }
    }
    lock
}

pub fn dead_ends(lock: &Lock) -> impl Iterator<Item = Code> {
    (0..).map_while(|number| lock.nth_code(number)).filter(|&code| lock.is_dead_end(code))
}

/// The start with each of `count` random targets that are no dead ends.
pub fn ends(lock: &Lock, count: usize) -> Vec<(Code, Code)> {
    let targets = codes(lock, 1).filter(|&code| !lock.is_dead_end(code));
    targets.map(|target| (lock.start(), target)).take(count).collect()
}

/// The classic lock's moves for the peer, which takes fewer instructions with them unlisted.
#[inline(always)]
fn classic_turns<'a>(lock: &'a Lock, code: &Code) -> impl Iterator<Item = Code> + use<'a> {
    let code = code.number();
    let up = |place| if code / place % 10 == 9 { code - 9 * place } else { code + place };
    let down = |place: u64| match code / place % 10 {
        0 => code + 9 * place,
        _ => code - place,
    };
    let turned = [up(1), down(1), up(10), down(10), up(100), down(100), up(1000), down(1000)];
    turned.into_iter().filter_map(|next| lock.nth_code(next).filter(|&to| !lock.is_dead_end(to)))
}

fn one_way(bench: &mut Bench<'_>) {
    let lock = lock_with_dead_ends(4);
    let trial = Trial::new(&lock, ends(&lock, bench.pick(5, 100)));
    bench.race_with([trial.engine(Bfs::new()), trial.bfs(classic_turns)], || {
        [
            trial.engine(Dijkstra::new()),
            trial.dijkstra(priced_neighbours::<_, 8>),
            trial.engine(AStar::new()),
            trial.astar(priced_neighbours::<_, 8>, estimate),
            trial.engine(IdaStar::new()),
            trial.idastar(priced_neighbours::<_, 8>, estimate),
        ]
    });
}

fn two_way(bench: &mut Bench<'_>) {
    let lock = lock_with_dead_ends(4);
    let trial = Trial::new(&lock, ends(&lock, bench.pick(20, 1000)));
    let both = [trial.engine(BidirectionalBfs::new()), trial.bfs_bidirectional(classic_turns)];
    bench.race_with(both, || [trial.engine(BidirectionalAStar::new())]);
}

fn no_index(bench: &mut Bench<'_>) {
    let lock = Unindexed(lock_with_dead_ends(4));
    let trial = Trial::new(&lock, ends(&lock.0, bench.pick(5, 100)));
    bench.race([trial.engine(Bfs::new()), trial.bfs(|lock, code| classic_turns(&lock.0, code))]);
}

fn seven_wheels(bench: &mut Bench<'_>) {
    let lock = lock_with_dead_ends(bench.pick_of(3, 5, 7));
    let trial = Trial::new(&lock, [(lock.start(), farthest(&lock))]);
    bench.race_with([trial.engine(Bfs::new()), trial.bfs(neighbours::<_, 14>)], || {
        [
            trial.engine(BidirectionalBfs::new()),
            trial.engine(AStar::new()),
            trial.engine(BidirectionalAStar::new()),
        ]
    });
}

fn growth(bench: &mut Bench<'_>, wheels: usize) {
    let plain = Unindexed(open_lock(bench.pick(wheels - 3, wheels)));
    let ends = [(plain.0.start(), farthest(&plain.0))];
    let (indexed, hashed) = (Trial::new(&plain.0, ends), Trial::new(&plain, ends));
    bench.divide_by(plain.0.code_count());
    bench.race([
        indexed.engine(Bfs::new()).named("Bfs, indexed"),
        hashed.engine(Bfs::new()).named("Bfs, no index"),
        indexed.bfs(neighbours::<_, 14>),
    ]);
}

fn by_hand(bench: &mut Bench<'_>) {
    against(bench, Queue::new, |solver, target| {
        let (path, expanded) = solver.solve(target);
        (path, Some(expanded))
    });
}

fn by_bits(bench: &mut Bench<'_>) {
    against(bench, Bits::new, |solver, target| (solver.solve(target), None));
}

fn against<T>(
    bench: &mut Bench<'_>,
    new: impl Fn(&[u16]) -> T,
    solve: impl Fn(&mut T, u16) -> (Option<Vec<u16>>, Option<u64>),
) {
    let lock = lock_with_dead_ends(4);
    let trial = Trial::new(&lock, ends(&lock, bench.pick(20, 100)));
    let dead_ends: Vec<_> = dead_ends(&lock).map(|code| code.number() as u16).collect();
    let is_move = |&from: &u16, to: &u16| turns(from).contains(to) && !dead_ends.contains(to);
    let mut solver = None;
    let hand = Contender::peer("by hand", |record| {
        let solver = solver.get_or_insert_with(|| new(&dead_ends));
        for (_, _, target) in trial.cases() {
            let target = target.number() as u16;
            let (path, expanded) = solve(solver, target);
            record.path(path, (&0, &target), is_move);
            expanded.inspect(|&expanded| record.expanded(expanded));
        }
    });
    bench.race([trial.engine(Bfs::new()), hand]);
}
