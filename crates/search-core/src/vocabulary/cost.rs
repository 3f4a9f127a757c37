//! What a move can cost.

use std::fmt::Debug;
use std::time::Duration;

/// The price of a move or a path: an integer, a float, a [`Duration`], a pair or your own type.
///
/// Pairs compare lexicographically. A type of your own needs only `ZERO` and `checked_add`;
/// the provided methods buy speed and weighted search.
///
/// ```
/// use search_core::Cost;
///
/// #[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
/// struct Cents(u32);
///
/// impl Cost for Cents {
///     const ZERO: Self = Cents(0);
///     fn checked_add(self, other: Self) -> Option<Self> {
///         self.0.checked_add(other.0).map(Cents)
///     }
/// }
/// assert!(Cents(5).is_valid());
/// ```
pub trait Cost: Copy + PartialOrd + Debug {
    /// The cost of the empty path.
    const ZERO: Self;

    /// The sum, or `None` if the type cannot hold it. An infinite float counts as overflow.
    fn checked_add(self, other: Self) -> Option<Self>;

    /// Whether a move may cost this much: not negative and not NaN.
    #[inline]
    fn is_valid(self) -> bool {
        self >= Self::ZERO
    }

    /// A number that never decreases as the cost grows. It picks a state's bucket in the open
    /// list and reports progress; with `None` the engines use a heap.
    #[inline]
    fn magnitude(self) -> Option<f64> {
        None
    }

    /// This cost times `weight`, rounded down, or the largest cost if the type cannot hold that.
    /// The weight may be infinite. With `None`, weighted A* leaves an estimate as it is.
    #[inline]
    fn weighted(self, _weight: f64) -> Option<Self> {
        None
    }

    /// The difference, if it is a valid cost. Without it bidirectional A* expands more states.
    #[inline]
    fn checked_sub(self, other: Self) -> Option<Self> {
        (other == Self::ZERO).then_some(self)
    }

    /// Whether this cost is above `other` by more than a long sum or an estimate is likely to be
    /// off: one part in 10⁹ for `f64`, one in 10⁵ for `f32`, and nothing for other costs.
    ///
    /// It says what is safe to prune. Float paths tie only within the rounding that their sums incurred.
    #[inline]
    fn clearly_exceeds(self, other: Self) -> bool {
        self > other
    }

    /// Whether a sum that `checked_add` refused lies above every value of the type, so that a
    /// search may set it aside. That is false of a pair whose second half alone overflowed.
    #[inline]
    fn overflows_upward(self, _other: Self) -> bool {
        true
    }

    /// What `push` charges, if the type is known to have a unit.
    #[doc(hidden)]
    const UNIT: Option<Self> = None;

    /// The highest value, which is infinity for a float.
    #[doc(hidden)]
    const HIGHEST: Option<Self> = None;

    /// Whether two sums of the same moves can differ.
    #[doc(hidden)]
    const ROUNDS: bool = false;

    #[doc(hidden)]
    #[inline]
    fn add_to(self, sum: Sum<Self>) -> Option<Sum<Self>> {
        Some(Sum { value: sum.value.checked_add(self)?, ..sum })
    }

    #[doc(hidden)]
    #[inline]
    fn sum_exceeds(a: Sum<Self>, b: Sum<Self>) -> bool {
        a.value.clearly_exceeds(b.value)
    }
}

/// The cost of a path, with the rounding that its additions incurred.
#[derive(Clone, Copy, Debug)]
pub struct Sum<C> {
    pub value: C,
    /// The true sum of the moves, less `value`.
    lost: C,
    /// Zero while every addition is exact. After that the moves themselves count as rounded, as 0.1
    /// is, which leaves the last digit in doubt.
    doubt: C,
}

impl<C: Cost> Sum<C> {
    #[inline]
    pub fn exactly(value: C) -> Self {
        Self { value, lost: C::ZERO, doubt: C::ZERO }
    }

    /// Whether it is above `other`, and rounding does not explain that.
    #[inline]
    pub fn exceeds(self, other: Self) -> bool {
        C::sum_exceeds(self, other)
    }
}

impl<A, B> Sum<(A, B)> {
    #[inline]
    fn halves(self) -> (Sum<A>, Sum<B>) {
        let Self { value, lost, doubt } = self;
        let first = Sum { value: value.0, lost: lost.0, doubt: doubt.0 };
        (first, Sum { value: value.1, lost: lost.1, doubt: doubt.1 })
    }
}

/// A cost with a unit, which [`Moves::push`](crate::Moves::push) charges.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no unit, so `push` cannot price this move",
    note = "call `push_weighted(action, next, cost)`, or implement `UnitCost` for `{Self}`"
)]
pub trait UnitCost: Cost {
    /// The cost of one move.
    const ONE: Self;
}

macro_rules! integer_costs {
    ($($int:ty)*) => {$(
        impl Cost for $int {
            const ZERO: Self = 0;
            const UNIT: Option<Self> = Some(1);
            const HIGHEST: Option<Self> = Some(<$int>::MAX);

            #[inline]
            fn checked_add(self, other: Self) -> Option<Self> {
                <$int>::checked_add(self, other)
            }

            #[inline]
            fn magnitude(self) -> Option<f64> {
                Some(self as f64)
            }

            #[inline]
            fn weighted(self, weight: f64) -> Option<Self> {
                Some((self as f64 * weight) as $int)
            }

            #[inline]
            fn checked_sub(self, other: Self) -> Option<Self> {
                <$int>::checked_sub(self, other).filter(|difference| difference.is_valid())
            }
        }

        impl UnitCost for $int {
            const ONE: Self = 1;
        }
    )*};
}

integer_costs!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

macro_rules! float_costs {
    ($($float:ty: $tolerance:expr),*) => {$(
        impl Cost for $float {
            const ZERO: Self = 0.0;
            const UNIT: Option<Self> = Some(1.0);
            const HIGHEST: Option<Self> = Some(<$float>::INFINITY);

            #[inline]
            fn checked_add(self, other: Self) -> Option<Self> {
                Some(self + other).filter(|&sum| sum < <$float>::INFINITY)
            }

            #[inline]
            fn magnitude(self) -> Option<f64> {
                Some(self.into())
            }

            #[inline]
            fn weighted(self, weight: f64) -> Option<Self> {
                Some((f64::from(self) * weight) as $float)
            }

            #[inline]
            fn checked_sub(self, other: Self) -> Option<Self> {
                Some(self - other).filter(|difference| difference.is_valid())
            }

            #[inline]
            fn clearly_exceeds(self, other: Self) -> bool {
                self > other + other.abs() * $tolerance
            }

            const ROUNDS: bool = true;

            #[inline]
            fn add_to(self, sum: Sum<Self>) -> Option<Sum<Self>> {
                let value = Cost::checked_add(sum.value, self)?;
                // Dekker's error-free sum.
                let lost = sum.value.min(self) - (value - sum.value.max(self));
                let is_exact = lost == 0.0 && sum.doubt == 0.0;
                let doubt = if is_exact { 0.0 } else { value * (2.0 * <$float>::EPSILON) };
                Some(Sum { value, lost: sum.lost + lost, doubt })
            }

            #[inline]
            fn sum_exceeds(a: Sum<Self>, b: Sum<Self>) -> bool {
                let excess = a.value - b.value;
                excess > 0.0 && excess + (a.lost - b.lost) > a.doubt.max(b.doubt)
            }
        }

        impl UnitCost for $float {
            const ONE: Self = 1.0;
        }
    )*};
}

float_costs!(f32: 1e-5, f64: 1e-9);

impl Cost for Duration {
    const ZERO: Self = Duration::ZERO;
    const HIGHEST: Option<Self> = Some(Duration::MAX);

    fn checked_add(self, other: Self) -> Option<Self> {
        Duration::checked_add(self, other)
    }

    fn magnitude(self) -> Option<f64> {
        Some(self.as_secs_f64())
    }

    fn weighted(self, weight: f64) -> Option<Self> {
        let nanoseconds = self.as_nanos().weighted(weight)?;
        Some(Duration::from_nanos_u128(nanoseconds.min(Duration::MAX.as_nanos())))
    }

    fn checked_sub(self, other: Self) -> Option<Self> {
        Duration::checked_sub(self, other)
    }
}

impl<A: Cost, B: Cost> Cost for (A, B) {
    const ZERO: Self = (A::ZERO, B::ZERO);
    const HIGHEST: Option<Self> = match (A::HIGHEST, B::HIGHEST) {
        (Some(a), Some(b)) => Some((a, b)),
        _ => None,
    };

    #[inline]
    fn checked_add(self, other: Self) -> Option<Self> {
        Some((self.0.checked_add(other.0)?, self.1.checked_add(other.1)?))
    }

    #[inline]
    fn is_valid(self) -> bool {
        self.0.is_valid() && self.1.is_valid()
    }

    #[inline]
    fn magnitude(self) -> Option<f64> {
        self.0.magnitude()
    }

    #[inline]
    fn weighted(self, weight: f64) -> Option<Self> {
        Some((self.0.weighted(weight)?, if weight.is_finite() { self.1 } else { B::ZERO }))
    }

    #[inline]
    fn checked_sub(self, other: Self) -> Option<Self> {
        Some((self.0.checked_sub(other.0)?, self.1.checked_sub(other.1)?))
    }

    #[inline]
    fn clearly_exceeds(self, other: Self) -> bool {
        self.0.clearly_exceeds(other.0) || (self.0 >= other.0 && self.1.clearly_exceeds(other.1))
    }

    fn overflows_upward(self, other: Self) -> bool {
        self.0.checked_add(other.0).is_none() && self.0.overflows_upward(other.0)
    }

    const ROUNDS: bool = A::ROUNDS || B::ROUNDS;

    #[inline]
    fn add_to(self, sum: Sum<Self>) -> Option<Sum<Self>> {
        let (a, b) = sum.halves();
        let (a, b) = (self.0.add_to(a)?, self.1.add_to(b)?);
        Some(Sum { value: (a.value, b.value), lost: (a.lost, b.lost), doubt: (a.doubt, b.doubt) })
    }

    #[inline]
    fn sum_exceeds(a: Sum<Self>, b: Sum<Self>) -> bool {
        let (a, b) = (a.halves(), b.halves());
        a.0.exceeds(b.0) || (a.0.value >= b.0.value && a.1.exceeds(b.1))
    }
}

/// Whether a move or an estimate is infinite, which says that there is no way.
#[inline]
pub fn is_infinite<C: Cost>(cost: C) -> bool {
    C::ZERO.checked_add(cost).is_none()
}

/// The smaller of a running minimum and a new cost.
#[inline]
pub fn least<C: Cost>(so_far: Option<C>, cost: C) -> Option<C> {
    so_far.filter(|&so_far| so_far <= cost).or(Some(cost))
}
