#![doc = include_str!("../README.md")]

mod encoding;
mod error;
mod reader;
mod record;
mod text;

pub use encoding::Encoding;
pub use error::Error;
pub use reader::Reader;
pub use record::Record;
pub use text::{Table, Text};
