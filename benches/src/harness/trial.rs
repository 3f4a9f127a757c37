//! Queries on a space, and our engines as their contenders.

use std::any::type_name;
use std::hint::black_box;

use search_core::{Engine, Query, StateSpace};

use super::contender::Contender;

/// Searches from a start to a target, each on its space.
pub struct Trial<'a, S: StateSpace> {
    pub(crate) cases: Vec<(&'a S, S::State, S::State)>,
}

impl<'a, S: StateSpace> Trial<'a, S> {
    /// A search of `space` for each start and target.
    pub fn new(space: &'a S, ends: impl IntoIterator<Item = (S::State, S::State)>) -> Self {
        Self::across(ends.into_iter().map(|(start, target)| (space, start, target)))
    }

    /// A search for each space, start and target.
    pub fn across(cases: impl IntoIterator<Item = (&'a S, S::State, S::State)>) -> Self {
        Self { cases: cases.into_iter().collect() }
    }

    /// The cases, hidden from the optimiser so that it cannot solve them while compiling.
    #[inline]
    pub(crate) fn cases(&self) -> &[(&'a S, S::State, S::State)] {
        black_box(&self.cases)
    }

    /// One of our engines, reused for every query and named after its type.
    pub fn engine<E: Engine<S> + 'a>(&self, engine: E) -> Contender<'_> {
        self.engine_with(engine, |query| query)
    }

    /// As [`engine`](Self::engine), with each query changed by `amend`.
    pub fn engine_with<E: Engine<S> + 'a>(
        &self,
        mut engine: E,
        amend: impl Fn(Query<S::State, S::Cost>) -> Query<S::State, S::Cost> + 'a,
    ) -> Contender<'_> {
        Contender::ours(short_name::<E>(), move |record| {
            for (space, start, target) in self.cases() {
                let query = amend(Query::new(start.clone(), target.clone()));
                record.outcome(engine.search(*space, query));
            }
        })
    }
}

pub fn short_name<T>() -> &'static str {
    type_name::<T>().rsplit("::").next().unwrap_or_default()
}
