//! The distance to a goal of every state that some starts reach, from forward moves alone.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::components::{Components, Edge, edges_from};
use super::count::PathCount;
use super::distances::{Distances, Inward, Role, Settled};
use super::shortest_moves::is_tight;
use super::simple_paths::SimplePaths;
use crate::best_first::search::BestFirst;
use crate::memory::account::Host;
use crate::open_list::entry::Entry;
use crate::registry::node::{Id, NO_PARENT, Node};
use crate::registry::table::Registry;
use crate::search::monitor::Monitor;
use crate::tuning::FREE_CYCLE_STEPS;
use crate::vocabulary::cost::{Cost, Sum};
use crate::vocabulary::error::{Error, Interrupt, name};
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::limits::Limits;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::stats::StopReason;
use crate::vocabulary::visit::{expand, representative};
use crate::vocabulary::{Sealed, State};

/// The direction of a table made by [`Distances::to_goal`].
#[derive(Clone, Debug)]
pub struct ToGoal {
    goals: Vec<Id>,
    /// The moves that lie on a best way to a goal.
    best_moves: Vec<Edge>,
    /// Each state's number of best ways, once one has been asked for.
    counts: OnceLock<Vec<PathCount>>,
}

impl Sealed for ToGoal {}

impl Inward for ToGoal {}

/// A move into a node, in a list of those.
#[derive(Clone, Copy)]
struct Incoming<C> {
    from: Id,
    cost: C,
    next: Option<u32>,
}

/// The moves of all the states that were reached.
struct Graph<C> {
    moves: Vec<Incoming<C>>,
    /// The latest move into each node.
    heads: Vec<Option<u32>>,
}

impl<S: StateSpace> Distances<S, ToGoal> {
    /// Every state that `starts` reach, with its distance to the nearest goal. It needs no predecessors.
    ///
    /// No distance is proved before every state is seen, so a limit gives [`Error::Stopped`]. Asking
    /// about a state that the starts do not reach gives [`Error::OutsideTable`].
    ///
    /// ```
    /// use search_core::{Distances, Limits, space_from_fn};
    ///
    /// // Take three or five from a heap, and leave nothing.
    /// let heaps = space_from_fn(|&heap: &u32, out| {
    ///     [3, 5].into_iter().filter(|&take| take <= heap).for_each(|take| out.push(take, heap - take));
    /// });
    /// let table = Distances::to_goal(&heaps, 0..=12, |&heap| heap == 0, Limits::none())?;
    /// assert_eq!(table.farthest()?, Some((4, vec![12])));
    /// assert_eq!(table.hint(&10)?, Some((5, 5)));
    /// assert_eq!(table.solutions(&11)?, 3);
    /// assert_eq!(Vec::from_iter(table.dead_ends()), [&1, &2, &4, &7]);
    /// # Ok::<(), search_core::Error>(())
    /// ```
    pub fn to_goal(
        space: S,
        starts: impl IntoIterator<Item = S::State>,
        is_goal: impl Fn(&S::State) -> bool,
        limits: Limits,
    ) -> Result<Self, Error> {
        let (mut search, mut monitor) = (BestFirst::default(), Monitor::running(limits));
        let direction = explore(&space, starts, &mut search.registry, &mut monitor)
            .and_then(|graph| measure(&graph, is_goal, &mut search, &mut monitor))
            .map_err(|interrupt| monitor.error(interrupt))?;
        Ok(Self {
            space,
            table: Settled { search, role: Role::ToGoal, stopped: None, stats: monitor.stats() },
            direction,
        })
    }

    /// The states from which no goal can be reached, in the order they were first seen.
    pub fn dead_ends(&self) -> impl Iterator<Item = &S::State> {
        self.table
            .search
            .registry
            .nodes
            .iter()
            .filter(|node| !node.is_closed())
            .map(|node| &node.state)
    }

    /// How many cheapest paths lead from `state` to a goal, as [`AllPaths`](crate::AllPaths) counts
    /// them. In a symmetric space, paths through the same classes count once.
    ///
    /// The first call counts them for every state, and fails if free cycles are too tangled for that.
    pub fn solutions(&self, state: &S::State) -> Result<PathCount, Error> {
        let Some(id) = self.find(state)? else { return Ok(PathCount::default()) };
        let counts = match self.direction.counts.get() {
            Some(counts) => counts,
            None => {
                let mut monitor = Monitor::running(Limits::none());
                let counts =
                    self.count(&mut monitor).map_err(|interrupt| monitor.error(interrupt))?;
                self.direction.counts.get_or_init(|| counts)
            }
        };
        Ok(counts[id as usize].clone())
    }

    /// No path returns to a component that it has left, so paths are listed only inside those.
    fn count(&self, monitor: &mut Monitor) -> Result<Vec<PathCount>, Interrupt> {
        let (registry, mut moves) =
            (&self.table.search.registry, self.direction.best_moves.clone());
        let components =
            Components::find(&mut moves, &self.direction.goals, registry.len(), monitor)?;
        let (order, mut counts) =
            (&components.order, monitor.memory.filled(registry.len(), PathCount::default())?);
        let (mut paths, mut steps_left) = (
            SimplePaths::new(order.len()),
            FREE_CYCLE_STEPS.0 + FREE_CYCLE_STEPS.1 * (moves.len() + order.len()) as u64,
        );
        for nodes in Vec::from_iter(components.ranges()).into_iter().rev() {
            for entry in nodes.clone() {
                let (mut count, mut entered) = (
                    PathCount::from(u128::from(edges_from(&moves, entry).is_empty())),
                    paths.enter(&moves, entry),
                );
                while !paths.is_empty() {
                    let leaving = entered.map_or(&[][..], |node| &moves[edges_from(&moves, node)]);
                    for &(_, to) in leaving.iter().filter(|&&(_, to)| to as usize >= nodes.end) {
                        paths.accept(|_| {});
                        count.add(&counts[order[to as usize] as usize]);
                    }
                    steps_left = steps_left.checked_sub(1).ok_or_else(|| Error::ZeroCostCycle {
                        state: name(registry.state(order[entry])),
                    })?;
                    entered = paths.advance(&moves, nodes.end);
                }
                counts[order[entry] as usize] = count;
            }
        }
        Ok(counts)
    }
}

/// Stores every state that the starts reach, breadth first, and lists the moves into each.
fn explore<S: StateSpace>(
    space: &S,
    starts: impl IntoIterator<Item = S::State>,
    registry: &mut Registry<S::State, S::Cost, true>,
    monitor: &mut Monitor,
) -> Result<Graph<S::Cost>, Interrupt> {
    let (index, mut graph) = (space.state_index(), Graph { moves: Vec::new(), heads: Vec::new() });
    for start in starts.into_iter().filter(|start| space.allows(start)) {
        registry.prepare(index.as_ref(), monitor)?;
        graph.enter(registry, index.as_ref(), representative(space, Cow::Owned(start)), monitor)?;
        monitor.handle(1)?;
    }
    let (mut from, mut depth, mut layer_end) = (0, 0, registry.len());
    while from < registry.len() {
        if from == layer_end {
            (depth, layer_end) = (depth + 1, registry.len());
            monitor.descend(depth)?;
        }
        monitor.grant(1)?;
        registry.prepare(index.as_ref(), monitor)?;
        let (state, mut generated) = (registry.state(from as Id).clone(), 0);
        expand(space, &state, &mut generated, |_, next, cost| {
            let to = graph.enter(registry, index.as_ref(), next, monitor)?;
            let number = u32::try_from(graph.moves.len()).map_err(|_| StopReason::OutOfIds)?;
            let next = graph.heads[to as usize].replace(number);
            Ok(monitor.memory.push(&mut graph.moves, Incoming { from: from as Id, cost, next })?)
        })?;
        monitor.count_expansion(generated);
        from += 1;
    }
    Ok(graph)
}

impl<C: Cost> Graph<C> {
    /// The node of `state`, which may be new.
    #[inline]
    fn enter<T: State>(
        &mut self,
        registry: &mut Registry<T, C, true>,
        index: Option<&impl StateIndex<T>>,
        state: Cow<'_, T>,
        monitor: &mut Monitor,
    ) -> Result<Id, Interrupt> {
        let ranking = registry.ranking(index)?;
        let key = Registry::<T, C, true>::key(ranking, &state);
        let Some(place) = registry.locate(ranking.is_some(), key, &state) else {
            return Err(registry.blame(ranking, state.into_owned()).into());
        };
        if let Some(id) = place.id() {
            return Ok(id);
        }
        monitor.store()?;
        monitor.memory.push(&mut self.heads, None)?;
        Ok(registry.insert(
            place,
            key,
            Node::new(state.into_owned(), NO_PARENT, C::ZERO),
            &mut monitor.memory,
        )?)
    }

    fn moves_into(&self, id: Id) -> impl Iterator<Item = &Incoming<C>> {
        let at = |number: Option<u32>| number.map(|number| &self.moves[number as usize]);
        std::iter::successors(at(self.heads[id as usize]), move |each| at(each.next))
    }
}

/// Dijkstra's algorithm, backward from the goals.
fn measure<T: State, C: Cost>(
    graph: &Graph<C>,
    is_goal: impl Fn(&T) -> bool,
    search: &mut BestFirst<T, C>,
    monitor: &mut Monitor,
) -> Result<ToGoal, Interrupt> {
    let mut sums: Vec<Option<Sum<C>>> = monitor.memory.filled(search.registry.len(), None)?;
    let (mut goals, mut best_moves, mut overflowed) = (Vec::new(), Vec::new(), Vec::new());
    for id in (0..search.registry.len() as Id).filter(|&id| is_goal(search.registry.state(id))) {
        sums[id as usize] = Some(Sum::exactly(C::ZERO));
        monitor.memory.push(&mut goals, id)?;
        search.open.push(Entry { id, ..Entry::BLANK }, monitor)?;
    }
    while let Some(best) = search.peek(monitor)? {
        let to = search.close(best).id;
        for &Incoming { from, cost, .. } in graph.moves_into(to) {
            monitor.handle(1)?;
            match sums[to as usize].and_then(|sum| cost.add_to(sum)) {
                Some(sum) if sums[from as usize].is_none_or(|known| sum.value < known.value) => {
                    sums[from as usize] = Some(sum);
                    search.registry.node_mut(from).reopen(to, sum.value);
                    search.open.push(
                        Entry { priority: sum.value, estimate: C::ZERO, id: from },
                        monitor,
                    )?;
                }
                None if !search.registry.node(from).is_closed() => monitor
                    .memory
                    .push(&mut overflowed, (from, best.priority.overflows_upward(cost)))?,
                _ => {}
            }
        }
    }
    if let Some(&(id, _)) =
        overflowed.iter().find(|&&(id, is_upward)| !is_upward || sums[id as usize].is_none())
    {
        return Err(Error::overflow(search.registry.state(id)).into());
    }
    for (to, near) in (0..).zip(&sums).filter_map(|(to, sum)| Some((to, (*sum)?))) {
        for &Incoming { from, cost, .. } in graph.moves_into(to) {
            monitor.handle(1)?;
            let is_at_goal = search.registry.node(from).parent().is_none();
            if from != to
                && !is_at_goal
                && sums[from as usize].is_some_and(|far| is_tight(near, cost, far))
            {
                monitor.memory.push(&mut best_moves, (from, to))?;
            }
        }
    }
    Ok(ToGoal { goals, best_moves, counts: OnceLock::new() })
}
