//! Threads that work out, ahead of a best-first search, the moves and estimates that it will ask for.
//!
//! The search keeps its own order and only reads their results. So nothing that it finds depends
//! on the threads, or on whether they ran.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use crate::best_first::evaluator::Evaluator;
use crate::best_first::relax::{Expander, Move};
use crate::best_first::search::{BestFirst, Parent};
use crate::open_list::entry::Entry;
use crate::search::first_moves::FirstMoves;
use crate::search::monitor::Monitor;
use crate::search::workers::on_threads;
use crate::tuning::threads::LOOKAHEAD;
use crate::vocabulary::context::EstimateContext;
use crate::vocabulary::cost::Cost;
use crate::vocabulary::error::Interrupt;
use crate::vocabulary::goal::Goal;
use crate::vocabulary::heuristic::{Context, after_move};
use crate::vocabulary::options::AnyOptions;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::visit::expand;
use crate::vocabulary::{HASHER, State};

/// Each successor and its cost, with its estimate if that seemed to be needed.
type Successors<T, C> = Vec<(T, C, Option<Option<C>>)>;

/// States, each with its successors.
type Expansions<T, C> = Vec<(T, Successors<T, C>)>;

type ByState<T, V> = HashMap<T, V, ahash::RandomState>;
type Search<S> = BestFirst<<S as StateSpace>::State, <S as StateSpace>::Cost>;

pub struct Lookahead<T, C> {
    expansions: ByState<T, Successors<T, C>>,
    /// How many states it holds.
    len: usize,
}

/// What the threads share while they look ahead.
pub struct Round<'a, T, C> {
    search: &'a BestFirst<T, C>,
    earlier: &'a Lookahead<T, C>,
    /// The nodes that are likely to come next, and how many of them are taken.
    nodes: Vec<Parent<C>>,
    taken: AtomicUsize,
    /// After `count` expansions no more nodes are taken, and after twice as many the round ends.
    expanded: AtomicUsize,
    count: usize,
    /// The most successors that one thread may list.
    room: usize,
}

/// What one thread keeps to itself in a round.
struct Scratch<T, C> {
    followed: Vec<(T, Parent<C>)>,
    estimates: ByState<T, Option<C>>,
    room: usize,
}

impl<T, C> Default for Lookahead<T, C> {
    fn default() -> Self {
        Self { expansions: HashMap::with_hasher(HASHER), len: 0 }
    }
}

impl<T: State + Send + Sync, C: Cost + Send + Sync> Lookahead<T, C> {
    /// The successors of a selected node. If they are not known, threads first `work` on it and the
    /// nodes that follow it, for about `count` expansions. `None` if its own fails or does not fit.
    pub fn successors(
        &mut self,
        search: &BestFirst<T, C>,
        first: Parent<C>,
        count: usize,
        monitor: &Monitor,
        work: impl Fn(&Round<'_, T, C>) -> Expansions<T, C> + Sync,
    ) -> Option<Successors<T, C>> {
        let state = search.registry.state(first.id);
        if !self.expansions.contains_key(state) {
            // It is on no account, so it takes only a small part of what is left.
            let bytes = LOOKAHEAD.1.min(monitor.memory.available() / 64);
            let room = bytes / size_of::<(T, C, Option<C>)>();
            if self.len > room {
                *self = Self::default();
            }
            let (nodes, count) = (next_nodes(search, first, count), monitor.allowed(count));
            let (taken, expanded, results) = Default::default();
            let room = room / rayon::current_num_threads();
            let round = Round { search, earlier: self, nodes, taken, expanded, count, room };
            on_threads(count, || {
                let done = work(&round);
                Mutex::<Vec<_>>::lock(&results).unwrap_or_else(PoisonError::into_inner).push(done);
            });
            for (state, successors) in results.into_inner().ok()?.into_iter().flatten() {
                self.len += successors.len() + 1;
                let twin = self.expansions.insert(state, successors);
                self.len -= twin.map_or(0, |twin| twin.len() + 1);
            }
        }
        self.expansions.remove(state).inspect(|successors| self.len -= successors.len() + 1)
    }
}

/// `first`, the other selected nodes, and up to `count` open ones.
fn next_nodes<T, C: Cost>(
    search: &BestFirst<T, C>,
    first: Parent<C>,
    count: usize,
) -> Vec<Parent<C>> {
    let mut nodes = vec![first];
    nodes.extend(search.selected.iter().rev());
    for Entry { id, estimate, .. } in search.open.soon().take(count) {
        if !search.registry.node(id).is_closed() {
            nodes.push(Parent { id, g: search.g(id), estimate });
        }
    }
    nodes
}

impl<'a, S, E, G, H, O> Expander<'a, S, E, G, H, O>
where
    S: StateSpace,
    E: Evaluator<S, Priority = S::Cost>,
    G: Goal<S::State>,
    O: AnyOptions<S::State, S::Cost>,
{
    /// The same rules, which take `estimate` for the next successor's if there is one.
    #[inline]
    pub fn knowing(
        &self,
        estimate: Option<Option<S::Cost>>,
    ) -> Expander<'a, S, Foreseen<'_, E, S::Cost>, G, H, O> {
        self.with(Foreseen { evaluator: &self.evaluator, estimate })
    }

    /// Expands the best open node, by the successors that `foresee` gives. It breaks with a goal, or
    /// if no node is open.
    pub fn step(
        &self,
        search: &mut Search<S>,
        monitor: &mut Monitor,
        foresee: impl FnOnce(
            &Search<S>,
            Parent<S::Cost>,
            &Monitor,
        ) -> Option<Successors<S::State, S::Cost>>,
    ) -> Result<ControlFlow<Option<Parent<S::Cost>>>, Interrupt> {
        let (rules, index) = (self.knowing(None), self.space.state_index());
        rules.prepare(search, index.as_ref(), monitor)?;
        let parent = match rules.select(search, monitor)? {
            Some(parent) if !self.ends_search(search.registry.state(parent.id)) => parent,
            goal => return Ok(ControlFlow::Break(goal)),
        };
        search.grant(parent, monitor)?;
        let Some(successors) = foresee(search, parent, monitor) else {
            rules.visit(search, index.as_ref(), parent, &mut FirstMoves::default(), monitor)?;
            return Ok(ControlFlow::Continue(()));
        };
        search.count_expansion(parent, successors.len() as u64, monitor);
        let ranking = search.registry.ranking(index.as_ref())?;
        let result = successors.into_iter().try_for_each(|(next, cost, estimate)| {
            let step = Move::new(parent, Cow::Owned(next), cost);
            self.knowing(estimate).relax(search, ranking, step, monitor).map(drop)
        });
        if O::MAXIMIZES {
            rules.check_gains(search, parent.id, &result, monitor)?;
        }
        result.map(ControlFlow::Continue)
    }

    /// One thread's part of a round.
    pub fn look_ahead(
        &self,
        round: &Round<'_, S::State, S::Cost>,
    ) -> Expansions<S::State, S::Cost> {
        let take_node = || {
            let node = *round.nodes.get(round.taken.fetch_add(1, Relaxed))?;
            let is_wanted = round.expanded.load(Relaxed) < round.count;
            is_wanted.then(|| (round.search.registry.state(node.id).clone(), node))
        };
        let (mut done, estimates) = (Vec::new(), HashMap::with_hasher(HASHER));
        let mut scratch = Scratch { followed: Vec::new(), estimates, room: round.room };
        while let Some((state, parent)) = scratch.followed.pop().or_else(take_node) {
            if round.earlier.expansions.contains_key(&state) {
                continue;
            } else if self.ends_search(&state)
                || round.expanded.fetch_add(1, Relaxed) >= 2 * round.count
            {
                round.taken.store(round.nodes.len(), Relaxed);
                break;
            }
            let Some(successors) = self.expand_ahead(round.search, &state, parent, &mut scratch)
            else {
                break;
            };
            done.push((state, successors));
        }
        done
    }

    /// Like the search, it follows a successor next if its priority is no worse than its parent's.
    fn expand_ahead(
        &self,
        search: &Search<S>,
        state: &S::State,
        parent: Parent<S::Cost>,
        Scratch { followed, estimates, room }: &mut Scratch<S::State, S::Cost>,
    ) -> Option<Successors<S::State, S::Cost>> {
        let (evaluator, index) = (self.knowing(None).evaluator, self.space.state_index());
        let priority = |state: &_, g, h: S::Cost| {
            let f = O::OBJECTIVE.total(g, h).filter(|_| h.is_valid())?;
            Some(evaluator.priority(state, g, h, f))
        };
        let own = priority(state, parent.g, parent.estimate);
        let (mut successors, mut generated) = (Vec::new(), 0);
        let result = expand(self.space, state, &mut generated, |action, next, cost| {
            let (step, mut estimate) = (Move::new(parent, next, cost), None);
            if successors.len() == *room {
                return Ok(());
            } else if !E::IS_BLIND
                && let Some(g) = parent.g.checked_add(cost)
                && !self.has_as_good(search, index.as_ref(), &step, &step.state)?
            {
                let evaluate = |next: &S::State| {
                    let h = evaluator
                        .estimate(next, after_move::<S>(state, parent.estimate, &action))?;
                    if priority(next, g, h).is_some_and(|its| Some(its) <= own) {
                        followed.push((next.clone(), Parent { g, estimate: h, ..parent }));
                    }
                    Some(h)
                };
                estimate =
                    Some(*estimates.entry((*step.state).clone()).or_insert_with_key(evaluate));
            }
            successors.push((step.state.into_owned(), cost, estimate));
            Ok(())
        });
        *room -= successors.len();
        (result.is_ok() && successors.len() as u64 == generated).then_some(successors)
    }
}

/// An evaluator that takes the estimate that a thread has worked out for one successor, if any has.
pub struct Foreseen<'a, E, C> {
    evaluator: &'a E,
    estimate: Option<Option<C>>,
}

impl<S: StateSpace, E: Evaluator<S>> Evaluator<S> for Foreseen<'_, E, S::Cost> {
    type Priority = E::Priority;
    const IS_BLIND: bool = E::IS_BLIND;

    /// A float that is updated from the parent's would be rounded by whichever parent came first.
    #[inline(always)]
    fn estimate(&self, state: &S::State, context: Context<'_, S>) -> Option<S::Cost> {
        let context = if S::Cost::ROUNDS { EstimateContext::NONE } else { context };
        self.estimate.unwrap_or_else(|| self.evaluator.estimate(state, context))
    }

    #[inline]
    fn priority(&self, state: &S::State, g: S::Cost, h: S::Cost, f: S::Cost) -> E::Priority {
        self.evaluator.priority(state, g, h, f)
    }

    #[inline]
    fn orders_by_f(&self) -> bool {
        self.evaluator.orders_by_f()
    }
}
