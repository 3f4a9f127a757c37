use std::{borrow::Cow, fmt, str::FromStr};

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
pub struct Encoding(&'static encoding_rs::Encoding);

impl Encoding {
    /// UTF-8, which includes ASCII.
    pub const UTF_8: Self = Self(encoding_rs::UTF_8);
    /// Little-endian UTF-16, which Windows calls Unicode.
    pub const UTF_16_LE: Self = Self(encoding_rs::UTF_16LE);
    /// Big-endian UTF-16.
    pub const UTF_16_BE: Self = Self(encoding_rs::UTF_16BE);
    /// ISO 8859-1, with the extra letters of Windows-1252.
    pub const LATIN_1: Self = Self(encoding_rs::WINDOWS_1252);

    /// The encoding that a byte-order mark declares.
    pub(crate) fn from_mark(bytes: &[u8]) -> Option<Self> {
        encoding_rs::Encoding::for_bom(bytes).map(|(encoding, _)| Self(encoding))
    }

    /// Recognises UTF-16 without a mark by its ASCII characters: in any script, spaces and line
    /// ends have a zero byte on the same side.
    pub(crate) fn guess_utf16(head: &[u8]) -> Option<Self> {
        let zeros = head.iter().filter(|&&byte| byte == 0).count();
        let printable = head.iter().all(|byte| matches!(byte, 0 | 9..=13 | 32..));
        // Ordinary text may have a stray NUL.
        if zeros == 0 || (printable && zeros * 8 < head.len() && str::from_utf8(head).is_ok()) {
            return None;
        }
        let evidence = |unit: fn([u8; 2]) -> u16| {
            let units = head.as_chunks().0.iter().map(|&pair| unit(pair));
            let breaks = units.clone().filter(|unit| matches!(unit, 9 | 10 | 13 | 32)).count();
            (breaks, units.filter(|unit| matches!(unit, 33..127)).count())
        };
        let (little, big) = (evidence(u16::from_le_bytes), evidence(u16::from_be_bytes));
        let (breaks, others) = little.max(big);
        let enough = breaks + others > head.len() / 64;
        enough.then_some(if little >= big { Self::UTF_16_LE } else { Self::UTF_16_BE })
    }

    /// The text, with U+FFFD for what is malformed, and whether anything is.
    pub(crate) fn decode(self, bytes: &[u8]) -> (Cow<'_, str>, bool) {
        self.0.decode_without_bom_handling(bytes)
    }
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
