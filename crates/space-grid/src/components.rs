//! Labels that tell which cells are joined, kept right as the grid is edited.
//!
//! Opening a cell merges labels. Closing one searches from its neighbours in turn, until they meet or
//! the smaller part ends. If edits in a row have visited as many cells as the map has, the next query
//! labels it anew.

use std::collections::VecDeque;

use search_core::StateSpace;

use crate::cell::Cell;
use crate::grid::{Grid, block};

pub type Label = u32;

/// The label of a cell that has none yet. A wall's label is never read.
const UNLABELLED: Label = 0;

/// The connected components of a grid.
#[derive(Clone)]
pub struct Components {
    labels: Vec<Label>,
    /// Labels in one set name the same component, so that a join relabels no cell.
    sets: DisjointSets,
}

impl Components {
    pub fn new(grid: &Grid) -> Self {
        let (mut labels, mut sets) = (vec![UNLABELLED; grid.cell_count()], DisjointSets::default());
        let mut queue = VecDeque::new();
        sets.add();
        grid.cells().for_each(|first| {
            if labels[grid.rank(first)] != UNLABELLED || !grid.allows(&first) {
                return;
            }
            let label = sets.add();
            labels[grid.rank(first)] = label;
            queue.push_back(first);
            while let Some(cell) = queue.pop_front() {
                for next in neighbours(grid, cell) {
                    if std::mem::replace(&mut labels[grid.rank(next)], label) == UNLABELLED {
                        queue.push_back(next);
                    }
                }
            }
        });
        Self { labels, sets }
    }

    /// The component of `cell`, or `None` for a wall or a cell outside the grid.
    #[inline]
    pub fn of(&self, grid: &Grid, cell: Cell) -> Option<Label> {
        grid.allows(&cell).then(|| self.sets.find(self.labels[grid.rank(cell)]))
    }

    /// The cells of the largest component.
    pub fn largest(&self, grid: &Grid) -> Vec<Cell> {
        let mut sizes = vec![0_u32; self.sets.len() as usize];
        grid.cells().filter_map(|cell| self.of(grid, cell)).for_each(|at| sizes[at as usize] += 1);
        let largest = (0..self.sets.len()).max_by_key(|&label| sizes[label as usize]);
        grid.cells().filter(|&cell| self.of(grid, cell) == largest && grid.allows(&cell)).collect()
    }

    /// Whether edits have left so many labels behind that it is time to label afresh.
    pub fn has_too_many_labels(&self) -> bool {
        self.sets.len() as usize > 2 * self.labels.len()
    }

    /// Follows a change of the cell `edited`. Returns the number of cells that it visited.
    pub fn update(&mut self, grid: &Grid, edited: Cell) -> usize {
        // Every move that the edit added or removed has both ends among these cells.
        let near: Vec<_> = block(edited).filter(|cell| grid.allows(cell)).collect();
        self.labels[grid.rank(edited)] = self.sets.add();
        for &cell in &near {
            for next in neighbours(grid, cell) {
                self.sets.union(self.labels[grid.rank(cell)], self.labels[grid.rank(next)]);
            }
        }
        let mut near: Vec<_> = near.into_iter().map(|cell| (self.of(grid, cell), cell)).collect();
        near.sort_unstable();
        near.chunk_by(|a, b| a.0 == b.0)
            .map(|same| self.split(grid, same.iter().map(|&(_, cell)| cell).collect()))
            .sum()
    }

    /// Finds out whether `seeds`, which were in one component, still are, and gives each part that
    /// has come off a label of its own. Returns the number of cells that it visited.
    ///
    /// A breadth-first search spreads a new label from each seed. They take turns, merge when they
    /// meet, and end when one is left. So the largest part is never searched to its end.
    fn split(&mut self, grid: &Grid, seeds: Vec<Cell>) -> usize {
        let (old, first) = (self.labels[grid.rank(seeds[0])], self.sets.len());
        let search_of = |label: Label| (label - first) as usize;
        for &seed in &seeds {
            self.labels[grid.rank(seed)] = self.sets.add();
        }
        let mut queues: Vec<_> = seeds.iter().map(|&seed| VecDeque::from([seed])).collect();
        let (mut running, mut visited) = (seeds.len(), 0);
        for mut label in (first..self.sets.len()).cycle() {
            if running <= 1 {
                break;
            }
            let Some(cell) = queues[search_of(label)].pop_front() else { continue };
            visited += 1;
            for next in neighbours(grid, cell) {
                let found = &mut self.labels[grid.rank(next)];
                if *found < first {
                    *found = label;
                    queues[search_of(label)].push_back(next);
                } else if let other = self.sets.find(*found)
                    && other != label
                {
                    let [a, b] =
                        [label, other].map(|at| std::mem::take(&mut queues[search_of(at)]));
                    label = self.sets.union(label, other);
                    queues[search_of(label)].extend(a.into_iter().chain(b));
                    running -= 1;
                }
            }
            running -= usize::from(queues[search_of(label)].is_empty());
        }
        if let Some(unfinished) = queues.iter().position(|queue| !queue.is_empty()) {
            self.sets.union(old, first + unfinished as Label);
        }
        visited
    }
}

/// The cells with a move from `cell`.
#[inline]
fn neighbours(grid: &Grid, cell: Cell) -> impl Iterator<Item = Cell> {
    grid.exits(cell).map(move |way| cell.offset(way.offset()))
}

/// Union-find by rank. It does not compress paths, so that threads can share it to read.
#[derive(Clone, Default)]
struct DisjointSets {
    parents: Vec<Label>,
    ranks: Vec<u8>,
}

impl DisjointSets {
    fn len(&self) -> Label {
        self.parents.len() as Label
    }

    fn add(&mut self) -> Label {
        let label = self.len();
        self.parents.push(label);
        self.ranks.push(0);
        label
    }

    #[inline]
    fn find(&self, mut label: Label) -> Label {
        while self.parents[label as usize] != label {
            label = self.parents[label as usize];
        }
        label
    }

    /// Returns the label that stands for the merged set.
    fn union(&mut self, a: Label, b: Label) -> Label {
        let (a, b) = (self.find(a) as usize, self.find(b) as usize);
        let (child, root) = if self.ranks[a] < self.ranks[b] { (a, b) } else { (b, a) };
        if child != root {
            self.parents[child] = root as Label;
            self.ranks[root] = self.ranks[root].max(self.ranks[child] + 1);
        }
        root as Label
    }
}
