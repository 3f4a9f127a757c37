//! What happens to a successor in a best-first search.

use std::borrow::Cow;

use crate::best_first::evaluator::Evaluator;
use crate::best_first::search::{BestFirst, Parent, Pruning};
use crate::open_list::entry::Entry;
use crate::registry::layout::Codec;
use crate::registry::node::{Id, Node};
use crate::registry::table::Registry;
use crate::search::monitor::Monitor;
use crate::vocabulary::context::EstimateContext;
use crate::vocabulary::cost::{Cost, Sum, is_infinite, least};
use crate::vocabulary::error::{Error, Interrupt};
use crate::vocabulary::goal::Goal;
use crate::vocabulary::heuristic::after_move;
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::options::{AnyOptions, Options};
use crate::vocabulary::query::ProblemOf;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::stats::StopReason;

/// The rules of a search of one problem, in the order that `evaluator` sets.
pub struct Expander<'a, S: StateSpace, E, G, H, O = Options> {
    pub space: &'a S,
    pub problem: &'a ProblemOf<S, G, H, O>,
    pub evaluator: E,
}

pub type SearchOf<S, E, L> =
    BestFirst<<S as StateSpace>::State, <S as StateSpace>::Cost, L, <E as Evaluator<S>>::Priority>;

pub type Opened<S, E, Failure = Interrupt> =
    Result<Option<Entry<<E as Evaluator<S>>::Priority, <S as StateSpace>::Cost>>, Failure>;

/// A move on its way to the registry.
pub struct Move<'a, S: StateSpace> {
    pub parent: Parent<S::Cost>,
    /// The parent's state, if it is checked out.
    pub from: Option<&'a S::State>,
    pub action: Option<&'a S::Action>,
    pub state: Cow<'a, S::State>,
    pub cost: S::Cost,
}

impl<'a, S: StateSpace> Move<'a, S> {
    #[inline]
    pub fn new(parent: Parent<S::Cost>, state: Cow<'a, S::State>, cost: S::Cost) -> Self {
        Self { parent, from: None, action: None, state, cost }
    }
}

/// What is to become of a successor that no known node makes useless.
pub enum Rating<P, C> {
    Open { priority: P, estimate: C },
    DeadEnd,
    Pruned,
}

impl<'a, S: StateSpace, E, G, H, O> Expander<'a, S, E, G, H, O> {
    #[inline]
    pub fn with<F>(&self, evaluator: F) -> Expander<'a, S, F, G, H, O> {
        Expander { space: self.space, problem: self.problem, evaluator }
    }
}

impl<S, E, G, H, O> Expander<'_, S, E, G, H, O>
where
    S: StateSpace,
    E: Evaluator<S>,
    G: Goal<S::State>,
    O: AnyOptions<S::State, S::Cost>,
{
    /// Whether a state may have several nodes, none of which ever changes. A gain that reopened a
    /// node could make it its own ancestor. And a greedy search must keep a short way to a state
    /// beside a cheap one, if it is to find any path within a depth limit.
    #[inline(always)]
    pub fn uses_fronts(monitor: &Monitor) -> bool {
        O::HAS_DOMINANCE || O::MAXIMIZES || (!E::REOPENS && monitor.limits.depth != usize::MAX)
    }

    /// Opens a successor, unless a way as good is known or a rule prunes it. Gives its node if so.
    #[inline(always)]
    pub fn relax<L: Codec<S::State>>(
        &self,
        search: &mut SearchOf<S, E, L>,
        ranking: Option<&impl StateIndex<S::State>>,
        step: Move<'_, S>,
        monitor: &mut Monitor,
    ) -> Result<Option<Id>, Interrupt> {
        let Some(entry) = self.store(search, ranking, step, monitor)? else { return Ok(None) };
        search.open.push(entry, monitor)?;
        Ok(Some(entry.id))
    }

    /// All of `relax` but the open list. Without fronts a state has one node, which a cheaper way to
    /// it changes.
    #[inline(always)]
    pub fn store<L: Codec<S::State>>(
        &self,
        search: &mut SearchOf<S, E, L>,
        ranking: Option<&impl StateIndex<S::State>>,
        step: Move<'_, S>,
        monitor: &mut Monitor,
    ) -> Opened<S, E> {
        if Self::uses_fronts(monitor) {
            return self.store_on_front(search, step, true, monitor);
        }
        L::forget_pending(&mut search.registry.arena);
        let bytes = L::pack(&mut search.registry.arena, &step.state, &mut monitor.memory)?;
        let key = Registry::<_, (), true, L>::key(
            ranking,
            L::form(&search.registry.arena, bytes.clone(), &step.state),
        );
        let (registry, parent) = (&search.registry, step.parent);
        let form = L::form(&registry.arena, bytes.clone(), &step.state);
        let Some(place) = registry.locate_beside(step.from, ranking.is_some(), key, form) else {
            step.from.inspect(|from| search.registry.restore(from));
            return Err(search.registry.blame(ranking, step.state.into_owned()).into());
        };
        let (known, sum) =
            (place.id().map(|id| registry.node(id)), parent.g.checked_add(step.cost));
        if known.is_some_and(|known| sum.unwrap_or(parent.g) >= known.data) {
            return Ok(None);
        }
        let Some(g) = sum else {
            return search
                .set_aside(
                    Cow::Owned(step.state.into_owned()),
                    parent.g,
                    step.cost,
                    &mut monitor.memory,
                )
                .map(|()| None);
        };
        let was_closed = known.is_some_and(|known| known.is_closed());
        let id = place.id().unwrap_or(registry.len() as Id);
        let rating = self.rate(search, id, place.id(), &step, g, monitor)?;
        match rating {
            Rating::Pruned => return Ok(None),
            Rating::Open { estimate, .. }
                if !E::REOPENS && was_closed && self.problem.max_cost.is_none() =>
            {
                g.checked_add(estimate).inspect(|&f| search.pruning.drop(f));
                return Ok(None);
            }
            _ if place.is_free() => {
                monitor.store()?;
                step.from
                    .filter(|_| search.registry.is_full())
                    .inspect(|from| search.registry.restore(from));
                let node = Node::new(L::make_pending(bytes, step.state).0, parent.id, g);
                search.registry.insert(place, key, node, &mut monitor.memory)?;
            }
            _ => {
                monitor.reopened += u64::from(was_closed);
                search.registry.node_mut(id).reopen(parent.id, g);
            }
        }
        Ok(Self::note(search, id, place.is_free(), rating, monitor)?)
    }

    /// Estimates and prunes a successor that would be the node `id`. If its state has or had a node,
    /// `twin` is that, and the heuristic is not asked again.
    #[inline(always)]
    pub fn rate<L: Codec<S::State>>(
        &self,
        search: &mut SearchOf<S, E, L>,
        id: Id,
        twin: Option<Id>,
        step: &Move<'_, S>,
        g: S::Cost,
        monitor: &mut Monitor,
    ) -> Result<Rating<E::Priority, S::Cost>, Interrupt> {
        let (state, parent) = (&*step.state, step.parent);
        self.space.prefetch(state);
        let estimate = match twin {
            _ if E::IS_BLIND => S::Cost::ZERO,
            Some(twin) if E::ASKS_HEURISTIC => search.estimates[twin as usize],
            _ => {
                monitor.evaluated += u64::from(E::ASKS_HEURISTIC);
                let last = step.action.and_then(|action| {
                    Some((step.from.or_else(|| search.registry.plain(parent.id))?, action))
                });
                let context = last.map_or(EstimateContext::NONE, |(from, action)| {
                    after_move::<S>(from, parent.estimate, action)
                });
                match self.evaluator.estimate(state, context) {
                    Some(h) if !h.is_valid() => {
                        return Err(Error::invalid_estimate(state.clone(), h).into());
                    }
                    Some(h) if O::MAXIMIZES || !is_infinite(h) => h,
                    _ => return Ok(Rating::DeadEnd),
                }
            }
        };
        let Some(f) = O::OBJECTIVE.total(g, estimate) else {
            return search
                .set_aside(Cow::Owned(state.clone()), g, estimate, &mut monitor.memory)
                .map(|()| Rating::Pruned);
        };
        if search.pruning.is_on && !search.pruning.admit(parent.id, id, step.cost, f, monitor)? {
            return Ok(Rating::Pruned);
        }
        Ok(Rating::Open { priority: self.evaluator.priority(state, g, estimate, f), estimate })
    }

    /// Remembers the rating of a node that has just been stored or changed, and gives its entry.
    #[inline(always)]
    pub fn note<L: Codec<S::State>>(
        search: &mut SearchOf<S, E, L>,
        id: Id,
        is_new: bool,
        rating: Rating<E::Priority, S::Cost>,
        monitor: &mut Monitor,
    ) -> Opened<S, E, StopReason> {
        let Rating::Open { priority, estimate } = rating else {
            search.registry.node_mut(id).make_dead_end(id, S::Cost::ZERO);
            return search.estimates.push(S::Cost::ZERO, &mut monitor.memory).map(|()| None);
        };
        if is_new && !E::IS_BLIND {
            search.estimates.push(estimate, &mut monitor.memory)?;
            if search.nearest.is_none_or(|(lowest, _)| estimate < lowest) {
                search.nearest = Some((estimate, id));
            }
        }
        Ok(Some(Entry { priority, estimate, id }))
    }
}

impl<C: Cost> Pruning<C> {
    /// Refuses a successor that cannot beat the incumbent, or is too deep. The cheapest path might go
    /// through the latter, so nothing that costs more than its `f` can be proved any more.
    #[inline(never)]
    fn admit(
        &mut self,
        parent: Id,
        id: Id,
        cost: C,
        f: C,
        monitor: &mut Monitor,
    ) -> Result<bool, StopReason> {
        if !self.can_improve(f) {
            return Ok(false);
        }
        if monitor.limits.depth != usize::MAX {
            let depth = self.depth_after(parent);
            if depth as usize > monitor.limits.depth {
                let is_within = self.ceiling.is_none_or(|ceiling| !f.clearly_exceeds(ceiling));
                if is_within && self.needs_proof {
                    self.ceiling = least(self.ceiling, f);
                }
                self.hide(if is_within { StopReason::Depth } else { StopReason::Cost }, f);
                return Ok(false);
            }
            monitor.memory.set(&mut self.depths, id as usize, depth)?;
        }
        if C::ROUNDS && self.tracks_sums {
            let before = self.sums.get(parent as usize).copied().unwrap_or(Sum::exactly(C::ZERO));
            monitor.memory.set(
                &mut self.sums,
                id as usize,
                cost.add_to(before).unwrap_or(before),
            )?;
        }
        Ok(true)
    }

    /// The depth of a child of `parent`; 0 if depths are not kept.
    #[inline]
    pub fn depth_after(&self, parent: Id) -> u32 {
        self.depths.get(parent as usize).map_or(0, |depth| depth + 1)
    }
}
