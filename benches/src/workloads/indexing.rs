//! The time and memory that a word list takes, per letter, as it grows.

use std::collections::BTreeSet;

use search_core::{BidirectionalBfs, Query};
use space_ladder::WordList;

use crate::{Bench, Contender, Section, Workload};

pub fn workloads() -> Vec<Workload> {
    let mut all = Vec::new();
    for (power, count) in (3..=6).zip(["1,000", "10,000", "100,000", "1,000,000"]) {
        let title = format!("{count} words of 8 letters");
        all.push(Workload::new(&format!("indexing-1e{power}"), &title, move |bench| {
            index(bench, &mutations(bench.pick(10 * power as usize, 10_usize.pow(power))));
        }));
    }
    for thousands in [5, 10, 20] {
        let title = format!("{thousands},000 words that differ in one position");
        all.push(Workload::new(&format!("indexing-crowd-{thousands}k"), &title, move |bench| {
            index(bench, &crowd(thousands * bench.pick(20, 1000)));
        }));
    }
    all.push(Workload::new("indexing-crowd-query", "a ladder through those 20,000", query));
    all.into_iter().map(|workload| workload.under(Section::Indexing)).collect()
}

/// Words in random order, each made from an earlier one by changing a letter.
fn mutations(count: usize) -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(4);
    let (mut words, mut seen) = (vec![*b"ancestor"], BTreeSet::from([*b"ancestor"]));
    while words.len() < count {
        let mut word = words[random.usize(..words.len())];
        word[random.usize(..8)] = random.u8(b'a'..=b'z');
        if seen.insert(word) {
            words.push(word);
        }
    }
    words.iter().map(|word| String::from_utf8_lossy(word).into_owned()).collect()
}

/// Two-letter Chinese words that share their first letter, so that all are neighbours.
fn crowd(count: usize) -> Vec<String> {
    ('一'..).take(count).map(|letter| format!("大{letter}")).collect()
}

fn letters(words: &[String]) -> u64 {
    words.iter().map(|word| word.chars().count() as u64).sum()
}

fn index(bench: &mut Bench<'_>, words: &[String]) {
    bench.divide_by(letters(words));
    bench.race([Contender::ours("read and index", |record| {
        let list = WordList::new(words).expect("a list within the limits");
        // A length is indexed when a space first needs it.
        std::hint::black_box(list.space(&words[0]).expect("a word"));
        assert_eq!(list.len(), words.len());
        record.answer(Some(list.len() as f64));
    })]);
}

/// Both ends lie just outside the crowd, so the search has to cross it.
fn query(bench: &mut Bench<'_>) {
    let mut words = crowd(bench.pick(400, 20_000));
    let [start, target] = [("小", 0), ("中", words.len() - 1)]
        .map(|(first, beside)| words[beside].replacen('大', first, 1));
    words.extend([start.clone(), target.clone()]);
    let list = WordList::new(&words).expect("a list within the limits");
    let space = list.space(&start).expect("a word");
    let target = space.target(&target).ok().flatten().expect("a word of the list");
    bench.divide_by(letters(&words));
    bench.race([Contender::ours("a fresh BidirectionalBfs", |record| {
        let outcome = BidirectionalBfs::new().search(&space, Query::new(space.start(), target));
        assert!(
            matches!(&outcome, Ok(found) if found.path().is_some_and(|path| path.moves() == 3))
        );
        record.outcome(outcome);
    })]);
}
