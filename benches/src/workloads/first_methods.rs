//! The plugins' one-call solvers against the textbook methods. Text goes in and text comes out.

use std::collections::{BTreeSet, HashSet};

use space_ladder::{Ladder, WordList, shortest_ladder};

use super::ladders::FiveLetters;
use super::locks::{dead_ends, ends, lock_with_dead_ends};
use crate::textbook::{METHODS, Method, differ_by_one, two_ended_lock};
use crate::{Bench, Contender, Record, Section, Workload};

type Pair = (String, String);

pub fn workloads() -> [Workload; 5] {
    let ladders = |name, title, puzzle: fn(&Bench<'_>) -> Puzzle, is_one_shot| {
        Workload::new(name, title, move |bench| puzzle(bench).race(bench, is_one_shot))
    };
    [
        Workload::new("textbook-lock", "classic lock, 500 dead ends, 100 targets", lock),
        ladders("textbook-50", "50 words, prepared beforehand, 4 ladders", fifty, false),
        ladders("textbook-50-one-shot", "the same, prepared for each ladder", fifty, true),
        ladders("textbook-dictionary", "the built-in list, prepared, 10 ladders", whole, false),
        ladders("textbook-dictionary-one-shot", "the same, prepared for each ladder", whole, true),
    ]
    .map(|workload| workload.under(Section::Textbook))
}

fn lock(bench: &mut Bench<'_>) {
    let lock = lock_with_dead_ends(4);
    let dead_ends: Vec<_> = dead_ends(&lock).map(|code| lock.spell(code)).collect();
    let dead_ends: HashSet<_> = dead_ends.iter().map(String::as_str).collect();
    let pairs = ends(&lock, bench.pick(5, 100)).into_iter();
    let pairs: Vec<_> = pairs.map(|(from, to)| (lock.spell(from), lock.spell(to))).collect();
    bench.race([
        Contender::ours("Lock::solve", |record| {
            answer(record, &pairs, |from, to| {
                lock.solve(from, to).expect("two codes").map(|path| path.into_parts().0)
            });
        }),
        Contender::peer("two-ended sets", |record| {
            answer(record, &pairs, |from, to| two_ended_lock(&dead_ends, from, to));
        }),
    ]);
}

fn answer(record: &mut Record, pairs: &[Pair], solve: impl Fn(&str, &str) -> Option<Vec<String>>) {
    for (from, to) in pairs {
        record.path(solve(from, to), (from, to), |a, b| differ_by_one(a, b));
    }
}

/// The plugin keeps an engine for each thread, so its memory shows only on a new one.
fn answer_ours(
    record: &mut Record,
    pairs: &[Pair],
    solve: impl Fn(&str, &str) -> Option<Vec<String>> + Send,
) {
    if record.is_timed() {
        answer(record, pairs, solve);
    } else {
        std::thread::scope(|scope| drop(scope.spawn(|| answer(record, pairs, solve))));
    }
}

struct Puzzle {
    words: Vec<String>,
    /// Five-letter words.
    pairs: Vec<Pair>,
    methods: &'static [(&'static str, Method)],
}

fn solvable(list: &WordList, count: usize) -> Vec<Pair> {
    let five = FiveLetters::of(list);
    let spell = |word| five.space.spell(word).to_owned();
    five.solvable(count).into_iter().map(|(from, to)| (spell(from), spell(to))).collect()
}

/// The words of some ladders, the first four of which are asked for.
fn fifty(_: &Bench<'_>) -> Puzzle {
    let list = WordList::english();
    let (mut pairs, mut words) = (solvable(&list, 20), BTreeSet::new());
    for word in pairs.iter().flat_map(|(from, to)| found(list.ladder(from, to))).flatten() {
        if words.len() < 50 {
            words.insert(word);
        }
    }
    pairs.truncate(4);
    assert!(words.len() == 50 && pairs.iter().all(|(_, to)| words.contains(to)));
    Puzzle { words: words.into_iter().collect(), pairs, methods: &METHODS }
}

/// Words of every length. Backtracking would never finish.
fn whole(bench: &Bench<'_>) -> Puzzle {
    let list = WordList::english();
    let lengths = bench.pick(5..=5, 1..=space_ladder::MAX_LETTERS);
    let words = lengths.flat_map(|length| list.words(length)).map(str::to_owned).collect();
    Puzzle { words, pairs: solvable(&list, bench.pick(1, 10)), methods: &METHODS[..4] }
}

fn found(ladder: Result<Option<Ladder>, space_ladder::Error>) -> Option<Vec<String>> {
    ladder.expect("two words of one length").map(Ladder::into_words)
}

impl Puzzle {
    fn race(&self, bench: &mut Bench<'_>, is_one_shot: bool) {
        let Self { words, pairs, methods } = self;
        let ours = if is_one_shot {
            Contender::ours("shortest_ladder", |record| {
                answer_ours(record, pairs, |from, to| found(shortest_ladder(from, to, words)));
            })
        } else {
            let list = WordList::new(words).expect("a list within the limits");
            list.space(&pairs[0].0).expect("a word, which has its length indexed");
            Contender::ours("WordList::ladder", move |record| {
                answer_ours(record, pairs, |from, to| found(list.ladder(from, to)));
            })
        };
        let of_five = || words.iter().map(String::as_str).filter(|word| word.len() == 5).collect();
        let peers = methods.iter().map(|&(name, method)| {
            let prepared = (!is_one_shot).then(|| method(of_five()));
            Contender::peer(name, move |record| match &prepared {
                Some(solver) => answer(record, pairs, solver),
                None => answer(record, pairs, |from, to| method(of_five())(from, to)),
            })
        });
        bench.race([ours].into_iter().chain(peers));
    }
}
