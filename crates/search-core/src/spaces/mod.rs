//! Spaces made from closures and from other spaces.

pub mod banned;
pub mod closure;
pub mod permutations;
mod pointers;
pub mod repriced;
pub mod reversed;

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

pub(crate) use keep_states_of;
