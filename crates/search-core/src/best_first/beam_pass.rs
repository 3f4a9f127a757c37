//! One pass of a beam search: expand a layer into candidates, keep the best, and repeat.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::fmt::Debug;

use crate::best_first::evaluator::{Evaluator, Known, Scored};
use crate::best_first::improving::{Incumbent, Pass, PassEnd};
use crate::best_first::search::{BestFirst, Live, Move, Parent};
use crate::memory::account::{Host, Memory};
use crate::memory::pool::{Exchange, Reusable};
use crate::registry::layout::{Codec, Layout};
use crate::registry::node::{Id, NO_PARENT};
use crate::registry::table::Registry;
use crate::search::batch::is_small;
use crate::search::engine::Run;
use crate::search::monitor::Monitor;
use crate::tuning::{LAYERS_PER_WIDTH, PREFETCH_AHEAD};
use crate::vocabulary::context::EstimateContext;
use crate::vocabulary::cost::{Cost, least};
use crate::vocabulary::error::Interrupt;
use crate::vocabulary::goal::Goal;
use crate::vocabulary::heuristic::{Context, after_move};
use crate::vocabulary::index::NoIndex;
use crate::vocabulary::query::ProblemOf;
use crate::vocabulary::score::Score;
use crate::vocabulary::space::{Heuristic, StateSpace};
use crate::vocabulary::stats::StopReason;
use crate::vocabulary::visit::{expand, representative};

/// A beam holds few states, so an array of all ranks would not pay.
const HASHED: Option<&NoIndex> = None;

pub struct BeamPass<T, C, L: Layout> {
    pub width: usize,
    pub is_widening: bool,
    /// The states kept so far. Its selected nodes are the layer that is being expanded.
    pub kept: BestFirst<T, C, L, f64>,
    /// The successors of that layer. Their parents are nodes of `kept`.
    candidates: BestFirst<T, C, L, f64>,
    /// The lowest priorities among the candidates, at most `width` of them.
    lowest: BinaryHeap<Priority>,
    is_choosing: bool,
    /// Whether a state was dropped for lack of width.
    is_too_narrow: bool,
    depth: usize,
    /// The best score or estimate of any layer's first state, and that layer's depth.
    record: Option<(f64, usize)>,
}

/// What a beam works out for a successor before it looks at any registry.
#[derive(Clone, Copy)]
pub struct Rating<C> {
    is_goal: bool,
    estimate: Option<C>,
    /// f and the priority, unless the state is a dead end or a sum has no value.
    place: Option<(C, f64)>,
}

/// The rules of a beam for one problem.
pub struct BeamRules<'a, S: StateSpace, E, G, H, O> {
    pub space: &'a S,
    pub problem: &'a ProblemOf<S, G, H, O>,
    pub evaluator: Scored<'a, E, O, true>,
}

type Best<S> = Incumbent<<S as StateSpace>::State, <S as StateSpace>::Cost>;
type PassOf<S, L> = BeamPass<<S as StateSpace>::State, <S as StateSpace>::Cost, L>;

impl<S, E, G, H, O> BeamRules<'_, S, E, G, H, O>
where
    S: StateSpace,
    E: Heuristic<S>,
    G: Goal<S::State>,
    O: Score<S::State, S::Cost>,
{
    pub fn run_pass<L: Codec<S::State>>(
        &self,
        pass: &mut PassOf<S, L>,
        incumbent: &mut Best<S>,
        monitor: &mut Monitor,
        mut expand: impl FnMut(&mut PassOf<S, L>, &mut Best<S>, &mut Monitor) -> Result<(), Interrupt>,
    ) -> Result<PassEnd<S::Cost>, Interrupt> {
        if !pass.kept.is_seeded {
            pass.kept.registry.prepare(HASHED, monitor)?;
            pass.prepare(monitor)?;
            pass.candidates.incumbent = incumbent.cost();
            for start in &self.problem.starts {
                let start = representative(self.space, Cow::Borrowed(start));
                let rating = self.rate(&start, Some(S::Cost::ZERO), EstimateContext::NONE);
                self.consider(
                    pass,
                    incumbent,
                    (Parent::NONE, start, S::Cost::ZERO),
                    rating,
                    monitor,
                )?;
            }
            (pass.kept.is_seeded, pass.candidates.is_seeded, pass.is_choosing) = (true, true, true);
        }
        loop {
            incumbent.announce(monitor)?;
            if pass.is_choosing {
                pass.choose_layer(O::IS_GIVEN, monitor)?;
                if pass.kept.selected.is_empty() {
                    return pass.end(incumbent.cost(), self.problem.max_cost, monitor);
                }
            }
            pass.prepare(monitor)?;
            expand(pass, incumbent, monitor)?;
            pass.is_choosing = pass.kept.selected.is_empty();
        }
    }

    /// Expands the next state of the layer.
    #[inline]
    pub fn expand_next<L: Codec<S::State>>(
        &self,
        pass: &mut PassOf<S, L>,
        incumbent: &mut Best<S>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let kept = &mut pass.kept;
        let Some(&parent) = kept.selected.last() else { return Ok(()) };
        monitor.grant(1)?;
        if let Some(later) = kept.selected.iter().nth_back(PREFETCH_AHEAD) {
            kept.registry.node(later.id).parent().inspect(|&id| kept.registry.prefetch_node(id));
        }
        let state = kept.registry.check_out(parent.id)?;
        kept.registry.restore(&state);
        let mut generated = 0;
        let result = expand(self.space, &state, &mut generated, |action, next, cost| {
            if is_move_back(&pass.kept.registry, parent.id, &next) {
                return Ok(());
            }
            let context = after_move::<S>(&state, parent.estimate, &action);
            let rating = self.rate(&next, parent.g.checked_add(cost), context);
            self.consider(pass, incumbent, (parent, next, cost), rating, monitor)
        });
        pass.kept.registry.check_in(state);
        pass.kept.count_expansion(parent, generated, monitor);
        result?;
        pass.kept.selected.pop();
        Ok(())
    }

    /// Rates a state that is reached at the cost `g`.
    #[inline]
    pub fn rate(
        &self,
        state: &S::State,
        g: Option<S::Cost>,
        context: Context<'_, S>,
    ) -> Rating<S::Cost> {
        let estimate = self.evaluator.estimate(state, context);
        let place = g.zip(estimate.filter(|h| h.is_valid())).and_then(|(g, h)| {
            let f = g.checked_add(h)?;
            Some((f, Evaluator::<S>::priority(&self.evaluator, Some(state), g, h, f)))
        });
        Rating { is_goal: self.problem.is_goal(state), estimate, place }
    }

    /// What happens to a successor: a goal may become the incumbent, and another state becomes a
    /// candidate unless it is pruned, has no chance of being kept or was kept already.
    #[inline]
    pub fn consider<L: Codec<S::State>>(
        &self,
        pass: &mut PassOf<S, L>,
        incumbent: &mut Best<S>,
        (parent, state, cost): (Parent<S::Cost>, Cow<'_, S::State>, S::Cost),
        Rating { is_goal, estimate, place }: Rating<S::Cost>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let g = parent.g.checked_add(cost);
        if let Some((f, priority)) = place {
            if pass.candidates.incumbent.is_some_and(|best| !best.clearly_exceeds(f)) {
                return Ok(());
            } else if self.problem.max_cost.is_some_and(|max| f.clearly_exceeds(max)) {
                pass.drop_for(StopReason::Cost, f);
                return Ok(());
            } else if is_goal {
                return self.reach_goal(pass, incumbent, (parent, state.into_owned(), f), monitor);
            } else if pass.is_full_below(priority) {
                pass.drop_for(StopReason::Width, f);
                return Ok(());
            }
        }
        let BeamPass { kept, candidates, .. } = pass;
        L::forget_pending(&mut candidates.registry.arena);
        let bytes = L::pack(&mut candidates.registry.arena, &state, &mut monitor.memory)?;
        let (pending, state) = L::make_pending(bytes, state);
        let form = L::pending(&candidates.registry.arena, &pending);
        let key = L::hash(form);
        let earlier = kept.registry.probe(false, key, form)?.id();
        if earlier.is_some_and(|id| g.unwrap_or(parent.g) >= kept.g(id)) {
            return Ok(());
        }
        let priority = place.map_or(0.0, |(_, priority)| priority);
        let (rules, count) =
            ((self.space, &Known { estimate, priority }, false), candidates.registry.len());
        let live = Live { parent: None, action: None, state: state.as_deref() };
        candidates.relax(rules, Move { pending, key, cost, parent }, live, monitor)?;
        if pass.candidates.registry.len() > count {
            pass.note_priority(priority, &mut monitor.memory)?;
        }
        Ok(())
    }

    #[cold]
    fn reach_goal<L: Codec<S::State>>(
        &self,
        pass: &mut PassOf<S, L>,
        incumbent: &mut Best<S>,
        (parent, goal, f): (Parent<S::Cost>, S::State, S::Cost),
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let mut states = match parent.id {
            NO_PARENT => Vec::new(),
            id => pass.kept.registry.path_to(id)?,
        };
        states.push(goal);
        if !incumbent.offer(states, (self.space, self.problem), monitor)? {
            pass.drop_for(StopReason::Depth, f);
        }
        pass.candidates.incumbent = incumbent.cost();
        Ok(())
    }
}

/// Whether a move from `parent` returns to the state before it, where that is quick to see.
#[inline]
pub fn is_move_back<T: Eq, C, L: Layout>(
    kept: &Registry<T, C, true, L>,
    parent: Id,
    next: &T,
) -> bool {
    is_small::<T>() && kept.state_before(parent) == Some(next)
}

impl<T: Clone + Debug, C: Cost, L: Codec<T>> BeamPass<T, C, L> {
    /// Readies the candidates for an expansion.
    #[inline]
    pub fn prepare(&mut self, monitor: &mut Monitor) -> Result<(), Interrupt> {
        self.candidates.registry.prepare(HASHED, monitor)
    }

    /// Whether `width` candidates already have a lower priority.
    #[inline]
    fn is_full_below(&self, priority: f64) -> bool {
        self.lowest.len() >= self.width && self.lowest.peek().is_some_and(|last| priority > last.0)
    }

    #[inline]
    fn note_priority(&mut self, priority: f64, memory: &mut Memory) -> Result<(), StopReason> {
        if self.lowest.len() < self.width {
            if self.lowest.len() == self.lowest.capacity() {
                let mut buffer = std::mem::take(&mut self.lowest).into_vec();
                memory.reserve(&mut buffer, 1)?;
                self.lowest = buffer.into();
            }
            self.lowest.push(Priority(priority));
        } else if let Some(mut last) = self.lowest.peek_mut().filter(|last| priority < last.0) {
            last.0 = priority;
        }
        Ok(())
    }

    #[inline]
    fn drop_for(&mut self, reason: StopReason, f: C) {
        self.kept.dropped = least(self.kept.dropped, f);
        match reason {
            StopReason::Width => self.is_too_narrow = true,
            StopReason::Depth => self.kept.hidden = Some(reason),
            _ => self.kept.hidden = self.kept.hidden.or(Some(reason)),
        }
    }

    /// Keeps the best candidates as the next layer, and drops the others.
    fn choose_layer(&mut self, has_score: bool, monitor: &mut Monitor) -> Result<(), Interrupt> {
        while self.kept.selected.len() < self.width {
            self.kept.registry.prepare(HASHED, monitor)?;
            let Some(best) = self.candidates.peek(monitor)? else { break };
            let (g, h) = (self.candidates.g(best.id), best.estimate);
            let incumbent = self.candidates.incumbent.zip(g.checked_add(h));
            if incumbent.is_none_or(|(cost, f)| cost.clearly_exceeds(f)) {
                self.keep(best.id, h, monitor)?;
                let progress = if has_score { best.priority } else { h.magnitude().unwrap_or(0.0) };
                if self.record.is_none_or(|(record, _)| progress < record) {
                    self.record = Some((progress, self.depth));
                }
            }
            self.candidates.close(best);
            monitor.handle(1)?;
        }
        if let Some(f) = self.candidates.lower_bound(false) {
            self.drop_for(StopReason::Width, f);
        }
        self.kept.overflowed.append(&mut self.candidates.overflowed);
        self.candidates.clear(monitor);
        self.candidates.is_seeded = true;
        self.lowest.clear();
        self.kept.selected.reverse();
        self.is_choosing = false;
        self.depth += 1;

        // On an endless space a narrow beam may never end, and a wider one must get its turn.
        let stalled = self.depth - self.record.map_or(0, |(_, depth)| depth);
        let is_lost = stalled > self.width.saturating_mul(LAYERS_PER_WIDTH.0)
            || self.depth > self.width.saturating_mul(LAYERS_PER_WIDTH.1);
        let reason = match monitor.descend(self.depth) {
            Ok(()) if self.is_widening && self.is_too_narrow && is_lost => StopReason::Width,
            Ok(()) => return Ok(()),
            Err(reason) => reason,
        };
        while let Some(Parent { g, estimate, .. }) = self.kept.selected.pop() {
            self.drop_for(reason, g.checked_add(estimate).unwrap_or(g));
        }
        Ok(())
    }

    /// Copies a candidate to the kept states and to the next layer.
    fn keep(&mut self, candidate: Id, estimate: C, monitor: &mut Monitor) -> Result<(), Interrupt> {
        let (node, registry) = (self.candidates.registry.node(candidate), &mut self.kept.registry);
        let (parent, g) = (node.parent().unwrap_or(NO_PARENT), node.data);
        let form = self.candidates.registry.form(candidate);
        let key = L::hash(form);
        let place = registry.probe(false, key, form)?;
        let id = match place.id() {
            Some(id) => {
                registry.node_mut(id).reopen(parent, g);
                id
            }
            None => {
                let pending = L::copy(&mut registry.arena, form, &mut monitor.memory)?;
                monitor.store()?;
                registry.insert((place, key), (pending, parent, g), &mut monitor.memory)?
            }
        };
        registry.node_mut(id).close();
        if self.kept.nearest.is_none_or(|(lowest, _)| estimate < lowest) {
            self.kept.nearest = Some((estimate, id));
        }
        Ok(monitor.memory.push(&mut self.kept.selected, Parent { id, g, estimate })?)
    }

    /// What a pass with no states left has proved.
    fn end(
        &mut self,
        incumbent: Option<C>,
        max_cost: Option<C>,
        monitor: &mut Monitor,
    ) -> Result<PassEnd<C>, Interrupt> {
        self.kept.incumbent = incumbent;
        if self.kept.dropped.is_none() {
            self.kept.check_exhausted(HASHED, max_cost, &mut monitor.memory)?;
        }
        let is_last = match self.is_too_narrow {
            true => (!self.is_widening).then_some(StopReason::Width),
            false => self.kept.hidden,
        };
        Ok(PassEnd { unexplored: self.kept.dropped, is_last })
    }
}

impl<T: Clone + Debug, C: Cost, L: Codec<T>> Pass<T, C> for BeamPass<T, C, L> {
    fn lower_bound(&self) -> Option<C> {
        let layer = self.kept.selected.iter().filter_map(|each| each.g.checked_add(each.estimate));
        let bound = layer.chain(self.candidates.lower_bound(false)).fold(self.kept.dropped, least);
        bound.filter(|_| self.kept.is_seeded)
    }

    fn closest(&self, is_exhausted: bool) -> Option<(C, Vec<T>)> {
        Pass::closest(&self.kept, is_exhausted)
    }

    fn clear(&mut self, monitor: &mut Monitor) {
        self.kept.clear(monitor);
        self.candidates.clear(monitor);
        (self.is_choosing, self.is_too_narrow, self.depth, self.record) = (false, false, 0, None);
    }
}

impl<T, C, L: Layout> Default for BeamPass<T, C, L> {
    fn default() -> Self {
        Self {
            width: 0,
            is_widening: false,
            kept: BestFirst::default(),
            candidates: BestFirst::default(),
            lowest: BinaryHeap::new(),
            is_choosing: false,
            is_too_narrow: false,
            depth: 0,
            record: None,
        }
    }
}

impl<T, C, L: Layout> Reusable for BeamPass<T, C, L> {
    fn buffers(&mut self, exchange: &mut Exchange<'_>) {
        self.kept.buffers(exchange);
        self.candidates.buffers(exchange);
        let mut buffer = std::mem::take(&mut self.lowest).into_vec();
        exchange.vec(&mut buffer);
        self.lowest = buffer.into();
    }
}

impl<T, C, L: Layout> Run<T> for BeamPass<T, C, L> {
    fn frontier<'a>(&'a self) -> impl Iterator<Item = &'a T>
    where
        T: 'a,
    {
        let layer = self.kept.selected.iter().filter_map(|each| self.kept.registry.plain(each.id));
        layer.chain(self.candidates.frontier())
    }
}

/// A priority is never NaN.
#[derive(Clone, Copy, PartialEq)]
struct Priority(f64);

impl Eq for Priority {}

impl Ord for Priority {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.total_cmp(&other.0)
    }
}

impl PartialOrd for Priority {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
