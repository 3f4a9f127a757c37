use std::{fmt, str::FromStr};

use encoding_rs::DecoderResult;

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

    /// The encoding that a byte-order mark declares, and the mark's length.
    pub(crate) fn from_mark(bytes: &[u8]) -> Option<(Self, usize)> {
        encoding_rs::Encoding::for_bom(bytes).map(|(encoding, length)| (Self(encoding), length))
    }

    /// Recognises UTF-16 without a mark by its ASCII characters: in any script, spaces and line
    /// ends have a zero byte on the same side.
    pub(crate) fn guess_utf16(head: &[u8]) -> Option<Self> {
        let zeros = head.iter().filter(|&&byte| byte == 0).count();
        let printable = head.iter().all(|byte| matches!(byte, 0 | 9..=13 | 32..));
        if printable && zeros * 8 < head.len() && str::from_utf8(head).is_ok() {
            // Ordinary text with a stray NUL.
            return None;
        }
        let count = |unit: fn([u8; 2]) -> u16, wanted: fn(u16) -> bool| {
            head.chunks_exact(2).filter(|pair| wanted(unit([pair[0], pair[1]]))).count()
        };
        let evidence = |unit| {
            let breaks = count(unit, |unit| matches!(unit, 9 | 10 | 13 | 32));
            (breaks, count(unit, |unit| matches!(unit, 33..127)))
        };
        let (little, big) = (evidence(u16::from_le_bytes), evidence(u16::from_be_bytes));
        let (breaks, others) = little.max(big);
        let enough = breaks + others > head.len() / 64;
        enough.then_some(if little >= big { Self::UTF_16_LE } else { Self::UTF_16_BE })
    }

    pub(crate) fn is_utf16(self) -> bool {
        self == Self::UTF_16_LE || self == Self::UTF_16_BE
    }

    /// The text, or as an error the part before the first malformed byte. Unless the bytes are
    /// `complete`, they may end in the middle of a character.
    pub(crate) fn decode(self, mut bytes: &[u8], complete: bool) -> Result<String, String> {
        let mut decoder = self.0.new_decoder_without_bom_handling();
        let mut text = String::new();
        loop {
            text.reserve_exact(bytes.len() + 16);
            match decoder.decode_to_string_without_replacement(bytes, &mut text, complete) {
                (DecoderResult::InputEmpty, _) => return Ok(text),
                (DecoderResult::Malformed(..), _) => return Err(text),
                (DecoderResult::OutputFull, read) => bytes = &bytes[read..],
            }
        }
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
