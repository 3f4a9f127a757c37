//! Dividing a range of entries into buckets of equal width.

use crate::open_list::entry::Entry;
use crate::vocabulary::cost::Cost;

#[derive(Clone, Copy)]
pub struct Rung<P, C> {
    /// Later entries belong to an inner rung only if they precede this one.
    pub worst: Entry<P, C>,
    /// The first bucket that may hold entries, and the last, among those of all rungs.
    pub current: usize,
    pub last: usize,
    /// Whether the range has one priority, and is divided by estimate.
    is_by_estimate: bool,
    lowest: f64,
    /// The buckets per unit, and the number of the first.
    scale: f64,
    first: f64,
}

impl<P: Cost, C: Cost> Rung<P, C> {
    /// One bucket for everything.
    pub const WHOLE: Self = Self {
        worst: Entry::BLANK,
        current: 0,
        last: 0,
        is_by_estimate: false,
        lowest: 0.0,
        scale: 0.0,
        first: 0.0,
    };

    /// A rung on `buckets` that spans `span` times the range from `best` to `worst`. `None` if their
    /// magnitudes cannot tell them apart.
    pub fn new(
        best: Entry<P, C>,
        worst: Entry<P, C>,
        span: f64,
        buckets: std::ops::Range<usize>,
    ) -> Option<Self> {
        let is_by_estimate = best.priority == worst.priority;
        let (lowest, highest) = match is_by_estimate {
            true => (best.estimate.magnitude()?, worst.estimate.magnitude()?),
            false => (best.priority.magnitude()?, worst.priority.magnitude()?),
        };
        let scale = (buckets.len() - 1) as f64 / (span * (highest - lowest));
        let (current, last) = (buckets.start, buckets.end - 1);
        let rung =
            Self { worst, current, last, is_by_estimate, lowest, scale, first: current as f64 };
        (rung.bucket(&best) < rung.bucket(&worst)).then_some(rung)
    }

    /// It never decreases as entries get worse, which is all that their order relies on.
    #[inline(always)]
    pub fn bucket(&self, entry: &Entry<P, C>) -> usize {
        let magnitude = match self.is_by_estimate {
            true if entry.priority < self.worst.priority => return self.current,
            true if entry.priority > self.worst.priority => return self.last,
            true => entry.estimate.magnitude(),
            false => entry.priority.magnitude(),
        };
        let place = (magnitude.unwrap_or(0.0) - self.lowest) * self.scale + self.first;
        (place as i64).max(self.current as i64).min(self.last as i64) as usize
    }
}
