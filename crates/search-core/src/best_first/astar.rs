//! A*, and Dijkstra's algorithm as A* with no heuristic.

use crate::best_first::evaluator::{Blind, Gains, Weighted};
use crate::best_first::relax::Expander;
use crate::best_first::search::BestFirst;
use crate::memory::pool::BufferPool;
use crate::registry::layout::{Codec, Layout};
use crate::search::engine::{
    Advance, Algorithm, RunOf, Settings, Verdict, entry_points, packed_form,
};
use crate::search::monitor::Monitor;
use crate::vocabulary::cost::Cost;
use crate::vocabulary::error::{Error, Interrupt};
use crate::vocabulary::goal::Goal;
use crate::vocabulary::guide::Guide;
use crate::vocabulary::heuristic::estimate_of;
use crate::vocabulary::options::{AnyOptions, Minimizing, WithoutScore};
use crate::vocabulary::query::ProblemOf;
use crate::vocabulary::space::{Heuristic, Informed, StateSpace};

/// A*: the cheapest path, guided by a heuristic.
///
/// The heuristic, from an [`Informed`] space or from the query, must be admissible: it never overestimates. It need
/// not be consistent: a state is reopened when a cheaper way to it turns up. Ties go to the larger g,
/// though a large search does not keep strictly to that.
///
/// ```
/// use search_core::{AStar, Query, space_from_fn};
///
/// let plane = space_from_fn(|&(x, y): &(i32, i32), out| {
///     for (dx, dy) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
///         out.push((), (x + dx, y + dy));
///     }
/// });
/// let query = Query::new((0, 0), (30, 40)).heuristic(|&(x, y)| 30_i32.abs_diff(x) + 40_i32.abs_diff(y));
/// let outcome = AStar::new().search(&plane, query)?;
/// assert_eq!(outcome.stats().expanded, 70);
/// # Ok::<(), search_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct AStar {
    pool: BufferPool,
    pub(crate) weight: f64,
}

impl Default for AStar {
    fn default() -> Self {
        Self { pool: BufferPool::default(), weight: 1.0 }
    }
}

entry_points!(AStar, path: [Informed], search: [S: StateSpace, G: Goal<S::State>, H: Guide<S>], options: [WithoutScore]);
packed_form!(AStar);

impl AStar {
    /// Orders states by g + `weight` × h. That is usually much quicker; the path costs at most
    /// `weight` times the optimum, and the outcome says that it is not proved optimal. A query that
    /// maximises is solved exactly, whatever the weight.
    ///
    /// A search fails with [`Error::InvalidWeight`] unless `weight` is finite and at least 1.
    #[must_use]
    pub fn weight(self, weight: f64) -> Self {
        Self { weight, ..self }
    }
}

/// Dijkstra's algorithm: the cheapest path, with no heuristic.
///
/// It needs nothing but a [`StateSpace`], and holds every state that is cheaper than the goal.
///
/// ```
/// use search_core::{Dijkstra, weighted_space_from_fn};
///
/// let coins = weighted_space_from_fn(|&paid: &u32, out| {
///     out.push_weighted("small", paid + 1, 2.5);
///     out.push_weighted("large", paid + 5, 7.5);
/// });
/// let path = Dijkstra::new().path(&coins, 0, 11)?.expect("11 can be paid");
/// assert_eq!(path.cost(), 17.5);
/// # Ok::<(), search_core::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Dijkstra {
    pool: BufferPool,
}

entry_points!(Dijkstra, path: [StateSpace], search: [S: StateSpace, G: Goal<S::State>, H], options: [WithoutScore, Minimizing]);
packed_form!(Dijkstra);

impl Settings for AStar {
    fn pool(&mut self) -> &mut BufferPool {
        &mut self.pool
    }

    fn check_settings(&self) -> Result<(), Error> {
        let weight = self.weight;
        if weight.is_finite() && weight >= 1.0 {
            Ok(())
        } else {
            Err(Error::InvalidWeight { weight })
        }
    }

    fn describe(&self) -> String {
        if self.weight == 1.0 { "A*".into() } else { format!("A*, weight {}", self.weight) }
    }
}

impl Settings for Dijkstra {
    fn pool(&mut self) -> &mut BufferPool {
        &mut self.pool
    }

    fn describe(&self) -> String {
        "Dijkstra".into()
    }
}

impl<L: Layout> Algorithm<L> for AStar {
    type Run<T, C: Cost> = BestFirst<T, C, L>;
}

impl<L: Layout> Algorithm<L> for Dijkstra {
    type Run<T, C: Cost> = BestFirst<T, C, L>;
}

impl<S: StateSpace, G: Goal<S::State>, H: Guide<S>, O, L: Codec<S::State>> Advance<S, G, H, O, L>
    for AStar
where
    O: AnyOptions<S::State, S::Cost> + WithoutScore,
{
    fn advance(
        &self,
        search: &mut RunOf<Self, S, L>,
        space: &S,
        problem: &ProblemOf<S, G, H, O>,
        monitor: &mut Monitor,
    ) -> Verdict<S> {
        let heuristic = problem.guide.toward(space, problem.targets.as_slice());
        if O::MAXIMIZES {
            let evaluator =
                Gains { top: top_gain::<S>(&heuristic, &problem.starts), bound: heuristic };
            return Expander { space, problem, evaluator }.solve(search, monitor);
        }
        Expander { space, problem, evaluator: Weighted { heuristic, weight: self.weight } }
            .solve(search, monitor)
    }

    fn closest(search: &RunOf<Self, S, L>, is_exhausted: bool) -> Option<Vec<S::State>> {
        search.closest(is_exhausted)
    }

    fn bound(&self, search: &RunOf<Self, S, L>) -> Option<S::Cost> {
        search.bound(self.weight == 1.0 && !O::MAXIMIZES)
    }

    fn incumbent(search: &RunOf<Self, S, L>) -> Result<Option<Vec<S::State>>, Interrupt> {
        search.best_goal.map(|goal| search.registry.path_to(goal)).transpose()
    }
}

/// A gain that few nodes' f will pass: twice the bound of the first starts.
pub fn top_gain<S: StateSpace>(bound: &impl Heuristic<S>, starts: &[S::State]) -> S::Cost {
    let bounds = starts.iter().take(64).filter_map(|start| estimate_of(bound, start));
    let highest = bounds.fold(S::Cost::ZERO, |a, b| if b > a { b } else { a });
    highest.checked_add(highest).unwrap_or(highest)
}

impl<S: StateSpace, G: Goal<S::State>, H, O, L: Codec<S::State>> Advance<S, G, H, O, L> for Dijkstra
where
    O: AnyOptions<S::State, S::Cost> + WithoutScore + Minimizing,
{
    fn advance(
        &self,
        search: &mut RunOf<Self, S, L>,
        space: &S,
        problem: &ProblemOf<S, G, H, O>,
        monitor: &mut Monitor,
    ) -> Verdict<S> {
        let expander = Expander { space, problem, evaluator: Blind };
        expander.solve(search, monitor)
    }

    fn closest(search: &RunOf<Self, S, L>, is_exhausted: bool) -> Option<Vec<S::State>> {
        search.closest(is_exhausted)
    }

    fn bound(&self, search: &RunOf<Self, S, L>) -> Option<S::Cost> {
        search.bound(true)
    }
}
