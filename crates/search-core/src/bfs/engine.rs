//! Breadth-first search.

use crate::bfs::tree::Tree;
use crate::memory::pool::BufferPool;
use crate::registry::layout::{Codec, Layout};
use crate::registry::node::Id;
use crate::search::engine::{
    Advance, Algorithm, Ending, Settings, Verdict, entry_points, packed_form,
};
use crate::search::first_moves::FirstMoves;
use crate::search::monitor::Monitor;
use crate::vocabulary::cost::{Cost, within_cost};
use crate::vocabulary::error::Interrupt;
use crate::vocabulary::goal::Goal;
use crate::vocabulary::query::ProblemOf;
use crate::vocabulary::score::NoScore;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::stats::StopReason;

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

entry_points!(Bfs, path: [StateSpace], search: [S: StateSpace, G: Goal<S::State>, H]);
packed_form!(Bfs);

impl Settings for Bfs {
    const MINIMISES_COST: bool = false;

    fn pool(&mut self) -> &mut BufferPool {
        &mut self.pool
    }

    fn label(&self) -> String {
        "BFS".into()
    }
}

impl<L: Layout> Algorithm<L> for Bfs {
    type Run<T, C: Cost> = Tree<T, C, L>;
}

impl<S: StateSpace, G: Goal<S::State>, H, L: Codec<S::State>> Advance<S, G, H, NoScore, L> for Bfs {
    #[inline]
    fn advance(
        &self,
        tree: &mut Tree<S::State, S::Cost, L>,
        space: &S,
        problem: &ProblemOf<S, G, H>,
        monitor: &mut Monitor,
    ) -> Verdict<S> {
        let mut first_moves = FirstMoves::new::<L>(space, problem.max_cost, monitor);
        let goal = breadth_first(tree, space, problem, monitor, |tree, monitor| match first_moves
            .is_on()
        {
            true => tree.grow_keeping(space, &mut first_moves, monitor),
            false => tree.grow(space, &|state| problem.is_goal(state), monitor),
        })?;
        let Some(goal) = goal else { return Ok(Ending::Exhausted) };
        let path = first_moves.path(tree.registry.path_to(goal)?, tree.registry.ancestry(goal));
        Ok(path.map_or_else(Ending::Best, Ending::BestPath))
    }

    fn closest(tree: &Tree<S::State, S::Cost, L>, is_exhausted: bool) -> Option<Vec<S::State>> {
        if is_exhausted { None } else { tree.path_to_latest() }
    }
}

/// States arrive in order of depth, so the first goal among them has the fewest moves. Gives
/// that goal, if there is one. `grow` expands some of the present layer.
#[inline]
pub fn breadth_first<S: StateSpace, G: Goal<S::State>, H, L: Codec<S::State>>(
    tree: &mut Tree<S::State, S::Cost, L>,
    space: &S,
    problem: &ProblemOf<S, G, H>,
    monitor: &mut Monitor,
    mut grow: impl FnMut(&mut Tree<S::State, S::Cost, L>, &mut Monitor) -> Result<(), Interrupt>,
) -> Result<Option<Id>, Interrupt> {
    tree.tracks_cost = problem.max_cost.is_some();
    loop {
        let stop = defer_stop(match tree.is_seeded() {
            true => grow(tree, monitor),
            false => tree.seed(space, &problem.starts, &|state| problem.is_goal(state), monitor),
        })?;
        let goal = match problem.only_goal() {
            _ if L::IS_PACKED => tree.packed_goal,
            Some(target) => tree.examine(|form| L::as_state(form) == Some(target)),
            None => tree.examine(|form| L::as_state(form).is_some_and(|new| problem.is_goal(new))),
        };
        if goal.is_some() {
            return Ok(goal);
        }
        stop?;
        if tree.is_layer_done() && !tree.next_layer() {
            return Ok(None);
        }
        if tree.next == tree.layer.start {
            monitor.descend(tree.depth + 1)?;
            within_cost(tree.floor, problem.max_cost)?;
        }
    }
}

/// Holds a stop back, because a goal among the states already stored is still the answer.
#[inline]
pub fn defer_stop(grown: Result<(), Interrupt>) -> Result<Result<(), StopReason>, Interrupt> {
    match grown {
        Err(Interrupt::Stop(reason)) => Ok(Err(reason)),
        other => other.map(Ok),
    }
}
