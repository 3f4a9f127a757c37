//! One solver's answers and measurements.

use std::time::Duration;

use search_core::Cost;

use crate::answer::Answer;
use crate::error::Error;

/// One solver's answers and measurements. `C` is the cost.
#[derive(Clone, Debug)]
pub struct Row<C> {
    pub(crate) name: String,
    pub(crate) answers: Vec<Answer<C>>,
    pub(crate) times: Vec<Duration>,
    pub(crate) peak_heap: Option<usize>,
    pub(crate) ran_out_of_time: bool,
}

impl<C: Cost> Row<C> {
    pub(crate) fn from_parts(name: &str, answers: Vec<Answer<C>>, times: Vec<Duration>) -> Self {
        Self { name: name.to_owned(), answers, times, peak_heap: None, ran_out_of_time: false }
    }

    /// The engine with its settings, such as `A*, weight 2`, or the name given to a closure.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its answer to each query, from the first run.
    pub fn answers(&self) -> &[Answer<C>] {
        &self.answers
    }

    /// The total cost of its paths. `None` if it found none, was stopped, or the sum overflows.
    pub fn cost(&self) -> Option<C> {
        let mut costs = self.answers.iter().filter_map(Answer::cost);
        let first = costs.next().filter(|_| !self.was_stopped())?;
        costs.try_fold(first, C::checked_add)
    }

    /// The total moves of its paths. `None` if it reported none, or was stopped.
    pub fn moves(&self) -> Option<usize> {
        let total = self.answers.iter().filter_map(Answer::moves).reduce(|a, b| a + b);
        total.filter(|_| !self.was_stopped())
    }

    /// The total states that it expanded, if it reports them.
    pub fn expanded(&self) -> Option<u64> {
        self.answers.iter().filter_map(|it| Some(it.stats()?.expanded)).reduce(|a, b| a + b)
    }

    /// The most memory that it held: the whole heap under a
    /// [`CountingAllocator`](crate::CountingAllocator), and otherwise what the engine reports.
    pub fn peak_bytes(&self) -> Option<usize> {
        let reported = self.answers.iter().filter_map(|it| Some(it.stats()?.peak_bytes));
        self.peak_heap.or(reported.max())
    }

    /// The time for all the queries in each round. A solver that ran out of time has only one.
    pub fn times(&self) -> &[Duration] {
        &self.times
    }

    /// The median of [`times`](Self::times).
    pub fn time(&self) -> Duration {
        let mut sorted = self.times.clone();
        sorted.sort();
        let last = sorted.len().saturating_sub(1);
        sorted.get(last / 2).map_or(Duration::ZERO, |&low| (low + sorted[last.div_ceil(2)]) / 2)
    }

    /// Whether it gave up on any query.
    pub fn was_stopped(&self) -> bool {
        self.answers.iter().any(Answer::is_stopped)
    }

    /// Fails if an answer of this row and one of `other` contradict each other.
    pub(crate) fn check_against(&self, other: &Self) -> Result<(), Error> {
        for (wrong, right) in [(self, other), (other, self)] {
            let mut pairs = wrong.answers.iter().zip(&right.answers).enumerate();
            if let Some((query, (claim, path))) = pairs.find(|(_, (a, b))| a.is_refuted_by(b)) {
                let solvers = [wrong.name.clone(), right.name.clone()];
                let answers = [claim.to_string(), path.without_proof().to_string()];
                return Err(Error::Disagreement { query, solvers, answers });
            }
        }
        Ok(())
    }
}
