//! The workloads. All their data is built in or generated from a fixed seed, but for the public maps.

mod abstractions;
mod characters;
mod crucible;
mod dials;
mod first_methods;
mod grids;
mod indexing;
mod jump_points;
mod k_paths;
mod ladders;
mod locks;
mod optimising;
mod own_maps;
mod puzzles;
mod roads;
mod shapes;
mod tables;
mod terrain;
mod threads;
mod tiles;
#[cfg(feature = "rpid")]
mod tours;

use crate::Workload;

/// Every workload that the enabled features build, in the order of the scoreboard.
pub fn workloads() -> Vec<Workload> {
    let mut all = Vec::new();
    // What is never called is checked but not compiled, so a feature needs no other mention.
    macro_rules! add {
        ($($feature:literal => $workloads:expr,)*) => {$(
            if cfg!(feature = $feature) {
                all.extend($workloads);
            }
        )*};
    }
    add! {
        "locks" => locks::workloads(),
        "ladders" => ladders::workloads(),
        "ladders" => indexing::workloads(),
        "puzzles" => puzzles::workloads(),
        "grids" => [crucible::workload(), grids::workload()],
        "grids" => jump_points::workloads(),
        "grids" => own_maps::workloads(),
        "grids" => terrain::workloads(),
        "tiles" => tiles::workloads(),
        "puzzles" => [puzzles::fresh_engine()],
        "programs" => crate::programs::workloads(),
        "graphs" => roads::workloads(),
        "textbook" => first_methods::workloads(),
        "slices" => dials::workloads(),
        "tables" => tables::workloads(),
        "threads" => threads::workloads(),
        "shapes" => shapes::workloads(),
        "characters" => characters::workloads(),
        "k-paths" => k_paths::workloads(),
        "optimising" => optimising::workloads(),
    }
    #[cfg(feature = "rpid")]
    all.push(tours::workload());
    all.sort_by_key(|workload| workload.section);
    all
}
