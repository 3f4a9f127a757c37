//! Expanding several states of a deepening search together, with no branch on what stays.
//!
//! All their moves are listed first, and then all are estimated. Neither loop waits for its own
//! results, so the processor overlaps the work, and the cache misses of a heuristic's tables.

use std::hint::cold_path;
use std::ops::Range;

use super::appender::{Appender, extend_by};
use super::bounding::Gauge;
use super::scan::last_where;
use crate::vocabulary::cost::{Cost, is_infinite};
use crate::vocabulary::error::Fault;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::visit::{Collect, Sink};

/// A state within the bound.
pub struct Node<T, M> {
    pub state: T,
    pub g: M,
    pub parent: u32,
    pub h: M,
}

/// A successor that has no estimate yet.
pub struct Child<S: StateSpace, M> {
    state: S::State,
    g: M,
    parent: u32,
    action: S::Action,
}

/// Lists the successors of `parents` in the empty `children`, but for moves back, and counts the
/// moves. `None` if they did not fit, a sum overflowed or the space failed.
#[inline(never)]
pub fn list_children<S: StateSpace, Y: Gauge<S>>(
    space: &S,
    gauge: &Y,
    nodes: &[Node<S::State, Y::Measure>],
    parents: Range<usize>,
    children: &mut Vec<Child<S, Y::Measure>>,
) -> Option<u64> {
    let (mut out, mut fault, mut generated) = (Appender::new(children), None, 0);
    for (node, parent) in nodes[parents.clone()].iter().zip(parents.start as u32..) {
        let back = nodes[node.parent as usize].state.clone();
        let lister = Lister { gauge, back, g: node.g, parent, has_sums: true, out: &mut out };
        let mut sink = Sink::new(lister, &mut fault);
        if sink.expand(space, &node.state).is_err() || !sink.collector.has_sums {
            return None;
        }
        generated += sink.generated;
    }
    (!out.is_full()).then_some(generated)
}

struct Lister<'a, 'b, S: StateSpace, Y: Gauge<S>> {
    gauge: &'a Y,
    back: S::State,
    g: Y::Measure,
    parent: u32,
    /// A flag and not a branch, so that moves of one price share one test.
    has_sums: bool,
    out: &'a mut Appender<'b, Child<S, Y::Measure>>,
}

impl<S: StateSpace, Y: Gauge<S>> Collect<S> for Lister<'_, '_, S, Y> {
    #[inline(always)]
    fn take(&mut self, action: S::Action, state: S::State, cost: S::Cost) -> Result<(), Fault> {
        let sum = self.g.checked_add(self.gauge.price(cost));
        self.has_sums &= sum.is_some();
        let (g, parent) = (sum.unwrap_or(Y::Measure::ZERO), self.parent);
        self.out.push_if(state != self.back, Child { state, action, g, parent });
        Ok(())
    }
}

/// Adds the `children` within `bound` to `nodes`, which has room for all, and lowers `next_bound`
/// to the least f of the rest. False if an estimate was invalid or a sum overflowed.
#[inline(never)]
pub fn keep_within<S: StateSpace, M: Cost>(
    gauge: &impl Gauge<S, Measure = M>,
    children: &[Child<S, M>],
    nodes: &mut Vec<Node<S::State, M>>,
    bound: M,
    next_bound: &mut M,
) -> bool {
    let mut is_ordinary = true;
    extend_by(nodes, children, |nodes, &Child { ref state, ref action, g, parent }| {
        let from = &nodes[parent as usize];
        let h = gauge.update(&from.state, from.h, action, state);
        let node = Node { state: state.clone(), g, h, parent };
        let Some(f) = g.checked_add(h).filter(|_| h.is_valid()) else {
            cold_path();
            is_ordinary &= h.is_valid() && is_infinite(h);
            return (false, node);
        };
        // One branch that is seldom taken, where `bound < f && f < next_bound` would make two.
        if (f <= bound) != (f < *next_bound) {
            cold_path();
            *next_bound = f;
        }
        (f <= bound, node)
    });
    is_ordinary
}

/// The last of `nodes` that is a goal or has an estimate below `lowest`.
#[inline(never)]
pub fn last_rare<S: StateSpace, M: Cost>(
    gauge: &impl Gauge<S, Measure = M>,
    nodes: &[Node<S::State, M>],
    lowest: M,
) -> Option<usize> {
    match gauge.only_goal() {
        Some(goal) => last_where(nodes, |node| node.state == *goal || node.h < lowest),
        None => nodes.iter().rposition(|node| gauge.is_goal(&node.state) || node.h < lowest),
    }
}
