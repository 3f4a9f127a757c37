//! One pass of a beam search: expand a layer into candidates, keep the best, and repeat.

use std::borrow::Cow;

use crate::best_first::beam_layers::{Arrival, BeamPass};
use crate::best_first::evaluator::{Evaluator, Known, Scored};
use crate::best_first::improving::{Incumbent, PassEnd};
use crate::best_first::relax::{Expander, Move};
use crate::best_first::search::Parent;
use crate::memory::account::Host;
use crate::open_list::entry::Entry;
use crate::registry::layout::Codec;
use crate::registry::node::{Id, NO_PARENT};
use crate::search::batch::is_small;
use crate::search::monitor::Monitor;
use crate::search::replay::Replay;
use crate::tuning::{LAYERS_PER_WIDTH, PREFETCH_AHEAD, SAMPLED_NODES};
use crate::vocabulary::context::EstimateContext;
use crate::vocabulary::cost::{Cost, Sum, is_infinite};
use crate::vocabulary::error::Interrupt;
use crate::vocabulary::goal::Goal;
use crate::vocabulary::heuristic::{Context, after_move};
use crate::vocabulary::index::NoIndex;
use crate::vocabulary::options::AnyOptions;
use crate::vocabulary::space::{Heuristic, StateSpace};
use crate::vocabulary::stats::StopReason;
use crate::vocabulary::visit::{expand, representative};

/// A beam holds few states, so an array of all ranks would not pay.
const HASHED: Option<&NoIndex> = None;

/// What a beam works out for a successor before it looks at any registry.
#[derive(Clone, Copy)]
pub struct Preview<C> {
    is_goal: bool,
    estimate: C,
    /// g, f and the priority, unless the estimate is invalid or a sum has no value.
    place: Option<(C, C, f64)>,
}

pub type BeamRules<'a, S, E, G, H, O> = Expander<'a, S, Scored<'a, E, O, true>, G, H, O>;

type Best<S> = Incumbent<<S as StateSpace>::State, <S as StateSpace>::Cost>;
type PassOf<S, L> = BeamPass<<S as StateSpace>::State, <S as StateSpace>::Cost, L>;

impl<S, E, G, H, O> BeamRules<'_, S, E, G, H, O>
where
    S: StateSpace,
    E: Heuristic<S>,
    G: Goal<S::State>,
    O: AnyOptions<S::State, S::Cost>,
{
    /// `expand` expands some of the present layer.
    pub fn run_pass<L: Codec<S::State>>(
        &self,
        pass: &mut PassOf<S, L>,
        incumbent: &mut Best<S>,
        monitor: &mut Monitor,
        expand: impl FnMut(&mut PassOf<S, L>, &mut Monitor) -> Result<(), Interrupt>,
    ) -> Result<PassEnd<S::Cost>, Interrupt> {
        let ended = self.run_layers(pass, incumbent, monitor, expand);
        if let Ok(()) | Err(Interrupt::Stop(_)) = ended {
            self.offer_goal(pass, incumbent, monitor)?;
        }
        ended?;
        let kept = &mut pass.kept;
        if kept.pruning.dropped.is_none() && incumbent.sum().is_none() {
            kept.check_exhausted(HASHED, self.problem.max_cost, &mut monitor.memory)?;
        }
        let is_last = if pass.is_too_narrow {
            (!pass.is_widening).then_some(StopReason::Width)
        } else {
            kept.pruning.hidden
        };
        Ok(PassEnd { unexplored: kept.pruning.dropped, is_last })
    }

    fn run_layers<L: Codec<S::State>>(
        &self,
        pass: &mut PassOf<S, L>,
        incumbent: &mut Best<S>,
        monitor: &mut Monitor,
        mut expand: impl FnMut(&mut PassOf<S, L>, &mut Monitor) -> Result<(), Interrupt>,
    ) -> Result<(), Interrupt> {
        (pass.kept.pruning.objective, pass.candidates.pruning.objective) =
            (O::OBJECTIVE, O::OBJECTIVE);
        while let Some(start) = self.problem.starts.get(pass.kept.seeded) {
            self.prepare_pass(pass, monitor)?;
            let start = representative(self.space, Cow::Borrowed(start));
            let preview = self.preview(&start, Some(S::Cost::ZERO), EstimateContext::NONE);
            monitor.evaluated += 1;
            self.consider(pass, Move::new(Parent::NONE, start, S::Cost::ZERO), preview, monitor)?;
            (pass.kept.seeded, pass.is_choosing) = (pass.kept.seeded + 1, true);
            monitor.handle(1)?;
        }
        pass.kept.is_seeded = true;
        loop {
            if std::mem::take(&mut pass.is_goal_news) {
                monitor.improve(pass.goal.as_ref().and_then(|goal| goal.g.magnitude()))?;
            }
            if pass.is_choosing {
                // The new layer may reopen a node on the goal's path, unless nodes never change.
                if !O::MAXIMIZES {
                    self.offer_goal(pass, incumbent, monitor)?;
                }
                self.choose_layer(pass, monitor)?;
                if pass.kept.selected.is_empty() {
                    return Ok(());
                }
            }
            expand(pass, monitor)?;
            pass.is_choosing = pass.kept.selected.is_empty();
        }
    }

    #[inline]
    pub fn prepare_pass<L: Codec<S::State>>(
        &self,
        pass: &mut PassOf<S, L>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        if !Self::uses_fronts(monitor) {
            pass.kept.registry.prepare(HASHED, monitor)?;
            pass.candidates.registry.prepare(HASHED, monitor)?;
        }
        Ok(())
    }

    /// Expands the next state of the layer.
    #[inline]
    pub fn expand_next<L: Codec<S::State>>(
        &self,
        pass: &mut PassOf<S, L>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        self.prepare_pass(pass, monitor)?;
        let kept = &pass.kept;
        let Some(&parent) = kept.selected.last() else { return Ok(()) };
        monitor.grant(1)?;
        if let Some(later) = kept.selected.iter().nth_back(PREFETCH_AHEAD) {
            kept.registry.node(later.id).parent().inspect(|&id| kept.registry.prefetch_node(id));
        }
        let (state, mut generated) = (kept.registry.view(parent.id)?.into_owned(), 0);
        let result = expand(self.space, &state, &mut generated, |action, next, cost| {
            if self.is_move_back(pass, parent.id, &next) {
                pass.has_met_again = true;
                return Ok(());
            }
            let preview = self.preview(
                &next,
                parent.g.checked_add(cost),
                after_move::<S>(&state, parent.estimate, &action),
            );
            monitor.evaluated += 1;
            self.consider(pass, Move::new(parent, next, cost), preview, monitor)
        });
        self.end_expansion(pass, generated, result, monitor)
    }

    /// Takes the next state off the layer, unless its expansion failed.
    #[inline]
    pub fn end_expansion<L: Codec<S::State>>(
        &self,
        pass: &mut PassOf<S, L>,
        generated: u64,
        result: Result<(), Interrupt>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        if let Some(&parent) = pass.kept.selected.last() {
            pass.kept.count_expansion(parent, generated, monitor);
            if O::MAXIMIZES {
                self.check_gains(&pass.kept, parent.id, &result, monitor)?;
            }
        }
        result.map(|()| _ = pass.kept.selected.pop())
    }

    /// Whether a move from `parent` returns to the state before it, where that is quick to see and
    /// cannot gain.
    #[inline]
    pub fn is_move_back<L: Codec<S::State>>(
        &self,
        pass: &PassOf<S, L>,
        parent: Id,
        next: &S::State,
    ) -> bool {
        !O::MAXIMIZES
            && is_small::<S::State>()
            && pass.kept.registry.state_before(parent) == Some(next)
    }

    /// Rates a state that is reached at the cost `g`. `None` for a dead end.
    #[inline]
    pub fn preview(
        &self,
        state: &S::State,
        g: Option<S::Cost>,
        context: Context<'_, S>,
    ) -> Option<Preview<S::Cost>> {
        let estimate = self
            .evaluator
            .estimate(state, context)
            .filter(|&h| O::MAXIMIZES || !h.is_valid() || !is_infinite(h))?;
        let place = g.filter(|_| estimate.is_valid()).and_then(|g| {
            let f = O::OBJECTIVE.total(g, estimate)?;
            Some((g, f, Evaluator::<S>::priority(&self.evaluator, state, g, estimate, f)))
        });
        Some(Preview { is_goal: self.problem.is_goal(state), estimate, place })
    }

    /// What happens to a successor: a goal may become the incumbent, and another state becomes a
    /// candidate unless it is pruned, has no chance of being kept or was kept already.
    #[inline]
    pub fn consider<L: Codec<S::State>>(
        &self,
        pass: &mut PassOf<S, L>,
        step: Move<'_, S>,
        preview: Option<Preview<S::Cost>>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let Some(Preview { is_goal, estimate, place }) = preview else { return Ok(()) };
        if let Some((g, f, priority)) = place {
            let pruning = &mut pass.candidates.pruning;
            if !pruning.can_improve(f) {
                return Ok(());
            } else if self.problem.max_cost.is_some_and(|max| f.clearly_exceeds(max)) {
                pass.drop_for(StopReason::Cost, f);
                return Ok(());
            }
            if is_goal && pruning.can_improve(g) {
                pruning.incumbent = Some(Sum::exactly(g));
                pass.goal =
                    Some(Arrival { parent: step.parent.id, state: (*step.state).clone(), g });
                pass.is_goal_news = true;
            }
            if is_goal && !(O::MAXIMIZES && pass.candidates.pruning.can_improve(f)) {
                return Ok(());
            } else if pass.is_full_below(priority) {
                pass.drop_for(StopReason::Width, f);
                return Ok(());
            }
        }
        let BeamPass { kept, candidates, .. } = pass;
        L::forget_pending(&mut candidates.registry.arena);
        let bytes = L::pack(&mut candidates.registry.arena, &step.state, &mut monitor.memory)?;
        if self.has_as_good(
            kept,
            HASHED,
            &step,
            L::form(&candidates.registry.arena, bytes, &step.state),
        )? {
            pass.has_met_again = true;
            return Ok(());
        }
        let count = |pass: &PassOf<S, L>| {
            if O::MAXIMIZES { pass.candidates.fronts.len } else { pass.candidates.registry.len() }
        };
        let (before, priority) = (count(pass), place.map_or(0.0, |(.., priority)| priority));
        self.with(Known { estimate: Some(estimate), priority }).relax(
            &mut pass.candidates,
            HASHED,
            step,
            monitor,
        )?;
        // Under dominance a later candidate may remove many, so none can be cut for width before the end.
        if !O::HAS_DOMINANCE && count(pass) > before {
            pass.note_priority(priority, &mut monitor.memory)?;
        }
        Ok(())
    }

    /// Replays the path to the best new goal, and makes it the incumbent if it keeps to the limits.
    fn offer_goal<L: Codec<S::State>>(
        &self,
        pass: &mut PassOf<S, L>,
        incumbent: &mut Best<S>,
        monitor: &Monitor,
    ) -> Result<(), Interrupt> {
        if let Some((states, Arrival { g, .. })) = pass.path_to_goal()?.zip(pass.goal.take()) {
            if let Some(reason) = incumbent.offer(
                states,
                g,
                &Replay::of(self.space, self.problem, &monitor.limits),
            )? {
                pass.drop_for(reason, g);
            }
            pass.candidates.pruning.incumbent = incumbent.sum();
        }
        Ok(())
    }

    /// Keeps the best candidates as the next layer, and drops the others.
    fn choose_layer<L: Codec<S::State>>(
        &self,
        pass: &mut PassOf<S, L>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        pass.make_room(monitor);
        while pass.kept.selected.len() < pass.width {
            if !Self::uses_fronts(monitor) {
                pass.kept.registry.prepare(HASHED, monitor)?;
            }
            let Some(best) = pass.candidates.peek(monitor)? else { break };
            if O::OBJECTIVE
                .total(pass.candidates.g(best.id), best.estimate)
                .is_none_or(|f| pass.candidates.pruning.can_improve(f))
            {
                self.keep(pass, best, monitor)?;
            }
            pass.candidates.close(best);
            monitor.handle(1)?;
        }
        pass.drop_candidates(monitor);
        pass.kept.selected.reverse();
        (pass.is_choosing, pass.depth) = (false, pass.depth + 1);
        pass.drop_dead_branches(monitor)?;
        // The new layer joins the fronts only now, since its states were compared as candidates.
        if Self::uses_fronts(monitor) {
            // While no state has been met twice, a sample is enough to show the first that is.
            let (step, kept) =
                (if pass.is_collecting() { SAMPLED_NODES } else { 1 }, &mut pass.kept);
            let first =
                if kept.fronts.len == 0 { 0 } else { kept.registry.len() - kept.selected.len() };
            for id in (first.next_multiple_of(step) as Id..kept.registry.len() as Id).step_by(step)
            {
                let front = self.front_of(kept, &*kept.registry.view(id)?, None)?.0;
                Self::join(kept, front, id, monitor)?;
            }
        }

        // On an endless space a narrow beam may never end, and a wider one must get its turn.
        let stalled = pass.depth - pass.record.map_or(0, |(_, depth)| depth);
        let is_lost = stalled > pass.width.saturating_mul(LAYERS_PER_WIDTH.0)
            || pass.depth > pass.width.saturating_mul(LAYERS_PER_WIDTH.1);
        let reason = match monitor.descend(pass.depth) {
            Ok(()) if pass.is_widening && pass.is_too_narrow && is_lost => StopReason::Width,
            Ok(()) => return Ok(()),
            Err(reason) => reason,
        };
        while let Some(Parent { g, estimate, .. }) = pass.kept.selected.pop() {
            pass.drop_for(reason, O::OBJECTIVE.total(g, estimate).unwrap_or(g));
        }
        Ok(())
    }

    /// Copies a candidate to the kept states and to the next layer.
    fn keep<L: Codec<S::State>>(
        &self,
        pass: &mut PassOf<S, L>,
        Entry { priority, estimate, id }: Entry<f64, S::Cost>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let BeamPass { kept, candidates, .. } = pass;
        let (g, reopened) = (candidates.g(id), monitor.reopened);
        let parent =
            Parent { id: candidates.registry.node(id).parent().unwrap_or(NO_PARENT), g, estimate };
        let step = Move::new(parent, candidates.registry.view(id)?, S::Cost::ZERO);
        let rules = self.with(Known { estimate: Some(estimate), priority });
        let entry = match Self::uses_fronts(monitor) {
            true => rules.store_on_front(kept, step, false, monitor)?,
            false => rules.store(kept, HASHED, step, monitor)?,
        };
        // No kept node is asked for its estimate again.
        kept.estimates.first.clear();
        if let Some(Entry { id, .. }) = entry {
            kept.registry.node_mut(id).close();
            monitor.memory.push(&mut kept.selected, Parent { id, g, estimate })?;
        }
        pass.has_met_again |= monitor.reopened > reopened || kept.fronts.removed > 0;
        let progress = if O::HAS_SCORE { priority } else { estimate.magnitude().unwrap_or(0.0) };
        if pass.record.is_none_or(|(record, _)| progress < record) {
            pass.record = Some((progress, pass.depth));
        }
        Ok(())
    }
}
