//! Dominance: each key has a front of nodes, none of which is as good as another.
//!
//! A node that is beaten leaves its front and is closed. It stays stored, as paths may go through it.

use std::borrow::Cow;
use std::hint::select_unpredictable;

use smallvec::SmallVec;

use crate::best_first::evaluator::Evaluator;
use crate::best_first::relax::{Expander, Move, Opened, Rating, SearchOf};
use crate::best_first::search::Pruning;
use crate::registry::fronts::Place;
use crate::registry::layout::Codec;
use crate::registry::node::{Id, Node};
use crate::registry::table::Registry;
use crate::search::monitor::Monitor;
use crate::vocabulary::cost::{Cost, Sum};
use crate::vocabulary::error::Fault;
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
    ) -> Opened<S, E> {
        let (hash, count) = (self.hash_key(&step.state), search.registry.len());
        let entry = self.store_off_front(search, hash, step, monitor)?;
        if search.registry.len() > count {
            search.fronts.push(hash, &mut monitor.memory)?;
        }
        Ok(entry)
    }

    #[inline]
    pub fn hash_key(&self, state: &S::State) -> u32 {
        self.problem.options.dominance().hash_key(state) as u32
    }

    /// All of `store_on_front` but putting the new node on its front.
    #[inline]
    pub fn store_off_front<L: Codec<S::State>>(
        &self,
        search: &mut SearchOf<S, E, L>,
        hash: u32,
        step: Move<'_, S>,
        monitor: &mut Monitor,
    ) -> Opened<S, E> {
        let Some(g) = step.parent.g.checked_add(step.cost) else {
            return search
                .set_aside(step.state, step.parent.g, step.cost, &mut monitor.memory)
                .map(|()| None);
        };
        // A closed node may share its front with one that it beats, so none goes before all are seen.
        let (mut beaten, mut twin) = (SmallVec::<[Place; 4]>::new(), None);
        for place in search.fronts.iter(hash) {
            match self.standing(&search.registry, &search.pruning, place.id, &step, g)? {
                Standing::AsGood => return Ok(None),
                Standing::Apart => {}
                Standing::Beaten { is_twin } => {
                    twin = if is_twin { Some(place.id) } else { twin };
                    beaten.push(place);
                }
            }
        }
        let id = search.registry.len() as Id;
        let rating = self.rate(search, id, twin, &step, g, monitor)?;
        if let Rating::Pruned = rating {
            return Ok(None);
        }
        // Only a stored node may remove others: a free cycle would bring them back for ever.
        monitor.reopened += u64::from(twin.is_some_and(|id| search.registry.node(id).is_closed()));
        while let Some(place) = beaten.pop() {
            search.registry.node_mut(place.id).close();
            search.fronts.remove(place);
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
        for Place { id, .. } in search.fronts.iter(self.hash_key(&step.state)) {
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
        // On a long front neither order is likely, but a refusal is.
        let is_cheaper = O::OBJECTIVE.is_better(g, node.data);
        let (first, second) = select_unpredictable(is_cheaper, (new, old), (old, new));
        let is_tie = g == node.data;
        if !rule.have_one_key(old, new) {
            return Ok(Standing::Apart);
        }
        let holds = rule.is_as_good(first, second);
        if !holds && !is_tie {
            return Ok(Standing::Apart);
        }
        let is_dead_end = node.parent() == Some(id);
        let new_depth = pruning.depth_after(step.parent.id);
        let old_depth =
            if is_dead_end { 0 } else { pruning.depths.get(id as usize).copied().unwrap_or(0) };
        Ok(if holds && !is_cheaper && old_depth <= new_depth {
            // A closed node may be as good only because free moves lead here, as by waiting.
            let may_lead_here = is_tie && step.parent.g == g && node.is_closed() && !is_dead_end;
            if may_lead_here && old != new { Standing::Apart } else { Standing::AsGood }
        } else if new_depth <= old_depth && (is_cheaper || is_tie && rule.is_as_good(new, old)) {
            Standing::Beaten { is_twin: old == new }
        } else {
            Standing::Apart
        })
    }
}
