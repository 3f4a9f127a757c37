//! JSON arrays and objects, and JSON Lines.

use serde_json::{Map, Value};
use statespace_text::{Error, Text};

use super::{
    numbers::Notation,
    roles::{names_frequencies, names_words},
    sink::Sink,
};
use crate::{
    collector::shown,
    letters::{self, is_word},
};

/// An object with more members than this is keyed by words, whatever its values are.
const MAX_FIELDS: usize = 32;

/// The lines before the data, and the data, without a Markdown fence after it.
fn body(text: &Text) -> (usize, &str) {
    let before = text.records().next().map_or(0, |record| record.line() - 1);
    let start: usize = text.lines().take(before).map(|(_, line)| line.len() + 1).sum();
    (before, text.as_str()[start..].trim_end().trim_end_matches("```"))
}

/// A flat list in brackets that is not JSON, such as `['hot', 'dot',]`, is left to the plain reader.
pub(super) fn detect(text: &Text) -> bool {
    let data = body(text).1.trim();
    let Some(inside) = data.strip_prefix('[') else { return data.starts_with('{') };
    let flat = inside.contains(']') && !inside.contains(['[', '{']);
    let quoted = inside.trim_start().starts_with(['"', ']']);
    let trailing_comma = inside.trim_end_matches(']').trim_end().ends_with(',');
    !flat || (quoted && !trailing_comma)
}

pub(super) fn read(text: &Text, sink: &mut Sink<'_>) -> Result<(), Error> {
    let (before, data) = body(text);
    // The commonest shape needs no tree of values, which would take five times the file's size.
    if let Ok(words) = serde_json::from_str::<Vec<&str>>(data) {
        return words.into_iter().try_for_each(|word| sink.add(word, None, None));
    }
    let documents: Result<Vec<Value>, _> =
        serde_json::Deserializer::from_str(data).into_iter().collect();
    let documents = documents.map_err(|error| {
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or_default();
        text.error(
            before + error.line(),
            format!("not valid JSON at column {}: {cause}", error.column()),
        )
    })?;
    match documents.as_slice() {
        [Value::Object(object)] => read_object(object, sink),
        [Value::Array(items)] => read_items(items, sink),
        lines => read_items(lines, sink),
    }
}

fn read_items(items: &[Value], sink: &mut Sink<'_>) -> Result<(), Error> {
    // Objects with no telling name hold their word under one key throughout.
    let key = items.iter().find_map(Value::as_object).and_then(word_key);
    if let Some(key) = key.filter(|key| !names_words(key)) {
        sink.note(None, format!("took the words from the key {}", shown(key)));
    }
    items.iter().try_for_each(|item| match item {
        Value::String(word) => sink.add(word, None, None),
        Value::Number(code) if code.is_u64() => sink.add(&code.to_string(), None, None),
        Value::Array(inner) => match inner.as_slice() {
            [Value::String(word), count @ Value::Number(_)]
            | [count @ Value::Number(_), Value::String(word)] => {
                sink.add(word, frequency(count), None)
            }
            _ => read_items(inner, sink),
        },
        Value::Object(object) => {
            let named = object.iter().find(|(name, _)| names_words(name)).map(|(_, word)| word);
            let word = named.or_else(|| object.get(key?)).and_then(Value::as_str);
            sink.add(word.unwrap_or(&item.to_string()), frequency(item), None)
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => {
            sink.skip(&item.to_string(), None);
            Ok(())
        }
    })
}

fn word_key(object: &Map<String, Value>) -> Option<&str> {
    let named = object.keys().find(|key| names_words(key));
    let fitting = || object.iter().find(|(_, value)| value.as_str().is_some_and(is_word));
    named.or_else(|| fitting().map(|(key, _)| key)).map(String::as_str)
}

fn frequency(value: &Value) -> Option<f64> {
    match value {
        Value::Number(number) => number.as_f64(),
        Value::String(text) => Notation::of([text.as_str()].into_iter()).parse(text),
        Value::Object(object) => {
            frequency(object.iter().find(|(key, _)| names_frequencies(key))?.1)
        }
        _ => None,
    }
}

/// Whether the value is a list of words, or holds one.
fn holds_words(value: &Value) -> bool {
    match value {
        Value::String(word) => is_word(word.trim()),
        Value::Array(items) => {
            items.iter().filter(|item| holds_words(item)).count() * 2 >= items.len().max(1)
        }
        Value::Object(object) => object.iter().any(|(key, value)| {
            (names_words(key) || !value.is_string()) && holds_words(value) || is_list(key, value)
        }),
        _ => false,
    }
}

fn is_list(key: &str, value: &Value) -> bool {
    match value {
        Value::Array(items) => holds_words(value) || (items.is_empty() && names_words(key)),
        Value::Object(object) => {
            (names_words(key) && !object.values().any(Value::is_string))
                || object.iter().any(|(key, value)| names_words(key) && is_list(key, value))
        }
        _ => false,
    }
}

fn read_object(object: &Map<String, Value>, sink: &mut Sink<'_>) -> Result<(), Error> {
    let mut lists: Vec<_> = object.iter().filter(|(key, value)| is_list(key, value)).collect();
    let is_group = |key: &String| key.parse::<u32>().is_ok() || letters::split(key).count() == 1;
    let grouped = object.keys().all(is_group);
    if lists.is_empty() || (object.len() > MAX_FIELDS && !grouped) {
        return read_keys(object, sink);
    }
    if lists.iter().any(|(key, _)| key.to_lowercase().contains("word")) {
        lists.retain(|(key, _)| key.to_lowercase().contains("word"));
    }
    if object.len() > 1 && !grouped {
        let keys: Vec<_> = lists.iter().map(|(key, _)| shown(key)).collect();
        sink.note(None, format!("took the words under {}", keys.join(" and ")));
    }
    lists.into_iter().try_for_each(|(_, list)| match list {
        Value::Array(items) => read_items(items, sink),
        Value::Object(inner) => read_object(inner, sink),
        _ => Ok(()),
    })
}

fn read_keys(object: &Map<String, Value>, sink: &mut Sink<'_>) -> Result<(), Error> {
    // A data frame writes `{"0": "hot", "1": "dot"}`.
    if object.iter().all(|(key, value)| key.parse::<u32>().is_ok() && value.is_string()) {
        return object.values().filter_map(Value::as_str).try_for_each(|w| sink.add(w, None, None));
    }
    // A set is often written with 1 for every word.
    let is_set = object.values().all(|value| value.as_f64() == Some(1.0));
    if !object.values().all(Value::is_number) {
        sink.note(None, "took the keys of the JSON object for the words");
    }
    object
        .iter()
        .try_for_each(|(word, value)| sink.add(word, frequency(value).filter(|_| !is_set), None))
}
