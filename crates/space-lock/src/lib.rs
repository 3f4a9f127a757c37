#![doc = include_str!("../README.md")]

mod classic;
mod code;
mod dead_ends;
mod error;
mod file;
mod limits;
mod lock;
mod ring;
mod space;

pub use code::{Code, Turn};
pub use error::Error;
pub use lock::Lock;
pub use statespace_text::{Encoding, Error as FileError, Reader, Text};

use search_core::Path;

/// The fewest moves from `0000` to `target` on the classic lock, or `None` if there is no way.
///
/// It fails if a code is not four digits. For any other lock, see [`Lock::solve`].
///
/// ```
/// let path = space_lock::solve("0009", ["8888"])?.expect("it opens");
/// assert_eq!(path.states(), ["0000", "0009"]);
/// assert_eq!(space_lock::solve("8888", ["0000"])?, None);
/// # Ok::<(), space_lock::Error>(())
/// ```
pub fn solve(
    target: &str,
    dead_ends: impl IntoIterator<Item = impl AsRef<str>>,
) -> Result<Option<Path<String, Turn, u32>>, Error> {
    Lock::classic().with_dead_ends(dead_ends)?.solve("0000", target)
}
