//! Hand the graph of a word list to petgraph's algorithms, then search that graph at other prices.

use search_core::{Dijkstra, Limits};
use space_graph::GraphSpace;
use space_graph::petgraph::algo::{articulation_points::articulation_points, connected_components};
use space_ladder::WordList;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let list = WordList::new(["hit", "hot", "dot", "dog", "lot", "log", "cog", "emu"])?;
    let graph = list.graph(3, Limits::none())?;

    assert_eq!(connected_components(&graph), 2);
    let cuts: Vec<_> = articulation_points(&graph).into_iter().map(|node| &graph[node]).collect();
    println!("without {cuts:?}, some ladders would break");
    assert_eq!(cuts, ["hot"]);

    // Any petgraph graph is a space in turn. Here a word with a d costs five times as much.
    let space =
        GraphSpace::new(&graph, |edge| if graph[edge.target()].contains('d') { 5 } else { 1 });
    let node = |word| graph.node_indices().find(|&node| graph[node] == word).ok_or("not listed");
    let path = Dijkstra::new().path(&space, node("hit")?, node("cog")?)?.expect("they are joined");
    let words: Vec<_> = path.states().iter().map(|&node| &graph[node]).collect();
    println!("{words:?}");
    assert_eq!(words, ["hit", "hot", "lot", "log", "cog"]);
    Ok(())
}
