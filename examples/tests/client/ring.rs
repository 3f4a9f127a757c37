//! One small space that implements every open trait, with every provided method.

use search_core::{Cost, Heuristic, Informed, Moves, Reversible, StateIndex, StateSpace, UnitCost};

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Toll(pub u32);

impl Cost for Toll {
    const ZERO: Self = Self(0);

    fn checked_add(self, other: Self) -> Option<Self> {
        self.0.checked_add(other.0).map(Self)
    }

    fn is_valid(self) -> bool {
        true
    }

    fn magnitude(self) -> Option<f64> {
        self.0.magnitude()
    }

    fn weighted(self, weight: f64) -> Option<Self> {
        self.0.weighted(weight).map(Self)
    }

    fn checked_sub(self, other: Self) -> Option<Self> {
        self.0.checked_sub(other.0).map(Self)
    }

    fn clearly_exceeds(self, other: Self) -> bool {
        self.0.clearly_exceeds(other.0)
    }

    fn overflows_upward(self, other: Self) -> bool {
        self.0.overflows_upward(other.0)
    }
}

impl UnitCost for Toll {
    const ONE: Self = Self(1);
}

/// The hours 0 to 11 of a dial. An hour of 12 or more is not allowed.
pub struct Ring;

impl StateSpace for Ring {
    type State = u8;
    type Action = char;
    type Cost = Toll;

    fn successors(&self, &hour: &u8, out: &mut impl Moves<Self>) {
        if !self.allows(&hour) {
            return out.fail(std::fmt::Error);
        }
        out.push('+', (hour + 1) % 12);
        out.push_weighted('-', (hour + 11) % 12, Toll::ONE);
    }

    fn allows(&self, &hour: &u8) -> bool {
        hour < 12
    }

    fn state_index(&self) -> Option<impl StateIndex<u8>> {
        Some(Hours)
    }

    fn is_undirected(&self) -> bool {
        true
    }

    fn prefetch(&self, &hour: &u8) {
        search_core::prefetch(&[0_u8; 12], hour.into());
    }
}

impl Reversible for Ring {
    fn predecessors(&self, hour: &u8, out: &mut impl Moves<Self>) {
        self.successors(hour, out);
    }
}

impl Informed for Ring {
    fn heuristic(&self, &target: &u8) -> impl Heuristic<Self> {
        Around(target)
    }

    fn heuristic_from(&self, &start: &u8) -> impl Heuristic<Self> {
        move |&hour: &u8| apart(start, hour)
    }
}

pub fn apart(a: u8, b: u8) -> Toll {
    Toll(a.abs_diff(b).min(12 - a.abs_diff(b)).into())
}

pub struct Around(pub u8);

impl Heuristic<Ring> for Around {
    fn estimate(&self, &hour: &u8) -> Toll {
        apart(self.0, hour)
    }

    fn update(&self, _parent: &u8, _estimate: Toll, _action: &char, &child: &u8) -> Toll {
        apart(self.0, child)
    }
}

struct Hours;

impl StateIndex<u8> for Hours {
    fn count(&self) -> usize {
        12
    }

    fn rank(&self, &hour: &u8) -> usize {
        hour.into()
    }

    fn unrank(&self, rank: usize) -> Option<u8> {
        rank.try_into().ok()
    }
}
