//! The spaces that A* searches for a route, and their outcomes as those of the grid.

use std::cell::RefCell;

use search_core::{Heuristic, Informed, Moves, Outcome, OutcomeOf, PathOf, StateIndex, StateSpace};

use super::plan::Plan;
use super::request::Request;
use super::tables::Tables;
use crate::cell::Cell;
use crate::estimate::OpenDistance;
use crate::grid::{Grid, GridPath};
use crate::jump_points::leg::fill_in;
use crate::jump_points::space::JumpSpace;
use crate::landmarks::LandmarkBound;
use crate::movement::Direction;
use crate::node::{Node, OnCell};
use crate::picture::recorder::{FORWARD, Recorder};
use crate::stamps::TilesRead;

/// All that a search reads, and where it notes the cells that it expands.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub request: &'a Request,
    pub plan: &'a Plan,
    pub tables: &'a Tables,
    pub recorder: Option<&'a Recorder<'a>>,
    pub read: Option<&'a RefCell<TilesRead>>,
}

impl<'a> Context<'a> {
    pub fn cells(self) -> RouteSpace<'a, &'a Grid> {
        self.around(self.tables.grid())
    }

    pub fn jump_points(self, cost: u8) -> RouteSpace<'a, JumpSpace<'a>> {
        let (grid, table, stops) = (self.tables.grid(), self.tables.jumps(), &self.plan.stops);
        self.around(JumpSpace { grid, table, stops, cost: cost.into(), read: self.read })
    }

    pub fn turns(self) -> TurnSpace<'a> {
        TurnSpace(self.cells())
    }

    fn around<S>(self, inner: S) -> RouteSpace<'a, S> {
        let is_plain =
            self.recorder.is_none() && self.read.is_none() && self.plan.extra_moves.is_empty();
        RouteSpace { inner, context: self, is_plain }
    }

    pub fn estimate(self, end: Cell) -> Estimate<'a> {
        let Self { request, plan, tables, .. } = self;
        Estimate {
            grid: tables.grid(),
            open: OpenDistance::new(tables.grid().movement(), plan.lowest_cost, end),
            landmarks: plan.bound_to(end, request, tables),
            crosses_walls: !plan.extra_moves.is_empty(),
        }
    }
}

/// The cells or the jump points of a grid, with a route's extra moves and its estimate.
pub struct RouteSpace<'a, S> {
    pub inner: S,
    context: Context<'a>,
    is_plain: bool,
}

impl<S: StateSpace<State: OnCell, Action = Direction, Cost = f64>> RouteSpace<'_, S> {
    #[inline(always)]
    fn note_and_add_moves(&self, state: S::State, out: &mut impl Moves<Self>) {
        let (Context { plan, recorder, read, .. }, cell) = (self.context, state.cell());
        if let Some(recorder) = recorder {
            recorder.record(cell, FORWARD);
        }
        if let Some(read) = read {
            read.borrow_mut().add(cell);
        }
        if state == cell.into() {
            let onward = &plan.extra_moves[plan.extra_moves.partition_point(|it| it.from < cell)..];
            for extra in onward.iter().take_while(|extra| extra.from == cell) {
                out.push_weighted(extra.way, extra.to().into(), extra.cost);
            }
        }
    }
}

impl<S: StateSpace<State: OnCell, Action = Direction, Cost = f64>> StateSpace
    for RouteSpace<'_, S>
{
    type State = S::State;
    type Action = Direction;
    type Cost = f64;

    #[inline(always)]
    fn successors(&self, state: &S::State, out: &mut impl Moves<Self>) {
        if !self.is_plain {
            self.note_and_add_moves(*state, out);
        }
        self.inner.successors(state, &mut out.forward());
    }

    #[inline]
    fn state_index(&self) -> Option<impl StateIndex<S::State>> {
        self.inner.state_index()
    }
}

impl<S: StateSpace<State: OnCell, Action = Direction, Cost = f64>> Informed for RouteSpace<'_, S> {
    #[inline]
    fn heuristic(&self, end: &S::State) -> impl Heuristic<Self> {
        self.context.estimate(end.cell())
    }
}

/// Cells with the direction of arrival, where a path's price is its cost and then its turns.
pub struct TurnSpace<'a>(RouteSpace<'a, &'a Grid>);

impl<'a> StateSpace for TurnSpace<'a> {
    type State = Node;
    type Action = Direction;
    type Cost = (f64, u32);

    #[inline]
    fn successors(&self, node: &Node, out: &mut impl Moves<Self>) {
        let mut turning = out.adapt::<RouteSpace<'a, &'a Grid>>(|out, way, next, cost| {
            let turns = node.arrival().is_some_and(|arrival| arrival != way);
            let is_end = self.0.context.plan.ends.contains(&next);
            out.push_weighted(way, Node::new(next, (!is_end).then_some(way)), (cost, turns.into()));
        });
        self.0.successors(&node.cell(), &mut turning);
    }
}

impl Informed for TurnSpace<'_> {
    fn heuristic(&self, end: &Node) -> impl Heuristic<Self> {
        let estimate = self.0.context.estimate(end.cell());
        move |node: &Node| (estimate.from(node.cell()), 0)
    }
}

pub struct Estimate<'a> {
    grid: &'a Grid,
    open: OpenDistance,
    landmarks: Option<LandmarkBound<'a>>,
    crosses_walls: bool,
}

impl Estimate<'_> {
    #[inline(always)]
    pub fn prefetch(&self, rank: usize) {
        if let Some(bound) = &self.landmarks {
            bound.prefetch(rank);
        }
    }

    #[inline(always)]
    pub fn from(&self, cell: Cell) -> f64 {
        let open = self.open.from(cell);
        match &self.landmarks {
            Some(bound) if !self.crosses_walls || self.grid.allows(&cell) => {
                let bound = bound.from(self.grid, cell);
                if bound > open { bound } else { open }
            }
            _ => open,
        }
    }
}

impl<S: StateSpace<State: OnCell, Cost = f64>> Heuristic<S> for Estimate<'_> {
    #[inline(always)]
    fn estimate(&self, state: &S::State) -> f64 {
        self.from(state.cell())
    }

    fn is_consistent(&self) -> bool {
        !self.crosses_walls
    }
}

/// The outcome of a search by jump points, with the cells between them filled in.
pub fn cell_by_cell(outcome: Outcome<Node, Direction, f64>) -> OutcomeOf<Grid> {
    let mut outcome = outcome.map(Node::cell, |way| way);
    if let Outcome::Found { path, .. } | Outcome::Stopped { partial: Some(path), .. } = &mut outcome
    {
        *path = fill_in(path.states(), path.cost());
    }
    outcome
}

/// The outcome of a search for the fewest turns, with costs alone.
pub fn without_turns(outcome: OutcomeOf<TurnSpace<'_>>) -> OutcomeOf<Grid> {
    let plain = |path: PathOf<TurnSpace<'_>>| {
        let (cells, ways, (cost, _)) = path.map(Node::cell, |way| way).into_parts();
        GridPath::from_parts(cells, ways, cost).expect("the parts of a path")
    };
    let (bound, stats) = (outcome.lower_bound().map(|(cost, _)| cost), *outcome.stats());
    let (mut outcome, part) = match outcome {
        Outcome::Found { path, optimal, .. } => (Outcome::found(plain(path), optimal, stats), None),
        Outcome::Unreachable { .. } => (Outcome::unreachable(stats), None),
        Outcome::Stopped { reason, partial, .. } => {
            (Outcome::stopped(reason, stats), partial.map(plain))
        }
    };
    match &mut outcome {
        Outcome::Found { lower_bound, .. } => *lower_bound = bound,
        Outcome::Stopped { lower_bound, partial, .. } => (*lower_bound, *partial) = (bound, part),
        Outcome::Unreachable { .. } => {}
    }
    outcome
}
