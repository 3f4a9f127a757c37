//! Prepared routes and flow fields, on the Moving AI maps in the folder `STATESPACE_DATA`: with
//! patches of terrain, with four-way moves, and with both.

use std::hint::black_box;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use space_grid::{Cell, Grid, Movement, Pathfinder, Terrain};

use super::jump_points::{MAPS, load};
use crate::by_hand::terrain::{HeapSearch, Terrains, real_cost};
use crate::{Bench, Contender, Section, Workload};

/// The side of a square of cells that cost the same.
const PATCH: u16 = 16;

#[derive(Clone, Copy)]
struct Variant {
    name: &'static str,
    movement: Movement,
    highest_cost: u8,
}

const VARIANTS: [Variant; 3] = [
    Variant { name: "patches", movement: Movement::EightWay, highest_cost: 8 },
    Variant { name: "four-way", movement: Movement::FourWay, highest_cost: 1 },
    Variant { name: "four-way-patches", movement: Movement::FourWay, highest_cost: 8 },
];

type Race = fn(&mut Bench<'_>, Level);

struct Level {
    grid: Grid,
    routes: Vec<(Cell, Cell)>,
}

impl Level {
    fn new(bench: &Bench<'_>, file: &Path, variant: Variant) -> Self {
        let (map, routes) = load(file, bench.pick(2, 40));
        let patch = |cell: Cell| u64::from(cell.x / PATCH) * 1000 + u64::from(cell.y / PATCH);
        let terrain = |cell| match map.get(cell) {
            Some(Terrain::Wall) => Terrain::Wall,
            _ => Terrain::Ground(Rng::with_seed(patch(cell)).u8(1..=variant.highest_cost)),
        };
        let grid = Grid::from_fn(map.width(), map.height(), variant.movement, terrain);
        Self { grid: grid.expect("the map's own size"), routes }
    }

    /// The ends of a route of middling length.
    fn middle_route(&self) -> (Cell, Cell) {
        self.routes[self.routes.len() / 2]
    }
}

/// The rows whose map is there; none without the data.
pub fn workloads() -> Vec<Workload> {
    let Some(data) = std::env::var_os("STATESPACE_DATA") else { return Vec::new() };
    let races: [(_, _, _, Race); 3] = [
        ("routes", "40 routes", Section::Landmarks, routes),
        ("field", "a flow field", Section::Hand, field),
        ("repair", "200 edits", Section::Repair, repair),
    ];
    let mut all = Vec::new();
    for (key, what, section, race) in races {
        for map in MAPS {
            for variant @ Variant { name: kind, .. } in VARIANTS {
                let file = PathBuf::from(&data).join(format!("grids/{map}.map"));
                if file.exists() {
                    let name = format!("terrain-{key}-{map}-{kind}");
                    let title = format!("{map}, {kind}, {what}");
                    let set_up =
                        move |bench: &mut Bench<'_>| race(bench, Level::new(bench, &file, variant));
                    all.push(Workload::new(&name, &title, set_up).under(section));
                }
            }
        }
    }
    all
}

/// `prepare` is part of the set-up.
fn routes(bench: &mut Bench<'_>, Level { grid, routes }: Level) {
    let (map, mut heap) = (Terrains::of(&grid), HeapSearch::default());
    let mut finder = Pathfinder::new(grid);
    finder.prepare();
    bench.race([
        Contender::ours("Pathfinder", |record| {
            for &(start, target) in &routes {
                let path = black_box(finder.path(start, target)).expect("the ends are open");
                record.answer(path.map(|path| path.cost()));
            }
        }),
        Contender::peer("a binary heap", |record| {
            for &(start, target) in &routes {
                record.answer(black_box(heap.path(&map, start, target)).map(|(_, cost)| cost));
            }
        }),
    ]);
}

fn field(bench: &mut Bench<'_>, level: Level) {
    let ((start, target), map) = (level.middle_route(), Terrains::of(&level.grid));
    let mut finder = Pathfinder::new(level.grid);
    bench.race([
        Contender::ours("FlowField", |record| {
            record
                .answer(black_box(finder.flow_field([target]).expect("an open cell")).cost(start));
        }),
        Contender::peer("buckets", |record| {
            record.answer(Some(real_cost(black_box(map.field(target)).0[map.place(start)])));
        }),
    ]);
}

/// Each of some random cells becomes a wall and then what it was, and the field follows each edit.
fn repair(bench: &mut Bench<'_>, level: Level) {
    let (start, target) = level.middle_route();
    let mut repairer = Pathfinder::new(level.grid.clone());
    let mut builder = repairer.clone();
    let mut field = repairer.flow_field([target]).expect("an open cell");
    let open: Vec<_> = field.iter().map(|(cell, _)| cell).filter(|&cell| cell != target).collect();
    let mut random = Rng::with_seed(1);
    let cells = (0..bench.pick(1, 100)).map(|_| open[random.usize(..open.len())]);
    let both_ways = |cell| [Some(Terrain::Wall), level.grid.get(cell)].map(|to| Some((cell, to?)));
    let edits: Vec<_> = cells.flat_map(both_ways).flatten().collect();
    bench.race([
        Contender::ours("update", |record| {
            for &(cell, terrain) in &edits {
                repairer.set(cell, terrain).expect("a cell of the map");
                field.update(&mut repairer).expect("the same map");
                record.answer(field.cost(start));
            }
        }),
        Contender::peer("flow_field", |record| {
            for &(cell, terrain) in &edits {
                builder.set(cell, terrain).expect("a cell of the map");
                record.answer(builder.flow_field([target]).expect("an open cell").cost(start));
            }
        }),
    ]);
}
