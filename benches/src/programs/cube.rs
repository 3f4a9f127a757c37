//! The first phase of Kociemba's solver for Rubik's Cube: orient every piece and bring the middle
//! layer's edges home, in the fewest turns. It is IDA* on coordinates, under three pattern tables.

use std::array::from_fn;
use std::hint::black_box;
use std::sync::OnceLock;

use pathfinding::prelude::idastar;
use search_core::{
    Heuristic, IdaStar, Limits, MaxOf, Moves, PatternTable, Query, StateSpace, space_from_fn,
};

use crate::harness::peer::{cost, peer};
use crate::{Bench, Contender, Section, Workload};

/// The ring of corners that a quarter turn moves, the twist that a corner gains on arriving at each,
/// the ring of edges, and whether they flip.
type Face = ([usize; 4], [u8; 4], [usize; 4], u8);

/// U, R, F, D, L and B.
const FACES: [Face; 6] = [
    ([0, 1, 2, 3], [0, 0, 0, 0], [0, 1, 2, 3], 0),
    ([0, 3, 7, 4], [2, 1, 2, 1], [0, 11, 4, 8], 0),
    ([0, 4, 5, 1], [1, 2, 1, 2], [1, 8, 5, 9], 1),
    ([4, 7, 6, 5], [0, 0, 0, 0], [4, 7, 6, 5], 0),
    ([1, 5, 6, 2], [1, 2, 1, 2], [2, 9, 6, 10], 0),
    ([2, 6, 7, 3], [1, 2, 1, 2], [3, 10, 7, 11], 1),
];

/// The corners' twists, the edges' flips, and the places of the middle layer's edges.
type Coordinates = [u16; 3];

const SOLVED: Coordinates = [0; 3];
const SIZES: [usize; 3] = [2187, 2048, 495];
/// The two coordinates of each pattern table.
const PAIRS: [(usize, usize); 3] = [(0, 2), (1, 2), (0, 1)];
/// The last face at the start, which any face may follow. A turn's face is a third of its number.
const NO_FACE: usize = 9;

struct Cube {
    /// Tests turn fewer faces, which makes the tables quick to build.
    turns: usize,
    /// By coordinate, its value and a turn: the value after the turn.
    after: [Vec<[u16; 18]>; 3],
    tables: [PatternTable; 3],
}

/// Numbers the arrangements that turns make of `solved`, and gives each one's successors.
fn move_table<const N: usize>(
    solved: [u8; N],
    modulus: u8,
    ring_and_gains: impl Fn(usize) -> ([usize; 4], [u8; 4]),
) -> Vec<[u16; 18]> {
    let (mut all, mut numbers) = (vec![solved], std::collections::HashMap::from([(solved, 0)]));
    let mut table = Vec::new();
    while let Some(&pieces) = all.get(table.len()) {
        table.push(from_fn(|turn| {
            let ((ring, gains), mut next) = (ring_and_gains(turn / 3), pieces);
            for _ in 0..=turn % 3 {
                let before = next;
                (0..4).for_each(|at| {
                    next[ring[at]] = (before[ring[(at + 3) % 4]] + gains[at]) % modulus
                });
            }
            *numbers.entry(next).or_insert_with(|| {
                all.push(next);
                all.len() as u16 - 1
            })
        }));
    }
    table
}

#[inline]
fn entry(cube: &Coordinates, table: usize) -> usize {
    let (a, b) = PAIRS[table];
    usize::from(cube[a]) * SIZES[b] + usize::from(cube[b])
}

/// A face never turns twice running, and opposite faces turn in one order.
#[inline]
fn may_follow(last: usize, face: usize) -> bool {
    face != last && face + 3 != last
}

impl Cube {
    fn new(turns: usize) -> Self {
        let after = [
            move_table([0; 8], 3, |face| (FACES[face].0, FACES[face].1)),
            move_table([0; 12], 2, |face| (FACES[face].2, [FACES[face].3; 4])),
            move_table(from_fn::<_, 12, _>(|at| u8::from(at >= 8)), 2, |face| {
                (FACES[face].2, [0; 4])
            }),
        ];
        assert_eq!(after.each_ref().map(Vec::len), SIZES);
        let tables = PAIRS.map(|(a, b)| {
            let pairs = space_from_fn(|&(x, y): &(u16, u16), out| {
                let (xs, ys) = (&after[a][usize::from(x)], &after[b][usize::from(y)]);
                (0..turns).for_each(|turn| out.push((), (xs[turn], ys[turn])));
            });
            let rank = |&(x, y): &(u16, u16)| usize::from(x) * SIZES[b] + usize::from(y);
            let unrank = |rank: usize| ((rank / SIZES[b]) as u16, (rank % SIZES[b]) as u16);
            let pairs =
                pairs.undirected().with_index(SIZES[a] * SIZES[b], rank).with_unrank(unrank);
            PatternTable::build(&pairs, [(0, 0)], Limits::none()).expect("no limits")
        });
        Self { turns, after, tables }
    }

    #[inline]
    fn turned(&self, cube: &Coordinates, turn: usize) -> Coordinates {
        from_fn(|at| self.after[at][usize::from(cube[at])][turn])
    }

    #[inline]
    fn distance(&self, cube: &Coordinates, table: usize) -> u32 {
        self.tables[table].entries()[entry(cube, table)].into()
    }

    #[inline]
    fn estimate(&self, cube: &Coordinates) -> u32 {
        self.distance(cube, 0).max(self.distance(cube, 1)).max(self.distance(cube, 2))
    }

    /// The loop by hand. It leaves the turns in `path`, the last first.
    fn descend(&self, cube: &Coordinates, left: u32, last: usize, path: &mut Vec<usize>) -> bool {
        if left == 0 {
            return *cube == SOLVED;
        }
        for turn in (0..self.turns).filter(|turn| may_follow(last, turn / 3)) {
            let next = self.turned(cube, turn);
            if (0..3).all(|table| self.distance(&next, table) < left)
                && self.descend(&next, left - 1, turn / 3, path)
            {
                path.push(turn);
                return true;
            }
        }
        false
    }
}

struct Turns<'a, const PRUNES: bool>(&'a Cube);

impl<const PRUNES: bool> StateSpace for Turns<'_, PRUNES> {
    type State = Coordinates;
    type Action = usize;
    type Cost = u32;

    fn successors(&self, cube: &Coordinates, out: &mut impl Moves<Self>) {
        (0..self.0.turns).for_each(|turn| out.push(turn, self.0.turned(cube, turn)));
    }

    /// The history is the last face, counted down from `NO_FACE`.
    fn history_after(&self, history: u32, turn: &usize) -> Option<u32> {
        if !PRUNES {
            return Some(0);
        }
        may_follow(NO_FACE - history as usize, turn / 3).then_some((NO_FACE - turn / 3) as u32)
    }
}

type Cases = [(&'static Cube, Coordinates)];

fn scrambles(bench: &Bench<'_>) -> Vec<(&'static Cube, Coordinates)> {
    static CUBES: [OnceLock<Cube>; 2] = [const { OnceLock::new() }; 2];
    let cube = CUBES[bench.pick(0, 1)].get_or_init(|| Cube::new(bench.pick(6, 18)));
    let mut random = fastrand::Rng::with_seed(13);
    let mut scramble =
        || (0..60).fold(SOLVED, |at, _| cube.turned(&at, random.usize(..cube.turns)));
    (0..bench.pick(3, 200)).map(|_| (cube, scramble())).collect()
}

fn ours<'a, const PRUNES: bool, H: Heuristic<Turns<'static, PRUNES>>>(
    name: &str,
    cases: &'a Cases,
    mut engine: IdaStar,
    heuristic: impl Fn(&'static Cube) -> H + 'a,
) -> Contender<'a> {
    Contender::ours(name, move |record| {
        for &(cube, start) in black_box(cases) {
            let query = Query::new(start, SOLVED).heuristic_object(heuristic(cube));
            let outcome = engine.search(&Turns::<PRUNES>(cube), query);
            if let (false, Ok(outcome)) = (record.is_timed(), &outcome) {
                let turns = outcome.path().expect("a cube can be solved").actions();
                assert_eq!(turns.iter().fold(start, |at, &turn| cube.turned(&at, turn)), SOLVED);
            }
            record.outcome(outcome);
        }
    })
}

fn with_features(cases: &Cases) -> Contender<'_> {
    let name = "move pruning, lazy estimates";
    ours::<true, _>(name, cases, IdaStar::new().parent_only(), |cube| {
        let [a, b, c] = &cube.tables;
        MaxOf(
            MaxOf(a.heuristic(|at| entry(at, 0)), b.heuristic(|at| entry(at, 1))),
            c.heuristic(|at| entry(at, 2)),
        )
    })
}

fn same_code(bench: &mut Bench<'_>) {
    let cases = &scrambles(bench)[..];
    let successors = |cube: &'static Cube, &at: &Coordinates| {
        (0..cube.turns).map(move |turn| (cube.turned(&at, turn), 1))
    };
    let peer = peer!("pathfinding", black_box(cases), successors, |(cube, start), moves| {
        cost(idastar(start, moves, |at| cube.estimate(at), |at| *at == SOLVED))
    });
    let estimate = |cube: &'static Cube| |at: &Coordinates| cube.estimate(at);
    bench.race([ours::<false, _>("as written", cases, IdaStar::new(), estimate), peer]);
}

/// The peer keeps the last face in its state. Its heuristic is not told the bound.
fn features(bench: &mut Bench<'_>) {
    let cases = &scrambles(bench)[..];
    let successors = |cube: &'static Cube, &(at, last): &(Coordinates, u8)| {
        let turns = (0..cube.turns).filter(move |turn| may_follow(last.into(), turn / 3));
        turns.map(move |turn| ((cube.turned(&at, turn), turn as u8 / 3), 1))
    };
    let peer =
        peer!("pathfinding move pruning", black_box(cases), successors, |(cube, start), moves| {
            let start = (*start, NO_FACE as u8);
            cost(idastar(&start, moves, |at| cube.estimate(&at.0), |at| at.0 == SOLVED))
        });
    bench.race([with_features(cases), peer]);
}

fn by_hand(bench: &mut Bench<'_>) {
    let cases = &scrambles(bench)[..];
    let peer = Contender::peer("by hand", |record| {
        for (cube, start) in black_box(cases) {
            let (mut path, mut bound) = (Vec::new(), cube.estimate(start));
            while !cube.descend(start, bound, NO_FACE, &mut path) {
                bound += 1;
            }
            record.answer(Some(black_box(path).len() as f64));
        }
    });
    bench.race([with_features(cases), peer]);
}

pub fn workloads() -> Vec<Workload> {
    let title = "200 cubes, first phase, coordinates, IDA*";
    vec![
        Workload::new("cube-samecode", title, same_code).under(Section::SameCode),
        Workload::new("cube-features", title, features).under(Section::Features),
        Workload::new("hand-cube", title, by_hand).under(Section::Hand),
    ]
}
