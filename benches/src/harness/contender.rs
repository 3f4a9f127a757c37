//! One way to do a workload, and what it reports.

use std::hint::black_box;
use std::time::Duration;

use search_core::{Cost, Error, Outcome, Path, Stats};

/// A contender's part in a comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Our side. Of several, the fastest gives the ratio.
    Ours,
    /// What our side is measured against.
    Peer,
    /// Another algorithm that applies. Criterion runs it; the scoreboard only when asked.
    Extra,
}

/// One way to answer all of a workload's queries.
pub struct Contender<'a> {
    /// Its name, unique in the workload.
    pub name: String,
    /// Its part in the comparison.
    pub role: Role,
    run: Box<dyn FnMut(&mut Record) + 'a>,
}

impl<'a> Contender<'a> {
    /// Our side. Memory that `run` keeps must be allocated by its first call, to be counted.
    pub fn ours(name: &str, run: impl FnMut(&mut Record) + 'a) -> Self {
        Self { name: name.to_owned(), role: Role::Ours, run: Box::new(run) }
    }

    /// A peer, under the same rule.
    pub fn peer(name: &str, run: impl FnMut(&mut Record) + 'a) -> Self {
        Self::ours(name, run).role(Role::Peer)
    }

    /// The same contender in another role.
    pub fn role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    /// The same contender under another name.
    pub fn named(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    /// Answers the queries once, replacing what `record` held.
    #[inline(never)]
    pub fn run(&mut self, record: &mut Record) {
        record.answers.clear();
        (record.expanded, record.stored, record.longest_slice) = (None, None, None);
        (self.run)(record);
    }
}

/// The answers of one run, and the work that it took.
#[derive(Clone, Debug)]
pub struct Record {
    pub(crate) answers: Vec<Option<f64>>,
    pub(crate) expanded: Option<u64>,
    pub(crate) stored: Option<usize>,
    pub(crate) longest_slice: Option<Duration>,
    is_timed: bool,
}

impl Record {
    /// A record for timed runs.
    pub fn timed() -> Self {
        // The room is made here so that it counts toward no contender's heap.
        let answers = Vec::with_capacity(1 << 14);
        Self { answers, expanded: None, stored: None, longest_slice: None, is_timed: true }
    }

    pub(crate) fn untimed() -> Self {
        Self { is_timed: false, ..Self::timed() }
    }

    /// Whether the clock is running. Counting and checking belong in the other runs.
    #[inline]
    pub fn is_timed(&self) -> bool {
        self.is_timed
    }

    /// Notes the next answer: a cost or a count, or `None` for no path.
    #[inline]
    pub fn answer(&mut self, answer: Option<f64>) {
        self.answers.push(answer);
    }

    /// Notes the end of one of our searches. A stop has no answer.
    ///
    /// # Panics
    ///
    /// If the search failed, or its cost is not one number.
    #[inline]
    pub fn outcome<T, A, C: Cost>(&mut self, outcome: Result<Outcome<T, A, C>, Error>) {
        let outcome = outcome.expect("a workload keeps the rules");
        let cost = black_box(&outcome).path().map(Path::cost);
        self.answer(cost.map(|cost| cost.magnitude().expect("a cost that is one number")));
        self.stats(outcome.stats());
    }

    /// Notes the moves of a path found by hand.
    ///
    /// # Panics
    ///
    /// If, in an untimed run, it does not lead between `ends` by steps that `is_move` accepts.
    #[inline]
    pub fn path<T: PartialEq>(
        &mut self,
        path: Option<Vec<T>>,
        ends: (&T, &T),
        is_move: impl Fn(&T, &T) -> bool,
    ) {
        if let (false, Some(path)) = (self.is_timed, &path) {
            assert!((path.first(), path.last()) == (Some(ends.0), Some(ends.1)), "wrong ends");
            assert!(path.windows(2).all(|pair| is_move(&pair[0], &pair[1])), "a false move");
        }
        self.answer(black_box(&path).as_ref().map(|path| (path.len() - 1) as f64));
    }

    /// Adds an engine's work.
    #[inline]
    pub fn stats(&mut self, stats: &Stats) {
        self.expanded(stats.expanded);
        self.stored = self.stored.max(Some(stats.stored));
    }

    /// Adds to the count of expansions.
    #[inline]
    pub fn expanded(&mut self, expansions: u64) {
        *self.expanded.get_or_insert(0) += expansions;
    }

    /// Notes how long a slice of a paused search lasted.
    pub fn slice(&mut self, time: Duration) {
        self.longest_slice = self.longest_slice.max(Some(time));
    }
}
