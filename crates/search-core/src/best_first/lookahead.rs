//! Threads that work out, ahead of a best-first search, the moves and estimates that it will ask for.
//!
//! The search keeps its own order and only reads their results. So nothing that it finds depends
//! on the threads, or on whether they ran.

use std::collections::HashMap;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use crate::best_first::evaluator::Evaluator;
use crate::best_first::relax::{Expander, Move};
use crate::best_first::search::{BestFirst, Parent};
use crate::search::monitor::Monitor;
use crate::search::workers::on_threads;
use crate::tuning::threads::LOOKAHEAD;
use crate::vocabulary::context::EstimateContext;
use crate::vocabulary::cost::Cost;
use crate::vocabulary::goal::Goal;
use crate::vocabulary::heuristic::{Context, after_move};
use crate::vocabulary::options::AnyOptions;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::visit::expand;
use crate::vocabulary::{HASHER, State};

/// Each successor and its cost, with its estimate if that seemed to be needed.
type Successors<T, C> = Vec<(T, C, Option<Option<C>>)>;

pub struct Lookahead<T, C> {
    expansions: HashMap<T, Successors<T, C>, ahash::RandomState>,
    /// How many successors it holds.
    listed: usize,
}

/// The nodes that are likely to come next, and what the threads may still do.
pub struct Round<'a, T, C> {
    search: &'a BestFirst<T, C>,
    earlier: &'a Lookahead<T, C>,
    nodes: Vec<Parent<C>>,
    taken: AtomicUsize,
    expanded: AtomicUsize,
    /// After this many expansions no more nodes are taken.
    count: usize,
    /// The most successors that one thread may list.
    room: usize,
}

type Done<T, C> = Vec<(T, Successors<T, C>)>;

impl<T: State + Send + Sync, C: Cost + Send + Sync> Lookahead<T, C> {
    pub fn new() -> Self {
        Self { expansions: HashMap::with_hasher(HASHER), listed: 0 }
    }

    /// The successors of a selected node. If they are not known, threads first `work` on it and the
    /// nodes that follow it, for about `count` expansions. `None` if its own fails or does not fit.
    pub fn successors(
        &mut self,
        search: &BestFirst<T, C>,
        first: Parent<C>,
        count: usize,
        monitor: &Monitor,
        work: impl Fn(&Round<'_, T, C>) -> Done<T, C> + Sync,
    ) -> Option<Successors<T, C>> {
        let state = search.registry.state(first.id);
        if !self.expansions.contains_key(state) {
            // It is on no account, so it takes only a small part of what is left.
            let room =
                LOOKAHEAD.1.min(monitor.memory.available() / 64) / size_of::<(T, C, Option<C>)>();
            if self.listed > room {
                *self = Self::new();
            }
            let open = search
                .open
                .soon()
                .take(count)
                .filter(|entry| !search.registry.node(entry.id).is_closed());
            let open = open.map(|entry| Parent {
                id: entry.id,
                g: search.g(entry.id),
                estimate: entry.estimate,
            });
            let nodes = [first]
                .into_iter()
                .chain(search.selected.iter().rev().copied())
                .chain(open)
                .collect();
            let ((taken, expanded), room) =
                (Default::default(), room / rayon::current_num_threads());
            let round = Round {
                search,
                earlier: self,
                nodes,
                taken,
                expanded,
                count: monitor.allowed(count),
                room,
            };
            let results = Mutex::new(Vec::new());
            on_threads(count, || {
                let done = work(&round);
                results.lock().unwrap_or_else(PoisonError::into_inner).push(done);
            });
            for (state, successors) in results.into_inner().ok()?.into_iter().flatten() {
                self.listed += successors.len() + 1;
                self.listed -=
                    self.expansions.insert(state, successors).map_or(0, |twin| twin.len() + 1);
            }
        }
        self.expansions.remove(state).inspect(|successors| self.listed -= successors.len() + 1)
    }
}

impl<S, E, G, H, O> Expander<'_, S, E, G, H, O>
where
    S: StateSpace,
    E: Evaluator<S, Priority = S::Cost>,
    G: Goal<S::State>,
    O: AnyOptions<S::State, S::Cost>,
{
    /// One thread's part of a round. Like the search, it follows a successor at once if its priority
    /// is no worse than its parent's.
    pub fn look_ahead(&self, round: &Round<'_, S::State, S::Cost>) -> Done<S::State, S::Cost> {
        let (evaluator, index) =
            (Foreseen { evaluator: &self.evaluator, estimate: None }, self.space.state_index());
        let priority = |state: &_, g, h: S::Cost| {
            Some(evaluator.priority(
                state,
                g,
                h,
                O::OBJECTIVE.total(g, h).filter(|_| h.is_valid())?,
            ))
        };
        let take_node = || {
            let node = round.nodes.get(round.taken.fetch_add(1, Relaxed))?;
            (round.expanded.load(Relaxed) < round.count)
                .then(|| (round.search.registry.state(node.id).clone(), *node))
        };
        let (mut done, mut followed, mut estimates, mut room) =
            (Vec::new(), Vec::new(), HashMap::with_hasher(HASHER), round.room);
        while let Some((state, parent)) = followed.pop().or_else(take_node) {
            if round.earlier.expansions.contains_key(&state) {
                continue;
            } else if !O::MAXIMIZES && self.problem.is_goal(&state)
                || round.expanded.fetch_add(1, Relaxed) >= 2 * round.count
            {
                round.taken.store(round.nodes.len(), Relaxed);
                break;
            }
            let (mut successors, mut generated, own) =
                (Vec::new(), 0, priority(&state, parent.g, parent.estimate));
            let result = expand(self.space, &state, &mut generated, |action, next, cost| {
                let (step, mut estimate) = (Move::new(parent, next, cost), None);
                if successors.len() == room {
                    return Ok(());
                } else if let Some(g) = parent.g.checked_add(cost).filter(|_| !E::IS_BLIND)
                    && !self.has_as_good(round.search, index.as_ref(), &step, &step.state)?
                {
                    estimate =
                        Some(*estimates.entry((*step.state).clone()).or_insert_with_key(|next| {
                            let h = evaluator.estimate(
                                next,
                                after_move::<S>(&state, parent.estimate, &action),
                            )?;
                            if priority(next, g, h).is_some_and(|its| Some(its) <= own) {
                                followed.push((next.clone(), Parent { g, estimate: h, ..parent }));
                            }
                            Some(h)
                        }));
                }
                successors.push((step.state.into_owned(), cost, estimate));
                Ok(())
            });
            if result.is_err() || successors.len() as u64 != generated {
                break;
            }
            room -= successors.len();
            done.push((state, successors));
        }
        done
    }
}

/// An evaluator that takes the estimate that a thread has worked out for one successor, if any has.
pub struct Foreseen<'a, E, C> {
    pub evaluator: &'a E,
    pub estimate: Option<Option<C>>,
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
