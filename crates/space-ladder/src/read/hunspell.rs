//! Hunspell dictionaries: a count, then `stem/FLAGS` and perhaps more fields on each line.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use statespace_text::{Encoding, Error, Reader, Record, Text};

use super::affixes::Affixes;
use super::numbers::is_digits;
use super::sink::{MAX_HEADINGS, SAMPLE, Sink, has_extension};
use crate::letters::is_word;

/// The most forms that a dictionary may make. Those of Hungarian and Korean make far more.
const MAX_FORMS: usize = 20_000_000;

pub(super) fn aff_beside(dictionary: &Path) -> Option<PathBuf> {
    let paths = ["aff", "AFF"].map(|extension| dictionary.with_extension(extension));
    paths.into_iter().find(|path| has_extension(dictionary, "dic") && path.is_file())
}

/// The text of both files, in the encoding that is `named` or else that the `.aff` declares.
pub(super) fn open(dic: &Path, aff: &Path, named: Option<Encoding>) -> Result<(Text, Text), Error> {
    let bytes = Reader::new().open_bytes(aff)?;
    // Comments are often in another encoding than the declared one.
    let lines = bytes.as_slice().split(|&byte| byte == b'\n');
    let lines: Vec<_> = lines.map(|line| if line.starts_with(b"#") { &[] } else { line }).collect();
    let declared = lines.iter().find_map(|line| {
        let name = str::from_utf8(line.strip_prefix(b"SET")?).ok()?.split_whitespace().next()?;
        name.trim_start_matches("microsoft-").replace("TIS620-2533", "TIS-620").parse().ok()
    });
    // A file is often converted to UTF-8 while its `SET` line stays.
    let decode = |read: &dyn Fn(Reader) -> Result<Text, Error>| {
        read(Reader::new().encoding(named))
            .or_else(|_| read(Reader::new().encoding(named.or(declared))))
    };
    let (name, rules) = (aff.display().to_string(), lines.join(&b'\n'));
    Ok((decode(&|reader| reader.open(dic))?, decode(&|reader| reader.read(&name, &rules[..]))?))
}

/// The number of records before the count, where there can be a title but no word.
fn count_position(text: &Text) -> Option<usize> {
    let lines = text.records().take(MAX_HEADINGS).map(|record| record.text());
    lines
        .take_while(|line| is_digits(line) || !(has_flags(line) || is_word(line)))
        .position(is_digits)
}

fn has_flags(line: &str) -> bool {
    line.split_once('/').is_some_and(|(stem, flags)| is_word(stem) && !flags.starts_with(' '))
}

pub(super) fn detect(sink: &Sink<'_>) -> bool {
    let sample = || sink.head.records().take(SAMPLE);
    let flagged = sample().filter(|record| has_flags(record.text())).count();
    let is_likely = flagged > 0 || has_extension(sink.text.name(), "dic");
    (is_likely && count_position(sink.head).is_some()) || flagged * 2 > sample().count()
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
    let (text, count) = (sink.text, count_position(sink.text));
    text.records().take(count.unwrap_or(0)).for_each(|it| sink.skip_heading(it.text(), it.line()));
    let mut records = text.records().skip(count.map_or(0, |at| at + 1));
    let Some(affixes) = affixes else {
        sink.note(None, "read as a hunspell dictionary: stems only, as no .aff file is beside it");
        return records.for_each(|it| sink.add(entry(&it).0, None, Some(it.line())));
    };
    // A forbidden entry overrules every other that has or makes the same word.
    let entries = records.clone().map(|record| entry(&record));
    let forbidden: HashSet<_> = entries
        .filter(|(_, flags)| affixes.forbids(flags))
        .map(|(stem, _)| affixes.without_ignored(stem))
        .collect();
    let (mut made, mut forms) = (0, Vec::new());
    let flow = records.try_for_each(|record| {
        let (stem, flags) = entry(&record);
        affixes.for_each_form(stem, flags, &mut |form| {
            forms.extend(form.map(str::to_owned));
            made += 1;
            if made > MAX_FORMS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        forms.sort_unstable();
        forms.dedup();
        for form in forms.drain(..).filter(|form| !forbidden.contains(form)) {
            sink.add(&form, None, Some(record.line()));
        }
        ControlFlow::Continue(())
    });
    if flow.is_break() {
        let cure = "for its stems alone, use format `first-word`";
        sink.fail(
            text.error(None, format!("makes more than the limit of {MAX_FORMS} forms; {cure}")),
        );
    }
}
