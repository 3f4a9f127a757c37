//! Breadth-first search.

use crate::bfs::tree::Tree;
use crate::memory::pool::BufferPool;
use crate::registry::layout::{Codec, Layout};
use crate::search::engine::{
    Advance, Algorithm, Claim, Ending, Settings, Verdict, entry_points, packed_form,
};
use crate::search::monitor::Monitor;
use crate::vocabulary::cost::Cost;
use crate::vocabulary::error::Interrupt;
use crate::vocabulary::goal::Goal;
use crate::vocabulary::options::{Minimizing, WithoutDominance, WithoutScore};
use crate::vocabulary::query::ProblemOf;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::stats::StopReason;

/// Breadth-first search: the path with the fewest moves.
///
/// It needs nothing but a [`StateSpace`], and holds every state nearer than the goal. Costs do not
/// steer it; the path's cost is still their sum. Once it has met moves of different costs, it does not
/// call its path optimal.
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

entry_points!(Bfs, path: [StateSpace], search: [S: StateSpace, G: Goal<S::State>, H], options: [WithoutScore, WithoutDominance, Minimizing]);
packed_form!(Bfs);

impl Settings for Bfs {
    const GOES_BY_COST: bool = false;

    fn pool(&mut self) -> &mut BufferPool {
        &mut self.pool
    }

    fn describe(&self) -> String {
        "BFS".into()
    }
}

impl<L: Layout> Algorithm<L> for Bfs {
    type Run<T, C: Cost> = Tree<T, C, L>;
}

impl<S: StateSpace, G: Goal<S::State>, H, O, L: Codec<S::State>> Advance<S, G, H, O, L> for Bfs
where
    O: WithoutScore + WithoutDominance + Minimizing,
{
    #[inline]
    fn advance(
        &self,
        tree: &mut Tree<S::State, S::Cost, L>,
        space: &S,
        problem: &ProblemOf<S, G, H, O>,
        monitor: &mut Monitor,
    ) -> Verdict<S> {
        breadth_first(tree, space, problem, monitor, |tree, monitor| {
            tree.grow(space, &|state| problem.is_goal(state), monitor)
        })
    }

    fn closest(tree: &Tree<S::State, S::Cost, L>, is_exhausted: bool) -> Option<Vec<S::State>> {
        if is_exhausted { None } else { tree.path_to_latest() }
    }
}

/// States arrive in order of depth, so the first goal among them has the fewest moves.
/// `grow` expands some of the present layer.
#[inline]
pub fn breadth_first<S: StateSpace, G: Goal<S::State>, H, O, L: Codec<S::State>>(
    tree: &mut Tree<S::State, S::Cost, L>,
    space: &S,
    problem: &ProblemOf<S, G, H, O>,
    monitor: &mut Monitor,
    mut grow: impl FnMut(&mut Tree<S::State, S::Cost, L>, &mut Monitor) -> Result<(), Interrupt>,
) -> Verdict<S> {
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
        if let Some(goal) = goal {
            let states = tree.registry.path_to(goal)?;
            return Ok(Ending::Found {
                states,
                cost: Claim::Unknown,
                optimal: tree.costs.are_even(),
            });
        }
        stop?;
        if tree.is_layer_done() && !tree.next_layer() {
            return Ok(Ending::Exhausted);
        }
        if tree.next == tree.layer.start {
            monitor.descend(tree.depth + 1)?;
            tree.costs.check(None, problem.max_cost)?;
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
