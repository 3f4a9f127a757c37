use std::{fmt, str::FromStr};

use crate::error::{Error, quoted};

/// A character encoding.
///
/// Parses from any label of the WHATWG Encoding Standard, such as `utf-8`, `utf-16le`, `latin-1`,
/// `iso-8859-2`, `koi8-r` or `euc-kr`.
///
/// ```
/// use statespace_text::Encoding;
/// assert_eq!("Latin-1".parse(), Ok(Encoding::LATIN_1));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(crate) &'static encoding_rs::Encoding);

impl Encoding {
    /// UTF-8, which includes ASCII.
    pub const UTF_8: Self = Self(encoding_rs::UTF_8);
    /// Little-endian UTF-16, which Windows calls Unicode.
    pub const UTF_16_LE: Self = Self(encoding_rs::UTF_16LE);
    /// Big-endian UTF-16.
    pub const UTF_16_BE: Self = Self(encoding_rs::UTF_16BE);
    /// ISO 8859-1, with the extra letters of Windows-1252.
    pub const LATIN_1: Self = Self(encoding_rs::WINDOWS_1252);
}

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let dashed = name.to_ascii_lowercase().replace(['_', ' '], "-");
        let joined = dashed.replace('-', "").replace("utf8sig", "utf8").replace("utf16", "utf-16");
        let known = [name, &dashed, &joined]
            .into_iter()
            .find_map(|label| encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()));
        known.map(Self).ok_or_else(|| {
            let examples = "utf-8, utf-16le, utf-16be, latin-1, iso-8859-2, koi8-r or euc-kr";
            Error::new("", None, format!("unknown encoding {}; try {examples}", quoted(name)))
        })
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::LATIN_1 { "Latin-1" } else { self.0.name() })
    }
}
