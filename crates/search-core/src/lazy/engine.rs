//! Lazy greedy search.

use super::evaluator::{Evaluator, LazySpace};
use super::queues::Queues;
use super::tree::{Node, Tree};
use crate::registry::fronts::Place;
use crate::search::engine::OutcomeOf;
use crate::search::monitor::Monitor;
use crate::vocabulary::cost::{Cost, is_infinite};
use crate::vocabulary::error::{Error, Interrupt, name};
use crate::vocabulary::goal::Goal;
use crate::vocabulary::guide::FromSpace;
use crate::vocabulary::outcome::Outcome;
use crate::vocabulary::path::Path;
use crate::vocabulary::query::{ProblemOf, Query};
use crate::vocabulary::stats::StopReason;

/// Greedy best-first search with lazy evaluation: some path, with few calls of a slow heuristic.
///
/// A move waits under the estimates of the state that it leaves. Its own state is made and evaluated
/// only when its turn comes. Each heuristic has one open list of all moves and one of the moves
/// that the [`Evaluator`] prefers. The lists take turns, and the preferred ones get a lead of
/// 1,000 turns whenever an estimate is the lowest so far.
///
/// The path is not proved optimal. `Unreachable` is a proof, if the evaluator's dead ends are real.
/// Under a limit on cost or depth, a state is evaluated again when a better way to it turns up.
///
/// ```
/// use search_core::{Evaluator, LazyGreedy, LazySpace, Moves, Query, StateSpace};
///
/// /// Sorts a stack of pancakes by flipping the top so many.
/// struct Pancakes;
///
/// impl StateSpace for Pancakes {
///     type State = Vec<u8>;
///     type Action = usize;
///     type Cost = u32;
///
///     fn successors(&self, stack: &Vec<u8>, out: &mut impl Moves<Self>) {
///         (2..=stack.len()).for_each(|count| out.push(count, self.apply(stack, &count).0));
///     }
/// }
///
/// impl LazySpace for Pancakes {
///     fn actions(&self, stack: &Vec<u8>, out: &mut Vec<usize>) {
///         out.extend(2..=stack.len());
///     }
///
///     fn apply(&self, stack: &Vec<u8>, &count: &usize) -> (Vec<u8>, u32) {
///         let mut next = stack.clone();
///         next[..count].reverse();
///         (next, 1)
///     }
/// }
///
/// /// Counts the gaps between neighbours that do not belong together, and prefers flips at a gap.
/// struct Gaps(Vec<usize>);
///
/// impl Evaluator<Pancakes> for Gaps {
///     type Data = ();
///
///     fn evaluate(&mut self, stack: &Vec<u8>, _: Option<&()>, estimates: &mut Vec<u64>) -> Option<()> {
///         let below = |at: usize| stack.get(at).copied().unwrap_or(stack.len() as u8);
///         self.0.clear();
///         self.0.extend((1..=stack.len()).filter(|&at| stack[at - 1].abs_diff(below(at)) > 1));
///         estimates.push(self.0.len() as u64);
///         Some(())
///     }
///
///     fn prefers(&self, count: &usize) -> bool {
///         self.0.contains(count)
///     }
/// }
///
/// let query = Query::new((0..40).map(|at| (at * 17 % 40) as u8).collect(), (0..40).collect());
/// let outcome = LazyGreedy::new().search(&Pancakes, query, &mut Gaps(Vec::new()))?;
/// assert!(outcome.path().is_some() && outcome.stats().expanded < 10_000);
/// # Ok::<(), search_core::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LazyGreedy;

impl LazyGreedy {
    /// A new engine.
    #[must_use]
    pub fn new() -> Self {
        Self
    }

    /// Runs `query` to its outcome, guided by `evaluator` alone.
    ///
    /// It fails if a cost is invalid, or if `successors` lacks a move that `apply` made.
    pub fn search<S: LazySpace, G: Goal<S::State>, E: Evaluator<S>>(
        &mut self,
        space: &S,
        Query { mut problem, limits }: Query<S::State, S::Cost, G>,
        evaluator: &mut E,
    ) -> Result<OutcomeOf<S>, Error> {
        let has_ends = problem.prepare(space);
        let mut run = Run {
            space,
            problem: &problem,
            evaluator,
            evaluator_bytes: 0,
            monitor: Monitor::running(limits),
            tree: Tree::new(),
            queues: Queues::new(),
            estimates: Vec::new(),
            actions: Vec::new(),
            others: Vec::new(),
            closest: None,
            cut: None,
        };
        let ending = if has_ends { run.find_goal() } else { Ok(None) };
        run.conclude(ending)
    }
}

struct Run<'a, S: LazySpace, G, E: Evaluator<S>> {
    space: &'a S,
    problem: &'a ProblemOf<S, G, FromSpace>,
    evaluator: &'a mut E,
    /// What the monitor has been charged for the evaluator.
    evaluator_bytes: usize,
    monitor: Monitor,
    tree: Tree<S::State, S::Cost, E::Data>,
    queues: Queues<S::Action>,
    estimates: Vec<u64>,
    actions: Vec<S::Action>,
    /// The actions that are not preferred, while they are being moved to the back.
    others: Vec<S::Action>,
    /// The lowest estimate of the first heuristic, and its node.
    closest: Option<(u64, u32)>,
    /// Why a move was left out, which makes running out of moves no proof.
    cut: Option<Interrupt>,
}

impl<S: LazySpace, G: Goal<S::State>, E: Evaluator<S>> Run<'_, S, G, E> {
    fn find_goal(&mut self) -> Result<Option<u32>, Interrupt> {
        for state in self.problem.starts.iter().cloned() {
            let place = self.tree.find(&state).0;
            let start = Node { state, parent: None, depth: 0, cost: S::Cost::ZERO, data: None };
            if let Some(goal) = self.visit(start, place)? {
                return Ok(Some(goal));
            }
        }
        let mut duplicates = 0_u32;
        while let Some((parent, action)) = self.queues.pop() {
            let from = &self.tree[parent];
            let (state, price) = self.space.apply(&from.state, action);
            self.monitor.generated += 1;
            if !price.is_valid() {
                let (neighbour, cost) = (name(&state), name(&price));
                return Err(Error::InvalidCost { state: name(&from.state), neighbour, cost }.into());
            }
            let (cost, depth) = (from.cost.checked_add(price), from.depth + 1);
            // Under a limit, a better way to a known state may be the only one that stays within it.
            let is_as_good = |old: &Node<_, _, _>| {
                (self.problem.max_cost.is_none() || cost.is_none_or(|cost| old.cost <= cost))
                    && (self.monitor.limits.depth().is_none() || old.depth <= depth)
            };
            let (place, known) = self.tree.find(&state);
            if is_infinite(price) || known.iter().any(|&id| is_as_good(&self.tree[id])) {
                duplicates = duplicates.wrapping_add(1);
                if duplicates.is_multiple_of(1024) {
                    self.monitor.poll()?;
                }
                continue;
            }
            let Some(cost) = cost else {
                self.cut = Some(Error::overflow(&state).into());
                continue;
            };
            let node = Node { state, parent: Some(parent), depth, cost, data: None };
            if let Some(goal) = self.visit(node, place)? {
                return Ok(Some(goal));
            }
        }
        self.cut.take().map_or(Ok(None), Err)
    }

    /// Evaluates and expands a new node, unless it is a goal, which it then gives back.
    fn visit(
        &mut self,
        mut node: Node<S::State, S::Cost, E::Data>,
        place: Place,
    ) -> Result<Option<u32>, Interrupt> {
        if node.depth as usize > self.monitor.limits.depth {
            self.cut = Some(StopReason::Depth.into());
            return Ok(None);
        }
        if self.problem.max_cost.is_some_and(|most| node.cost.clearly_exceeds(most)) {
            self.cut = Some(StopReason::Cost.into());
            return Ok(None);
        }
        self.monitor.store()?;
        if self.problem.is_goal(&node.state) {
            return Ok(Some(self.tree.add(node, place, &mut self.monitor.memory)?));
        }
        self.monitor.grant(1)?;
        self.monitor.evaluated += 1;
        self.estimates.clear();
        let parent = node.parent.and_then(|parent| self.tree[parent].data.as_ref());
        node.data = self.evaluator.evaluate(&node.state, parent, &mut self.estimates);
        let memory = &mut self.monitor.memory;
        let bytes = self.evaluator.bytes();
        memory.release(self.evaluator_bytes.saturating_sub(bytes));
        memory.charge(bytes.saturating_sub(self.evaluator_bytes))?;
        self.evaluator_bytes = bytes;
        let id = self.tree.add(node, place, memory)?;
        // A dead end counts too, or a run of them would pass every limit.
        self.monitor.expanded += 1;
        if self.tree[id].data.is_some() {
            self.expand(id)?;
        }
        Ok(None)
    }

    fn expand(&mut self, id: u32) -> Result<(), StopReason> {
        let Self { space, evaluator, estimates, actions, others, .. } = self;
        if estimates.is_empty() {
            estimates.push(0);
        }
        if self.closest.is_none_or(|(lowest, _)| estimates[0] < lowest) {
            self.closest = Some((estimates[0], id));
        }
        space.actions(&self.tree[id].state, actions);
        others.extend(actions.extract_if(.., |action| !evaluator.prefers(action)));
        let preferred = actions.len();
        actions.append(others);
        self.queues.push(id, estimates, actions.drain(..), preferred, &mut self.monitor.memory)
    }

    fn conclude(self, ending: Result<Option<u32>, Interrupt>) -> Result<OutcomeOf<S>, Error> {
        let path_to = |id| Path::replay(self.space, self.tree.states_to(id));
        let closest = || self.closest.map(|(_, id)| path_to(id)).transpose();
        let stats = self.monitor.stats();
        let reason = match ending {
            Ok(Some(goal)) => {
                let states = self.tree.states_to(goal);
                let path = match self.problem.max_cost {
                    Some(most) => Path::replay_within(self.space, states, most)?,
                    None => Some(Path::replay(self.space, states)?),
                };
                match path {
                    Some(path) => return Ok(Outcome::found(path, false, stats)),
                    None => StopReason::Cost,
                }
            }
            Ok(None) => return Ok(Outcome::Unreachable { closest: closest()?, stats }),
            Err(Interrupt::Stop(reason)) => reason,
            Err(interrupt) => return Err(self.monitor.error(interrupt)),
        };
        let partial = closest()?;
        Ok(Outcome::Stopped { reason, partial, lower_bound: None, upper_bound: None, stats })
    }
}
