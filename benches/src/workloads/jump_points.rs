//! `Pathfinder` against our own `AStar`, on the Moving AI maps in the folder `STATESPACE_DATA`.

use std::hint::black_box;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use search_core::AStar;
use space_grid::{Cell, Grid, GridPath, Map, Movement, Pathfinder, Scenario, Terrain};

use crate::{Bench, Contender, Section, Workload};

pub const MAPS: [&str; 4] = ["den520d", "AR0011SR", "maze512-32-9", "random512-10-0"];

/// The rows whose map is there; none without the data.
pub fn workloads() -> Vec<Workload> {
    let Some(data) = std::env::var_os("STATESPACE_DATA") else { return Vec::new() };
    let row = |name: &str, map: &str, title: &str, race: fn(&mut Bench<'_>, &Path)| {
        let file = PathBuf::from(&data).join(format!("grids/{map}.map"));
        let (name, title) = (format!("jps-{name}"), format!("{map}, 200 routes{title}"));
        let exists = file.exists();
        let workload = Workload::new(&name, &title, move |bench| race(bench, &file));
        exists.then(|| workload.under(Section::JumpPoints))
    };
    let fixed = MAPS.map(|map| row(map, map, "", on_a_fixed_map));
    let edited = row("edits", "den520d", ", an edit before each", with_edits);
    fixed.into_iter().chain([edited]).flatten().collect()
}

/// The map, and routes taken evenly from its scenario, which runs from short to long.
pub fn load(file: &Path, count: usize) -> (Grid, Vec<(Cell, Cell)>) {
    let grid = Map::open(file, Movement::EightWay).expect("a published map").into_grid();
    let scenario = Scenario::open(file.with_extension("map.scen"), &grid).expect("its scenario");
    let rows = scenario.rows();
    let chosen = (0..count).map(|at| &rows[(2 * at + 1) * rows.len() / (2 * count)]);
    let routes = chosen.flatten().map(|row| (row.start(), row.target())).collect();
    (grid, routes)
}

fn cost<E: std::fmt::Debug>(path: Result<Option<GridPath>, E>) -> Option<f64> {
    black_box(path).expect("the ends are open").map(|path| path.cost())
}

fn on_a_fixed_map(bench: &mut Bench<'_>, file: &Path) {
    let (grid, routes) = load(file, bench.pick(2, 200));
    let (mut finder, mut astar) = (Pathfinder::new(grid.clone()), AStar::new());
    bench.race([
        Contender::ours("Pathfinder", |record| {
            for &(start, target) in &routes {
                record.answer(cost(finder.path(start, target)));
            }
        }),
        Contender::peer("AStar", |record| {
            for &(start, target) in &routes {
                record.answer(cost(astar.path(&grid, start, target)));
            }
        }),
    ]);
}

/// A wall is put on a random open cell before each route of the first half, and taken away before
/// one of the second half, so that every run starts from the same map.
fn with_edits(bench: &mut Bench<'_>, file: &Path) {
    let (mut grid, routes) = load(file, bench.pick(2, 200));
    let mut random = Rng::with_seed(520);
    let cell = || Cell::new(random.u16(..grid.width() as u16), random.u16(..grid.height() as u16));
    let is_free = |&cell: &Cell| {
        grid.get(cell) == Some(Terrain::OPEN) && routes.iter().all(|&(a, b)| cell != a && cell != b)
    };
    let cells: Vec<_> =
        std::iter::repeat_with(cell).filter(is_free).take(routes.len() / 2).collect();
    let edits = [Terrain::Wall, Terrain::OPEN]
        .into_iter()
        .flat_map(|to| cells.iter().map(move |&cell| (cell, to)));
    let turns: Vec<_> = edits.zip(routes).collect();
    let (mut finder, mut astar) = (Pathfinder::new(grid.clone()), AStar::new());
    bench.race([
        Contender::ours("Pathfinder", |record| {
            for &((cell, terrain), (start, target)) in &turns {
                finder.set(cell, terrain).expect("a cell of the map");
                record.answer(cost(finder.path(start, target)));
            }
        }),
        Contender::peer("AStar", |record| {
            for &((cell, terrain), (start, target)) in &turns {
                grid.set(cell, terrain).expect("a cell of the map");
                record.answer(cost(astar.path(&grid, start, target)));
            }
        }),
    ]);
}
