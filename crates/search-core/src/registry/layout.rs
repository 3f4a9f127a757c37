//! How a registry holds its states: as they are, or packed into bytes.

use std::borrow::Cow;
use std::ops::Range;

use crate::memory::account::Memory;
use crate::memory::pool::Reusable;
use crate::vocabulary::State;
use crate::vocabulary::error::{Fault, Interrupt};
use crate::vocabulary::stats::StopReason;

/// The types of a layout. It asks nothing of the state, since a paused search may not.
pub trait Layout: Sized + 'static {
    const IS_PACKED: bool;
    /// What a node holds of its state.
    type InNode<T>;
    /// What holds the rest.
    type Arena: Reusable;
    /// A state on its way in.
    type Pending<T>;
    /// The form in which states are hashed and compared.
    type Form<T>: ?Sized;

    fn stored<'a, T>(
        arena: &'a Self::Arena,
        id: usize,
        in_node: &'a Self::InNode<T>,
    ) -> &'a Self::Form<T>;

    fn pending<'a, T>(arena: &'a Self::Arena, pending: &'a Self::Pending<T>) -> &'a Self::Form<T>;

    /// The state itself, unless it is packed.
    fn as_state<T>(form: &Self::Form<T>) -> Option<&T>;

    fn as_state_mut<T>(in_node: &mut Self::InNode<T>) -> Option<&mut T>;

    /// The state as a node holds it, unless states are packed.
    fn in_node<T>(state: T) -> Option<Self::InNode<T>>;

    /// Keeps a pending state for the next id.
    fn store<T>(
        arena: &mut Self::Arena,
        id: usize,
        pending: Self::Pending<T>,
        memory: &mut Memory,
    ) -> Result<Self::InNode<T>, StopReason>;

    /// Says that no state is pending any more.
    fn forget_pending(_arena: &mut Self::Arena) {}

    fn prefetch(_arena: &Self::Arena, _id: usize) {}

    fn clear(_arena: &mut Self::Arena, _memory: &mut Memory) {}
}

/// A layout that can hold states of type `T`.
pub trait Codec<T: Clone>: Layout {
    /// Writes the bytes of `state`, if the layout has any, and says where they are.
    fn pack(
        arena: &mut Self::Arena,
        state: &T,
        memory: &mut Memory,
    ) -> Result<Range<usize>, Interrupt>;

    /// Makes a state pending after `pack`, and gives it back if the pending form does not hold it.
    /// It is a step of its own because a state that passes through a `Result` is copied in odd
    /// pieces, which stalls the processor.
    fn make_pending(
        bytes: Range<usize>,
        state: Cow<'_, T>,
    ) -> (Self::Pending<T>, Option<Cow<'_, T>>);

    /// The form of `state`, which `pack` has written to `bytes`.
    fn form<'a>(arena: &'a Self::Arena, bytes: Range<usize>, state: &'a T) -> &'a Self::Form<T>;

    /// The state that has this form. It may reuse the allocations of `spare`.
    fn unpack(form: &Self::Form<T>, spare: Option<T>) -> Result<T, Fault>;

    fn hash(form: &Self::Form<T>) -> u64;

    fn are_equal(a: &Self::Form<T>, b: &Self::Form<T>) -> bool;
}

/// Each node holds its state.
#[derive(Debug)]
pub enum Plain {}

impl Layout for Plain {
    const IS_PACKED: bool = false;
    type InNode<T> = T;
    type Arena = ();
    type Pending<T> = T;
    type Form<T> = T;

    #[inline]
    fn stored<'a, T>(_: &'a (), _: usize, state: &'a T) -> &'a T {
        state
    }

    #[inline]
    fn pending<'a, T>(_: &'a (), state: &'a T) -> &'a T {
        state
    }

    #[inline]
    fn as_state<T>(state: &T) -> Option<&T> {
        Some(state)
    }

    #[inline]
    fn as_state_mut<T>(state: &mut T) -> Option<&mut T> {
        Some(state)
    }

    #[inline]
    fn in_node<T>(state: T) -> Option<T> {
        Some(state)
    }

    #[inline]
    fn store<T>(_: &mut (), _: usize, state: T, _: &mut Memory) -> Result<T, StopReason> {
        Ok(state)
    }
}

impl<T: State> Codec<T> for Plain {
    #[inline]
    fn pack(_: &mut (), _: &T, _: &mut Memory) -> Result<Range<usize>, Interrupt> {
        Ok(0..0)
    }

    #[inline(always)]
    fn make_pending(_: Range<usize>, state: Cow<'_, T>) -> (T, Option<Cow<'_, T>>) {
        (state.into_owned(), None)
    }

    #[inline]
    fn form<'a>(_: &'a (), _: Range<usize>, state: &'a T) -> &'a T {
        state
    }

    #[inline]
    fn unpack(state: &T, _: Option<T>) -> Result<T, Fault> {
        Ok(state.clone())
    }

    #[inline]
    fn hash(state: &T) -> u64 {
        super::hash::hash_of(state)
    }

    #[inline]
    fn are_equal(a: &T, b: &T) -> bool {
        a == b
    }
}
