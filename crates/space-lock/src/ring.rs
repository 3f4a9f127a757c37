//! The symbols around a wheel.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use crate::Error;
use crate::limits::MAX_SYMBOLS;

#[derive(Clone, Debug)]
pub struct Ring {
    symbols: Vec<String>,
    positions: BTreeMap<String, u64>,
}

impl Ring {
    pub fn new(text: &str) -> Result<Self, Error> {
        let count = text.graphemes(true).count();
        if !(1..=MAX_SYMBOLS).contains(&count) {
            return Err(Error::RingSize { symbols: count });
        }
        let symbols: Vec<String> = text.graphemes(true).map(|s| s.nfc().collect()).collect();
        let mut positions = BTreeMap::new();
        for (symbol, position) in symbols.iter().zip(0..) {
            let separates =
                symbol.contains(|c: char| c.is_whitespace() || c.is_control() || c == ',');
            if separates || !symbol.repeat(2).graphemes(true).eq([symbol, symbol]) {
                return Err(Error::UnusableSymbol { symbol: symbol.clone() });
            }
            if positions.insert(symbol.clone(), position).is_some() {
                return Err(Error::RepeatedSymbol { symbol: symbol.clone() });
            }
        }
        Ok(Self { symbols, positions })
    }

    pub fn symbols(&self) -> &[String] {
        &self.symbols
    }

    /// Where `symbol` is on the ring, whether it is composed or decomposed.
    pub fn position(&self, symbol: &str) -> Option<u64> {
        let composed = || self.positions.get(&symbol.nfc().collect::<String>());
        self.positions.get(symbol).or_else(composed).copied()
    }

    /// Whether the ring has `symbol` in either letter case.
    pub fn has_in_any_case(&self, symbol: &str) -> bool {
        [symbol, &symbol.to_lowercase(), &symbol.to_uppercase()]
            .into_iter()
            .any(|symbol| self.position(symbol).is_some())
    }
}
