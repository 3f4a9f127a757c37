//! Best-first search and beam search on many threads.

use std::borrow::Cow;
use std::mem::needs_drop;
use std::ops::ControlFlow;

use crate::best_first::astar::{AStar, Dijkstra, top_gain};
use crate::best_first::beam::{Beam, beam_rules};
use crate::best_first::evaluator::{Blind, Evaluator, Gains, Weighted};
use crate::best_first::lookahead::{Lookahead, Round};
use crate::best_first::relax::{Expander, Move};
use crate::best_first::search::BestFirst;
use crate::search::engine::{OutcomeOf, Verdict, run_whole};
use crate::search::monitor::Monitor;
use crate::search::workers::{Pace, Workers, while_small};
use crate::tuning::threads::{COSTLY_MOVE, LOOKAHEAD, LOOKAHEAD_MOVE, ROUND_SHARE};
use crate::vocabulary::cost::Cost;
use crate::vocabulary::error::Error;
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
    /// It finds the same path, with the same counts. Wherever there is enough work to share, the
    /// current rayon pool expands the states that are likely to come next, some of them in vain.
    /// With float costs it does not use [`Heuristic::update`](crate::Heuristic::update), so rounding
    /// may lead it to another path that is as cheap.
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
                return search_on_threads(
                    search,
                    space,
                    problem,
                    || Gains { bound: heuristic(), top },
                    monitor,
                );
            }
            search_on_threads(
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
            search_on_threads(search, space, problem, || Blind, monitor)
        })
    }
}

/// Searches as on one thread, with a lookahead while that would gain.
fn search_on_threads<S, G, H, O, E>(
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
    let new_rules = || Expander { space, problem, evaluator: new_evaluator() };
    let (own, mut lookahead) = (new_rules(), Lookahead::default());
    let (rules, work) =
        (own.knowing(None), |round: &Round<'_, _, _>| new_rules().look_ahead(round));
    let fewest = if monitor.limits.tuning.forces_threads { 3 } else { ROUND_SHARE };
    let (mut pace, costly) = (
        Pace::default(),
        if needs_drop::<S::State>() { LOOKAHEAD_MOVE.1 } else { LOOKAHEAD_MOVE.0 },
    );
    loop {
        let share = (monitor.expanded / ROUND_SHARE).max(fewest);
        let count = share.min(LOOKAHEAD.0) as usize;
        if !search.is_seeded || !pace.would_gain(count, costly, monitor) {
            let alone = share.max(monitor.expanded / 4);
            if let Some(ending) =
                while_small(monitor, alone, |monitor| rules.solve(search, monitor))?
            {
                return Ok(ending);
            }
            continue;
        }
        for _ in 0..share {
            let ended = own.step(search, monitor, |search, parent, monitor| {
                lookahead.successors(search, parent, count, monitor, work)
            });
            if let Some(ended) = ended.map(ControlFlow::break_value).transpose() {
                return rules.verdict(search, ended, monitor);
            }
        }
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
                if !workers.pace.would_gain(count, COSTLY_MOVE, monitor) {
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
