#![doc = include_str!("../README.md")]

mod bytes;
mod cells;
mod encoding;
mod error;
mod reader;
mod record;
mod table;
mod text;

pub use bytes::Bytes;
pub use encoding::Encoding;
pub use error::Error;
pub use reader::Reader;
pub use record::Record;
pub use table::Table;
pub use text::Text;
