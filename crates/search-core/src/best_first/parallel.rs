//! Best-first search and beam search on many threads.

use std::borrow::Cow;

use crate::best_first::astar::{AStar, Dijkstra};
use crate::best_first::beam::{Beam, beam_rules};
use crate::best_first::beam_pass::is_move_back;
use crate::best_first::evaluator::{Blind, Evaluator, Known, Weighted};
use crate::best_first::expansion::Expander;
use crate::best_first::search::{BestFirst, Parent};
use crate::search::engine::{OutcomeOf, Verdict, run_whole};
use crate::search::first_moves::FirstMoves;
use crate::search::monitor::Monitor;
use crate::search::workers::Workers;
use crate::tuning::threads::{BEST_FIRST_ROUND, ROUND_SHARE};
use crate::vocabulary::cost::{Cost, least};
use crate::vocabulary::error::{Error, Interrupt};
use crate::vocabulary::goal::Goal;
use crate::vocabulary::guide::Guide;
use crate::vocabulary::heuristic::after_move;
use crate::vocabulary::query::{ProblemOf, Query};
use crate::vocabulary::score::Score;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::visit::expand;

impl AStar {
    /// As [`search`](Self::search), for a space whose moves or estimates take microseconds.
    ///
    /// It expands up to 256 of the best nodes at once, on the current rayon pool wherever timing
    /// shows that it gains. So it may expand more states than `search`, and find another path of
    /// the same cost. That path is the same on any number of threads.
    pub fn par_search<S, G, H>(
        &mut self,
        space: &S,
        query: Query<S::State, S::Cost, G, H>,
    ) -> Result<OutcomeOf<S>, Error>
    where
        S: StateSpace<State: Send + Sync, Cost: Send + Sync> + Sync,
        G: Goal<S::State> + Sync,
        H: Guide<S> + Sync,
    {
        run_whole(self, space, query, |engine, search, problem, monitor| {
            let (targets, weight) = (problem.targets.as_slice(), engine.weight);
            let evaluator = || Weighted { heuristic: problem.guide.toward(space, targets), weight };
            search_in_rounds(search, space, problem, evaluator, monitor)
        })
    }
}

impl Dijkstra {
    /// As [`AStar::par_search`], with no heuristic.
    pub fn par_search<S, G, H>(
        &mut self,
        space: &S,
        query: Query<S::State, S::Cost, G, H>,
    ) -> Result<OutcomeOf<S>, Error>
    where
        S: StateSpace<State: Send + Sync, Cost: Send + Sync> + Sync,
        G: Goal<S::State> + Sync,
    {
        run_whole(self, space, query, |_, search, problem, monitor| {
            search_in_rounds(search, space, problem, || Blind, monitor)
        })
    }
}

/// Each thread makes its own evaluator, since a heuristic need not be `Sync`.
fn search_in_rounds<S, G, H, E>(
    search: &mut BestFirst<S::State, S::Cost>,
    space: &S,
    problem: &ProblemOf<S, G, H>,
    new_evaluator: impl Fn() -> E + Sync,
    monitor: &mut Monitor,
) -> Verdict<S>
where
    S: StateSpace<State: Send + Sync, Cost: Send + Sync> + Sync,
    G: Goal<S::State>,
    E: Evaluator<S, Priority = S::Cost>,
{
    let (expander, mut workers) =
        (Expander { space, problem, evaluator: new_evaluator() }, Workers::default());
    expander.seed(search, monitor)?;
    loop {
        let goal = select_round::<S, G, H>(search, problem, E::IS_BLIND, monitor)?;
        let count = search.selected.len();
        if count == 0 {
            return expander.verdict(search, goal, monitor);
        }
        monitor.grant_at(|| search.selected_f?.magnitude())?;
        let index = space.state_index();
        search.registry.prepare(index.as_ref(), monitor)?;
        let is_allowed = monitor.limits.expansions - monitor.expanded >= count as u64;
        let is_shared = workers.begin(count, monitor) && is_allowed;
        if is_shared {
            let (registry, selected) = (&search.registry, &search.selected);
            workers.share_out(count, monitor, |share| {
                let (index, evaluator) = (space.state_index(), new_evaluator());
                share.fill(|at, generated, share| {
                    let parent = selected[count - 1 - at];
                    let state = registry.state(parent.id);
                    expand(space, state, generated, |action, next, cost| {
                        let (known, g) =
                            (registry.find(index.as_ref(), &next)?, parent.g.checked_add(cost));
                        if known.zip(g).is_none_or(|(id, g)| g < registry.node(id).data) {
                            let context = after_move::<S>(state, parent.estimate, &action);
                            let estimate = evaluator.estimate(&next, context);
                            share.push((next.into_owned(), cost, estimate));
                        }
                        Ok(())
                    })
                });
            })?;
            let round = std::mem::take(&mut search.selected);
            let stored = workers.collect(|at, done| {
                let parent = round[count - 1 - at];
                let Some((successors, generated)) = done else {
                    monitor.memory.push(&mut search.selected, parent)?;
                    return expander
                        .expand_nodes(search, false, &mut FirstMoves::off(), monitor)
                        .map(drop);
                };
                search.count_expansion(parent, generated, monitor);
                let ranking = search.registry.ranking(index.as_ref())?;
                for (next, cost, estimate) in successors {
                    let known = Known {
                        estimate,
                        priority: priority(&expander.evaluator, &next, parent, cost, estimate),
                    };
                    let step = (Cow::Owned(next), cost);
                    search.relax_live((space, &known), ranking, (parent, None), step, monitor)?;
                }
                Ok(())
            });
            monitor.memory.free(std::mem::replace(&mut search.selected, round));
            search.selected.clear();
            stored?;
        } else {
            expander.expand_nodes(search, false, &mut FirstMoves::off(), monitor)?;
        }
        workers.end(count, is_shared);
    }
}

/// A successor's priority. If a sum has no value, the successor is not opened and any will do.
fn priority<S: StateSpace, E: Evaluator<S, Priority = S::Cost>>(
    evaluator: &E,
    state: &S::State,
    parent: Parent<S::Cost>,
    cost: S::Cost,
    estimate: Option<S::Cost>,
) -> S::Cost {
    let sums =
        parent.g.checked_add(cost).zip(estimate).and_then(|(g, h)| Some((g, h, g.checked_add(h)?)));
    sums.map_or(S::Cost::ZERO, |(g, h, f)| evaluator.priority(Some(state), g, h, f))
}

/// Selects the best open nodes, up to the first goal. A goal counts only if it is the best of all,
/// and is then given instead. The size of a round does not depend on the threads.
fn select_round<S: StateSpace, G: Goal<S::State>, H>(
    search: &mut BestFirst<S::State, S::Cost>,
    problem: &ProblemOf<S, G, H>,
    is_blind: bool,
    monitor: &mut Monitor,
) -> Result<Option<Parent<S::Cost>>, Interrupt> {
    let most = ((monitor.expanded / ROUND_SHARE) as usize).clamp(1, BEST_FIRST_ROUND);
    let most = if monitor.limits.tuning.forces_threads { most + 2 } else { most };
    while search.selected.len() < most
        && let Some(best) = search.peek(monitor)?
    {
        let (is_first, is_goal) =
            (search.selected.is_empty(), problem.is_goal(search.registry.state(best.id)));
        if is_goal && !is_first {
            break;
        }
        let parent = search.close(best);
        let earlier = search.selected_f.filter(|_| !is_first);
        search.selected_f = parent.g.checked_add(parent.estimate).into_iter().fold(earlier, least);
        if is_goal {
            return Ok(Some(parent));
        }
        monitor.memory.push(&mut search.selected, parent)?;
        // A node with the lowest estimate so far may be on its way straight to a goal.
        if is_first
            && !is_blind
            && search.nearest.is_some_and(|(h, id)| id == best.id && h > S::Cost::ZERO)
        {
            break;
        }
    }
    search.selected.reverse();
    Ok(None)
}

impl Beam {
    /// As [`search`](Self::search), on the current rayon pool wherever timing shows that it gains.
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
        O: Score<S::State, S::Cost> + Sync,
    {
        run_whole(self, space, query, |engine, run, problem, monitor| {
            let (rules, mut workers) = (beam_rules(space, problem), Workers::default());
            engine.run(run, &rules, monitor, |pass, incumbent, monitor| {
                monitor.grant(1)?;
                let allowed = usize::try_from(monitor.limits.expansions - monitor.expanded);
                let count = workers.layer_round(monitor).min(allowed.unwrap_or(usize::MAX));
                let count = count.min(pass.kept.selected.len());
                let is_shared = workers.begin(count, monitor);
                if is_shared {
                    let (registry, layer) = (&pass.kept.registry, &pass.kept.selected);
                    workers.share_out(count, monitor, |share| {
                        let rules = beam_rules(space, problem);
                        share.fill(|at, generated, share| {
                            let parent = layer[layer.len() - 1 - at];
                            let state = registry.state(parent.id);
                            expand(space, state, generated, |action, next, cost| {
                                if !is_move_back(registry, parent.id, &next) {
                                    let context = after_move::<S>(state, parent.estimate, &action);
                                    let rating =
                                        rules.rate(&next, parent.g.checked_add(cost), context);
                                    share.push((next.into_owned(), cost, rating));
                                }
                                Ok(())
                            })
                        });
                    })?;
                    workers.collect(|_, done| {
                        pass.prepare(monitor)?;
                        let Some(((successors, generated), &parent)) =
                            done.zip(pass.kept.selected.last())
                        else {
                            return rules.expand_next(pass, incumbent, monitor);
                        };
                        pass.kept.count_expansion(parent, generated, monitor);
                        for (next, cost, rating) in successors {
                            rules.consider(
                                pass,
                                incumbent,
                                (parent, Cow::Owned(next), cost),
                                rating,
                                monitor,
                            )?;
                        }
                        pass.kept.selected.pop();
                        Ok(())
                    })?;
                } else {
                    for _ in 0..count {
                        pass.prepare(monitor)?;
                        rules.expand_next(pass, incumbent, monitor)?;
                    }
                }
                workers.end(count, is_shared);
                Ok(())
            })
        })
    }
}
