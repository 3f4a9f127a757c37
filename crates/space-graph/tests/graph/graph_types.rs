//! Every graph type and adaptor, against Floyd and Warshall's method on a plain list of edges.

use petgraph::acyclic::Acyclic;
use petgraph::adj::List;
use petgraph::csr::Csr;
use petgraph::graph::{DiGraph, Graph, NodeIndex};
use petgraph::graphmap::GraphMap;
use petgraph::matrix_graph::{DiMatrix, UnMatrix};
use petgraph::stable_graph::StableGraph;
use petgraph::visit::{
    EdgeFiltered, EdgeRef, IntoEdgesDirected, NodeFiltered, Reversed, UndirectedAdaptor,
};
use petgraph::{Directed, EdgeType, Undirected};
use search_core::{
    BidirectionalAStar, Checker, Dijkstra, Error, Query, for_each_predecessor, for_each_successor,
};
use space_graph::{Edge, GraphSpace, Searchable};

const NODES: u32 = 9;
type Edges = Vec<(u32, u32, u32)>;

/// Lists with at most one edge between two nodes, and some loops.
fn random_lists() -> impl Iterator<Item = Edges> {
    (0..25).map(|seed| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut edges = vec![(NODES - 1, NODES - 1, 1)];
        for (a, b) in (0..NODES - 1).flat_map(|a| (a..NODES).map(move |b| (a, b))) {
            match rng.u8(..7) {
                0 => edges.push((a, b, rng.u32(..9))),
                1 => edges.push((b, a, rng.u32(..9))),
                _ => {}
            }
        }
        edges
    })
}

fn turned(edges: &Edges) -> Edges {
    edges.iter().map(|&(a, b, weight)| (b, a, weight)).collect()
}

fn as_moves<Ty: EdgeType>(edges: &Edges) -> Edges {
    if Ty::is_directed() { edges.clone() } else { [edges.clone(), turned(edges)].concat() }
}

fn without(node: u32, edges: &Edges) -> Edges {
    edges.iter().copied().filter(|&(a, b, _)| a != node && b != node).collect()
}

/// The price depends on the direction, so that swapped ends show.
fn price(target: u32, weight: u32) -> u32 {
    weight + 2 * target
}

/// The right cost for every pair of nodes, and for one node past the last.
fn oracle(moves: &Edges, missing: Option<u32>) -> Vec<(u32, u32, Option<u32>)> {
    const SIZE: usize = NODES as usize + 1;
    let mut best = [[None::<u32>; SIZE]; SIZE];
    for node in (0..NODES).filter(|&node| Some(node) != missing) {
        best[node as usize][node as usize] = Some(0);
    }
    for &(a, b, weight) in moves.iter().filter(|(a, b, _)| a != b) {
        best[a as usize][b as usize] = Some(price(b, weight));
    }
    let pairs = || (0..SIZE).flat_map(|a| (0..SIZE).map(move |b| (a, b)));
    for via in 0..SIZE {
        for (a, b) in pairs() {
            let detour = best[a][via].zip(best[via][b]).map(|(first, second)| first + second);
            best[a][b] = best[a][b].into_iter().chain(detour).min();
        }
    }
    pairs().map(|(a, b)| (a as u32, b as u32, best[a][b])).collect()
}

trait Numbered: Searchable<EdgeWeight = u32, NodeId: From<u32>> {}
impl<G: Searchable<EdgeWeight = u32, NodeId: From<u32>>> Numbered for G {}

fn space<G: Numbered>(graph: G) -> GraphSpace<G, impl Fn(Edge<G>) -> u32> {
    let number = |node| (0..NODES).find(|&n| G::NodeId::from(n) == node).unwrap();
    GraphSpace::new(graph, move |edge: Edge<G>| price(number(edge.target()), *edge.weight()))
}

fn nodes<G: Numbered>(missing: Option<u32>) -> impl Iterator<Item = G::NodeId> {
    (0..NODES).filter(move |&node| Some(node) != missing).map(Into::into)
}

fn check_forward<G: Numbered>(graph: G, moves: &Edges, missing: Option<u32>) {
    let (space, mut engine) = (space(graph), Dijkstra::new());
    assert!(Checker::from_starts(&space, nodes::<G>(missing)).check().unwrap().is_whole());
    for (a, b, cost) in oracle(moves, missing) {
        let path = engine.path(&space, a.into(), b.into()).unwrap();
        assert_eq!(path.map(|path| path.cost()), cost, "{a} to {b} in {moves:?}");
    }
}

fn check_both_ways<G: Numbered + IntoEdgesDirected>(graph: G, moves: &Edges, missing: Option<u32>) {
    check_forward(graph, moves, missing);
    let (space, mut engine) = (space(graph), BidirectionalAStar::new());
    // Only under these bounds can the checker see the predecessors.
    Checker::from_starts(&space, nodes::<G>(missing)).check().unwrap();
    for (a, b, cost) in oracle(moves, missing) {
        let outcome = engine.search(&space, Query::new(a.into(), b.into()).uninformed()).unwrap();
        assert_eq!(outcome.path().map(|path| path.cost()), cost, "{a} to {b} in {moves:?}");
    }
}

fn check_types_of<Ty: EdgeType>(edges: &Edges) {
    let moves = as_moves::<Ty>(edges);
    check_both_ways(&Graph::<(), u32, Ty>::from_edges(edges), &moves, None);

    let mut stable = StableGraph::<(), u32, Ty>::from(Graph::from_edges(edges));
    stable.remove_node(3.into());
    check_both_ways(&stable, &without(3, &moves), Some(3));

    let mut map = GraphMap::<u32, u32, Ty>::from_edges(edges);
    for node in 0..NODES {
        map.add_node(node);
    }
    check_both_ways(&map, &moves, None);

    let mut csr = Csr::<(), u32, Ty>::with_nodes(NODES as usize);
    for &(a, b, weight) in edges {
        csr.add_edge(a, b, weight);
    }
    check_forward(&csr, &moves, None);
}

type Matrix = DiMatrix<(), u32, std::hash::RandomState, Option<u32>, u32>;

#[test]
fn graph_stable_graph_map_and_csr() {
    for edges in random_lists() {
        check_types_of::<Directed>(&edges);
        check_types_of::<Undirected>(&edges);
    }
}

#[test]
fn matrix() {
    for edges in random_lists() {
        let mut matrix = Matrix::from_edges(&edges);
        check_both_ways(&matrix, &edges, None);
        matrix.remove_node(3.into());
        check_both_ways(&matrix, &without(3, &edges), Some(3));

        let matrix =
            UnMatrix::<(), u32, std::hash::RandomState, Option<u32>, u32>::from_edges(&edges);
        check_forward(&matrix, &as_moves::<Undirected>(&edges), None);
    }
}

#[test]
fn adjacency_list() {
    for edges in random_lists() {
        let mut list = List::<u32>::new();
        for _ in 0..NODES {
            list.add_node();
        }
        for &(a, b, weight) in &edges {
            list.add_edge(a, b, weight);
        }
        check_forward(&list, &edges, None);
    }
}

fn check_adaptors<G: Numbered + IntoEdgesDirected>(graph: G, edges: &Edges) {
    check_both_ways(Reversed(graph), &turned(edges), None);
    check_forward(UndirectedAdaptor(graph), &as_moves::<Undirected>(edges), None);

    let filtered = NodeFiltered::from_fn(graph, |node| node != 3.into());
    check_both_ways(&filtered, &without(3, edges), Some(3));
    check_both_ways(Reversed(&filtered), &turned(&without(3, edges)), Some(3));

    let light = edges.iter().copied().filter(|&(_, _, weight)| weight < 6).collect();
    check_both_ways(&EdgeFiltered::from_fn(graph, |edge| *edge.weight() < 6), &light, None);
}

#[test]
fn adaptors() {
    for edges in random_lists() {
        check_adaptors(&DiGraph::<(), u32>::from_edges(&edges), &edges);
        check_adaptors(&Matrix::from_edges(&edges), &edges);
    }
}

/// A filter that looks at the ends, so that swapped ends show.
fn rising<G: Numbered>(graph: G) -> EdgeFiltered<G, impl Fn(G::EdgeRef) -> bool> {
    EdgeFiltered::from_fn(graph, move |edge| {
        graph.to_index(edge.source()) < graph.to_index(edge.target())
    })
}

/// Compares the moves that `list` gives for each node. An engine for each type would compile slowly.
fn check_moves<G: Numbered>(
    graph: G,
    moves: &Edges,
    list: impl Fn(G::NodeId, &mut dyn FnMut(G::NodeId, u32)),
) {
    let (mut found, mut expected) = (Edges::new(), moves.clone());
    for a in 0..NODES {
        list(a.into(), &mut |b, weight| found.push((a, graph.to_index(b) as u32, weight)));
    }
    found.sort();
    expected.sort();
    assert_eq!(found, expected);
}

fn check_successors<G: Numbered>(graph: G, moves: &Edges) {
    let space = GraphSpace::new(graph, |edge| *edge.weight());
    check_moves(graph, moves, |node, visit| {
        for_each_successor(&space, &node, |_, next, weight| visit(next, weight)).unwrap()
    });
}

fn check_both_directions<G: Numbered + IntoEdgesDirected>(graph: G, moves: &Edges) {
    check_successors(graph, moves);
    let space = GraphSpace::new(graph, |edge| *edge.weight());
    check_moves(graph, &turned(moves), |node, visit| {
        for_each_predecessor(&space, &node, visit).unwrap()
    });
}

#[test]
fn an_edge_filter_sees_the_true_ends_of_matrix_edges() {
    let kept =
        |edges: &Edges| -> Edges { edges.iter().copied().filter(|(a, b, _)| a < b).collect() };
    for edges in random_lists() {
        let matrix = &Matrix::from_edges(&edges);
        check_both_directions(&rising(matrix), &kept(&edges));
        check_both_directions(Reversed(&rising(matrix)), &turned(&kept(&edges)));
        check_both_directions(&rising(Reversed(matrix)), &kept(&turned(&edges)));

        let both_ways = as_moves::<Undirected>;
        check_successors(UndirectedAdaptor(&rising(matrix)), &both_ways(&kept(&edges)));
        check_successors(&rising(UndirectedAdaptor(matrix)), &kept(&both_ways(&edges)));

        let hidden = NodeFiltered::from_fn(Reversed(matrix), |node| node != 3.into());
        check_both_directions(&rising(&hidden), &kept(&without(3, &turned(&edges))));
    }
}

#[test]
fn a_matrix_node_without_edges_has_no_predecessors() {
    let mut matrix = Matrix::from_edges([(0, 1, 5)]);
    for _ in 2..NODES {
        matrix.add_node(());
    }
    check_both_directions(&matrix, &vec![(0, 1, 5)]);
}

#[test]
fn acyclic() {
    let chain: Edges = (1..NODES).map(|node| (node - 1, node, node)).collect();
    let graph = Acyclic::try_from_graph(DiGraph::<(), u32>::from_edges(&chain)).unwrap();
    check_both_ways(&graph, &chain, None);
}

#[test]
fn an_incoming_matrix_edge_keeps_its_id() {
    let matrix = Matrix::from_edges([(0, 1, 5)]);
    let space = GraphSpace::new(&matrix, |edge| edge.id().1.index());
    let mut incoming = Vec::new();
    for_each_predecessor(&space, &1.into(), |node, cost| incoming.push((node, cost))).unwrap();
    assert_eq!(incoming, [(NodeIndex::new(0), 1)]);
}

#[test]
fn the_action_is_the_cheapest_of_parallel_edges() {
    let graph = DiGraph::<(), u32>::from_edges([(0, 1, 6), (0, 1, 2), (0, 1, 4)]);
    let space = GraphSpace::new(&graph, |edge| *edge.weight());
    let path = Dijkstra::new().path(&space, 0.into(), 1.into()).unwrap().unwrap();
    assert_eq!(graph[path.actions()[0]], 2);
}

#[test]
fn a_negative_weight_is_an_error() {
    let graph = DiGraph::<(), f64>::from_edges([(0, 1, -1.0)]);
    let space = GraphSpace::new(&graph, |edge| *edge.weight());
    let found = Dijkstra::new().path(&space, 0.into(), 1.into());
    assert!(matches!(found, Err(Error::InvalidCost { .. })));
}
