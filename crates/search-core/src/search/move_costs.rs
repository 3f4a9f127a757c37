//! What the engines that count moves learn of their costs.

use crate::vocabulary::cost::{Cost, Sum};
use crate::vocabulary::stats::StopReason;

#[derive(Clone, Copy)]
pub struct MoveCosts<C> {
    /// The cheapest and the costliest move of the present layer, and of the earlier ones.
    layer: Option<(C, C)>,
    earlier: Option<(C, C)>,
    /// The layer's moves of cost one, which are counted and not noted.
    units: i64,
    /// The sum of each finished layer's cheapest move; `None` if that overflowed.
    floor: Option<Sum<C>>,
}

impl<C: Cost> Default for MoveCosts<C> {
    #[inline]
    fn default() -> Self {
        Self { layer: None, earlier: None, units: 0, floor: Some(Sum::exactly(C::ZERO)) }
    }
}

impl<C: Cost> MoveCosts<C> {
    /// Notes a move, which must also be counted. For `push` this compiles to nothing.
    #[inline(always)]
    pub fn note(&mut self, cost: C) {
        if Some(cost) != C::UNIT {
            self.units -= 1;
            self.layer = widen(self.layer, (cost, cost));
        }
    }

    #[inline]
    pub fn count(&mut self, moves: u64) {
        self.units += moves as i64;
    }

    #[inline]
    fn end_layer(&mut self) {
        if let Some(range) = self.present() {
            self.floor = self.floor.and_then(|floor| range.0.add_to(floor));
            self.earlier = widen(self.earlier, range);
        }
        (self.layer, self.units) = (None, 0);
    }

    /// Takes in the moves that another thread, or the other side of a search, has met.
    pub fn absorb(&mut self, other: Self) {
        self.layer = other.present().into_iter().chain(other.earlier).fold(self.layer, widen);
    }

    /// Whether all moves so far cost the same, so that the fewest are the cheapest.
    #[inline]
    pub fn are_even(&self) -> bool {
        self.present().into_iter().fold(self.earlier, widen).is_none_or(|(low, high)| low == high)
    }

    /// Ends a layer. It stops once every path through the finished layers, and those of `other`, costs too much.
    #[inline]
    pub fn check(&mut self, other: Option<&Self>, max_cost: Option<C>) -> Result<(), StopReason> {
        let Some(max) = max_cost else { return Ok(()) };
        self.end_layer();
        let is_over = match other {
            None => self.floor.is_none_or(|floor| floor.exceeds(Sum::exactly(max))),
            Some(other) => {
                let floor =
                    self.floor.zip(other.floor).and_then(|(a, b)| a.value.checked_add(b.value));
                floor.is_none_or(|floor| floor.clearly_exceeds(max))
            }
        };
        if is_over { Err(StopReason::Cost) } else { Ok(()) }
    }

    #[inline]
    fn present(&self) -> Option<(C, C)> {
        match C::UNIT {
            Some(one) if self.units > 0 => widen(self.layer, (one, one)),
            _ => self.layer,
        }
    }
}

#[inline(always)]
fn widen<C: Cost>(range: Option<(C, C)>, (low, high): (C, C)) -> Option<(C, C)> {
    let (least, most) = range.unwrap_or((low, high));
    Some((if low < least { low } else { least }, if high > most { high } else { most }))
}
