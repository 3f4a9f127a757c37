//! The best-first loop: select the best open node, stop if it is a goal, and relax its moves.

use std::borrow::Cow;
use std::mem::needs_drop;

use crate::best_first::evaluator::Evaluator;
use crate::best_first::relax::{Expander, Move, SearchOf};
use crate::best_first::search::{BestFirst, Parent};
use crate::memory::account::Host;
use crate::open_list::entry::Entry;
use crate::registry::layout::Codec;
use crate::registry::node::Id;
use crate::search::engine::{Claim, Ending, Verdict};
use crate::search::first_moves::FirstMoves;
use crate::search::monitor::Monitor;
use crate::search::replay::check_no_cycle;
use crate::tuning::{TIES, Tuning, nodes_worth_ranking};
use crate::vocabulary::cost::Cost;
use crate::vocabulary::error::Interrupt;
use crate::vocabulary::goal::Goal;
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::options::AnyOptions;
use crate::vocabulary::path::Path;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::visit::{expand, representative};

/// A node that has been closed, if there is one.
pub type Selected<S> = Result<Option<Parent<<S as StateSpace>::Cost>>, Interrupt>;

impl<S, E, G, H, O> Expander<'_, S, E, G, H, O>
where
    S: StateSpace,
    E: Evaluator<S>,
    G: Goal<S::State>,
    O: AnyOptions<S::State, S::Cost>,
{
    /// Expands nodes until a goal is the best open one, and closes that without expanding it. A
    /// search that maximises goes on past its goals.
    ///
    /// In A*, while a cheaper path exists one of its nodes is open with a lower f than any goal's.
    /// So the first goal to be selected is the cheapest.
    pub fn next_goal<L: Codec<S::State>>(
        &self,
        search: &mut SearchOf<S, E, L>,
        first_moves: &mut FirstMoves<S>,
        monitor: &mut Monitor,
    ) -> Selected<S> {
        self.seed(search, monitor)?;
        let index = self.space.state_index();
        loop {
            self.prepare(search, index.as_ref(), monitor)?;
            if const { !needs_drop::<S::State>() && !L::IS_PACKED && !O::HAS_DOMINANCE && !O::MAXIMIZES }
            {
                self.run_kernel(search, index.as_ref(), monitor)?;
                self.prepare(search, index.as_ref(), monitor)?;
            }
            let Some(parent) = self.select(search, monitor)? else { return Ok(None) };
            if self.visit(search, index.as_ref(), parent, first_moves, monitor)? {
                return Ok(Some(parent));
            }
        }
    }

    #[inline]
    pub fn ends_search(&self, state: &S::State) -> bool {
        !O::MAXIMIZES && self.problem.is_goal(state)
    }

    /// Expands a selected node, or else says that it is a goal.
    #[inline]
    pub fn visit<L: Codec<S::State>>(
        &self,
        search: &mut SearchOf<S, E, L>,
        index: Option<&impl StateIndex<S::State>>,
        parent: Parent<S::Cost>,
        first_moves: &mut FirstMoves<S>,
        monitor: &mut Monitor,
    ) -> Result<bool, Interrupt> {
        let (state, best_goal) = (search.registry.check_out(parent.id)?, search.best_goal);
        let is_goal = self.ends_search(&state);
        let result = if is_goal {
            Ok(())
        } else {
            self.expand(search, index, parent, &state, first_moves, monitor)
        };
        search.registry.check_in(state);
        if O::MAXIMIZES {
            self.check_gains(search, parent.id, &result, monitor)?;
        }
        result?;
        if O::MAXIMIZES && search.best_goal != best_goal {
            monitor.improve(search.pruning.incumbent.and_then(|best| best.value.magnitude()))?;
        }
        Ok(is_goal)
    }

    #[inline]
    fn expand<L: Codec<S::State>>(
        &self,
        search: &mut SearchOf<S, E, L>,
        index: Option<&impl StateIndex<S::State>>,
        parent: Parent<S::Cost>,
        state: &S::State,
        first_moves: &mut FirstMoves<S>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        search.grant(parent, monitor)?;
        let (ranking, mut generated) = (search.registry.ranking(index)?, 0);
        let result = expand(self.space, state, &mut generated, |action, next, cost| {
            let (step, count) = (
                Move { parent, from: Some(state), action: Some(&action), state: next, cost },
                search.registry.len(),
            );
            if let Some(id) = self.relax(search, ranking, step, monitor)?
                && needs_drop::<S::State>()
                && !L::IS_PACKED
                && !S::IS_SYMMETRIC
            {
                first_moves.keep(id, id as usize == count, action);
            }
            Ok(())
        });
        search.most_moves = search.most_moves.max(usize::try_from(generated).unwrap_or(usize::MAX));
        search.count_expansion(parent, generated, monitor);
        result
    }

    /// Does what long jobs are due before an expansion.
    #[inline]
    pub fn prepare<L: Codec<S::State>>(
        &self,
        search: &mut SearchOf<S, E, L>,
        index: Option<&impl StateIndex<S::State>>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        if !self.evaluator.orders_by_f() && search.is_seeded {
            search.renew_bound(monitor)?;
        }
        if Self::uses_fronts(monitor) { Ok(()) } else { search.registry.prepare(index, monitor) }
    }

    /// Now and then, or after an error such as an overflow, looks for a cycle on the way to a node.
    /// Once a search is caught in one that gains, nearly all of its nodes lie beyond it.
    #[inline]
    pub fn check_gains<L: Codec<S::State>>(
        &self,
        search: &SearchOf<S, E, L>,
        id: Id,
        expanded: &Result<(), Interrupt>,
        monitor: &Monitor,
    ) -> Result<(), Interrupt> {
        if monitor.expanded.is_power_of_two() || matches!(expanded, Err(Interrupt::Fault(_))) {
            check_no_cycle(self.space, &search.registry.path_to(id)?)?;
        }
        Ok(())
    }

    /// Closes the best open node and gives it. In a search too large for the cache, nodes that tie
    /// with it are selected too, so that their moves can be looked up together.
    #[inline(always)]
    pub fn select<L: Codec<S::State>>(
        &self,
        search: &mut SearchOf<S, E, L>,
        monitor: &mut Monitor,
    ) -> Selected<S> {
        if let Some(parent) = search.selected.pop() {
            return Ok(Some(parent));
        }
        let Some((parent, priority)) = search.close_best(monitor)? else { return Ok(None) };
        let tuning = monitor.limits.tuning;
        search.selected_f = O::OBJECTIVE.total(parent.g, parent.estimate);
        // Ties change the order of a guided search, so that must not depend on the registry's
        // form. A node with the lowest estimate so far may be on its way straight to a goal.
        let takes_ties = match E::IS_BLIND {
            true => Self::misses_cache(search, tuning),
            false => {
                (tuning.guided_ties..search.ranked_from).contains(&search.registry.len())
                    && !O::HAS_DOMINANCE
                    && self.evaluator.orders_by_f()
                    && search.nearest.is_some_and(|(lowest, _)| parent.estimate > lowest)
            }
        };
        if takes_ties {
            Self::select_ties(search, priority, monitor)?;
        }
        Ok(Some(parent))
    }

    /// Whether a blind search is so large that its lookups should be made in batches.
    #[inline(always)]
    pub fn misses_cache<L: Codec<S::State>>(search: &SearchOf<S, E, L>, tuning: &Tuning) -> bool {
        let registry = &search.registry;
        E::IS_BLIND
            && registry.cells.len()
                > tuning.cached_cells * if registry.ranks.is_some() { 2 } else { 1 }
    }

    /// It never pauses, so that the order of the search does not depend on pauses.
    #[inline(never)]
    fn select_ties<L: Codec<S::State>>(
        search: &mut SearchOf<S, E, L>,
        priority: E::Priority,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        monitor.memory.reserve(&mut search.selected, TIES)?;
        let BestFirst { registry, open, pruning, selected, .. } = search;
        for entry @ Entry { id, estimate, .. } in open.pop_ties(priority, TIES - 1) {
            let node = registry.node_mut(id);
            if !pruning.is_stale(node, entry) {
                node.close();
                selected.push(Parent { id, g: node.data, estimate });
                node.parent().filter(|_| !E::IS_BLIND).inspect(|&id| registry.prefetch_node(id));
            }
        }
        open.upcoming().take(TIES).for_each(|id| registry.prefetch_node(id));
        Ok(())
    }

    /// Searches to the end, and says what that proves.
    pub fn solve<L: Codec<S::State>>(
        &self,
        search: &mut SearchOf<S, E, L>,
        monitor: &mut Monitor,
    ) -> Verdict<S> {
        let (mut first_moves, is_fresh) = (FirstMoves::default(), !search.is_seeded);
        let goal = self.next_goal(search, &mut first_moves, monitor);
        // Replay is also what holds a path to the limits.
        if let Ok(Some(Parent { id, g, .. })) = goal
            && is_fresh
            && !search.pruning.is_on
            && monitor.reopened == 0
            && let Some(actions) = first_moves.actions(
                search
                    .registry
                    .ancestry(id)
                    .filter(|&id| search.registry.node(id).parent().is_some()),
            )
            && !actions.is_empty()
        {
            let path = Path { states: search.registry.path_to(id)?, actions, cost: g };
            return Ok(Ending::Replayed { path, optimal: self.evaluator.orders_by_f() });
        }
        self.verdict(search, goal, monitor)
    }

    /// What the search has proved, given how its expansions ended.
    pub fn verdict<L: Codec<S::State>>(
        &self,
        search: &mut SearchOf<S, E, L>,
        ended: Selected<S>,
        monitor: &mut Monitor,
    ) -> Verdict<S> {
        let (goal, optimal) = match (ended, search.best_goal) {
            (Ok(Some(goal)), _) => (goal.id, self.evaluator.orders_by_f()),
            (Ok(None), Some(goal)) => {
                (goal, search.pruning.dropped.is_none_or(|f| !search.pruning.can_improve(f)))
            }
            (Err(Interrupt::Stop(_)), Some(goal)) => {
                (goal, search.bound(false).is_some_and(|f| !search.pruning.can_improve(f)))
            }
            (Err(interrupt), _) => return Err(interrupt),
            (Ok(None), None) => {
                search.check_exhausted(
                    self.space.state_index().as_ref(),
                    self.problem.max_cost,
                    &mut monitor.memory,
                )?;
                return Ok(Ending::Exhausted);
            }
        };
        let (states, g) = (search.registry.path_to(goal)?, search.g(goal));
        if O::MAXIMIZES {
            check_no_cycle(self.space, &states)?;
        }
        let is_exact = monitor.reopened == 0 && !Self::uses_fronts(monitor);
        Ok(Ending::Found {
            states,
            cost: if is_exact { Claim::Exactly(g) } else { Claim::OrBetter(g) },
            optimal,
        })
    }

    /// Sets the rules and opens the starts, the first time.
    pub fn seed<L: Codec<S::State>>(
        &self,
        search: &mut SearchOf<S, E, L>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        self.seed_by(search, &self.problem.starts, monitor, |search, start, monitor| {
            let index = self.space.state_index();
            let ranking = search.registry.ranking(index.as_ref())?;
            self.relax(search, ranking, Move::new(Parent::NONE, start, S::Cost::ZERO), monitor)
                .map(drop)
        })
    }

    /// As `seed`, for these `starts`, each of which it hands to `open`.
    pub fn seed_by<L: Codec<S::State>>(
        &self,
        search: &mut SearchOf<S, E, L>,
        starts: &[S::State],
        monitor: &mut Monitor,
        mut open: impl FnMut(
            &mut SearchOf<S, E, L>,
            Cow<'_, S::State>,
            &mut Monitor,
        ) -> Result<(), Interrupt>,
    ) -> Result<(), Interrupt> {
        if search.seeded == 0 {
            let (pruning, max_cost) = (&mut search.pruning, self.problem.max_cost);
            (pruning.objective, pruning.ceiling, pruning.max_cost) =
                (O::OBJECTIVE, max_cost, max_cost);
            search.ranked_from = self
                .space
                .state_index()
                .map_or(usize::MAX, |index| nodes_worth_ranking(index.count(), false));
            search.open.may_be_lax = !E::IS_BLIND && self.evaluator.orders_by_f();
            pruning.needs_proof &= !O::MAXIMIZES;
            pruning.tracks_sums |= max_cost.is_some() || monitor.limits.depth != usize::MAX;
            pruning.is_on = O::MAXIMIZES || pruning.tracks_sums || pruning.incumbent.is_some();
        }
        while let Some(start) = starts.get(search.seeded) {
            self.prepare(search, self.space.state_index().as_ref(), monitor)?;
            open(search, representative(self.space, Cow::Borrowed(start)), monitor)?;
            search.seeded += 1;
            monitor.handle(1)?;
        }
        search.is_seeded = true;
        Ok(())
    }
}
