//! A petgraph graph, built beforehand, against petgraph's own searches.

use search_core::{AStar, BidirectionalAStar, Dijkstra, Query};
use space_graph::GraphSpace;
use space_graph::petgraph::algo::{astar, dijkstra};
use space_graph::petgraph::graph::{DiGraph, EdgeReference, NodeIndex};

use crate::harness::peer::cost;
use crate::{Bench, Contender, Section, Workload};

pub fn workloads() -> [Workload; 2] {
    [
        Workload::new("petgraph-dijkstra", "20 routes among 90,000 towns, Dijkstra", uninformed),
        Workload::new("petgraph-astar", "the same, A* with straight-line distance", informed),
    ]
    .map(|workload| workload.under(Section::Petgraph))
}

type Roads = DiGraph<(f32, f32), u32>;

#[inline]
fn straight_line(roads: &Roads, from: NodeIndex, to: NodeIndex) -> u32 {
    let (dx, dy) = (roads[from].0 - roads[to].0, roads[from].1 - roads[to].1);
    (dx * dx + dy * dy).sqrt() as u32
}

#[inline]
fn length(road: EdgeReference<'_, u32>) -> u32 {
    *road.weight()
}

/// Towns about 100 apart, with winding two-way roads to most of their neighbours, and the routes.
fn set_up(bench: &Bench<'_>) -> (Roads, Vec<[NodeIndex; 2]>) {
    let (side, mut random, mut roads) =
        (bench.pick(15, 300), fastrand::Rng::with_seed(9), Roads::new());
    for town in 0..side * side {
        let mut near = |step: usize| (100 * step + random.usize(..70)) as f32;
        let here = roads.add_node((near(town % side), near(town / side)));
        let (west, north) = (town % side > 0, town >= side);
        for (exists, back) in [(west, 1), (north, side), (west && north, side + 1)] {
            if exists && random.f32() < 0.8 {
                let there = NodeIndex::new(town - back);
                let least = straight_line(&roads, here, there) + 2;
                let length = least + random.u32(..least / 2);
                roads.extend_with_edges([(here, there, length), (there, here, length)]);
            }
        }
    }
    let routes = (0..20).map(|_| [(); 2].map(|()| NodeIndex::new(random.usize(..side * side))));
    (roads, routes.collect())
}

fn uninformed(bench: &mut Bench<'_>) {
    let (roads, routes) = set_up(bench);
    let (space, mut engine) = (GraphSpace::new(&roads, |road| *road.weight()), Dijkstra::new());
    let ours = Contender::ours("Dijkstra", |record| {
        for &[from, to] in &routes {
            record.outcome(engine.search(&space, Query::new(from, to)));
        }
    });
    // It returns costs but no path, and has no place to count expansions.
    let peer = Contender::peer("petgraph dijkstra", |record| {
        for &[from, to] in &routes {
            let costs = dijkstra(&roads, from, Some(to), length);
            record.answer(costs.get(&to).copied().map(f64::from));
        }
    });
    let mut engine = BidirectionalAStar::new();
    bench.race_with([ours, peer], || {
        [Contender::ours("BidirectionalAStar", |record| {
            for &[from, to] in &routes {
                record.outcome(engine.search(&space, Query::new(from, to).uninformed()));
            }
        })]
    });
}

fn informed(bench: &mut Bench<'_>) {
    let (roads, routes) = set_up(bench);
    let (space, mut engine) = (GraphSpace::new(&roads, |road| *road.weight()), AStar::new());
    let ours = Contender::ours("AStar", |record| {
        for &[from, to] in &routes {
            let query = Query::new(from, to).heuristic(|&town| straight_line(&roads, town, to));
            record.outcome(engine.search(&space, query));
        }
    });
    let mut tested = vec![false; roads.node_count()];
    let peer = Contender::peer("petgraph astar", |record| {
        for &[from, to] in &routes {
            let estimate = |town| straight_line(&roads, town, to);
            let found = if record.is_timed() {
                astar(&roads, from, |town| town == to, length, estimate)
            } else {
                // It tests each town as it leaves the queue, stale entries too.
                tested.fill(false);
                let is_goal = |town: NodeIndex| {
                    let is_new = !std::mem::replace(&mut tested[town.index()], true);
                    record.expanded(u64::from(is_new && town != to));
                    town == to
                };
                astar(&roads, from, is_goal, length, estimate)
            };
            record.answer(cost(found.map(|(cost, path)| (path, cost))));
        }
    });
    bench.race([ours, peer]);
}
