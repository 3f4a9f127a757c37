//! Holding the building of an index to a query's limits.

use search_core::{Budget, Error, Limits};

/// The small steps between two looks at the limits.
const STEPS_PER_CHECK: u32 = 1024;

/// The limits on time and memory and the cancel flag, as they apply to indexing.
///
/// Indexing expands and stores no state, so a limit on those stops a query at the same place
/// whether or not an earlier one has built the index.
pub(crate) struct IndexBudget {
    budget: Budget,
    steps: u32,
    kept_bytes: usize,
}

impl IndexBudget {
    pub(crate) fn new(limits: Limits) -> Self {
        Self { budget: Budget::new(limits.max_expansions(u64::MAX)), steps: 0, kept_bytes: 0 }
    }

    /// Runs `build` for a caller that gave no limits.
    pub(crate) fn unlimited<T>(build: impl FnOnce(&mut Self) -> Result<T, Error>) -> T {
        build(&mut Self::new(Limits::none())).expect("only a limit stops indexing")
    }

    /// Counts a small step of work.
    #[inline]
    pub(crate) fn step(&mut self) -> Result<(), Error> {
        self.steps = self.steps.wrapping_add(1);
        if self.steps % STEPS_PER_CHECK == 1 { self.check() } else { Ok(()) }
    }

    /// Looks at the clock and the cancel flag, before a large step.
    pub(crate) fn check(&mut self) -> Result<(), Error> {
        self.budget.expand()
    }

    /// Counts bytes that are about to be allocated: those `kept`, and those needed for a while.
    pub(crate) fn allocate(&mut self, kept: usize, temporary: usize) -> Result<(), Error> {
        self.kept_bytes = self.kept_bytes.saturating_add(kept);
        self.budget.hold(0, self.kept_bytes.saturating_add(temporary))
    }
}
