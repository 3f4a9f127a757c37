//! Spaces made from closures and from other spaces.

pub mod banned;
pub mod closure;
pub mod permutations;
mod pointers;
pub mod repriced;
pub mod reversed;
pub mod symmetric;

/// The methods of a wrapper that keeps its inner space's states and their numbers.
macro_rules! keep_states_of {
    ($this:ident => $inner:expr) => {
        #[inline]
        fn allows(&$this, state: &Self::State) -> bool {
            $inner.allows(state)
        }

        #[inline]
        fn state_index(&$this) -> Option<impl $crate::vocabulary::index::StateIndex<Self::State>> {
            $inner.state_index()
        }
    };
}

macro_rules! keep_symmetry_of {
    ($this:ident => $inner:expr, $space:ty) => {
        const IS_SYMMETRIC: bool = <$space>::IS_SYMMETRIC;

        #[inline]
        fn make_representative(&$this, state: &mut Self::State) {
            $inner.make_representative(state);
        }
    };
}

pub(crate) use {keep_states_of, keep_symmetry_of};
