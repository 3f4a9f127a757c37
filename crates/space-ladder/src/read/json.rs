//! JSON arrays and objects, and JSON Lines.

use serde_json::Value::{self, Array, Number, String as Str};
use serde_json::{Deserializer, Map};
use statespace_text::Text;

use super::numbers::{Notation, is_digits};
use super::roles::{Column, names_frequencies, names_other, names_words, word_columns};
use super::sink::{SAMPLE, Sink};
use crate::collector::shown;
use crate::letters::{self, is_word};

type Object = Map<String, Value>;

/// An object with more members than this is keyed by words, whatever its values are.
const MAX_FIELDS: usize = 32;

/// The lines and the bytes before the first that holds data.
pub(super) fn preamble(text: &Text) -> (usize, usize) {
    let before = text.records().next().map_or(0, |record| record.line() - 1);
    (before, text.lines().take(before).map(|(_, line)| line.len() + 1).sum())
}

/// The data, without a Markdown fence after it.
fn body(text: &Text) -> &str {
    text.as_str()[preamble(text).1..].trim_end().trim_end_matches("```")
}

/// A flat list in brackets that is not JSON, such as `['hot', 'dot',]`, is left to the plain reader.
pub(super) fn detect(text: &Text) -> bool {
    let data = body(text).trim();
    let Some(inside) = data.strip_prefix('[') else { return data.starts_with('{') };
    let flat = inside.contains(']') && !inside.contains(['[', '{']);
    let quoted = inside.trim_start().starts_with(['"', ']']);
    let trailing_comma = inside.trim_end_matches(']').trim_end().ends_with(',');
    !flat || (quoted && !trailing_comma)
}

pub(super) fn read(sink: &mut Sink<'_>) {
    let (text, data) = (sink.text, body(sink.text));
    // The commonest shape needs no tree of values, which would take five times the file's size.
    if let Ok(words) = serde_json::from_str::<Vec<&str>>(data) {
        return words.into_iter().for_each(|word| sink.add(word, None, None));
    }
    let documents: Result<Vec<Value>, _> = Deserializer::from_str(data).into_iter().collect();
    match documents.as_deref() {
        Ok([whole @ (Value::Object(_) | Array(_))]) => read_list(whole, sink),
        Ok(lines) => read_items(lines, sink),
        Err(error) => {
            let cause = error.to_string().replace(&format!("line {} ", error.line()), "");
            let line = preamble(text).0 + error.line();
            sink.fail(text.error(line, format!("not valid JSON: {cause}")));
        }
    }
}

fn read_list(list: &Value, sink: &mut Sink<'_>) {
    match list {
        Value::Object(object) => match data_frame(object) {
            Some(rows) => read_items(&rows, sink),
            None => read_object(object, sink),
        },
        _ => read_items(list.as_array().map_or(&[], |items| items), sink),
    }
}

fn read_items(items: &[Value], sink: &mut Sink<'_>) {
    let key = word_key(items, sink);
    for item in items {
        let keyed = || key.and_then(|key| item.get(key)).or_else(|| member(item, names_words));
        match (item.as_array().map(Vec::as_slice), item.as_str().or_else(|| keyed()?.as_str())) {
            (Some([Str(word), count @ Number(_)] | [count @ Number(_), Str(word)]), _) => {
                sink.add(word, frequency(count), None)
            }
            (Some(inner), _) => read_items(inner, sink),
            (_, Some(word)) => {
                sink.add(word, member(item, names_frequencies).and_then(frequency), None)
            }
            _ if item.is_u64() => sink.add(&item.to_string(), None, None),
            _ => sink.collector.skip(&item.to_string(), None),
        }
    }
}

fn member(value: &Value, is_wanted: fn(&str) -> bool) -> Option<&Value> {
    value.as_object()?.iter().find(|(key, _)| is_wanted(key)).map(|(_, member)| member)
}

/// The key under which records hold their word: the one that is asked for or is named so, or else
/// the only one with many different words.
fn word_key<'a>(items: &'a [Value], sink: &mut Sink<'_>) -> Option<&'a str> {
    let keys = items.iter().find_map(Value::as_object)?.keys().map(String::as_str).take(SAMPLE);
    let asked = sink.options.column.as_deref();
    let is_named = |key: &&str| asked.map_or(names_words(key), |it| key.eq_ignore_ascii_case(it));
    let named = keys.clone().find(is_named);
    sink.found_column |= named.is_some();
    if named.is_some() || asked.is_some() {
        return named;
    }
    let keys: Vec<_> = keys.filter(|key| !names_other(key)).collect();
    let column = |key| Column::of(items.iter().take(SAMPLE).filter_map(|item| item[key].as_str()));
    let candidates = word_columns(&keys.iter().copied().map(column).collect::<Vec<_>>());
    if candidates.len() > 1 {
        sink.fail_among("keys", candidates.iter().map(|&at| shown(keys[at])));
    }
    let key = keys[*candidates.first()?];
    sink.note(None, format!("took the words from the key {}", shown(key)));
    Some(key)
}

/// The rows of a data frame, in pandas' layouts `split`, `index` and `columns`.
fn data_frame(frame: &Object) -> Option<Vec<Value>> {
    if let Some((Array(names), Array(rows))) = frame.get("columns").zip(frame.get("data")) {
        let names = || names.iter().map(|name| name.to_string().replace('"', ""));
        let record = |row: &Value| Some(names().zip(row.as_array()?.clone()).collect());
        return rows.iter().map(record).collect();
    }
    let is_indexed = |rows: &Object| !rows.is_empty() && rows.keys().all(|key| is_digits(key));
    let is_record =
        |row: &Value| row.as_object().is_some_and(|it| it.values().any(Value::is_string));
    if is_indexed(frame) && frame.values().all(|row| row.is_string() || is_record(row)) {
        return Some(frame.values().cloned().collect());
    }
    let index = frame.values().next()?.as_object().filter(|rows| is_indexed(rows))?;
    let is_column = |it: &Value| it.as_object().is_some_and(|rows| rows.keys().eq(index.keys()));
    let row = |at| frame.iter().map(|(name, column)| (name, column[at].clone())).collect();
    let is_frame = frame.len() <= MAX_FIELDS && frame.values().all(is_column);
    is_frame.then(|| index.keys().map(row).collect())
}

fn frequency(value: &Value) -> Option<f64> {
    let written = || value.as_str().and_then(|text| Notation::of([text].into_iter()).parse(text));
    value.as_f64().or_else(written).or_else(|| frequency(member(value, names_frequencies)?))
}

/// Whether the value is a list of words, or holds one.
fn holds_words(value: &Value) -> bool {
    match value {
        Array(all) => all.iter().filter(|item| holds_words(item)).count() * 2 >= all.len().max(1),
        Value::Object(object) => object.iter().any(|(key, value)| {
            (names_words(key) || !value.is_string()) && holds_words(value) || is_list(key, value)
        }),
        _ => value.as_str().is_some_and(|word| is_word(word.trim())),
    }
}

fn is_list(key: &str, value: &Value) -> bool {
    match value {
        Array(items) => holds_words(value) || (items.is_empty() && names_words(key)),
        Value::Object(object) => {
            let is_named = names_words(key) || (names_frequencies(key) && object.len() > 1);
            (is_named && !object.values().any(Value::is_string))
                || object.iter().any(|(key, value)| names_words(key) && is_list(key, value))
        }
        _ => false,
    }
}

/// Reads the lists that an object holds, or else its keys.
fn read_object(object: &Object, sink: &mut Sink<'_>) {
    let has_one_array = object.values().filter(|value| value.is_array()).count() == 1;
    let mut lists: Vec<_> = object.iter().collect();
    lists.retain(|(key, value)| is_list(key, value) || (has_one_array && value[0].is_object()));
    let grouped = object.keys().all(|key| is_digits(key) || letters::split(key).count() == 1);
    if lists.is_empty() || (object.len() > MAX_FIELDS && !grouped) {
        if !object.values().all(Value::is_number) {
            sink.note(None, "took the keys of the JSON object for the words");
        }
        // A set is often written with 1 for every word.
        let is_set = object.values().all(|value| value.as_f64() == Some(1.0));
        let count = |value| frequency(value).filter(|_| !is_set);
        return object.iter().for_each(|(word, value)| sink.add(word, count(value), None));
    }
    let is_named = |key: &str| match &sink.options.column {
        Some(name) => key.eq_ignore_ascii_case(name),
        None => key.to_lowercase().contains("word"),
    };
    if lists.iter().any(|(key, _)| is_named(key)) {
        lists.retain(|(key, _)| is_named(key));
        sink.found_column = true;
    }
    // Lists of one length may be the columns of a table, and not parts of one list.
    let length = |list: &Value| list.as_array().map(Vec::len);
    let is_table = lists.len() > 1 && lists.iter().all(|it| length(it.1) == length(lists[0].1));
    let keys = lists.iter().map(|(key, _)| shown(key));
    if is_table && !grouped && sink.options.column.is_none() {
        sink.fail_among("lists", keys);
    } else if object.len() > 1 && !grouped {
        sink.note(None, format!("took the words under {}", keys.collect::<Vec<_>>().join(" and ")));
    }
    lists.into_iter().for_each(|(_, list)| read_list(list, sink));
}
