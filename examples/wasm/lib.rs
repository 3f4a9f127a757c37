//! A search in each plugin, for `wasm32-unknown-unknown`. `run.mjs` calls these under Node.
#![allow(unsafe_code, reason = "an export needs `no_mangle`")]

use std::task::Poll;
use std::time::Duration;

use search_core::{AStar, Bfs, Dijkstra, Error, Limits, Query, space_from_fn};
use space_graph::{GraphSpace, materialize_weighted};
use space_grid::{Movement, solve_maze};
use space_ladder::WordList;
use space_lock::Lock;
use space_planning::goap::DomainBuilder;
use space_tiles::{Board, Solver, Tiles};

/// The turns that open a lock with dead ends.
#[unsafe(no_mangle)]
pub extern "C" fn lock() -> usize {
    let dead_ends = ["0201", "0101", "0102", "1212", "2002"];
    space_lock::solve("0202", dead_ends).unwrap().unwrap().moves()
}

/// The moves of a word ladder.
#[unsafe(no_mangle)]
pub extern "C" fn ladder() -> usize {
    let list = WordList::new(["hot", "dot", "dog", "lot", "log", "cog"]).unwrap();
    list.ladder("hit", "cog").unwrap().unwrap().moves()
}

fn hardest_board() -> Board {
    "8 6 7 / 2 5 4 / 3 _ 1".parse().unwrap()
}

/// The moves of a hardest 8-puzzle.
#[unsafe(no_mangle)]
pub extern "C" fn tiles() -> usize {
    space_tiles::solve(&hardest_board()).unwrap().unwrap().moves()
}

/// The same, under pattern tables that are built here.
#[unsafe(no_mangle)]
pub extern "C" fn tiles_with_tables() -> usize {
    let goal = Board::ordered(3, 3).unwrap();
    let tables = Solver::new().tables_for_goal(&goal, Limits::none()).unwrap();
    let tiles = Tiles::new(&goal).unwrap();
    let query = Query::new(tiles.position(&hardest_board()).unwrap(), tiles.goal());
    AStar::new().search(&tiles, query.heuristic_object(tables)).unwrap().path().unwrap().moves()
}

/// The cost of the way through a maze.
#[unsafe(no_mangle)]
pub extern "C" fn grid() -> f64 {
    solve_maze("S.#G\n.9#.\n....", Movement::FourWay).unwrap().unwrap().cost()
}

/// The cost from 0 to 7 in a graph of ten nodes, where one step costs 2 and three cost 5.
#[unsafe(no_mangle)]
pub extern "C" fn graph() -> u32 {
    let ring = space_from_fn(|&n: &u32, out| {
        out.push_weighted((), (n + 1) % 10, 2);
        out.push_weighted((), (n + 3) % 10, 5);
    });
    let graph = materialize_weighted(&ring, [0], Limits::none()).unwrap();
    let [start, target] = [0, 7].map(|n| graph.node_indices().find(|&at| graph[at] == n).unwrap());
    let space = GraphSpace::new(&graph, |edge| edge.weight().1);
    Dijkstra::new().path(&space, start, target).unwrap().unwrap().cost()
}

/// The cost of a character's plan to get three logs.
#[unsafe(no_mangle)]
pub extern "C" fn character() -> u32 {
    let mut rules = DomainBuilder::new();
    let (has_axe, wood) = (rules.flag("has axe"), rules.counter("wood", 0..=9));
    rules.action("fetch axe", 2).does([has_axe.set(true)]);
    rules.action("chop", 1).needs([has_axe.is(true)]).does([wood.add(1)]);
    let domain = rules.build().unwrap();
    let mut planning = domain.request(&domain.state(), &[wood.at_least(3)]).start().unwrap();
    loop {
        if let Poll::Ready(plan) = planning.step(1).unwrap() {
            return plan.unwrap().cost as u32;
        }
    }
}

/// How many slices of `expansions` it takes to reach the farthest code of a lock.
#[unsafe(no_mangle)]
pub extern "C" fn slices(expansions: u32) -> u32 {
    let lock = Lock::decimal(4).unwrap();
    let mut search = Bfs::new().start(Query::new(lock.start(), lock.code("5555").unwrap()));
    let mut slices = 1;
    loop {
        match search.step(&lock, expansions.into()).unwrap() {
            Some(outcome) => {
                assert_eq!(outcome.path().map(|path| path.moves()), Some(20));
                return slices;
            }
            None => slices += 1,
        }
    }
}

/// Whether a time limit is refused with an error that names the cause.
#[unsafe(no_mangle)]
pub extern "C" fn refuses_a_time_limit() -> bool {
    let (lock, limits) = (Lock::decimal(4).unwrap(), Limits::none().max_time(Duration::MAX));
    let query = Query::new(lock.start(), lock.code("5555").unwrap()).limits(limits.clone());
    let (error, solved) =
        (Bfs::new().search(&lock, query).err(), Solver::new().solve(&hardest_board(), limits));
    matches!(error, Some(Error::NoClock))
        && solved.is_err_and(|error| error.to_string().contains("has no clock"))
}
