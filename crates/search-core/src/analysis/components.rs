//! Strongly connected components, by Kosaraju's algorithm.

use std::ops::Range;

use crate::memory::account::Host;
use crate::search::monitor::Monitor;
use crate::vocabulary::error::Interrupt;

/// A move from one numbered node to another.
pub type Edge = (u32, u32);

/// Where the edges from `node` lie among sorted `edges`.
pub fn edges_from(edges: &[Edge], node: usize) -> Range<usize> {
    let before = |end: usize| edges.partition_point(|&(from, _)| (from as usize) < end);
    before(node)..before(node.saturating_add(1))
}

/// The nodes that lead to a goal. Each component comes before those that it leads to.
pub struct Components {
    pub order: Vec<u32>,
    /// The number of nodes in each component.
    pub sizes: Vec<u32>,
}

const UNSEEN: u32 = u32::MAX;
const SEEN: u32 = u32::MAX - 1;

impl Components {
    /// Orders the nodes below `count`. It leaves in `edges` those between ordered nodes, as sorted
    /// pairs of positions in the order.
    pub fn find(
        edges: &mut Vec<Edge>,
        goals: &[u32],
        count: usize,
        monitor: &mut Monitor,
    ) -> Result<Self, Interrupt> {
        let mut position = monitor.memory.filled(count, UNSEEN)?;
        reverse(edges);
        let finished = postorder(edges, goals, &mut position, monitor)?;
        edges.retain(|&(to, _)| position[to as usize] == SEEN);
        reverse(edges);

        // This pass meets the components last first, so it gives out positions from the end.
        let (mut order, mut sizes) = (monitor.memory.filled(finished.len(), 0)?, Vec::new());
        let mut first = order.len();
        for &root in finished.iter().rev() {
            let end = first;
            let mut place = |node: u32, order: &mut [u32]| {
                if position[node as usize] == SEEN {
                    first -= 1;
                    (order[first], position[node as usize]) = (node, first as u32);
                }
                first
            };
            let (mut placed, mut done) = (place(root, &mut order), end);
            while done > placed {
                monitor.handle(1)?;
                done -= 1;
                for &(_, to) in &edges[edges_from(edges, order[done] as usize)] {
                    placed = place(to, &mut order);
                }
            }
            if placed < end {
                monitor.memory.push(&mut sizes, (end - placed) as u32)?;
            }
        }
        sizes.reverse();

        for (from, to) in edges.iter_mut() {
            (*from, *to) = (position[*from as usize], position[*to as usize]);
        }
        edges.sort_unstable();
        monitor.memory.free(position);
        monitor.memory.free(finished);
        Ok(Self { order, sizes })
    }

    /// The positions of each component's nodes.
    pub fn ranges(&self) -> impl Iterator<Item = Range<usize>> {
        self.sizes.iter().scan(0, |end, &size| {
            let start = std::mem::replace(end, *end + size as usize);
            Some(start..*end)
        })
    }
}

fn reverse(edges: &mut Vec<Edge>) {
    edges.iter_mut().for_each(|(from, to)| std::mem::swap(from, to));
    edges.sort_unstable();
    edges.dedup();
}

/// The nodes that `roots` lead to, as a depth-first search finishes them. It marks them as seen.
fn postorder(
    edges: &[Edge],
    roots: &[u32],
    marks: &mut [u32],
    monitor: &mut Monitor,
) -> Result<Vec<u32>, Interrupt> {
    let (mut finished, mut stack) = (Vec::new(), Vec::<(u32, Range<usize>)>::new());
    let mut roots = roots.iter().copied();
    loop {
        monitor.handle(1)?;
        let next = match stack.last_mut() {
            Some((_, untried)) => untried.next().map(|edge| edges[edge].1),
            None => roots.next(),
        };
        if let Some(node) = next {
            if std::mem::replace(&mut marks[node as usize], SEEN) == UNSEEN {
                monitor.memory.push(&mut stack, (node, edges_from(edges, node as usize)))?;
            }
        } else if let Some((node, _)) = stack.pop() {
            monitor.memory.push(&mut finished, node)?;
        } else {
            monitor.memory.free(stack);
            return Ok(finished);
        }
    }
}
