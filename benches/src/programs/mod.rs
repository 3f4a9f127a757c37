//! The second scoreboard: whole programs, with states as people first write them.

mod amphipods;
mod columns;
mod costly;
mod cube;
mod keys;
mod lift;
mod planner;
mod program;
mod robots;
mod sliding;
mod sokoban_pushes;
mod sokoban_steps;
mod steps;

use crate::Workload;
use columns::rows;

pub fn workloads() -> Vec<Workload> {
    let all = [
        rows::<sokoban_steps::Sokoban>("sokoban-steps", "Sokoban by steps, `Vec<Vec<char>>`, BFS"),
        rows::<sokoban_pushes::Level>("sokoban-pushes", "Sokoban by pushes, `BTreeSet`, A*"),
        rows::<lift::Building>("lift", "lift and chips, `Vec<BTreeSet>`, BFS"),
        rows::<amphipods::Amphipods>("amphipods", "amphipods, a struct of vectors, Dijkstra"),
        rows::<keys::Maze>("keys", "keys in a maze, `BTreeSet<char>`, BFS"),
        rows::<robots::Blueprint>("robots", "robot factory, a struct of arrays, Dijkstra"),
        rows::<sliding::Sliding>("sliding", "8-puzzle, `String`, BFS"),
        rows::<planner::Planner>("planner", "game planner, `BTreeMap<String, i32>`, A*"),
        planner::short_plan(),
        cube::workloads(),
        costly::workloads(),
        vec![steps::workload()],
    ];
    all.into_iter().flatten().collect()
}
