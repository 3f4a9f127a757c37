//! Small random puzzles, solved by listing every path that repeats no state.

use std::collections::HashSet;

use fastrand::Rng;
use search_core::{Checker, Moves, Outcome, PathOf, StateSpace};

/// A move's action is its place in `Puzzle::moves`.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub from: usize,
    pub to: usize,
    pub cost: u64,
}

#[derive(Clone, Debug)]
pub struct Walk {
    pub states: Vec<usize>,
    pub actions: Vec<usize>,
    pub cost: u64,
}

#[derive(Debug, Default)]
pub struct Puzzle {
    pub maximizes: bool,
    pub size: usize,
    pub moves: Vec<Move>,
    pub starts: Vec<usize>,
    pub goals: Vec<usize>,
    /// Each state's best way to finish, and a bound on that which is valid but uneven.
    pub values: Vec<Option<u64>>,
    pub bounds: Vec<u64>,
    /// The pairs of states of which the first is as good as the second.
    pub as_good: HashSet<(usize, usize)>,
    /// The pairs of a history and an action that are pruned.
    pub pruned: HashSet<(u32, usize)>,
}

pub const KEYS: usize = 3;

impl Puzzle {
    /// Any moves, many of them free. If it maximises, only free moves form cycles.
    pub fn tangle(maximizes: bool, random: &mut Rng) -> Self {
        let (size, layer) = (random.usize(2..=11), random.usize(1..=4));
        let mut moves = Vec::new();
        for _ in 0..random.usize(size..=3 * size) {
            let (from, to) = (random.usize(..size), random.usize(..size));
            let cost = random.u64(..6).saturating_sub(2);
            moves.push(match maximizes {
                true if from / layer == to / layer => Move { from, to, cost: 0 },
                true => Move { from: from.min(to), to: from.max(to), cost },
                false => Move { from, to, cost },
            });
        }
        let goals = Vec::from_iter((1..size).filter(|&at| at + 1 == size || random.u8(..5) == 0));
        Self { maximizes, size, moves, goals, ..Self::default() }.solved(random)
    }

    /// A state is a place and an hour. Waiting is free, so an earlier hour is as good as a later one.
    pub fn timetable(maximizes: bool, random: &mut Rng) -> Self {
        let size = 5 * KEYS;
        let waits = (KEYS..size).map(|to| Move { from: to - KEYS, to, cost: 0 });
        let mut moves = Vec::from_iter(waits);
        for _ in 0..12 {
            let from = random.usize(..size - KEYS);
            let to = random.usize((from / KEYS + 1) * KEYS..size);
            moves.push(Move { from, to, cost: random.u64(..5).saturating_sub(2) });
        }
        random.shuffle(&mut moves);
        let pairs = (0..size).flat_map(|a| (a..size).step_by(KEYS).map(move |b| (a, b)));
        let (goals, as_good) = (vec![size - 1], pairs.collect());
        Self { maximizes, size, moves, goals, as_good, ..Self::default() }.solved(random)
    }

    fn solved(mut self, random: &mut Rng) -> Self {
        self.starts = vec![0, random.usize(..=self.size / 2)];
        self.values = (0..self.size).map(|state| self.best_from(&[state], usize::MAX)).collect();
        let bound = |value: &Option<u64>| match *value {
            Some(value) if self.maximizes => value + random.u64(..3) * random.u64(..6),
            Some(value) => random.u64(..=2 * value).min(value),
            None => random.u64(..9),
        };
        self.bounds = self.values.iter().map(bound).collect();
        self
    }

    /// Adds a rule that calls no state as good as one that finishes better. The checker may still
    /// refuse it for its free moves.
    pub fn with_dominance(mut self, random: &mut Rng) -> Self {
        let ranks = Vec::from_iter((0..self.size).map(|_| random.u8(..3)));
        let pairs =
            (0..self.size).flat_map(|a| (a % KEYS..self.size).step_by(KEYS).map(move |b| (a, b)));
        let is_valid = |&(a, b): &(usize, usize)| {
            ranks[a] <= ranks[b] && self.best([self.values[a], self.values[b]]) == self.values[a]
        };
        self.as_good = pairs.filter(is_valid).collect();
        self
    }

    /// Prunes most of the moves that one best way from each start to each state can do without.
    pub fn with_pruning(mut self, random: &mut Rng) -> Self {
        let pairs = (0..3).flat_map(|history| (0..self.moves.len()).map(move |at| (history, at)));
        self.pruned = pairs.filter(|_| random.u8(..4) > 0).collect();
        for start in self.starts.clone() {
            let mut walks = self.walks(&[start]);
            random.shuffle(&mut walks);
            walks.sort_by_key(|walk| if self.maximizes { !walk.cost } else { walk.cost });
            let mut ends = HashSet::new();
            for walk in walks.iter().filter(|walk| ends.insert(walk.end())) {
                walk.actions.iter().fold(0, |history, &action| {
                    self.pruned.remove(&(history, action));
                    action as u32 % 3
                });
            }
        }
        self
    }

    pub fn walks(&self, starts: &[usize]) -> Vec<Walk> {
        let new = |&start| Walk { states: vec![start], actions: Vec::new(), cost: 0 };
        let (mut walks, mut done) = (Vec::from_iter(starts.iter().map(new)), 0);
        while let Some(walk) = walks.get(done).cloned() {
            for (action, &Move { from, to, cost }) in self.moves.iter().enumerate() {
                if from == walk.end() && !walk.states.contains(&to) {
                    let mut longer = Walk { cost: walk.cost + cost, ..walk.clone() };
                    longer.states.push(to);
                    longer.actions.push(action);
                    walks.push(longer);
                }
            }
            done += 1;
        }
        walks
    }

    /// The walks that end at the first goal that they meet.
    pub fn solutions(&self, start: usize) -> Vec<Walk> {
        let first_goal = |walk: &Walk| walk.states.iter().copied().find(|at| self.is_goal(at));
        let mut walks = self.walks(&[start]);
        walks.retain(|walk| first_goal(walk) == Some(walk.end()));
        walks
    }

    pub fn best_from(&self, starts: &[usize], depth: usize) -> Option<u64> {
        let is_wanted = |walk: &Walk| self.is_goal(&walk.end()) && walk.actions.len() <= depth;
        self.best(self.walks(starts).into_iter().filter(is_wanted).map(|walk| Some(walk.cost)))
    }

    pub fn optimum(&self) -> Option<u64> {
        self.best(self.starts.iter().map(|&start| self.values[start]))
    }

    pub fn best(&self, values: impl IntoIterator<Item = Option<u64>>) -> Option<u64> {
        let values = values.into_iter().flatten();
        if self.maximizes { values.max() } else { values.min() }
    }

    pub fn is_goal(&self, state: &usize) -> bool {
        self.goals.contains(state)
    }

    pub fn checker(&self) -> Checker<'_, Self> {
        let checker = Checker::from_starts(self, self.starts.clone())
            .goal(|state| self.is_goal(state))
            .dominance(|state| state % KEYS, |&a, &b| self.as_good.contains(&(a, b)));
        if self.maximizes { checker.maximize(|&state| self.bounds[state]) } else { checker }
    }

    pub fn replay(&self, path: &PathOf<Self>) {
        let moves = path.actions().iter().map(|&action| self.moves[action]);
        let steps = path.states().windows(2).map(|pair| (pair[0], pair[1]));
        assert!(moves.clone().map(|each| (each.from, each.to)).eq(steps));
        assert_eq!(moves.map(|each| each.cost).sum::<u64>(), path.cost());
        assert!(self.is_goal(path.end()));
    }

    /// Holds an outcome to all that it claims, and says whether it claims to be the last word.
    pub fn judge(&self, engine: &str, outcome: &Outcome<usize, usize, u64>) -> bool {
        let (optimum, mut bounds) =
            (self.optimum(), [outcome.lower_bound(), outcome.upper_bound()]);
        bounds.rotate_left(self.maximizes.into());
        let [bound, other_side] = bounds;
        let is_valid = bound.is_none() || self.best([bound, optimum]) == bound;
        assert!(is_valid && other_side.is_none(), "{engine}: {outcome:?} of {self:?}");
        if let Some(path) = outcome.path() {
            self.replay(path);
            assert!(self.starts.contains(path.start()));
        }
        let is_proved =
            matches!(outcome, Outcome::Found { optimal: true, .. } | Outcome::Unreachable { .. });
        let found = outcome.path().map(|path| path.cost());
        assert!(!is_proved || [found, bound] == [optimum; 2], "{engine}: {outcome:?} of {self:?}");
        is_proved
    }
}

impl Walk {
    pub fn end(&self) -> usize {
        self.states[self.actions.len()]
    }
}

impl StateSpace for Puzzle {
    type State = usize;
    type Action = usize;
    type Cost = u64;

    fn successors(&self, &state: &usize, out: &mut impl Moves<Self>) {
        for (action, each) in self.moves.iter().enumerate().filter(|each| each.1.from == state) {
            out.push_weighted(action, each.to, each.cost);
        }
    }

    fn history_after(&self, history: u32, &action: &usize) -> Option<u32> {
        let next = if self.pruned.is_empty() { 0 } else { action as u32 % 3 };
        (!self.pruned.contains(&(history, action))).then_some(next)
    }
}

/// Runs `test` on `count` seeds, for each objective in turn.
pub fn for_seeds(count: u64, test: impl Fn(bool, &mut Rng)) {
    (0..count).for_each(|seed| test(seed % 2 == 1, &mut Rng::with_seed(seed)));
}
