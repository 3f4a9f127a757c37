//! The options that choose a word list.

use std::path::PathBuf;

use clap::Args;
use space_ladder::{Encoding, Format, ListOptions, WordList};

use crate::failure::Result;
use crate::input;
use crate::output::terminal;

#[derive(Args)]
#[command(next_help_heading = "Word list")]
pub struct WordListOptions {
    /// A word list: plain, with frequencies, CSV, TSV, JSON or hunspell [default: built-in English]
    #[arg(long, value_name = "FILE")]
    words: Option<PathBuf>,
    /// Its format: plain, lines, first-word, frequency, csv, tsv, json or hunspell [default: detected]
    #[arg(long, value_name = "NAME", requires = "words")]
    format: Option<Format>,
    /// The column or JSON key that holds its words, by name; a column also by number [default: detected]
    #[arg(long, value_name = "NAME", requires = "words")]
    column: Option<String>,
    /// Its encoding, such as windows-1252, iso-8859-2 or utf-16le [default: utf-8]
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
    /// Leave out capitalised names
    #[arg(long)]
    skip_names: bool,
}

impl WordListOptions {
    pub fn load(&self) -> Result<WordList> {
        let Some(file) = &self.words else { return Ok(WordList::english()) };
        let options = ListOptions::new().format(self.format).skip_names(self.skip_names);
        let options = self.column.as_deref().into_iter().fold(options, ListOptions::column);
        let list = match file == "-" {
            true => WordList::parse(&input::read(file, self.encoding)?, options),
            false => WordList::open_with(file, options.encoding(self.encoding)),
        };
        let list = list.map_err(input::with_flags)?;
        terminal::notes(list.notes());
        Ok(list)
    }

    /// The named encoding, if no word list takes it.
    pub fn spare_encoding(&self) -> Option<Encoding> {
        self.encoding.filter(|_| self.words.is_none())
    }
}
