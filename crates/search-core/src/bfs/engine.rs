//! Breadth-first search.

use crate::bfs::tree::Tree;
use crate::memory::pool::{BufferPool, Exchange, Reusable};
use crate::registry::scan::last_where;
use crate::search::engine::{Advance, Algorithm, Run, Verdict, entry_points};
use crate::search::monitor::{Interrupt, Monitor};
use crate::vocabulary::cost::{Cost, least};
use crate::vocabulary::goal::Goal;
use crate::vocabulary::query::Problem;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::stats::StopReason;
use crate::vocabulary::visit::for_each_successor;

/// Breadth-first search: the path with the fewest moves.
///
/// It needs nothing but a [`StateSpace`], and holds every state nearer than the goal. Costs do not
/// steer it; the path's cost is still their sum.
///
/// ```
/// use search_core::{Bfs, space_from_fn};
///
/// let calculator = space_from_fn(|&n: &u64, out| {
///     out.push("+1", n + 1);
///     out.push("×3", n * 3);
/// });
/// let path = Bfs::new().path(&calculator, 1, 10)?.expect("10 is reachable");
/// assert_eq!(path.states(), [1, 3, 9, 10]);
/// # Ok::<(), search_core::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Bfs {
    pool: BufferPool,
}

entry_points!(Bfs, path: [StateSpace], search: [S: StateSpace, G: Goal<S::State>, H] G);

impl Algorithm for Bfs {
    type Run<T, C: Cost> = Wave<T, C>;

    fn pool(&mut self) -> &mut BufferPool {
        &mut self.pool
    }
}

impl<S: StateSpace, G: Goal<S::State>, H> Advance<S, G, H> for Bfs {
    #[inline]
    fn advance(
        &self,
        wave: &mut Wave<S::State, S::Cost>,
        space: &S,
        problem: &Problem<S::State, S::Cost, G, H>,
        monitor: &mut Monitor,
    ) -> Verdict<S::State> {
        let index = space.state_index();
        breadth_first(wave, space, problem, monitor, |tree, space, monitor| {
            tree.grow(space, index.as_ref(), monitor)
        })
    }
}

/// States arrive in order of depth, so the first goal among them has the fewest moves.
#[inline]
pub fn breadth_first<S: StateSpace, G: Goal<S::State>, H>(
    wave: &mut Wave<S::State, S::Cost>,
    space: &S,
    problem: &Problem<S::State, S::Cost, G, H>,
    monitor: &mut Monitor,
    mut expand: impl FnMut(&mut Tree<S::State>, &S, &mut Monitor) -> Result<(), Interrupt>,
) -> Verdict<S::State> {
    loop {
        let stop =
            defer_stop(wave.grow(space, &problem.starts, problem.max_cost, monitor, &mut expand))?;
        if let Some(goal) = wave.tree.examine(|new| match problem.only_goal() {
            Some(goal) => last_where(new, |node| node.state == *goal),
            None => new.iter().position(|node| problem.is_goal(&node.state)),
        }) {
            return Ok(Some(wave.tree.table.path_to(goal)?));
        }
        stop?;
        if wave.tree.is_layer_done() && !wave.next_layer() {
            return Ok(None);
        }
        if wave.tree.next == wave.tree.layer.start {
            monitor.descend(wave.tree.depth + 1)?;
            within_cost(wave.floor, problem.max_cost)?;
        }
    }
}

/// Holds a stop back, because a goal among the states already stored is still the answer.
#[inline(always)]
pub fn defer_stop(grown: Result<(), Interrupt>) -> Result<Result<(), StopReason>, Interrupt> {
    match grown {
        Err(Interrupt::Stop(reason)) => Ok(Err(reason)),
        other => other.map(Ok),
    }
}

/// Stops if `floor`, the least that the answer can cost, overflowed or is past the limit.
#[inline]
pub fn within_cost<C: Cost>(floor: Option<C>, max_cost: Option<C>) -> Result<(), StopReason> {
    match max_cost {
        Some(max) if floor.is_none_or(|floor| floor.clearly_exceeds(max)) => Err(StopReason::Cost),
        _ => Ok(()),
    }
}

/// A tree that, under a cost limit, also knows the least that its layer can cost.
pub struct Wave<T, C> {
    pub tree: Tree<T>,
    /// The sum of each finished layer's cheapest move; `None` if that overflowed.
    pub floor: Option<C>,
    pub cheapest_move: Option<C>,
}

impl<T, C: Cost> Wave<T, C> {
    /// Moves on from a finished layer. False if it reached nothing new.
    #[inline]
    pub fn next_layer(&mut self) -> bool {
        if let Some(cheapest) = self.cheapest_move.take() {
            self.floor = self.floor.and_then(|floor| floor.checked_add(cheapest));
        }
        self.tree.next_layer();
        !self.tree.layer.is_empty()
    }

    /// Stores the starts the first time, and after that lets `expand` do some of the layer.
    #[inline]
    pub fn grow<S: StateSpace<State = T, Cost = C>>(
        &mut self,
        space: &S,
        starts: &[T],
        max_cost: Option<C>,
        monitor: &mut Monitor,
        expand: &mut impl FnMut(&mut Tree<T>, &S, &mut Monitor) -> Result<(), Interrupt>,
    ) -> Result<(), Interrupt>
    where
        T: Clone + Eq + std::hash::Hash + std::fmt::Debug,
    {
        if !self.tree.is_seeded() {
            return self.tree.seed(starts, space.state_index().as_ref(), monitor);
        }
        let first = self.tree.next;
        let grown = expand(&mut self.tree, space, monitor);
        // A second pass keeps costs out of the tree's inner loop, which seldom needs them.
        if max_cost.is_some() {
            for state in self.tree.states(first..self.tree.next) {
                for_each_successor(space, state, |_, _, cost| {
                    self.cheapest_move = least(self.cheapest_move, cost)
                })?;
            }
        }
        grown
    }
}

impl<T, C: Cost> Default for Wave<T, C> {
    #[inline]
    fn default() -> Self {
        Self { tree: Tree::default(), floor: Some(C::ZERO), cheapest_move: None }
    }
}

impl<T, C: Cost> Reusable for Wave<T, C> {
    #[inline]
    fn buffers(&mut self, exchange: &mut Exchange<'_>) {
        self.tree.buffers(exchange);
    }
}

impl<T, C: Cost> Run<T> for Wave<T, C> {
    fn frontier<'a>(&'a self) -> impl Iterator<Item = &'a T>
    where
        T: 'a,
    {
        self.tree.frontier()
    }

    fn partial(&self) -> Option<Vec<T>>
    where
        T: Clone,
    {
        self.tree.path_to_latest()
    }
}
