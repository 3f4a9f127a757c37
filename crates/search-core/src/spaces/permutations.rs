//! Numbering permutations, whole and partial.

use crate::vocabulary::index::StateIndex;

/// Up to this many items, a list of them fits one word, four bits each.
const PACKED: usize = 16;
const ONES: u64 = 0x1111_1111_1111_1111;
const ASCENDING: u64 = 0xfedc_ba98_7654_3210;

/// Words for each of the 16 places, since a lookup is quicker than a shift by a variable.
struct Places {
    /// A one in every later place.
    later: [u64; PACKED],
    /// All bits of this place and the later ones.
    onward: [u64; PACKED],
    /// The factor that lifts this place to the top of a word.
    lift: [u64; PACKED],
}

const PLACES: Places = {
    let mut places = Places { later: [0; PACKED], onward: [0; PACKED], lift: [0; PACKED] };
    let mut place = 0;
    while place < PACKED {
        places.later[place] = ONES << 4 << (4 * place);
        places.onward[place] = u64::MAX << (4 * place);
        places.lift[place] = 1 << (60 - 4 * place);
        place += 1;
    }
    places
};

/// Numbers the orderings of the items `0..n`, or of some of them, in lexicographic order.
///
/// It is a two-way [`StateIndex`] for states of type `[u8; N]` or `Vec<u8>`. A state that is no
/// such ordering gets a rank out of range, which an engine reports as an error. Arrays of up to 16
/// items are the fastest.
///
/// ```
/// use search_core::{Limits, Moves, Permutations, StateIndex, StateSpace, census};
///
/// struct Pancakes;
///
/// impl StateSpace for Pancakes {
///     type State = [u8; 6];
///     type Action = usize;
///     type Cost = u32;
///
///     fn successors(&self, stack: &[u8; 6], out: &mut impl Moves<Self>) {
///         for top in 2..=6 {
///             let mut flipped = *stack;
///             flipped[..top].reverse();
///             out.push(top, flipped);
///         }
///     }
///
///     fn state_index(&self) -> Option<impl StateIndex<[u8; 6]>> {
///         Permutations::of(6)
///     }
/// }
///
/// let census = census(&Pancakes, [[0, 1, 2, 3, 4, 5]], Limits::none())?;
/// assert_eq!((census.total(), census.depth()), (720, 7));
/// # Ok::<(), search_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Permutations {
    items: usize,
    chosen: usize,
    count: usize,
}

impl Permutations {
    /// The orderings of all of `0..items`. `None` if a `usize` cannot count them, as with more
    /// than 20 items.
    #[inline]
    pub const fn of(items: usize) -> Option<Self> {
        Self::partial(items, items)
    }

    /// The orderings of any `chosen` of `0..items`: where some pieces stand on a board, say.
    /// `None` if `items` is below `chosen` or above 256, or if a `usize` cannot count them.
    ///
    /// ```
    /// let pairs = search_core::Permutations::partial(5, 2).unwrap();
    /// assert_eq!(pairs.count(), 20);
    /// assert_eq!(pairs.rank_of(&[1, 0]), Some(4));
    /// assert_eq!(pairs.rank_of(&[1, 1]), None);
    ///
    /// let mut last = [0; 2];
    /// assert!(pairs.unrank_into(19, &mut last));
    /// assert_eq!(last, [4, 3]);
    /// ```
    #[inline]
    pub const fn partial(items: usize, chosen: usize) -> Option<Self> {
        if chosen > items || items > 256 {
            return None;
        }
        let (mut count, mut place) = (1_usize, 0);
        while place < chosen {
            let Some(product) = count.checked_mul(items - place) else { return None };
            (count, place) = (product, place + 1);
        }
        Some(Self { items, chosen, count })
    }

    /// How many orderings there are.
    #[inline]
    pub const fn count(&self) -> usize {
        self.count
    }

    /// The number of `ordering`. `None` if it has the wrong length, or an item that is repeated or
    /// out of range.
    #[inline(always)]
    pub fn rank_of(&self, ordering: &[u8]) -> Option<usize> {
        if ordering.len() != self.chosen {
            None
        } else if self.items == ordering.len() && ordering.len() <= PACKED {
            rank_packed(ordering)
        } else {
            rank_by_comparing(ordering, self.items)
        }
    }

    /// Writes the ordering with this `rank`. False, with nothing written, if the rank is out of
    /// range or `ordering` has the wrong length.
    #[inline(always)]
    #[must_use]
    pub fn unrank_into(&self, rank: usize, ordering: &mut [u8]) -> bool {
        if ordering.len() != self.chosen || rank >= self.count {
            return false;
        }
        // Told apart so that an array's length, a constant, turns divisions into multiplications.
        if self.items == ordering.len() {
            unrank(rank, ordering.len(), ordering);
        } else {
            unrank(rank, self.items, ordering);
        }
        true
    }
}

/// Each digit of a rank says how many unused items are smaller than the one in its place.
/// `smaller` keeps that number for every item at once, and its final value proves each was used once.
#[inline(always)]
fn rank_packed(ordering: &[u8]) -> Option<usize> {
    let (mut smaller, mut rank, mut all_bits) = (ASCENDING, 0_usize, 0);
    for (place, &item) in ordering.iter().enumerate() {
        all_bits |= item;
        let item = usize::from(item) % PACKED;
        let digit = (smaller.wrapping_mul(PLACES.lift[item]) >> 60) as usize;
        rank = rank.wrapping_mul(ordering.len() - place).wrapping_add(digit);
        smaller = smaller.wrapping_sub(PLACES.later[item]);
    }
    let all_used = ASCENDING.unbounded_shl(4 * ordering.len() as u32);
    (usize::from(all_bits) < PACKED && smaller == all_used).then_some(rank)
}

#[inline]
fn rank_by_comparing(ordering: &[u8], items: usize) -> Option<usize> {
    let (mut rank, mut is_valid) = (0_usize, true);
    for (place, &item) in ordering.iter().enumerate() {
        let mut digit = usize::from(item);
        is_valid &= digit < items;
        for &earlier in &ordering[..place] {
            digit = digit.wrapping_sub(usize::from(earlier < item));
            is_valid &= earlier != item;
        }
        rank = rank.wrapping_mul(items - place).wrapping_add(digit);
    }
    is_valid.then_some(rank)
}

#[inline(always)]
fn unrank(mut rank: usize, items: usize, ordering: &mut [u8]) {
    for (place, digit) in ordering.iter_mut().enumerate().rev() {
        *digit = (rank % (items - place)) as u8;
        rank /= items - place;
    }
    if items <= PACKED {
        let mut unused = ASCENDING;
        for item in ordering {
            let digit = usize::from(*item) % PACKED;
            *item = (unused.wrapping_mul(PLACES.lift[digit]) >> 60) as u8;
            unused ^= (unused ^ unused >> 4) & PLACES.onward[digit];
        }
    } else {
        for place in (0..ordering.len()).rev() {
            let item = ordering[place];
            ordering[place + 1..].iter_mut().for_each(|later| *later += u8::from(*later >= item));
        }
    }
}

impl<const N: usize> StateIndex<[u8; N]> for Permutations {
    #[inline]
    fn count(&self) -> usize {
        self.count
    }

    #[inline]
    fn rank(&self, state: &[u8; N]) -> usize {
        self.rank_of(state).unwrap_or(usize::MAX)
    }

    #[inline]
    fn unrank(&self, rank: usize) -> Option<[u8; N]> {
        let mut state = [0; N];
        self.unrank_into(rank, &mut state).then_some(state)
    }
}

impl StateIndex<Vec<u8>> for Permutations {
    #[inline]
    fn count(&self) -> usize {
        self.count
    }

    #[inline]
    fn rank(&self, state: &Vec<u8>) -> usize {
        self.rank_of(state).unwrap_or(usize::MAX)
    }

    #[inline]
    fn unrank(&self, rank: usize) -> Option<Vec<u8>> {
        let mut state = vec![0; self.chosen];
        self.unrank_into(rank, &mut state).then_some(state)
    }
}
