//! Dominance: each key has a front of nodes, none of which is as good as another.
//!
//! A node that is beaten leaves its front and is closed. It stays stored, as paths may go through it.

use smallvec::SmallVec;

use crate::best_first::evaluator::Evaluator;
use crate::best_first::relax::{Expander, Move, Opened, Rating, SearchOf};
use crate::best_first::search::BestFirst;
use crate::registry::fronts::Place;
use crate::registry::layout::Codec;
use crate::registry::node::{Id, Node};
use crate::search::monitor::Monitor;
use crate::vocabulary::cost::{Cost, Sum};
use crate::vocabulary::error::Fault;
use crate::vocabulary::goal::Goal;
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::options::{AnyOptions, Dominance};
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::stats::StopReason;

/// A successor's front, the positions there of the nodes that it beats, and the one that has its very state.
struct Beaten {
    front: Place,
    positions: SmallVec<[usize; 4]>,
    twin: Option<Id>,
}

impl<S, E, G, H, O> Expander<'_, S, E, G, H, O>
where
    S: StateSpace,
    E: Evaluator<S>,
    G: Goal<S::State>,
    O: AnyOptions<S::State, S::Cost>,
{
    /// Gives a successor a new node unless one on its front is as good, and removes those that it
    /// beats. The node is put on the front if it `joins`.
    #[inline]
    pub fn store_on_front<L: Codec<S::State>>(
        &self,
        search: &mut SearchOf<S, E, L>,
        step: Move<'_, S>,
        joins: bool,
        monitor: &mut Monitor,
    ) -> Opened<S, E> {
        let Some(g) = step.parent.g.checked_add(step.cost) else {
            return search
                .set_aside(step.state, step.parent.g, step.cost, &mut monitor.memory)
                .map(|()| None);
        };
        let Some(Beaten { front, positions, twin }) = self.compare(search, &step, g)? else {
            return Ok(None);
        };
        let id = search.registry.len() as Id;
        let rating = self.rate(search, id, twin, &step, g, monitor)?;
        if let Rating::Pruned = rating {
            return Ok(None);
        }
        // Only a stored node may remove others: a free cycle would bring them back for ever.
        monitor.reopened += u64::from(twin.is_some_and(|id| search.registry.node(id).is_closed()));
        for &position in positions.iter().rev() {
            search.registry.node_mut(search.fronts.remove(front, position)).close();
        }
        let is_best_goal =
            O::MAXIMIZES && search.pruning.can_improve(g) && self.problem.is_goal(&step.state);
        monitor.store()?;
        L::forget_pending(&mut search.registry.arena);
        let bytes = L::pack(&mut search.registry.arena, &step.state, &mut monitor.memory)?;
        let node = Node::new(L::make_pending(bytes, step.state).0, step.parent.id, g);
        search.registry.append(node, &mut monitor.memory)?;
        if is_best_goal {
            (search.pruning.incumbent, search.best_goal) = (Some(Sum::exactly(g)), Some(id));
        }
        let entry = Self::note(search, id, true, rating, monitor)?;
        if joins {
            Self::join(search, front, id, monitor)?;
        }
        Ok(entry)
    }

    /// A front is in the order of g, the best first.
    #[inline]
    pub fn join<L: Codec<S::State>>(
        search: &mut SearchOf<S, E, L>,
        front: Place,
        id: Id,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let g = |id: Id| search.registry.node(id).data;
        search.fronts.insert(
            front,
            id,
            |&old| O::OBJECTIVE.is_better(g(old), g(id)),
            &mut monitor.memory,
        )
    }

    /// The front of `state`, and its nodes. `out` is the state that is checked out.
    #[inline(always)]
    pub fn front_of<'a, L: Codec<S::State>>(
        &self,
        search: &'a SearchOf<S, E, L>,
        state: &S::State,
        out: Option<&S::State>,
    ) -> Result<(Place, &'a [Id]), Fault> {
        let rule = self.problem.options.dominance();
        search.fronts.find(rule.hash_key(state) as u32, |id| {
            Ok(rule.have_one_key(&*search.registry.view_beside(out, id)?, state))
        })
    }

    /// Whether the search has a node as good as a successor, whose state has this `form`.
    #[inline]
    pub fn has_as_good<L: Codec<S::State>>(
        &self,
        search: &SearchOf<S, E, L>,
        index: Option<&impl StateIndex<S::State>>,
        step: &Move<'_, S>,
        form: &L::Form<S::State>,
    ) -> Result<bool, Fault> {
        let Some(g) = step.parent.g.checked_add(step.cost) else { return Ok(false) };
        if !(O::HAS_DOMINANCE || O::MAXIMIZES) {
            return Ok(search.registry.find(index, form)?.is_some_and(|id| g >= search.g(id)));
        }
        Ok(self.compare(search, step, g)?.is_none())
    }

    /// What a successor beats on its front; `None` if a node there is as good. Under a depth limit, a
    /// node is as good only if it is no deeper.
    #[inline(always)]
    fn compare<L: Codec<S::State>>(
        &self,
        search: &SearchOf<S, E, L>,
        step: &Move<'_, S>,
        g: S::Cost,
    ) -> Result<Option<Beaten>, Fault> {
        let BestFirst { registry, pruning, .. } = search;
        let (rule, new) = (self.problem.options.dominance(), &*step.state);
        let (place, front) = self.front_of(search, new, step.from)?;
        let state_of = |id| registry.view_beside(step.from, id);
        let new_depth = pruning.depth_after(step.parent.id);
        let depth_of = |id| {
            if search.is_dead_end(id) {
                0
            } else {
                pruning.depths.get(id as usize).copied().unwrap_or(0)
            }
        };
        // The nearest in cost are the most likely to be as good.
        let no_worse = front.partition_point(|&id| !O::OBJECTIVE.is_better(g, search.g(id)));
        for &id in front[..no_worse].iter().rev() {
            let old = &*state_of(id)?;
            if rule.is_as_good(old, new) && depth_of(id) <= new_depth {
                // A closed node may be as good only because free moves lead here, as by waiting.
                let is_free = search.g(id) == g && step.parent.g == g;
                if !(is_free && registry.node(id).is_closed() && !search.is_dead_end(id))
                    || old == new
                {
                    return Ok(None);
                }
            }
        }
        let ties = front[..no_worse].iter().rev().take_while(|&&id| search.g(id) == g).count();
        let mut beaten = Beaten { front: place, positions: SmallVec::new(), twin: None };
        for (position, &id) in (no_worse - ties..).zip(&front[no_worse - ties..]) {
            let old = &*state_of(id)?;
            if rule.is_as_good(new, old)
                && new_depth <= depth_of(id)
                && (position >= no_worse || new_depth < depth_of(id) || !rule.is_as_good(old, new))
            {
                beaten.positions.push(position);
                beaten.twin = if old == new { Some(id) } else { beaten.twin };
            }
        }
        Ok(Some(beaten))
    }
}
