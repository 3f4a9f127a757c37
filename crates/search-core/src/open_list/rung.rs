//! Dividing a range of entries into buckets of equal width.

use std::ops::Range;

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
    first: usize,
    /// An integer's bucket is its excess over the lowest, shifted.
    lowest: u64,
    shift: u32,
    /// Any other magnitude times the scale, plus the offset, is `WHOLE_NUMBERS` plus its bucket.
    scale: f64,
    offset: f64,
}

/// Floats from here on are whole, so adding it leaves the rounded number in the low bits.
const WHOLE_NUMBERS: f64 = (1_u64 << 52) as f64;

impl<P: Cost, C: Cost> Rung<P, C> {
    /// One bucket for everything.
    pub const WHOLE: Self = Self {
        worst: Entry::BLANK,
        current: 0,
        last: 0,
        is_by_estimate: false,
        first: 0,
        lowest: 0,
        shift: 0,
        scale: 0.0,
        offset: WHOLE_NUMBERS,
    };

    /// A rung on `buckets` that spans `span` times the range from `best` to `worst`. `None` if their
    /// magnitudes cannot tell them apart.
    pub fn new(
        best: Entry<P, C>,
        worst: Entry<P, C>,
        span: f64,
        buckets: Range<usize>,
    ) -> Option<Self> {
        let (current, last, is_by_estimate) =
            (buckets.start, buckets.end - 1, best.priority == worst.priority);
        let rung = Self { worst, current, last, is_by_estimate, first: current, ..Self::WHOLE };
        let rung = if is_by_estimate {
            rung.fit(best.estimate, worst.estimate, span)
        } else {
            rung.fit(best.priority, worst.priority, span)
        }?;
        (rung.bucket(&best) < rung.bucket(&worst)).then_some(rung)
    }

    fn fit<V: Cost>(self, lowest: V, highest: V, span: f64) -> Option<Self> {
        let width =
            span * (highest.magnitude()? - lowest.magnitude()?) / (self.last - self.first) as f64;
        let (scale, shift) =
            (1.0 / width, (width.ceil() as u64).min(1 << 63).next_power_of_two().ilog2());
        let offset = WHOLE_NUMBERS - lowest.magnitude()? * scale;
        Some(Self { lowest: lowest.whole().unwrap_or(0), shift, scale, offset, ..self })
    }

    /// It never decreases as entries get worse, which is all that their order relies on.
    #[inline(always)]
    pub fn bucket(&self, entry: &Entry<P, C>) -> usize {
        match self.is_by_estimate {
            true if entry.priority < self.worst.priority => self.current,
            true if entry.priority > self.worst.priority => self.last,
            true => self.bucket_of(entry.estimate),
            false => self.bucket_of(entry.priority),
        }
    }

    #[inline(always)]
    pub fn bucket_of(&self, value: impl Cost) -> usize {
        let bucket = value.whole().map_or_else(
            || {
                let place = value.magnitude().unwrap_or(0.0) * self.scale + self.offset;
                (if place > WHOLE_NUMBERS { place } else { WHOLE_NUMBERS }).to_bits()
                    - WHOLE_NUMBERS.to_bits()
            },
            |whole| whole.saturating_sub(self.lowest) >> self.shift,
        );
        (self.first + bucket.min((self.last - self.first) as u64) as usize).max(self.current)
    }
}
