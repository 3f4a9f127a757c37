//! Hunspell dictionaries: a count, then `stem/FLAGS` and perhaps more fields on each line.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::Path;

use statespace_text::{Encoding, Error, Reader, Record, Text};

use super::affixes::Affixes;
use super::numbers::is_digits;
use super::sink::{SAMPLE, Sink, has_extension};
use crate::letters::is_word;

/// The most forms that a dictionary may make, and that one stem may. Korean makes far more.
const MAX_FORMS: usize = 20_000_000;
const MAX_FORMS_OF_STEM: usize = 100_000;

/// The `.aff` file of a dictionary, which gives the encoding of both.
pub(super) struct AffFile {
    name: String,
    bytes: Vec<u8>,
    named: Option<Encoding>,
    declared: Option<Encoding>,
}

impl AffFile {
    /// An encoding that is `named` overrules the file's own.
    pub(super) fn beside(
        dictionary: &Path,
        named: Option<Encoding>,
    ) -> Result<Option<Self>, Error> {
        let paths = ["aff", "AFF"].map(|extension| dictionary.with_extension(extension));
        let path = paths.iter().find(|path| has_extension(dictionary, "dic") && path.is_file());
        let Some(path) = path else { return Ok(None) };
        let file = Reader::new().open_bytes(path)?;
        // Comments are often in another encoding than the declared one.
        let lines = file.as_slice().split(|&byte| byte == b'\n');
        let lines: Vec<_> =
            lines.map(|line| if line.starts_with(b"#") { &[] } else { line }).collect();
        let declared = lines.iter().find_map(|line| {
            let name =
                str::from_utf8(line.strip_prefix(b"SET")?).ok()?.split_whitespace().next()?;
            name.trim_start_matches("microsoft-").replace("TIS620-2533", "TIS-620").parse().ok()
        });
        Ok(Some(Self {
            name: path.display().to_string(),
            bytes: lines.join(&b'\n'),
            named,
            declared,
        }))
    }

    /// A file is often converted to UTF-8 while its `SET` line stays.
    pub(super) fn decode(
        &self,
        read: impl Fn(Reader) -> Result<Text, Error>,
    ) -> Result<Text, Error> {
        read(Reader::new().encoding(self.named))
            .or_else(|_| read(Reader::new().encoding(self.named.or(self.declared))))
    }

    pub(super) fn affixes(&self) -> Result<Affixes, Error> {
        Affixes::parse(&self.decode(|reader| reader.read(&self.name, &self.bytes[..]))?)
    }
}

fn has_count(text: &Text) -> bool {
    text.records().next().is_some_and(|record| is_digits(record.text()))
}

fn has_flags(line: &str) -> bool {
    line.split_once('/').is_some_and(|(stem, flags)| is_word(stem) && !flags.starts_with(' '))
}

pub(super) fn detect(sink: &Sink<'_>) -> bool {
    let sample = || sink.head.records().take(SAMPLE);
    let flagged = sample().filter(|record| has_flags(record.text())).count();
    let is_likely = flagged > 0 || has_extension(sink.text.name(), "dic");
    (is_likely && has_count(sink.head)) || flagged * 2 > sample().count()
}

/// A line's stem and its flags. Fields such as `po:noun` may follow them.
fn entry<'a>(record: &Record<'a>) -> (&'a str, &'a str) {
    let entry = record.text().split('\t').next().unwrap_or_default();
    let fields = entry.find(':').and_then(|colon| entry[..colon].rfind(' '));
    let entry = &entry[..fields.unwrap_or(entry.len())];
    let (stem, flags) = entry.split_once('/').unwrap_or((entry, ""));
    (stem.trim_end(), flags.split(' ').next().unwrap_or_default())
}

pub(super) fn read(affixes: Option<&Affixes>, sink: &mut Sink<'_>) {
    let text = sink.text;
    let records = text.records().skip(has_count(text).into());
    let Some(affixes) = affixes else {
        sink.note(None, "read as a hunspell dictionary: stems only, as no .aff file is beside it");
        return records.for_each(|it| sink.add(entry(&it).0, None, Some(it.line())));
    };
    // A line that starts with a tab is a comment.
    let records = records.filter(|record| !record.untrimmed().starts_with('\t'));
    if add_forms(records, affixes, sink).is_break() {
        let cause = format!(
            "makes more than the limit of {MAX_FORMS} forms, or {MAX_FORMS_OF_STEM} of one stem; \
             for its stems alone, use format `first-word`"
        );
        sink.fail(text.error(None, cause));
    }
}

/// Breaks if there are too many.
fn add_forms<'a>(
    records: impl Iterator<Item = Record<'a>> + Clone,
    affixes: &Affixes,
    sink: &mut Sink<'_>,
) -> ControlFlow<()> {
    let mut made = 0;
    let mut forms_of = |record: &Record<'_>| {
        let ((stem, flags), mut forms) = (entry(record), Vec::new());
        affixes.for_each_form(stem, flags, &mut |form| {
            forms.extend(form.map(str::to_owned));
            made += 1;
            let is_over = made > MAX_FORMS || forms.len() > MAX_FORMS_OF_STEM;
            if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        forms.sort_unstable();
        forms.dedup();
        ControlFlow::Continue((affixes.without_ignored(stem), forms))
    };
    // A forbidden stem overrules every homonym. Its forms overrule other forms, but not stems.
    let is_forbidden = |record: &Record<'_>| affixes.forbids(entry(record).1);
    let (mut forbidden_stems, mut forbidden_forms) = (HashSet::new(), HashSet::new());
    for record in records.clone().filter(is_forbidden) {
        let (stem, forms) = forms_of(&record)?;
        forbidden_stems.insert(stem);
        forbidden_forms.extend(forms);
    }
    for record in records.filter(|record| !is_forbidden(record)) {
        let (stem, forms) = forms_of(&record)?;
        for form in forms.iter().filter(|&form| !forbidden_stems.contains(form)) {
            if *form == stem || !forbidden_forms.contains(form) {
                sink.add(form, None, Some(record.line()));
            }
        }
    }
    ControlFlow::Continue(())
}
