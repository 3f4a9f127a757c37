use search_core::{Dijkstra, Limits, for_each_predecessor};
use space_graph::petgraph::graph::DiGraph;
use space_graph::{Edge, GraphSpace, Searchable, materialize, materialize_weighted};

use crate::Test;
use crate::ring::{Ring, Toll};

fn toll<G: Searchable<EdgeWeight = u32>>(edge: Edge<G>) -> u32 {
    *edge.weight()
}

#[test]
fn a_graph_is_a_space() -> Test {
    let mut roads = DiGraph::new();
    let [a, b, c] = [(); 3].map(|()| roads.add_node(()));
    let ids =
        [(a, b, 4), (b, c, 3), (a, c, 9)].map(|(from, to, toll)| roads.add_edge(from, to, toll));
    let path = Dijkstra::new().path(&GraphSpace::new(&roads, toll), a, c)?.unwrap();
    assert_eq!((path.states(), path.cost()), (&[a, b, c][..], 7));

    let space = GraphSpace::new(&roads, |edge| {
        assert_eq!((edge.id(), edge.source(), edge.target()), (ids[0], a, b));
        1_u32
    });
    let mut before = Vec::new();
    for_each_predecessor(&space, &b, |node, _| before.push(node))?;
    assert_eq!(before, [a]);
    Ok(())
}

#[test]
fn a_space_is_a_graph() -> Test {
    let graph: DiGraph<u8, char> = materialize(&Ring, [0], Limits::none())?;
    assert_eq!((graph.node_count(), graph.edge_count()), (12, 24));
    let weighted = materialize_weighted(&Ring, [0], Limits::none())?;
    assert_eq!(weighted.edge_weights().filter(|&&edge| edge == ('+', Toll(1))).count(), 12);
    Ok(())
}
