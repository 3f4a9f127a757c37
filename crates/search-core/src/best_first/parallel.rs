//! Best-first search and beam search on many threads.

use std::borrow::Cow;
use std::cell::Cell;

use crate::best_first::astar::{AStar, Dijkstra, top_gain};
use crate::best_first::beam::{Beam, beam_rules};
use crate::best_first::evaluator::{Blind, Evaluator, Gains, Rated, Weighted};
use crate::best_first::relax::{Expander, Move};
use crate::best_first::search::BestFirst;
use crate::search::engine::{OutcomeOf, Verdict, run_whole};
use crate::search::first_moves::FirstMoves;
use crate::search::monitor::Monitor;
use crate::search::workers::Workers;
use crate::tuning::threads::{BEST_FIRST_ROUND, ROUND_SHARE};
use crate::vocabulary::cost::Cost;
use crate::vocabulary::error::{Error, Interrupt};
use crate::vocabulary::goal::Goal;
use crate::vocabulary::guide::Guide;
use crate::vocabulary::heuristic::after_move;
use crate::vocabulary::options::{AnyOptions, Minimizing, WithoutScore};
use crate::vocabulary::query::{ProblemOf, Query};
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::visit::expand;

impl AStar {
    /// As [`search`](Self::search), for a space whose moves or estimates take microseconds.
    ///
    /// It expands up to 256 of the best nodes at once, on the current rayon pool wherever there is
    /// enough work to share. So it may expand more states than `search`, and find another path of
    /// the same cost. That path is the same on any number of threads.
    pub fn par_search<S, G, H, O>(
        &mut self,
        space: &S,
        query: Query<S::State, S::Cost, G, H, O>,
    ) -> Result<OutcomeOf<S>, Error>
    where
        S: StateSpace<State: Send + Sync, Cost: Send + Sync> + Sync,
        G: Goal<S::State> + Sync,
        H: Guide<S> + Sync,
        O: AnyOptions<S::State, S::Cost> + WithoutScore + Sync,
    {
        run_whole(self, space, query, |engine, search, problem, monitor| {
            let (heuristic, weight) =
                (|| problem.guide.toward(space, problem.targets.as_slice()), engine.weight);
            if O::MAXIMIZES {
                let top = top_gain::<S>(&heuristic(), &problem.starts);
                return search_in_rounds(
                    search,
                    space,
                    problem,
                    || Gains { bound: heuristic(), top },
                    monitor,
                );
            }
            search_in_rounds(
                search,
                space,
                problem,
                || Weighted { heuristic: heuristic(), weight },
                monitor,
            )
        })
    }
}

impl Dijkstra {
    /// As [`AStar::par_search`], with no heuristic.
    pub fn par_search<S, G, H, O>(
        &mut self,
        space: &S,
        query: Query<S::State, S::Cost, G, H, O>,
    ) -> Result<OutcomeOf<S>, Error>
    where
        S: StateSpace<State: Send + Sync, Cost: Send + Sync> + Sync,
        G: Goal<S::State> + Sync,
        O: AnyOptions<S::State, S::Cost> + WithoutScore + Minimizing + Sync,
    {
        run_whole(self, space, query.without_heuristic(), |_, search, problem, monitor| {
            search_in_rounds(search, space, problem, || Blind, monitor)
        })
    }
}

/// Each thread makes its own evaluator, since a heuristic need not be `Sync`.
fn search_in_rounds<S, G, H, O, E>(
    search: &mut BestFirst<S::State, S::Cost>,
    space: &S,
    problem: &ProblemOf<S, G, H, O>,
    new_evaluator: impl Fn() -> E + Sync,
    monitor: &mut Monitor,
) -> Verdict<S>
where
    S: StateSpace<State: Send + Sync, Cost: Send + Sync> + Sync,
    G: Goal<S::State> + Sync,
    H: Sync,
    O: AnyOptions<S::State, S::Cost> + Sync,
    E: Evaluator<S, Priority = S::Cost>,
{
    let (rules, index) =
        (Expander { space, problem, evaluator: new_evaluator() }, space.state_index());
    let (mut workers, mut rounds) = (Workers::<_>::default(), Rounds { size: 1, reopened: 0 });
    let mut run = || loop {
        rules.seed(search, monitor)?;
        let is_shared = Cell::new(false);
        let goal = rules.expand_nodes(
            search,
            &mut FirstMoves::default(),
            monitor,
            |search, monitor| {
                if search.selected.is_empty() {
                    rounds.select(&rules, search, monitor)?;
                    let count = search.selected.len();
                    is_shared.set(
                        count > 1
                            && monitor.allowed(count) == count
                            && workers.would_gain(count, false, monitor),
                    );
                }
                Ok(if is_shared.get() { None } else { search.selected.pop() })
            },
        )?;
        if !is_shared.get() {
            return Ok(goal);
        }
        monitor.grant_at(|| search.selected_f?.magnitude())?;
        let (count, held) = (search.selected.len(), &*search);
        workers.share_out(count, monitor, |share| {
            let (index, rules) =
                (space.state_index(), Expander { space, problem, evaluator: new_evaluator() });
            share.fill(|at, generated, share| {
                let parent = held.selected[count - 1 - at];
                let state = held.registry.state(parent.id);
                expand(space, state, generated, |action, next, cost| {
                    let step = Move::new(parent, next, cost);
                    if !rules.has_as_good(held, index.as_ref(), &step, &step.state)? {
                        let estimate = rules.evaluator.estimate(
                            &step.state,
                            after_move::<S>(state, parent.estimate, &action),
                        );
                        share.push((step.state.into_owned(), cost, estimate));
                    }
                    Ok(())
                })
            });
        })?;
        workers.collect(|_, done| {
            let Some(parent) = search.selected.pop() else { return Ok(()) };
            let Some((successors, generated)) = done else {
                return rules
                    .visit(search, index.as_ref(), parent, &mut FirstMoves::default(), monitor)
                    .map(drop);
            };
            search.count_expansion(parent, generated, monitor);
            let (ranking, mut result) = (search.registry.ranking(index.as_ref())?, Ok(()));
            for (next, cost, estimate) in successors {
                monitor.evaluated += u64::from(!E::IS_BLIND);
                let rated = rules.with(Rated { evaluator: &rules.evaluator, estimate });
                result = result.and_then(|()| {
                    rated
                        .relax(search, ranking, Move::new(parent, Cow::Owned(next), cost), monitor)
                        .map(drop)
                });
            }
            if O::MAXIMIZES {
                rules.check_gains(search, parent.id, &result, monitor)?;
            }
            result
        })?;
    };
    let ended = run();
    rules.verdict(search, ended, monitor)
}

/// The size of a round does not depend on the threads. It shrinks where taking nodes out of turn
/// makes the search reopen them.
struct Rounds {
    size: usize,
    reopened: u64,
}

impl Rounds {
    /// Selects the best open nodes, up to the first goal. A goal counts only if it is the best of all.
    fn select<S, E, G, H, O>(
        &mut self,
        rules: &Expander<'_, S, E, G, H, O>,
        search: &mut BestFirst<S::State, S::Cost>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt>
    where
        S: StateSpace,
        E: Evaluator<S>,
        G: Goal<S::State>,
        O: AnyOptions<S::State, S::Cost>,
    {
        let wasted =
            (monitor.reopened - std::mem::replace(&mut self.reopened, monitor.reopened)) as usize;
        self.size = if wasted * ROUND_SHARE as usize > self.size {
            self.size / 2
        } else {
            self.size + self.size / 8 + 1
        };
        self.size =
            self.size.min((monitor.expanded / ROUND_SHARE) as usize).clamp(1, BEST_FIRST_ROUND);
        let most = if monitor.limits.tuning.forces_threads { self.size + 2 } else { self.size };
        while search.selected.len() < most
            && let Some(best) = search.peek(monitor)?
        {
            let is_first = search.selected.is_empty();
            let is_goal = !O::MAXIMIZES && rules.problem.is_goal(search.registry.state(best.id));
            if is_first {
                search.selected_f = None;
            } else if is_goal {
                break;
            }
            search.select_too(best, &mut monitor.memory)?;
            // A node with the lowest estimate so far may be on its way straight to a goal.
            if is_goal
                || is_first
                    && search.nearest.is_some_and(|(h, id)| id == best.id && h > S::Cost::ZERO)
            {
                break;
            }
        }
        search.selected.reverse();
        Ok(())
    }
}

impl Beam {
    /// As [`search`](Self::search), on the current rayon pool wherever there is enough work to share.
    /// Each pass finds the same path as on one thread.
    pub fn par_search<S, G, H, O>(
        &mut self,
        space: &S,
        query: Query<S::State, S::Cost, G, H, O>,
    ) -> Result<OutcomeOf<S>, Error>
    where
        S: StateSpace<State: Send + Sync, Cost: Send + Sync> + Sync,
        G: Goal<S::State> + Sync,
        H: Guide<S> + Sync,
        O: AnyOptions<S::State, S::Cost> + Sync,
    {
        run_whole(self, space, query, |engine, run, problem, monitor| {
            let (rules, mut workers) = (beam_rules(space, problem), Workers::<_>::default());
            engine.run(run, &rules, monitor, |pass, monitor| {
                monitor.grant(1)?;
                let count = workers.layer_round(monitor).min(pass.kept.selected.len());
                if !workers.would_gain(count, false, monitor) {
                    return (0..count).try_for_each(|_| rules.expand_next(pass, monitor));
                }
                let held = &*pass;
                workers.share_out(count, monitor, |share| {
                    let (rules, layer) = (beam_rules(space, problem), &held.kept.selected);
                    share.fill(|at, generated, share| {
                        let parent = layer[layer.len() - 1 - at];
                        let state = held.kept.registry.state(parent.id);
                        expand(space, state, generated, |action, next, cost| {
                            let context = after_move::<S>(state, parent.estimate, &action);
                            let is_back = rules.is_move_back(held, parent.id, &next);
                            let preview = if is_back {
                                None
                            } else {
                                rules.preview(&next, parent.g.checked_add(cost), context)
                            };
                            share.push((next.into_owned(), cost, is_back, preview));
                            Ok(())
                        })
                    });
                })?;
                workers.collect(|_, done| {
                    let Some(((successors, generated), &parent)) =
                        done.zip(pass.kept.selected.last())
                    else {
                        return rules.expand_next(pass, monitor);
                    };
                    let mut result = rules.prepare_pass(pass, monitor);
                    for (next, cost, is_back, preview) in successors {
                        pass.has_met_again |= is_back;
                        monitor.evaluated += u64::from(!is_back);
                        result = result.and_then(|()| {
                            rules.consider(
                                pass,
                                Move::new(parent, Cow::Owned(next), cost),
                                preview,
                                monitor,
                            )
                        });
                    }
                    rules.end_expansion(pass, generated, result, monitor)
                })
            })
        })
    }
}
