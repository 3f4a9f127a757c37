//! A number of paths.

use std::cmp::Ordering;
use std::fmt;

use smallvec::SmallVec;

/// Each digit of a count holds this much, so that printing it needs no division.
const BASE: u64 = 10_u64.pow(18);

/// An exact number of paths, however large. It prints in decimal, and compares with `u128`.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct PathCount {
    /// Least significant first, with no leading zero.
    digits: SmallVec<[u64; 2]>,
}

impl PathCount {
    /// The count, if it fits.
    pub fn to_u128(&self) -> Option<u128> {
        self.digits
            .iter()
            .rev()
            .try_fold(0_u128, |sum, &digit| sum.checked_mul(BASE.into())?.checked_add(digit.into()))
    }

    /// The count, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        self.to_u128()?.try_into().ok()
    }

    pub(crate) fn add(&mut self, other: &Self) {
        self.digits.resize(self.digits.len().max(other.digits.len()), 0);
        let mut carry = 0;
        for (at, digit) in self.digits.iter_mut().enumerate() {
            let sum = *digit + other.digits.get(at).unwrap_or(&0) + carry;
            (*digit, carry) = if sum >= BASE { (sum - BASE, 1) } else { (sum, 0) };
        }
        self.digits.extend((carry > 0).then_some(carry));
    }
}

impl From<u128> for PathCount {
    fn from(count: u128) -> Self {
        let base = u128::from(BASE);
        let rests = std::iter::successors(Some(count), |rest| Some(rest / base))
            .take_while(|&rest| rest > 0);
        Self { digits: rests.map(|rest| (rest % base) as u64).collect() }
    }
}

impl PartialEq<u128> for PathCount {
    fn eq(&self, other: &u128) -> bool {
        self.to_u128() == Some(*other)
    }
}

impl PartialOrd<u128> for PathCount {
    fn partial_cmp(&self, other: &u128) -> Option<Ordering> {
        Some(self.cmp(&Self::from(*other)))
    }
}

impl Ord for PathCount {
    fn cmp(&self, other: &Self) -> Ordering {
        let (own, other) = (&self.digits, &other.digits);
        own.len().cmp(&other.len()).then_with(|| own.iter().rev().cmp(other.iter().rev()))
    }
}

impl PartialOrd for PathCount {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for PathCount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut digits = self.digits.iter().rev();
        let mut text = digits.next().unwrap_or(&0).to_string();
        text.extend(digits.map(|digit| format!("{digit:018}")));
        f.pad_integral(true, "", &text)
    }
}

impl fmt::Debug for PathCount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
