//! Yen's algorithm, with each spur search put off until its path may be the next.
//!
//! The paths given so far form a tree of prefixes. Every other path follows exactly one prefix to
//! its end and then leaves the tree, so each prefix is a candidate for the next path. A spur search
//! finds its best way on: A* with the explored graph's distances, which are exact but for the prefix.

use std::fmt::Debug;
use std::hash::Hash;
use std::iter::successors;

use super::explored::{Edge, Explored, SOURCE};
use crate::memory::account::{Host, extend_path};
use crate::open_list::entry::Entry;
use crate::open_list::list::OpenList;
use crate::registry::node::Id;
use crate::search::monitor::Monitor;
use crate::vocabulary::cost::{Cost, least};
use crate::vocabulary::error::Interrupt;
use crate::vocabulary::stats::StopReason;

pub struct Yen<C> {
    prefixes: Vec<Prefix<C>>,
    /// Prefixes, by a lower bound on their best path that is not yet given.
    candidates: OpenList<C, C>,
    /// The prefix and the goal of the path given last, until it joins the tree.
    latest: Option<(u32, Id)>,
    open: OpenList<C, C>,
    labels: Vec<Label<C>>,
    /// The number of the present spur search.
    round: u64,
}

#[derive(Clone, Copy)]
struct Prefix<C> {
    end: Id,
    /// Which of the parallel moves to `end` it takes.
    nth: u32,
    cost: C,
    parent: Option<u32>,
    first_child: Option<u32>,
    next_sibling: Option<u32>,
}

/// What a spur search knows of a node. It holds only in its own `round`.
#[derive(Clone, Copy)]
struct Label<C> {
    round: u64,
    g: C,
    parent: Id,
    nth: u32,
    is_closed: bool,
    /// While the end of a prefix is expanded: how many of its moves to this node the tree has taken.
    /// Those are the cheapest.
    taken: u32,
}

enum Spur<C> {
    Goal(Id, C),
    /// Its path costs at least this, which is past what the explored graph covers.
    AtLeast(C),
    Exhausted,
}

impl<C: Cost> Yen<C> {
    pub fn new() -> Self {
        let (prefixes, candidates, open, labels) = Default::default();
        Self { prefixes, candidates, latest: None, open, labels, round: 0 }
    }

    /// Takes in a graph that has grown, in which any prefix may have a better way on.
    pub fn restart<T: Clone + Eq + Hash + Debug>(
        &mut self,
        graph: &mut Explored<T, C>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        graph.measure(&mut self.open, monitor)?;
        monitor.memory.free(std::mem::take(&mut self.labels));
        let blank =
            Label { round: 0, g: C::ZERO, parent: SOURCE, nth: 0, is_closed: false, taken: 0 };
        self.labels = monitor.memory.filled(graph.search.registry.len(), blank)?;
        if self.prefixes.is_empty() {
            let (parent, first_child, next_sibling) = (None, None, None);
            let empty =
                Prefix { end: SOURCE, nth: 0, cost: C::ZERO, parent, first_child, next_sibling };
            monitor.memory.push(&mut self.prefixes, empty)?;
        }
        self.candidates.clear(&mut monitor.memory);
        (0..self.prefixes.len() as u32).try_for_each(|at| self.add_candidate(at, graph, monitor))
    }

    /// The nodes of the next path, each with the `nth` of its move, unless the graph is too small to tell which that is.
    pub fn next<T: Clone + Eq + Hash + Debug>(
        &mut self,
        graph: &Explored<T, C>,
        monitor: &mut Monitor,
    ) -> Result<Option<Vec<(Id, u32)>>, Interrupt> {
        if let Some((at, goal)) = self.latest.take() {
            self.add_path(at, goal, graph, monitor)?;
        }
        while let Some(best) = self.candidates.peek(|_| true, monitor)?
            && graph.covers(best.priority)
        {
            self.candidates.pop();
            match self.search_spur(best.id, graph, monitor)? {
                Spur::Goal(goal, cost) if cost <= best.priority => {
                    self.latest = Some((best.id, goal));
                    let prefix =
                        ancestry(&self.prefixes, best.id).map(|prefix| (prefix.end, prefix.nth));
                    let nodes =
                        self.spur(best.id, goal).chain(prefix).filter(|&(id, _)| id != SOURCE);
                    return Ok(Some(reversed(nodes)?));
                }
                // To search again when its turn comes is cheaper than to keep every candidate's path.
                Spur::Goal(_, cost) | Spur::AtLeast(cost) => {
                    self.candidates
                        .push(Entry { priority: cost, estimate: C::ZERO, id: best.id }, monitor)?;
                }
                Spur::Exhausted => {}
            }
        }
        Ok(None)
    }

    /// Adds the path that the last spur search found to the tree.
    fn add_path<T: Clone + Eq + Hash + Debug>(
        &mut self,
        mut at: u32,
        goal: Id,
        graph: &Explored<T, C>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        for (end, nth) in reversed(self.spur(at, goal))? {
            monitor.store()?;
            let child = u32::try_from(self.prefixes.len()).map_err(|_| StopReason::OutOfIds)?;
            let next_sibling = self.prefixes[at as usize].first_child.replace(child);
            let cost = self.labels[end as usize].g;
            let prefix =
                Prefix { end, nth, cost, parent: Some(at), first_child: None, next_sibling };
            monitor.memory.push(&mut self.prefixes, prefix)?;
            self.add_candidate(at, graph, monitor)?;
            at = child;
        }
        Ok(())
    }

    /// Lists a prefix by the best move that leaves the tree there, as if the prefix blocked nothing
    /// but the move straight back.
    fn add_candidate<T: Clone + Eq + Hash + Debug>(
        &mut self,
        at: u32,
        graph: &Explored<T, C>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let Prefix { end, cost: g, .. } = self.prefixes[at as usize];
        self.close_nearest(at, 2, monitor)?;
        self.count_taken(at, 1);
        let mut bound = None;
        for &Edge { to: next, cost, nth } in graph.moves(end) {
            if self.labels[next as usize].round != self.round
                && nth >= self.labels[next as usize].taken
                && let Some(h) = graph.distance(next)
                && let Some(g) = graph.add(g, cost, next)?
                && let Some(f) = graph.add(g, h, next)?
            {
                bound = least(bound, f);
            }
        }
        self.count_taken(at, -1);
        // Of equal bounds, those that a spur search has confirmed go first.
        bound.map_or(Ok(()), |bound| {
            Ok(self.candidates.push(Entry { priority: bound, estimate: bound, id: at }, monitor)?)
        })
    }

    /// The best way to a goal that leaves the tree at the end of a prefix and avoids its nodes.
    fn search_spur<T: Clone + Eq + Hash + Debug>(
        &mut self,
        at: u32,
        graph: &Explored<T, C>,
        monitor: &mut Monitor,
    ) -> Result<Spur<C>, Interrupt> {
        let Prefix { end, cost, .. } = self.prefixes[at as usize];
        self.open.clear(&mut monitor.memory);
        self.close_nearest(at, usize::MAX, monitor)?;
        // The tree's own moves are barred, but their ends may be reached another way.
        self.count_taken(at, 1);
        self.expand(end, cost, graph, monitor)?;
        self.count_taken(at, -1);
        while let Some(best) = self.open.peek(|_| true, monitor)? {
            self.open.pop();
            let label = &mut self.labels[best.id as usize];
            if std::mem::replace(&mut label.is_closed, true) {
                continue;
            }
            let g = label.g;
            if graph.is_goal(best.id) {
                return Ok(Spur::Goal(best.id, g));
            } else if !graph.covers(best.priority) {
                return Ok(Spur::AtLeast(best.priority));
            }
            self.expand(best.id, g, graph, monitor)?;
        }
        Ok(Spur::Exhausted)
    }

    fn expand<T: Clone + Eq + Hash + Debug>(
        &mut self,
        parent: Id,
        g: C,
        graph: &Explored<T, C>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        monitor.grant(1)?;
        monitor.expanded += 1;
        monitor.generated += graph.moves(parent).len() as u64;
        for &Edge { to: next, cost, nth } in graph.moves(parent) {
            let label = &mut self.labels[next as usize];
            let is_new = label.round != self.round;
            if (is_new || !label.is_closed)
                && nth >= label.taken
                && let Some(h) = graph.distance(next)
                && let Some(g) = graph.add(g, cost, next)?
                && (is_new || g < label.g)
                && let Some(f) = graph.add(g, h, next)?
            {
                *label = Label { round: self.round, g, parent, nth, is_closed: false, ..*label };
                self.open.push(Entry { priority: f, estimate: h, id: next }, monitor)?;
            }
        }
        Ok(())
    }

    /// Begins a round in which the last `count` nodes of a prefix are closed.
    fn close_nearest(
        &mut self,
        at: u32,
        count: usize,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        self.round += 1;
        let Self { prefixes, labels, round, .. } = self;
        for prefix in ancestry(prefixes, at).take(count).filter(|prefix| prefix.end != SOURCE) {
            monitor.handle(1)?;
            let label = &mut labels[prefix.end as usize];
            (label.round, label.is_closed) = (*round, true);
        }
        Ok(())
    }

    /// Adds `change` to the count of each move by which the tree goes on from a prefix.
    fn count_taken(&mut self, at: u32, change: i32) {
        let mut child = self.prefixes[at as usize].first_child;
        while let Some(prefix) = child.map(|child| &self.prefixes[child as usize]) {
            let label = &mut self.labels[prefix.end as usize];
            (label.taken, child) = (label.taken.wrapping_add_signed(change), prefix.next_sibling);
        }
    }

    /// The nodes that the last spur search went through, from `goal` back to just after its prefix.
    fn spur(&self, at: u32, goal: Id) -> impl Iterator<Item = (Id, u32)> {
        let end = self.prefixes[at as usize].end;
        successors(Some(goal), move |&id| {
            Some(self.labels[id as usize].parent).filter(|&id| id != end)
        })
        .map(|id| (id, self.labels[id as usize].nth))
    }
}

/// A prefix, and then each shorter one.
fn ancestry<C>(prefixes: &[Prefix<C>], at: u32) -> impl Iterator<Item = &Prefix<C>> {
    successors(Some(&prefixes[at as usize]), |prefix| Some(&prefixes[prefix.parent? as usize]))
}

fn reversed<N>(nodes: impl Iterator<Item = N>) -> Result<Vec<N>, StopReason> {
    let mut nodes = extend_path(Vec::new(), nodes.map(Ok::<_, StopReason>))?;
    nodes.reverse();
    Ok(nodes)
}
