//! Numbering the states of a space.

/// Gives each state its own number below [`count`](Self::count), so that engines can use arrays.
///
/// Numbers may go unused. Two states with one rank make a search miss one of them; the
/// [`Checker`](crate::Checker) finds that. [`index_by`] makes an index from a closure.
pub trait StateIndex<T> {
    /// One more than the highest rank.
    fn count(&self) -> usize;

    /// The number of `state`.
    fn rank(&self, state: &T) -> usize;

    /// The state with this rank, if the index goes both ways. Engines ask only for ranks that
    /// [`rank`](Self::rank) gave them. With it a [`census`](crate::census) needs two bits a state.
    #[inline]
    fn unrank(&self, _rank: usize) -> Option<T> {
        None
    }
}

impl<T, I: StateIndex<T>> StateIndex<T> for &I {
    #[inline]
    fn count(&self) -> usize {
        I::count(self)
    }

    #[inline]
    fn rank(&self, state: &T) -> usize {
        I::rank(self, state)
    }

    #[inline]
    fn unrank(&self, rank: usize) -> Option<T> {
        I::unrank(self, rank)
    }
}

/// The index of a space that has none.
#[derive(Clone, Copy, Debug)]
pub enum NoIndex {}

impl<T> StateIndex<T> for NoIndex {
    fn count(&self) -> usize {
        match *self {}
    }

    fn rank(&self, _state: &T) -> usize {
        match *self {}
    }
}

/// An index of `count` states, numbered by `rank`.
///
/// ```
/// use search_core::{StateIndex, index_by};
///
/// let squares = index_by(64, |&(x, y): &(usize, usize)| y * 8 + x)
///     .with_unrank(|rank| (rank % 8, rank / 8));
/// assert_eq!(squares.rank(&(2, 1)), 10);
/// assert_eq!(squares.unrank(10), Some((2, 1)));
/// ```
pub fn index_by<T, R: Fn(&T) -> usize>(count: usize, rank: R) -> FnIndex<R> {
    FnIndex { count, rank, unrank: OneWay }
}

/// An index made by [`index_by`].
#[derive(Clone, Copy, Debug)]
pub struct FnIndex<R, U = OneWay> {
    count: usize,
    rank: R,
    unrank: U,
}

impl<R> FnIndex<R> {
    /// Adds the way back from a rank to its state.
    pub fn with_unrank<T, U: Fn(usize) -> T>(self, unrank: U) -> FnIndex<R, U>
    where
        R: Fn(&T) -> usize,
    {
        FnIndex { count: self.count, rank: self.rank, unrank }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct OneWay;

pub trait Unrank<T> {
    fn state(&self, rank: usize) -> Option<T>;
}

impl<T> Unrank<T> for OneWay {
    fn state(&self, _rank: usize) -> Option<T> {
        None
    }
}

impl<T, U: Fn(usize) -> T> Unrank<T> for U {
    #[inline]
    fn state(&self, rank: usize) -> Option<T> {
        Some(self(rank))
    }
}

impl<T, R: Fn(&T) -> usize, U: Unrank<T>> StateIndex<T> for FnIndex<R, U> {
    #[inline]
    fn count(&self) -> usize {
        self.count
    }

    #[inline]
    fn rank(&self, state: &T) -> usize {
        (self.rank)(state)
    }

    #[inline]
    fn unrank(&self, rank: usize) -> Option<T> {
        self.unrank.state(rank)
    }
}
