//! From a space's states to packed ones and back. Every state is checked on the way in.

use std::fmt::Debug;

use search_core::{StateSpace, for_each_successor};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::Error;
use crate::halt::Result;
use crate::packed::Packed;

pub const UNEQUAL_BYTES: &str =
    "equal states pack to different bytes; is a hash table in it, or a field that `Eq` ignores?";

/// Calls `visit` with the representative of each successor, and the move's cost.
#[inline(always)]
pub fn for_each_packed<S: StateSpace<State: Serialize + DeserializeOwned>>(
    space: &S,
    state: &Packed,
    mut visit: impl FnMut(&Packed, S::Cost),
) -> Result<()> {
    let (mut packed, mut failure) = (Packed::default(), None);
    for_each_successor(
        space,
        &unpack(state)?,
        #[inline(always)]
        |_, mut next, cost| {
            space.make_representative(&mut next);
            match pack_into(&mut packed, &next) {
                Ok(()) => visit(&packed, cost),
                Err(error) => failure = Some(error),
            }
        },
    )?;
    failure.map_or(Ok(()), |error| Err((*error).into()))
}

/// The representatives of `states`, sorted and without repeats.
pub fn pack_all<S: StateSpace<State: Serialize + DeserializeOwned>>(
    space: &S,
    states: &[S::State],
) -> Result<Vec<Packed>> {
    let packed = states.iter().map(|state| pack(space, state));
    let mut packed = packed.collect::<Result<Vec<_>>>()?;
    packed.sort_unstable();
    packed.dedup();
    Ok(packed)
}

/// The representative of `state`.
pub fn pack<S: StateSpace<State: Serialize + DeserializeOwned>>(
    space: &S,
    state: &S::State,
) -> Result<Packed> {
    let (mut state, mut packed) = (state.clone(), Packed::default());
    space.make_representative(&mut state);
    pack_into(&mut packed, &state).map_err(|error| *error)?;
    Ok(packed)
}

/// It fails unless the bytes unpack to an equal state, which packs to the same bytes again.
#[inline(always)]
fn pack_into<T: Serialize + DeserializeOwned + PartialEq + Debug>(
    packed: &mut Packed,
    state: &T,
) -> Result<(), Box<Error>> {
    packed.pack(state).map_err(|error| unpackable(state, error))?;
    let copy: T = packed.unpack().map_err(|error| unpackable(state, error))?;
    if copy != *state {
        return Err(unpackable(state, "it unpacks as another state; is a field skipped?"));
    }
    // A state that owns no memory holds no hash table.
    if std::mem::needs_drop::<T>() {
        let mut again = Packed::default();
        if again.pack(&copy).is_err() || again != *packed {
            return Err(unpackable(state, UNEQUAL_BYTES));
        }
    }
    Ok(())
}

#[inline(always)]
pub fn unpack<T: DeserializeOwned>(state: &Packed) -> Result<T> {
    state.unpack().map_err(|error| (*unpackable(state, error)).into())
}

#[cold]
#[inline(never)]
pub fn unpackable(state: &dyn Debug, reason: impl ToString) -> Box<Error> {
    Box::new(Error::Packing { state: name(state), reason: reason.to_string() })
}

/// A state, for a message.
pub fn name(state: &dyn Debug) -> String {
    format!("{state:?}").chars().take(300).collect()
}
