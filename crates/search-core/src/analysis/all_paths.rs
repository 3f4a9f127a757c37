//! Every shortest path, as a graph.

use std::fmt::Debug;

use super::components::{Components, Edge, edges_from};
use super::count::PathCount;
use super::simple_paths::SimplePaths;
use crate::best_first::astar::{AStar, Dijkstra};
use crate::best_first::evaluator::Weighted;
use crate::best_first::relax::Expander;
use crate::best_first::search::BestFirst;
use crate::memory::account::Host;
use crate::memory::pool::BufferPool;
use crate::registry::node::Id;
use crate::search::engine::Settings;
use crate::search::monitor::{Monitor, Slice};
use crate::spaces::symmetric::Unreduced;
use crate::tuning::FREE_CYCLE_STEPS;
use crate::vocabulary::cost::{Cost, least};
use crate::vocabulary::error::{Error, Interrupt, name};
use crate::vocabulary::goal::Goal;
use crate::vocabulary::guide::Guide;
use crate::vocabulary::heuristic::Lifted;
use crate::vocabulary::options::{AnyOptions, Minimizing, WithoutDominance, WithoutScore};
use crate::vocabulary::query::Query;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::stats::{Stats, StopReason};

/// Every cheapest path of a query, from [`Dijkstra::all_paths`] or [`AStar::all_paths`].
///
/// It holds each state once, so it stays small when the paths are beyond listing. A path is a
/// sequence of states, so parallel moves count once. It repeats no state, even where moves are
/// free, and it ends at the first goal that it meets. A space's [symmetry](crate::Symmetric) is
/// ignored.
///
/// Float costs tie only within the rounding that their sums incurred: 0.1 + 0.2 + 0.3 ties with
/// 0.3 + 0.2 + 0.1, and exact sums must be equal.
/// A move that costs something must also lead to a state that costs more than the one it leaves.
///
/// ```
/// use search_core::{Dijkstra, Query, space_from_fn};
///
/// let streets = space_from_fn(|&(x, y): &(u8, u8), out| {
///     out.push("east", (x + 1, y));
///     out.push("south", (x, y + 1));
/// });
/// let paths = Dijkstra::new().all_paths(&streets, Query::new((0, 0), (19, 19)))?;
/// assert_eq!(paths.count(), 35_345_263_800);
/// assert_eq!(paths.states().len(), 400);
/// assert!(paths.iter().take(3).all(|states| states.len() == 39));
/// # Ok::<(), search_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct AllPaths<T, C> {
    states: Vec<T>,
    moves: Vec<Edge>,
    starts: Vec<u32>,
    count: PathCount,
    cost: Option<C>,
    stats: Stats,
}

impl Dijkstra {
    /// Every cheapest path of `query`; none if the goal is unreachable.
    ///
    /// A limit gives [`Error::Stopped`]. The paths through cycles of free moves have to be counted
    /// one by one. If that takes more than 20 million steps, beyond 16 for each move, the error is
    /// [`Error::ZeroCostCycle`]: ten states that are all joined by free moves are about the most.
    pub fn all_paths<
        S: StateSpace,
        G: Goal<S::State>,
        H,
        O: AnyOptions<S::State, S::Cost> + WithoutScore + WithoutDominance + Minimizing,
    >(
        &mut self,
        space: &S,
        query: Query<S::State, S::Cost, G, H, O>,
    ) -> Result<AllPaths<S::State, S::Cost>, Error> {
        all_paths(self.pool(), space, query.without_heuristic().without_options())
    }
}

impl AStar {
    /// As [`Dijkstra::all_paths`], from fewer states. The engine's weight is not used.
    pub fn all_paths<
        S: StateSpace,
        G: Goal<S::State>,
        H: Guide<S>,
        O: AnyOptions<S::State, S::Cost> + WithoutScore + WithoutDominance + Minimizing,
    >(
        &mut self,
        space: &S,
        query: Query<S::State, S::Cost, G, H, O>,
    ) -> Result<AllPaths<S::State, S::Cost>, Error> {
        all_paths(self.pool(), space, query.without_options())
    }
}

fn all_paths<S: StateSpace, G: Goal<S::State>, H: Guide<S>>(
    pool: &mut BufferPool,
    space: &S,
    Query { mut problem, limits }: Query<S::State, S::Cost, G, H>,
) -> Result<AllPaths<S::State, S::Cost>, Error> {
    let mut search = BestFirst::default();
    let held = pool.lend(&mut search, limits.bytes);
    let mut monitor = Monitor::new(limits, held);
    monitor.begin(Slice::WHOLE);
    let unreduced = &Unreduced(space);
    let moves = if problem.prepare(unreduced) {
        let heuristic =
            Lifted::<S, _>::new(problem.guide.toward(space, problem.targets.as_slice()));
        let evaluator = Weighted { heuristic, weight: 1.0 };
        Expander { space: unreduced, problem: &problem, evaluator }
            .shortest_moves(&mut search, &mut monitor)
    } else {
        Ok(Default::default())
    };
    let paths = moves.and_then(|moves| AllPaths::new(moves, &search, &mut monitor));
    pool.keep(&mut search);
    paths.map_err(|interrupt| monitor.error(interrupt))
}

impl<T: Clone + Debug, C: Cost> AllPaths<T, C> {
    fn new(
        (mut goals, mut moves): (Vec<Id>, Vec<Edge>),
        search: &BestFirst<T, C>,
        monitor: &mut Monitor,
    ) -> Result<Self, Interrupt> {
        let registry = &search.registry;
        let cost = goals.iter().map(|&goal| search.g(goal)).fold(None, least);
        let components = Components::find(&mut moves, &goals, registry.len(), monitor)?;
        let (count, is_used) = count_paths(&components, &moves, search, monitor)?;

        // A move into a free cycle may be on no path, if the only way out is back.
        let mut order = components.order;
        if is_used.contains(&false) {
            goals.clear();
            goals.extend((0..order.len() as u32).filter(|&at| is_goal(&moves, at as usize)));
            let mut is_used = is_used.iter();
            moves.retain(|_| is_used.next() == Some(&true));
            let Components { order: mut kept, sizes } =
                Components::find(&mut moves, &goals, order.len(), monitor)?;
            monitor.memory.free(sizes);
            kept.iter_mut().for_each(|at| *at = order[*at as usize]);
            monitor.memory.free(std::mem::replace(&mut order, kept));
        }

        let (mut states, mut starts) = (Vec::new(), Vec::new());
        monitor.memory.resize(&mut states, order.len())?;
        for (&id, at) in order.iter().zip(0..) {
            states.push(registry.state(id).clone());
            if registry.node(id).parent().is_none() {
                monitor.memory.push(&mut starts, at)?;
            }
        }
        Ok(Self { states, moves, starts, count, cost, stats: monitor.stats() })
    }
}

fn is_goal(moves: &[Edge], position: usize) -> bool {
    edges_from(moves, position).is_empty()
}

/// Some paths from the starts: how many, and the most moves in any.
#[derive(Clone, Default)]
struct Ways {
    count: PathCount,
    depth: usize,
}

impl Ways {
    fn add(&mut self, other: &Self, more_moves: usize) {
        self.count.add(&other.count);
        self.depth = self.depth.max(other.depth + more_moves);
    }
}

/// The number of paths, and whether each move is on one.
///
/// No path returns to a component that it has left, so paths are listed only inside components.
/// Without free cycles each of those is a single node.
fn count_paths<T: Debug, C: Cost>(
    components: &Components,
    moves: &[Edge],
    search: &BestFirst<T, C>,
    monitor: &mut Monitor,
) -> Result<(PathCount, Vec<bool>), Interrupt> {
    let (order, memory) = (&components.order, &mut monitor.memory);
    let largest = components.sizes.iter().max().map_or(0, |&size| size as usize);
    let mut is_used = memory.filled(moves.len(), false)?;
    // The paths that enter a node's component at that node, and those that are ready to leave there.
    let mut entering = memory.filled(order.len(), Ways::default())?;
    let mut leaving = memory.filled(largest, Ways::default())?;
    let mut paths = SimplePaths::within(order.len(), largest, memory)?;
    let mut steps_left = FREE_CYCLE_STEPS.0.saturating_add(FREE_CYCLE_STEPS.1 * moves.len() as u64);
    let mut total = Ways::default();

    for nodes in components.ranges() {
        let exits = |node| {
            edges_from(moves, node).rev().take_while(|&at| moves[at].1 as usize >= nodes.end)
        };
        for entry in nodes.clone() {
            let mut ways = std::mem::take(&mut entering[entry]);
            if search.registry.node(order[entry]).parent().is_none() {
                ways.count.add(&PathCount::from(1));
            } else if ways.count == 0 {
                continue;
            }
            if is_goal(moves, entry) {
                total.add(&ways, 0);
                continue;
            }
            let mut entered = paths.enter(moves, entry);
            while !paths.is_empty() {
                if let Some(node) = entered.filter(|&node| exits(node).next().is_some()) {
                    paths.accept(|at| is_used[at] = true);
                    leaving[node - nodes.start].add(&ways, paths.nodes().len() - 1);
                }
                monitor.handle(1)?;
                steps_left = steps_left.checked_sub(1).ok_or_else(|| Error::ZeroCostCycle {
                    state: name(search.registry.state(order[entry])),
                })?;
                entered = paths.advance(moves, nodes.end);
            }
        }
        for (node, ways) in nodes.clone().zip(&mut leaving) {
            let ways = std::mem::take(ways);
            for at in exits(node) {
                is_used[at] = true;
                entering[moves[at].1 as usize].add(&ways, 1);
            }
        }
    }
    if total.depth > monitor.limits.depth {
        return Err(StopReason::Depth.into());
    }
    monitor.memory.free(entering);
    monitor.memory.free(leaving);
    paths.free(&mut monitor.memory);
    Ok((total.count, is_used))
}

impl<T, C: Copy> AllPaths<T, C> {
    /// How many paths there are.
    pub fn count(&self) -> PathCount {
        self.count.clone()
    }

    /// Whether there is no path.
    pub fn is_empty(&self) -> bool {
        self.states.is_empty()
    }

    /// Whether there is exactly one.
    pub fn is_unique(&self) -> bool {
        self.count == 1
    }

    /// What each path costs, if there is one.
    pub fn cost(&self) -> Option<C> {
        self.cost
    }

    /// The states that lie on any of the paths. Each comes before those that it leads to, unless
    /// they lead back to it by free moves.
    pub fn states(&self) -> &[T] {
        &self.states
    }

    /// The positions in [`states`](Self::states) at which paths start.
    pub fn starts(&self) -> impl ExactSizeIterator<Item = usize> {
        self.starts.iter().map(|&start| start as usize)
    }

    /// The positions in [`states`](Self::states) that paths go on to from `position`; none from a goal.
    /// If paths cross a free cycle in different directions, these moves form that cycle.
    pub fn next(&self, position: usize) -> impl ExactSizeIterator<Item = usize> {
        self.moves[edges_from(&self.moves, position)].iter().map(|&(_, to)| to as usize)
    }

    /// The states of each path in turn, made as they are asked for.
    /// [`Path::replay`](crate::Path::replay) gives a path's actions.
    pub fn iter(&self) -> impl Iterator<Item = Vec<T>>
    where
        T: Clone,
    {
        let (mut starts, mut paths) = (self.starts(), SimplePaths::new(self.states.len()));
        std::iter::from_fn(move || {
            loop {
                let entered = match paths.is_empty() {
                    true => paths.enter(&self.moves, starts.next()?),
                    false => paths.advance(&self.moves, self.states.len()),
                };
                if entered.is_some_and(|at| is_goal(&self.moves, at)) {
                    paths.accept(|_| {});
                    return Some(paths.nodes().map(|at| self.states[at].clone()).collect());
                }
            }
        })
    }

    /// The work that finding the paths took.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }
}
