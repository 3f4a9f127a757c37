//! The best-first loop: select the best open node, stop if it is a goal, and relax its moves.

use std::borrow::Cow;
use std::ops::Range;

use crate::best_first::evaluator::Evaluator;
use crate::best_first::search::{BestFirst, Live, Move, Parent};
use crate::memory::pool::Block;
use crate::registry::layout::{Codec, Layout};
use crate::search::batch;
use crate::search::engine::{Ending, Verdict};
use crate::search::first_moves::FirstMoves;
use crate::search::monitor::Monitor;
use crate::tuning::{TIES, nodes_worth_ranking};
use crate::vocabulary::cost::{Cost, least};
use crate::vocabulary::error::Interrupt;
use crate::vocabulary::goal::Goal;
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::query::ProblemOf;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::visit::{expand, representative};

/// The loop over one problem, in the order that `evaluator` sets.
pub struct Expander<'a, S: StateSpace, E, G, H, O> {
    pub space: &'a S,
    pub problem: &'a ProblemOf<S, G, H, O>,
    pub evaluator: E,
}

pub type SearchOf<S, E, L> =
    BestFirst<<S as StateSpace>::State, <S as StateSpace>::Cost, L, <E as Evaluator<S>>::Priority>;

type MoveOf<S, L> = Move<<L as Layout>::Pending<<S as StateSpace>::State>, <S as StateSpace>::Cost>;

/// Moves that wait to be relaxed, and where their actions may be kept afterwards.
struct Batch<'a, S: StateSpace, L: Layout> {
    moves: Vec<(MoveOf<S, L>, S::Action)>,
    first_moves: &'a mut FirstMoves<S>,
}

/// Why a run of expansions ended.
enum Halt<C> {
    Goal(Parent<C>),
    Exhausted,
    Ranked,
}

impl<S: StateSpace, E: Evaluator<S>, G: Goal<S::State>, H, O> Expander<'_, S, E, G, H, O> {
    /// Expands nodes until a goal is the best open one, and closes that without expanding it.
    ///
    /// In A*, while a cheaper path exists one of its nodes is open with a lower f than any goal's.
    /// So the first goal to be selected is the cheapest.
    pub fn next_goal<L: Codec<S::State>>(
        &self,
        search: &mut SearchOf<S, E, L>,
        monitor: &mut Monitor,
    ) -> Result<Option<Parent<S::Cost>>, Interrupt> {
        self.seed(search, monitor)?;
        self.expand_nodes(search, true, &mut FirstMoves::off(), monitor)
    }

    /// Searches to the first goal, and says what that proves.
    pub fn solve<L: Codec<S::State>>(
        &self,
        search: &mut SearchOf<S, E, L>,
        monitor: &mut Monitor,
    ) -> Verdict<S> {
        let mut first_moves = FirstMoves::new::<L>(self.space, self.problem.max_cost, monitor);
        self.seed(search, monitor)?;
        let goal = self.expand_nodes(search, true, &mut first_moves, monitor)?;
        match (self.verdict(search, goal, monitor)?, goal) {
            (Ending::Best(states), Some(goal)) if first_moves.is_on() => {
                let path = first_moves.path(states, search.registry.ancestry(goal.id));
                Ok(path.map_or_else(Ending::Best, Ending::BestPath))
            }
            (ending, _) => Ok(ending),
        }
    }

    /// Expands the selected nodes, and then others if it `selects`. It ends at a goal.
    pub fn expand_nodes<L: Codec<S::State>>(
        &self,
        search: &mut SearchOf<S, E, L>,
        selects: bool,
        first_moves: &mut FirstMoves<S>,
        monitor: &mut Monitor,
    ) -> Result<Option<Parent<S::Cost>>, Interrupt> {
        let index = self.space.state_index();
        let mut batch = Batch { moves: monitor.memory.retype(&mut search.batch), first_moves };
        let mut run = || loop {
            search.registry.prepare(index.as_ref(), monitor)?;
            let halt = match search.registry.ranking(index.as_ref())? {
                Some(index) => {
                    self.run::<L, true>(search, Some(index), selects, &mut batch, monitor)
                }
                None => self.run::<L, false>(search, index.as_ref(), selects, &mut batch, monitor),
            };
            match halt? {
                Halt::Goal(goal) => return Ok(Some(goal)),
                Halt::Exhausted => return Ok(None),
                Halt::Ranked => {}
            }
        };
        let goal = run();
        search.batch = Block::from_vec(batch.moves);
        goal
    }

    /// What the search has proved, given what `next_goal` found.
    pub fn verdict<L: Codec<S::State>>(
        &self,
        search: &mut SearchOf<S, E, L>,
        goal: Option<Parent<S::Cost>>,
        monitor: &mut Monitor,
    ) -> Verdict<S> {
        let Some(goal) = goal else {
            let index = self.space.state_index();
            search.check_exhausted(index.as_ref(), self.problem.max_cost, &mut monitor.memory)?;
            return Ok(Ending::Exhausted);
        };
        let states = search.registry.path_to(goal.id)?;
        Ok(if self.evaluator.orders_by_f() { Ending::Best(states) } else { Ending::Goal(states) })
    }

    /// Opens the starts, the first time.
    pub fn seed<L: Codec<S::State>>(
        &self,
        search: &mut SearchOf<S, E, L>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        if search.is_seeded {
            return Ok(());
        }
        let index = self.space.state_index();
        search.registry.prepare(index.as_ref(), monitor)?;
        search.ceiling = self.problem.max_cost;
        search.prunes = monitor.limits.depth != usize::MAX || search.incumbent.is_some();
        let ranking = search.registry.ranking(index.as_ref())?;
        for start in &self.problem.starts {
            let step = (representative(self.space, Cow::Borrowed(start)), S::Cost::ZERO);
            let rules = (self.space, &self.evaluator);
            search.relax_live(rules, ranking, (Parent::NONE, None), step, monitor)?;
        }
        (search.is_seeded, search.opened) = (true, None);
        Ok(())
    }

    #[inline(never)]
    fn run<L: Codec<S::State>, const IS_RANKED: bool>(
        &self,
        search: &mut SearchOf<S, E, L>,
        index: Option<&impl StateIndex<S::State>>,
        selects: bool,
        batch: &mut Batch<'_, S, L>,
        monitor: &mut Monitor,
    ) -> Result<Halt<S::Cost>, Interrupt> {
        // A ranked lookup is too short to gain from a batch. A packed successor must be estimated
        // while the space still lends it.
        let is_direct = IS_RANKED || (L::IS_PACKED && !E::IS_BLIND);
        let ranked_from =
            index.map_or(usize::MAX, |index| nodes_worth_ranking(index.count(), false));
        let guided_ties = monitor.limits.tuning.guided_ties..ranked_from;
        loop {
            if !IS_RANKED && batch.moves.is_empty() {
                search.registry.prepare(index, monitor)?;
                if search.registry.ranks.is_some() {
                    return Ok(Halt::Ranked);
                }
                let is_large = search.registry.misses_cache(monitor.limits.tuning.cached_cells);
                batch::reserve(&mut batch.moves, is_large, &mut monitor.memory)?;
            }
            let parent = match search.selected.pop() {
                Some(parent) => parent,
                None if !selects => return Ok(Halt::Exhausted),
                None => match self.select(search, guided_ties.clone(), monitor)? {
                    Some(parent) => parent,
                    None => return Ok(Halt::Exhausted),
                },
            };
            let state = search.registry.check_out(parent.id)?;
            let is_goal = self.problem.is_goal(&state);
            let mut result = Ok(());
            if !is_goal {
                result = monitor.grant_at(|| search.selected_f?.magnitude());
                result = match result {
                    Err(_) => search.put_back(parent, result, monitor),
                    Ok(()) if is_direct => {
                        let ranking = index.filter(|_| IS_RANKED);
                        self.expand_directly(search, ranking, (parent, &state), monitor)
                    }
                    Ok(()) => self.expand_into(batch, search, (parent, &state), monitor),
                };
            }
            search.registry.check_in(state);
            let is_last = is_goal || result.is_err() || search.selected.is_empty();
            if !is_direct && (is_last || batch::is_due(&batch.moves, monitor.states_left())) {
                self.flush(batch, search, monitor)?;
            }
            result?;
            if is_goal {
                return Ok(Halt::Goal(parent));
            }
        }
    }

    /// Closes the best open node and gives it. In a search too large for the cache, nodes that tie
    /// with it are selected too, so that their moves can be looked up together.
    #[inline(always)]
    fn select<L: Codec<S::State>>(
        &self,
        search: &mut SearchOf<S, E, L>,
        guided_ties: Range<usize>,
        monitor: &mut Monitor,
    ) -> Result<Option<Parent<S::Cost>>, Interrupt> {
        let Some(best) = search.peek(monitor)? else { return Ok(None) };
        let parent = search.close(best);
        search.selected_f = parent.g.checked_add(parent.estimate);
        let tuning = monitor.limits.tuning;
        // Ties change the order of a guided search, so that must not depend on the registry's
        // form. A node with the lowest estimate so far may be on its way straight to a goal.
        let takes_ties = match E::IS_BLIND {
            true => search.registry.misses_cache(tuning.cached_cells),
            false => {
                guided_ties.contains(&search.registry.len())
                    && self.evaluator.orders_by_f()
                    && search.nearest.is_some_and(|(lowest, _)| best.estimate > lowest)
            }
        };
        if takes_ties {
            search.select_more(TIES - 1, |next| next <= best.priority, monitor)?;
        }
        Ok(Some(parent))
    }

    #[inline(always)]
    fn expand_directly<L: Codec<S::State>>(
        &self,
        search: &mut SearchOf<S, E, L>,
        ranking: Option<&impl StateIndex<S::State>>,
        (parent, state): (Parent<S::Cost>, &S::State),
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let (rules, mut generated) = ((self.space, &self.evaluator), 0);
        let result = expand(
            self.space,
            state,
            &mut generated,
            #[inline(always)]
            |action, next, cost| {
                let from = (parent, Some((state, &action)));
                search.relax_live(rules, ranking, from, (next, cost), monitor)
            },
        );
        search.count_expansion(parent, generated, monitor);
        result
    }

    #[inline(always)]
    fn expand_into<L: Codec<S::State>>(
        &self,
        batch: &mut Batch<'_, S, L>,
        search: &mut SearchOf<S, E, L>,
        (parent, state): (Parent<S::Cost>, &S::State),
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        // A guided search makes few moves that are known, but for the one back to the parent.
        let skips_back = !E::IS_BLIND && batch::is_small::<S::State>();
        let back = search.registry.state_before(parent.id).filter(|_| skips_back);
        let (back, mut generated) = (back.cloned(), 0);
        let result = expand(
            self.space,
            state,
            &mut generated,
            #[inline(always)]
            |action, next, cost| {
                if batch.moves.len() == batch.moves.capacity() {
                    search.registry.restore(state);
                    self.flush(batch, search, monitor)?;
                }
                let (is_back, arena) = (back.as_ref() == Some(&*next), &mut search.registry.arena);
                let bytes = L::pack(arena, &next, &mut monitor.memory)?;
                let (pending, _) = L::make_pending(bytes, next);
                let key = L::hash(L::pending(arena, &pending));
                search.registry.prefetch_cell(key);
                batch::push_unless(
                    &mut batch.moves,
                    is_back,
                    (Move { pending, key, cost, parent }, action),
                );
                Ok(())
            },
        );
        search.count_expansion(parent, generated, monitor);
        result
    }

    #[inline(never)]
    fn flush<L: Codec<S::State>>(
        &self,
        batch: &mut Batch<'_, S, L>,
        search: &mut SearchOf<S, E, L>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        if search.registry.misses_cache(monitor.limits.tuning.cached_cells) {
            for (step, _) in batch.moves.iter() {
                search.registry.prefetch_match(step.key);
            }
        }
        for (step, action) in batch.moves.drain(..) {
            let live = Live { parent: None, action: Some(&action), state: None };
            let (cost, count) = (step.cost, search.registry.len());
            search.relax((self.space, &self.evaluator, false), step, live, monitor)?;
            if batch.first_moves.is_on() {
                match search.opened.take() {
                    Some(id) if id as usize == count => batch.first_moves.keep(id, action, cost),
                    Some(id) => batch.first_moves.forget(id),
                    None => {}
                }
            }
        }
        L::forget_pending(&mut search.registry.arena);
        Ok(())
    }
}

impl<T: Clone + std::fmt::Debug, C: Cost, L: Codec<T>, P: Cost> BestFirst<T, C, L, P> {
    /// Selects up to `most` more nodes, for as long as their priorities are wanted. It never pauses,
    /// so that the order of the search does not depend on pauses.
    #[inline(never)]
    pub fn select_more(
        &mut self,
        most: usize,
        is_wanted: impl Fn(P) -> bool,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        monitor.memory.reserve(&mut self.selected, most + 1)?;
        while self.selected.len() < most
            && let Some(next) = self.open.best().filter(|next| is_wanted(next.priority))
        {
            if self.is_stale(next) {
                self.open.pop();
                continue;
            }
            let parent = self.close(next);
            self.selected_f =
                parent.g.checked_add(parent.estimate).into_iter().fold(self.selected_f, least);
            self.registry.node(parent.id).parent().inspect(|&id| self.registry.prefetch_node(id));
            self.registry.prefetch_node(parent.id);
            self.selected.push(parent);
        }
        self.open.upcoming(most).for_each(|next| self.registry.prefetch_node(next.id));
        self.selected.reverse();
        Ok(())
    }

    /// Keeps a selected node for the next slice, and passes on the interrupt that ended this one.
    #[cold]
    pub fn put_back(
        &mut self,
        parent: Parent<C>,
        interrupted: Result<(), Interrupt>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        monitor.memory.push(&mut self.selected, parent)?;
        interrupted
    }

    #[inline]
    pub fn count_expansion(&mut self, parent: Parent<C>, generated: u64, monitor: &mut Monitor) {
        self.latest = Some((parent.estimate, parent.id));
        monitor.count_expansion(generated);
    }
}
