//! A*, and Dijkstra's algorithm as A* with no heuristic.

use crate::best_first::evaluator::{Blind, Weighted};
use crate::best_first::expansion::Expander;
use crate::best_first::search::BestFirst;
use crate::memory::pool::BufferPool;
use crate::registry::layout::{Codec, Layout};
use crate::search::engine::{
    Advance, Algorithm, RunOf, Settings, Verdict, entry_points, packed_form,
};
use crate::search::monitor::Monitor;
use crate::vocabulary::cost::Cost;
use crate::vocabulary::error::Error;
use crate::vocabulary::goal::Goal;
use crate::vocabulary::guide::Guide;
use crate::vocabulary::query::ProblemOf;
use crate::vocabulary::score::NoScore;
use crate::vocabulary::space::{Informed, StateSpace};

/// A*: the cheapest path, guided by a heuristic.
///
/// The heuristic, from an [`Informed`] space or from the query, must never overestimate. It need
/// not be consistent: a state is reopened when a cheaper way to it turns up. Ties go to the larger g,
/// though a large search may take several at once.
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

entry_points!(AStar, path: [Informed], search: [S: StateSpace, G: Goal<S::State>, H: Guide<S>]);
packed_form!(AStar);

impl AStar {
    /// Orders states by g + `weight` × h. That is usually much quicker; the path costs at most
    /// `weight` times the optimum, and the outcome says that it is not proved optimal.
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

entry_points!(Dijkstra, path: [StateSpace], search: [S: StateSpace, G: Goal<S::State>, H]);
packed_form!(Dijkstra);

impl Settings for AStar {
    const MINIMISES_COST: bool = true;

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

    fn label(&self) -> String {
        if self.weight == 1.0 { "A*".into() } else { format!("A*, weight {}", self.weight) }
    }
}

impl Settings for Dijkstra {
    const MINIMISES_COST: bool = true;

    fn pool(&mut self) -> &mut BufferPool {
        &mut self.pool
    }

    fn label(&self) -> String {
        "Dijkstra".into()
    }
}

impl<L: Layout> Algorithm<L> for AStar {
    type Run<T, C: Cost> = BestFirst<T, C, L>;
}

impl<L: Layout> Algorithm<L> for Dijkstra {
    type Run<T, C: Cost> = BestFirst<T, C, L>;
}

impl<S: StateSpace, G: Goal<S::State>, H: Guide<S>, L: Codec<S::State>> Advance<S, G, H, NoScore, L>
    for AStar
{
    fn advance(
        &self,
        search: &mut RunOf<Self, S, L>,
        space: &S,
        problem: &ProblemOf<S, G, H>,
        monitor: &mut Monitor,
    ) -> Verdict<S> {
        let heuristic = problem.guide.toward(space, problem.targets.as_slice());
        let expander =
            Expander { space, problem, evaluator: Weighted { heuristic, weight: self.weight } };
        expander.solve(search, monitor)
    }

    fn closest(search: &RunOf<Self, S, L>, is_exhausted: bool) -> Option<Vec<S::State>> {
        search.closest(is_exhausted)
    }

    fn lower_bound(&self, search: &RunOf<Self, S, L>) -> Option<S::Cost> {
        search.lower_bound(self.weight == 1.0)
    }
}

impl<S: StateSpace, G: Goal<S::State>, H, L: Codec<S::State>> Advance<S, G, H, NoScore, L>
    for Dijkstra
{
    fn advance(
        &self,
        search: &mut RunOf<Self, S, L>,
        space: &S,
        problem: &ProblemOf<S, G, H>,
        monitor: &mut Monitor,
    ) -> Verdict<S> {
        let expander = Expander { space, problem, evaluator: Blind };
        expander.solve(search, monitor)
    }

    fn closest(search: &RunOf<Self, S, L>, is_exhausted: bool) -> Option<Vec<S::State>> {
        search.closest(is_exhausted)
    }

    fn lower_bound(&self, search: &RunOf<Self, S, L>) -> Option<S::Cost> {
        search.lower_bound(true)
    }
}
