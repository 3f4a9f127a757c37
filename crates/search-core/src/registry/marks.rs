//! One mark for each rank, packed into a table's cells.
//!
//! A mark is a byte while all of them fit the cache, since setting one is then a plain store, and
//! a bit beyond that.
#![allow(unsafe_code)]

pub const MOST_BYTES: usize = 1 << 19;

pub fn cells_for(ranks: usize) -> usize {
    ranks.div_ceil(if ranks <= MOST_BYTES { 4 } else { 32 })
}

/// The cell that holds the mark of `rank`, and the mark's bit in it.
#[inline(always)]
pub fn locate(rank: usize, ranks: usize) -> (usize, u32) {
    if ranks <= MOST_BYTES {
        (rank / 4, (1_u32 << (rank % 4 * 8)).to_le())
    } else {
        (rank / 32, 1 << (rank % 32))
    }
}

/// The position of the first of `found` that is marked, or out of range.
#[inline(always)]
pub fn first_marked(
    cells: &[u32],
    ranks: usize,
    mut found: impl Iterator<Item = usize>,
) -> Option<usize> {
    if ranks > MOST_BYTES {
        return found.position(|rank| rank >= ranks || cells[rank / 32] & 1 << (rank % 32) != 0);
    }
    let bytes = &as_bytes(cells)[..ranks];
    found.position(|rank| bytes.get(rank) != Some(&0))
}

#[inline(always)]
fn as_bytes(cells: &[u32]) -> &[u8] {
    // SAFETY: the same memory is borrowed as bytes.
    unsafe { std::slice::from_raw_parts(cells.as_ptr().cast(), size_of_val(cells)) }
}

pub trait Marks {
    /// Whether `rank` is marked; `None` if it is out of range.
    fn get(&self, rank: usize) -> Option<bool>;
    fn set(&mut self, rank: usize);

    /// Whether a run should end at `rank`, which is in range.
    #[inline(always)]
    fn is_watched(&self, _rank: usize) -> bool {
        false
    }
}

/// One side's marks, and as many of the other side's.
pub struct Watched<'a> {
    own: Bytes<'a>,
    theirs: &'a [u8],
}

impl<'a> Watched<'a> {
    #[inline(always)]
    pub fn new(own: Bytes<'a>, theirs: &'a [u32]) -> Self {
        Self { theirs: &as_bytes(theirs)[..own.0.len()], own }
    }
}

impl Marks for Watched<'_> {
    #[inline(always)]
    fn get(&self, rank: usize) -> Option<bool> {
        self.own.get(rank)
    }

    #[inline(always)]
    fn set(&mut self, rank: usize) {
        self.own.set(rank);
    }

    #[inline(always)]
    fn is_watched(&self, rank: usize) -> bool {
        // SAFETY: `new` made both sides the same length.
        rank < self.own.0.len() && unsafe { *self.theirs.get_unchecked(rank) } != 0
    }
}

pub struct Bytes<'a>(&'a mut [u8]);

impl<'a> Bytes<'a> {
    /// The marks in `cells`, if they are bytes.
    #[inline(always)]
    pub fn of(cells: &'a mut [u32], ranks: usize) -> Option<Self> {
        // SAFETY: the same memory is borrowed as bytes, and any bytes are valid as either type.
        let bytes = unsafe {
            std::slice::from_raw_parts_mut(cells.as_mut_ptr().cast(), size_of_val(cells))
        };
        (ranks <= MOST_BYTES).then(|| Self(&mut bytes[..ranks]))
    }
}

impl Marks for Bytes<'_> {
    #[inline(always)]
    fn get(&self, rank: usize) -> Option<bool> {
        self.0.get(rank).map(|&byte| byte != 0)
    }

    #[inline(always)]
    fn set(&mut self, rank: usize) {
        self.0[rank] = 1;
    }
}

pub struct Bits<'a> {
    /// Enough for `ranks` bits.
    cells: &'a mut [u32],
    ranks: usize,
}

impl<'a> Bits<'a> {
    #[inline(always)]
    pub fn of(cells: &'a mut [u32], ranks: usize) -> Self {
        Self { cells: &mut cells[..ranks.div_ceil(32)], ranks }
    }
}

impl Marks for Bits<'_> {
    #[inline(always)]
    fn get(&self, rank: usize) -> Option<bool> {
        // SAFETY: the rank is below `ranks`, for which `of` made sure there are enough cells.
        (rank < self.ranks)
            .then(|| unsafe { *self.cells.get_unchecked(rank / 32) } & 1 << (rank % 32) != 0)
    }

    #[inline(always)]
    fn set(&mut self, rank: usize) {
        if rank < self.ranks {
            // SAFETY: as in `get`.
            unsafe { *self.cells.get_unchecked_mut(rank / 32) |= 1 << (rank % 32) };
        }
    }
}
