//! One table-driven space serves most tests, which keeps their build short.

use std::str::FromStr;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::thread::{self, ThreadId};

use search_core::{
    Cost, Heuristic, Informed, Moves, Outcome, Reversible, StateIndex, StateSpace, StopReason,
};

/// The states that the letters S and G name.
pub const S: u32 = (b'S' - b'A') as u32;
pub const G: u32 = (b'G' - b'A') as u32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Storage {
    Hashed,
    Ranked,
    /// An index full of holes, so that a large search starts hashed and turns ranked.
    Sparse,
}

pub const STORAGES: [Storage; 3] = [Storage::Hashed, Storage::Ranked, Storage::Sparse];

#[derive(Debug, Default)]
pub struct Threads {
    first: OnceLock<ThreadId>,
    pub are_many: AtomicBool,
}

impl Threads {
    fn note(&self) {
        let id = thread::current().id();
        if *self.first.get_or_init(|| id) != id {
            self.are_many.store(true, Relaxed);
        } else if !self.are_many.load(Relaxed) {
            thread::sleep(std::time::Duration::from_micros(100));
        }
    }
}

/// A directed graph. A move's action is its position in `moves`.
#[derive(Debug)]
pub struct Graph<C = u64> {
    pub moves: Vec<(u32, u32, C)>,
    pub outgoing: Vec<Vec<usize>>,
    pub incoming: Vec<Vec<usize>>,
    /// The heuristics, by state, whatever the ends.
    pub to_goal: Vec<C>,
    pub from_start: Vec<C>,
    pub banned: Option<u32>,
    pub storage: Storage,
    pub unranks: bool,
    pub undirected: bool,
    /// Passes `successors` off as `predecessors`.
    pub mirrors: bool,
    pub fails_at: Option<u32>,
    pub panics_at: Option<u32>,
    pub calls: AtomicU64,
    /// If set, the first thread to ask for moves is slowed until another has asked too.
    pub threads: Option<Threads>,
}

impl<C: Cost> Graph<C> {
    pub fn new(size: u32, moves: impl IntoIterator<Item = (u32, u32, C)>) -> Self {
        let (size, moves) = (size as usize, Vec::from_iter(moves));
        let (mut outgoing, mut incoming) = (vec![Vec::new(); size], vec![Vec::new(); size]);
        for (action, &(from, to, _)) in moves.iter().enumerate() {
            outgoing[from as usize].push(action);
            incoming[to as usize].push(action);
        }
        Self {
            moves,
            outgoing,
            incoming,
            to_goal: vec![C::ZERO; size],
            from_start: vec![C::ZERO; size],
            banned: None,
            storage: Storage::Hashed,
            unranks: false,
            undirected: false,
            mirrors: false,
            fails_at: None,
            panics_at: None,
            calls: AtomicU64::new(0),
            threads: None,
        }
    }

    /// `A>B:4` is a move of cost 4 (1 if none is given), and `A-B` goes both ways.
    pub fn parse(text: &str) -> Self
    where
        C: FromStr<Err: std::fmt::Debug>,
    {
        let moves = text.split_whitespace().flat_map(|word| {
            let [from, to] = [0, 2].map(|at| u32::from(word.as_bytes()[at] - b'A'));
            let cost = word.get(4..).unwrap_or("1").parse().unwrap();
            [(from, to, cost), (to, from, cost)].into_iter().take(if &word[1..2] == "-" {
                2
            } else {
                1
            })
        });
        Self::new(26, moves)
    }

    pub fn size(&self) -> u32 {
        self.outgoing.len() as u32
    }

    fn list(&self, state: u32, is_forward: bool, out: &mut impl Moves<Self>) {
        assert_ne!(self.panics_at, Some(state), "the space panics on purpose");
        self.calls.fetch_add(1, Relaxed);
        self.threads.iter().for_each(Threads::note);
        if self.fails_at == Some(state) {
            out.fail(std::fmt::Error);
        }
        for &action in &(if is_forward { &self.outgoing } else { &self.incoming })[state as usize] {
            let (from, to, cost) = self.moves[action];
            let other = if is_forward { to } else { from };
            if self.allows(&other) {
                out.push_weighted(action, other, cost);
            }
        }
    }
}

impl Graph {
    /// 0 → 1 → … → `length`.
    pub fn chain(length: u32) -> Self {
        Self::new(length + 1, (0..length).map(|n| (n, n + 1, 1)))
    }

    /// An open four-way grid, numbered row by row.
    pub fn grid(side: u32) -> Self {
        let lines = (0..side).flat_map(|line| (1..side).map(move |at| (line, at)));
        let moves = lines.flat_map(|(line, at)| {
            let (across, down) = (line * side + at, at * side + line);
            [(across - 1, across), (across, across - 1), (down - side, down), (down, down - side)]
        });
        Self::new(side * side, moves.map(|(from, to)| (from, to, 1)))
    }

    /// Three random moves from each state, with costs up to `highest_cost`.
    pub fn tangle(size: u32, highest_cost: u64, seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        Self::new(
            size,
            (0..3 * size).map(|n| (n / 3, random.u32(..size), random.u64(1..=highest_cost))),
        )
    }
}

impl<C: Cost> StateSpace for Graph<C> {
    type State = u32;
    type Action = usize;
    type Cost = C;

    fn successors(&self, &state: &u32, out: &mut impl Moves<Self>) {
        self.list(state, true, out);
    }

    fn allows(&self, &state: &u32) -> bool {
        self.banned != Some(state)
    }

    fn state_index(&self) -> Option<impl StateIndex<u32>> {
        let stride = if self.storage == Storage::Sparse { 64 } else { 1 };
        let index = Spread { size: self.outgoing.len(), stride, unranks: self.unranks };
        (self.storage != Storage::Hashed).then_some(index)
    }

    fn is_undirected(&self) -> bool {
        self.undirected
    }
}

impl<C: Cost> Reversible for Graph<C> {
    fn predecessors(&self, &state: &u32, out: &mut impl Moves<Self>) {
        self.list(state, self.mirrors, out);
    }
}

impl<C: Cost> Informed for Graph<C> {
    fn heuristic(&self, _target: &u32) -> impl Heuristic<Self> {
        |&state: &u32| self.to_goal[state as usize]
    }

    fn heuristic_from(&self, _start: &u32) -> impl Heuristic<Self> {
        |&state: &u32| self.from_start[state as usize]
    }
}

/// Each state has the last rank of its stride, so a sparse index has a hole at 0.
struct Spread {
    size: usize,
    stride: usize,
    unranks: bool,
}

impl StateIndex<u32> for Spread {
    fn count(&self) -> usize {
        self.size * self.stride
    }

    fn rank(&self, &state: &u32) -> usize {
        (state as usize + 1) * self.stride - 1
    }

    fn unrank(&self, rank: usize) -> Option<u32> {
        assert_eq!(rank % self.stride, self.stride - 1, "a hole was unranked");
        self.unranks.then_some((rank / self.stride) as u32)
    }
}

pub fn stop_reason<T, A, C>(outcome: &Outcome<T, A, C>) -> Option<StopReason> {
    match outcome {
        Outcome::Stopped { reason, .. } => Some(*reason),
        _ => None,
    }
}
