//! A* and Dijkstra's algorithm on a binary heap and arrays, as most people would write them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The arrays are kept between queries, as an engine keeps its own.
#[derive(Default)]
pub struct Heap {
    pub costs: Vec<u32>,
    parents: Vec<u32>,
    /// f, then h so that ties go to the larger g, then the cell.
    open: BinaryHeap<Reverse<(u32, u32, u32)>>,
}

impl Heap {
    /// Settles cells until `target`, and gives the way back from it. With no target it settles all.
    #[inline]
    pub fn search<I: Iterator<Item = (u32, u32)>>(
        &mut self,
        cells: usize,
        start: u32,
        target: Option<u32>,
        moves: impl Fn(u32) -> I,
        estimate: impl Fn(u32) -> u32,
    ) -> Option<Vec<u32>> {
        self.costs.clear();
        self.costs.resize(cells, u32::MAX);
        self.parents.resize(cells, 0);
        self.open.clear();
        self.costs[start as usize] = 0;
        self.open.push(Reverse((estimate(start), estimate(start), start)));
        while let Some(Reverse((f, h, cell))) = self.open.pop() {
            let g = f - h;
            if Some(cell) == target {
                let back = |&cell: &u32| (cell != start).then(|| self.parents[cell as usize]);
                return Some(std::iter::successors(target, back).collect());
            } else if g > self.costs[cell as usize] {
                continue;
            }
            moves(cell).for_each(|(next, cost)| {
                if g + cost < self.costs[next as usize] {
                    (self.costs[next as usize], self.parents[next as usize]) = (g + cost, cell);
                    let h = estimate(next);
                    self.open.push(Reverse((g + cost + h, h, next)));
                }
            });
        }
        None
    }
}
