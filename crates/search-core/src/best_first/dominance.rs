//! Dominance: each key has a front of nodes, none of which is as good as another.
//!
//! A node that is beaten leaves its front and is closed. It stays stored, as paths may go through it.

use std::borrow::Cow;

use crate::best_first::evaluator::Evaluator;
use crate::best_first::relax::{Expander, Move, Rating, SearchOf};
use crate::best_first::search::Pruning;
use crate::open_list::entry::Entry;
use crate::registry::fronts::Visit;
use crate::registry::layout::Codec;
use crate::registry::node::{Id, NO_PARENT, Node};
use crate::registry::table::Registry;
use crate::search::monitor::Monitor;
use crate::vocabulary::cost::{Cost, Sum};
use crate::vocabulary::error::{Fault, Interrupt};
use crate::vocabulary::goal::Goal;
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::options::{AnyOptions, Dominance};
use crate::vocabulary::space::StateSpace;

/// How a node on a front compares with a successor.
#[derive(PartialEq)]
enum Standing {
    AsGood,
    Beaten { is_twin: bool },
    Apart,
}

impl<S, E, G, H, O> Expander<'_, S, E, G, H, O>
where
    S: StateSpace,
    E: Evaluator<S>,
    G: Goal<S::State>,
    O: AnyOptions<S::State, S::Cost>,
{
    /// Gives a successor a new node unless one on its front is as good, and removes those that it beats.
    #[inline]
    pub fn store_on_front<L: Codec<S::State>>(
        &self,
        search: &mut SearchOf<S, E, L>,
        step: Move<'_, S>,
        monitor: &mut Monitor,
    ) -> Result<Option<Entry<E::Priority, S::Cost>>, Interrupt> {
        let Some(g) = step.parent.g.checked_add(step.cost) else {
            return search
                .set_aside(step.state, step.parent.g, step.cost, &mut monitor.memory)
                .map(|()| None);
        };
        let (hash, mut twin) =
            (self.problem.options.dominance().hash_key(&step.state) as u32, None);
        let SearchOf::<S, E, L> { fronts, registry, pruning, .. } = search;
        let is_kept =
            fronts.walk(hash, |id| match self.standing(registry, pruning, id, &step, g)? {
                Standing::AsGood => Ok::<_, Fault>(Visit::Stop),
                Standing::Apart => Ok(Visit::Keep),
                Standing::Beaten { is_twin } => {
                    if is_twin {
                        twin = Some(id);
                        monitor.reopened += u64::from(registry.node(id).is_closed());
                    }
                    registry.node_mut(id).close();
                    Ok(Visit::Remove)
                }
            })?;
        let id = search.registry.len() as Id;
        let rating =
            if is_kept { self.rate(search, id, twin, &step, g, monitor)? } else { Rating::Pruned };
        if let Rating::Pruned = rating {
            return Ok(None);
        }
        let is_best_goal =
            O::MAXIMIZES && search.pruning.can_improve(g) && self.problem.is_goal(&step.state);
        monitor.store()?;
        L::forget_pending(&mut search.registry.arena);
        let bytes = L::pack(&mut search.registry.arena, &step.state, &mut monitor.memory)?;
        let node = Node::new(L::make_pending(bytes, step.state).0, step.parent.id, g);
        search.registry.append(node, &mut monitor.memory)?;
        search.fronts.push(hash, &mut monitor.memory)?;
        if is_best_goal {
            (search.pruning.incumbent, search.best_goal) = (Some(Sum::exactly(g)), Some(id));
        }
        Ok(Self::note(search, id, true, rating, monitor)?)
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
        for id in search.fronts.iter(self.problem.options.dominance().hash_key(&step.state) as u32)
        {
            if self.standing(&search.registry, &search.pruning, id, step, g)? == Standing::AsGood {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Under a depth limit, a node is as good only if it is no deeper.
    #[inline(always)]
    fn standing<L: Codec<S::State>>(
        &self,
        registry: &Registry<S::State, S::Cost, true, L>,
        pruning: &Pruning<S::Cost>,
        id: Id,
        step: &Move<'_, S>,
        g: S::Cost,
    ) -> Result<Standing, Fault> {
        let (rule, new, node) = (self.problem.options.dominance(), &*step.state, registry.node(id));
        let old = &*registry
            .stand_in(id, step.from)
            .map_or_else(|| registry.view(id), |from| Ok(Cow::Borrowed(from)))?;
        let is_dead_end = node.parent() == Some(id);
        let new_depth = pruning.depth_after(step.parent.id);
        let old_depth =
            if is_dead_end { 0 } else { pruning.depths.get(id as usize).copied().unwrap_or(0) };
        // A state may be as good as another only because free moves lead there, as by waiting.
        let leads_there = || {
            let is_free = O::HAS_DOMINANCE
                && node.data == g
                && step.parent.g == g
                && step.parent.id != NO_PARENT;
            let ancestors = || {
                registry
                    .ancestry(step.parent.id)
                    .take_while(|&at| at >= id && registry.node(at).data == g)
            };
            is_free && node.is_closed() && old != new && ancestors().any(|at| at == id)
        };
        Ok(if !rule.have_one_key(old, new) {
            Standing::Apart
        } else if !O::OBJECTIVE.is_better(g, node.data)
            && old_depth <= new_depth
            && rule.is_as_good(old, new)
        {
            if leads_there() { Standing::Apart } else { Standing::AsGood }
        } else if !O::OBJECTIVE.is_better(node.data, g)
            && new_depth <= old_depth
            && rule.is_as_good(new, old)
        {
            Standing::Beaten { is_twin: old == new }
        } else {
            Standing::Apart
        })
    }
}
