//! A lock, and the spelling of its codes.

use search_core::{BidirectionalAStar, Path};
use unicode_segmentation::UnicodeSegmentation;

use crate::classic::Blocked;
use crate::dead_ends::DeadEnds;
use crate::error::shown;
use crate::limits::{MAX_CODES, MAX_WHEELS};
use crate::ring::Ring;
use crate::{Code, Error, Turn};

/// A combination lock: wheels that share one ring of symbols, and its dead ends.
///
/// A start or target that is a dead end is unreachable in every engine. The default is the
/// [classic](Self::classic) lock.
#[derive(Clone, Debug)]
pub struct Lock {
    pub(crate) wheels: u8,
    /// The number of symbols.
    pub(crate) base: u64,
    pub(crate) codes: u64,
    pub(crate) dead_ends: DeadEnds,
    /// The quicker form of the moves, for four wheels of ten symbols.
    pub(crate) classic: Option<Blocked>,
    pub(crate) ring: Ring,
}

impl Default for Lock {
    fn default() -> Self {
        Self::classic()
    }
}

impl Lock {
    /// Four wheels with the digits 0–9, and no dead ends.
    pub fn classic() -> Self {
        Self::decimal(4).expect("four wheels are within the limit")
    }

    /// From 1 to 18 wheels with the digits 0–9, and no dead ends.
    pub fn decimal(wheels: usize) -> Result<Self, Error> {
        Self::new(wheels, "0123456789")
    }

    /// A lock whose wheels each turn up through `symbols`, with no dead ends.
    ///
    /// A symbol is what a reader sees as one, in any script, composed or decomposed alike; letter
    /// case matters. It fails on a repeated symbol, a space or a comma, and past 64 wheels,
    /// 65,536 symbols or 2⁶³ codes.
    ///
    /// ```
    /// let lock = space_lock::Lock::new(2, "♠♥♦♣")?;
    /// assert_eq!(lock.solve("♠♠", "♣♦")?.map(|path| path.moves()), Some(3));
    /// # Ok::<(), space_lock::Error>(())
    /// ```
    pub fn new(wheels: usize, symbols: &str) -> Result<Self, Error> {
        let ring = Ring::new(symbols)?;
        let symbols = ring.symbols().len();
        let base = symbols as u64;
        let max = MAX_CODES.checked_ilog(base).map_or(MAX_WHEELS, |max| max as usize);
        if !(1..=max).contains(&wheels) {
            return Err(Error::Wheels { wheels, symbols, max });
        }
        let codes = base.pow(wheels as u32);
        let classic = (wheels == 4 && base == 10).then(Blocked::new);
        Ok(Self { wheels: wheels as u8, base, codes, dead_ends: DeadEnds::None, classic, ring })
    }

    /// The same lock with these dead ends added. It fails on a code that does not fit the lock.
    pub fn with_dead_ends(
        mut self,
        codes: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, Error> {
        for code in codes {
            self.add_dead_end(self.code(code.as_ref())?);
        }
        Ok(self)
    }

    /// Forbids `code`. A code past this lock's last is forbidden already.
    pub fn add_dead_end(&mut self, code: Code) {
        if code.0 < self.codes {
            self.dead_ends.insert(code.0, self.codes);
            if let Some(classic) = &mut self.classic {
                classic.add_dead_end(code.0 as u16);
            }
        }
    }

    /// Whether `code` is a dead end.
    #[inline]
    pub fn is_dead_end(&self, code: Code) -> bool {
        self.dead_ends.contains(code.0)
    }

    /// Every dead end, in the order of their numbers.
    ///
    /// ```
    /// for (wheels, zeros) in [(4, ""), (12, "00000000")] {
    ///     let [low, high] = ["0064", "9999"].map(|code| format!("{zeros}{code}"));
    ///     let lock = space_lock::Lock::decimal(wheels)?.with_dead_ends([&high, &low, &high])?;
    ///     assert_eq!(lock.dead_ends(), [lock.code(&low)?, lock.code(&high)?]);
    /// }
    /// # Ok::<(), space_lock::Error>(())
    /// ```
    pub fn dead_ends(&self) -> Vec<Code> {
        self.dead_ends.sorted().into_iter().map(Code).collect()
    }

    /// The number of wheels.
    pub fn wheels(&self) -> usize {
        self.wheels.into()
    }

    /// The number of codes, dead ends included.
    pub fn code_count(&self) -> u64 {
        self.codes
    }

    /// Every wheel at the ring's first symbol: `0000` on the classic lock.
    #[inline]
    pub fn start(&self) -> Code {
        Code(0)
    }

    /// Reads a code. It fails unless `text` has one of the ring's symbols for each wheel.
    pub fn code(&self, text: &str) -> Result<Code, Error> {
        self.parse(text).map_err(|cause| Error::BadCode { code: text.to_owned(), cause })
    }

    /// The code with this [number](Code::number), if the lock has that many.
    #[inline]
    pub fn nth_code(&self, number: u64) -> Option<Code> {
        (number < self.codes).then_some(Code(number))
    }

    /// The symbols that `code` shows.
    pub fn spell(&self, code: Code) -> String {
        let places = (0..self.wheels).rev().map(|wheel| self.base.pow(wheel.into()));
        places.map(|place| &*self.ring.symbols()[(code.0 / place % self.base) as usize]).collect()
    }

    /// The fewest moves from `start` to `target`, or `None` if there is no way.
    ///
    /// It fails if a code does not fit the lock. It searches from both ends, so that an end
    /// which is walled in shows at once, even on the largest lock.
    pub fn solve(
        &self,
        start: &str,
        target: &str,
    ) -> Result<Option<Path<String, Turn, u32>>, Error> {
        let (start, target) = (self.code(start)?, self.code(target)?);
        let path = BidirectionalAStar::new().path(self, start, target)?;
        Ok(path.map(|path| path.map(|code| self.spell(code), |turn| turn)))
    }

    /// The code, or why `text` is none.
    pub(crate) fn parse(&self, text: &str) -> Result<Code, String> {
        let (mut number, mut length) = (0u64, 0);
        for symbol in text.graphemes(true) {
            let position = self.ring.position(symbol).ok_or_else(|| {
                format!(
                    "{symbol:?} is not among the symbols {}",
                    shown(&self.ring.symbols().concat())
                )
            })?;
            number = number.wrapping_mul(self.base).wrapping_add(position);
            length += 1;
        }
        let wheels = self.wheels();
        if length == wheels {
            return Ok(Code(number));
        }
        let plural = |count| if count == 1 { "" } else { "s" };
        let mut cause = format!(
            "has {length} symbol{}, but the lock has {wheels} wheel{}",
            plural(length),
            plural(wheels)
        );
        if (1..wheels).contains(&length) && self.ring.symbols()[0] == "0" {
            let padded = self.spell(Code(number));
            cause += &format!("; if it lost leading zeros, as in a spreadsheet, write {padded}");
        }
        Err(cause)
    }
}
