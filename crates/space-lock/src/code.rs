//! The states and actions of a lock.

use std::fmt;

/// What a lock's wheels show. It has meaning only for locks with the same wheels and ring.
///
/// [`Lock::code`](crate::Lock::code) reads one, and [`Lock::spell`](crate::Lock::spell) writes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Code(pub(crate) u64);

impl Code {
    /// The wheels' positions as the digits of one number: 202 for `0202` on a decimal lock.
    #[inline]
    pub fn number(self) -> u64 {
        self.0
    }
}

/// As the eight bytes of its number, highest first, so that codes sort alike as bytes.
#[cfg(feature = "serde")]
impl serde::Serialize for Code {
    #[inline]
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.to_be_bytes().serialize(serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Code {
    #[inline]
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        serde::Deserialize::deserialize(deserializer).map(|bytes| Self(u64::from_be_bytes(bytes)))
    }
}

/// One wheel turned by one notch. It reads like "wheel 3 up".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Turn {
    pub(crate) wheel: u8,
    pub(crate) up: bool,
}

impl Turn {
    /// The wheel, counted from 0 at the left. It displays from 1.
    pub fn wheel(self) -> usize {
        usize::from(self.wheel) - 1
    }

    /// Whether it turns to the ring's next symbol. On a ring of two, every turn is up.
    pub fn is_up(self) -> bool {
        self.up
    }
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("wheel {} {}", self.wheel, if self.up { "up" } else { "down" }))
    }
}
