//! Eight-way maps of three kinds: scattered obstacles, rooms and a maze.

use fastrand::Rng;
use pathfinding::prelude::{astar, dijkstra};
use search_core::{AStar, BidirectionalAStar, Dijkstra, for_each_successor};
use space_grid::{Cell, Direction, Grid, Movement, Terrain};

use crate::harness::peer::{cost, peer};
use crate::{Bench, Section, Trial, Workload};

/// The side of a room, with one wall.
const ROOM: u16 = 16;

/// `pathfinding` needs costs that are `Ord`. A grid's are whole multiples of 2⁻³², so it gets integers.
const UNIT: f64 = (1_u64 << 32) as f64;

pub fn workload() -> Workload {
    Workload::new("grids-astar", "eight-way 512×512 grids, 60 routes, A*", race)
        .under(Section::Pathfinding)
}

fn grid(side: u16, mut is_wall: impl FnMut(Cell) -> bool) -> Grid {
    let terrain = |cell| if is_wall(cell) { Terrain::Wall } else { Terrain::OPEN };
    Grid::from_fn(side.into(), side.into(), Movement::EightWay, terrain).expect("a modest grid")
}

/// Rooms whose north and west walls each have a gap of `door` cells, if `doors(x, y)` says so.
fn rooms(side: u16, door: u16, mut doors: impl FnMut(u16, u16) -> [bool; 2]) -> Grid {
    let (across, mut random) = (side / ROOM, Rng::with_seed(3));
    let mut gap = |is_open: bool| is_open.then(|| random.u16(1..=ROOM - door));
    let gaps: Vec<_> = (0..across * across)
        .map(|room| doors(room % across, room / across).map(&mut gap))
        .collect();
    grid(side, |Cell { x, y }| {
        let [north, west] = gaps[usize::from(y / ROOM * across + x / ROOM)];
        let is_shut = |gap: Option<u16>, at| gap.is_none_or(|gap| !(gap..gap + door).contains(&at));
        y % ROOM == 0 && is_shut(north, x % ROOM) || x % ROOM == 0 && is_shut(west, y % ROOM)
    })
}

fn maps(side: u16) -> [Grid; 3] {
    let mut random = Rng::with_seed(512);
    [
        grid(side, |_| random.f32() < 0.2),
        rooms(side, 2, |_, _| [(); 2].map(|()| random.f32() < 0.8)),
        // One way out of each room, north or west, makes a tree.
        rooms(side, ROOM - 1, |x, y| {
            let is_north = x == 0 || y > 0 && random.bool();
            [is_north, !is_north]
        }),
    ]
}

/// Random pairs of cells that a path joins.
fn routes(grid: &Grid, count: usize) -> impl Iterator<Item = (&Grid, Cell, Cell)> {
    let (side, mut random) = (grid.width() as u16, Rng::with_seed(8));
    let mut cell = move || Cell::new(random.u16(..side), random.u16(..side));
    let pairs = std::iter::repeat_with(move || (grid, cell(), cell()));
    pairs.filter(|&(grid, from, to)| matches!(grid.path(from, to), Ok(Some(_)))).take(count)
}

/// A grid's moves for the peer, stored as the grid stores them: a bit for each way out of a cell.
struct Exits {
    side: usize,
    exits: Vec<u8>,
    ways: [((i16, i16), u64); 8],
    diagonal: u64,
}

impl Exits {
    fn of(grid: &Grid) -> Self {
        let side = grid.width();
        let (mut exits, mut ways) = (vec![0; side * side], [((0, 0), 0); 8]);
        for (at, exits) in exits.iter_mut().enumerate() {
            let cell = Cell::new((at % side) as u16, (at / side) as u16);
            let note = |way: Direction, _, cost: f64| {
                *exits |= 1 << way as u8;
                ways[way as usize] = (way.offset(), (cost * UNIT) as u64);
            };
            for_each_successor(grid, &cell, note).expect("a sound space");
        }
        let diagonal = ways.iter().map(|way| way.1).max().unwrap_or_default();
        Self { side, exits, ways, diagonal }
    }

    #[inline]
    fn moves<'a>(&'a self, &Cell { x, y }: &Cell) -> impl Iterator<Item = (Cell, u64)> + use<'a> {
        let mut exits = self.exits[usize::from(y) * self.side + usize::from(x)];
        std::iter::from_fn(move || {
            let way = std::num::NonZero::new(exits)?.trailing_zeros();
            exits &= exits - 1;
            let ((dx, dy), cost) = self.ways[way as usize];
            Some((Cell::new(x.wrapping_add_signed(dx), y.wrapping_add_signed(dy)), cost))
        })
    }

    #[inline]
    fn octile(&self, from: &Cell, to: &Cell) -> u64 {
        let (dx, dy) = (u64::from(from.x.abs_diff(to.x)), u64::from(from.y.abs_diff(to.y)));
        dx.abs_diff(dy) * UNIT as u64 + dx.min(dy) * self.diagonal
    }
}

fn race(bench: &mut Bench<'_>) {
    let (maps, count) = (maps(bench.pick(48, 512)), bench.pick_of(3, 3, 20));
    let trial = Trial::across(maps.iter().flat_map(|grid| routes(grid, count)));
    let exits = maps.each_ref().map(Exits::of);
    let cases = trial.cases().iter().enumerate();
    let cases = &cases.map(|(at, case)| (&exits[at / count], case.1, case.2)).collect::<Vec<_>>();
    let peer = peer!("pathfinding astar", cases, Exits::moves, |(map, from, to), moves| {
        cost(astar(from, moves, |cell| map.octile(cell, to), |cell| cell == to)).map(|c| c / UNIT)
    });
    bench.race_with([trial.engine(AStar::new()), peer], || {
        let peer = peer!("pathfinding dijkstra", cases, Exits::moves, |(_, from, to), moves| {
            cost(dijkstra(from, moves, |cell| cell == to)).map(|cost| cost / UNIT)
        });
        [trial.engine(BidirectionalAStar::new()), trial.engine(Dijkstra::new()), peer]
    });
}
