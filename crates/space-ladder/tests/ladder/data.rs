//! Published answers, read from the folder that `STATESPACE_DATA` names.

use std::path::PathBuf;

use search_core::Limits;
use serde_json::Value;
use space_ladder::{Encoding, ListOptions, Pairs, WordList};

use crate::oracle::adjacent;

fn path(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("STATESPACE_DATA").expect("STATESPACE_DATA is set")).join(name)
}

fn lines(name: &str) -> Vec<String> {
    let lines: Vec<_> =
        std::fs::read_to_string(path(name)).unwrap().lines().map(String::from).collect();
    assert!(lines.len() > 1, "{name} has no cases");
    lines
}

/// Every shortest ladder, replayed, after checking that the other calls agree with them.
fn ladders(list: &WordList, start: &str, target: &str) -> Vec<Vec<String>> {
    let space = list.space(start).unwrap();
    let all = space.all_shortest(target, Limits::none()).unwrap().into_found().unwrap();
    let mut ladders: Vec<_> =
        all.iter().flat_map(|all| all.iter()).map(|l| l.into_words()).collect();
    ladders.sort();
    for ladder in &ladders {
        assert!(
            ladder
                .windows(2)
                .all(|two| adjacent(&two[0], &two[1], false) && list.contains(&two[1]))
        );
    }
    assert_eq!(all.map_or(Some(0), |all| all.count().to_u128()), Some(ladders.len() as u128));
    let one = list.ladder(start, target).unwrap();
    assert!(one.map_or(ladders.is_empty(), |one| ladders.contains(&one.into_words())));
    ladders
}

fn judge(name: &str, keys: [&str; 3], check: impl Fn(Vec<Vec<String>>, &Value)) {
    for line in lines(name) {
        let case: Value = serde_json::from_str(&line).unwrap();
        let [start, target, words] = keys.map(|key| &case["input"][key]);
        let list =
            WordList::new(words.as_array().unwrap().iter().map(|w| w.as_str().unwrap())).unwrap();
        check(ladders(&list, start.as_str().unwrap(), target.as_str().unwrap()), &case["expected"]);
    }
}

fn moves(ladders: &[Vec<String>]) -> i64 {
    ladders.first().map_or(0, Vec::len) as i64 - 1
}

#[test]
#[ignore = "needs STATESPACE_DATA"]
fn the_judges_agree() {
    let keys = ["beginWord", "endWord", "wordList"];
    judge("judge/leetcode_127.jsonl", keys, |found, expected| {
        assert_eq!(moves(&found) + 1, *expected)
    });
    judge("judge/leetcode_126.jsonl", keys, |found, expected| {
        let mut expected: Vec<Vec<String>> = serde_json::from_value(expected.clone()).unwrap();
        expected.sort();
        assert_eq!(found, expected);
    });
    judge("judge/leetcode_433.jsonl", ["startGene", "endGene", "bank"], |found, expected| {
        assert_eq!(moves(&found), *expected);
    });
    judge("judge/programmers_43163.jsonl", ["begin", "target", "words"], |found, expected| {
        assert_eq!(moves(&found).max(0), *expected);
    });
}

#[test]
#[ignore = "needs STATESPACE_DATA"]
fn the_tables_of_moves_and_counts_agree() {
    for (table, words, column) in [
        ("sgb/ladders.tsv", "sgb/sgb-words.txt", 2),
        ("words/carroll_doublets.tsv", "words/enable1.txt", 2),
        ("words/carroll_doublets.tsv", "words/scowl35_lowercase.txt", 4),
        ("words/carroll_doublets.tsv", "words/scowl50_lowercase.txt", 6),
    ] {
        let (list, rows) = (WordList::open(path(words)).unwrap(), lines(table));
        let pairs = Pairs::open(path(table)).unwrap();
        assert_eq!(pairs.rows().len(), rows.len() - 1);
        for pair in pairs.rows().iter().map(|row| row.as_ref().unwrap()) {
            let cells: Vec<_> = rows[pair.line() - 1].split('\t').collect();
            if cells[column] != "absent" {
                let found = ladders(&list, pair.start(), pair.target());
                assert_eq!(
                    [moves(&found).to_string(), found.len().to_string()],
                    cells[column..column + 2]
                );
            }
        }
    }
}

#[test]
#[ignore = "needs STATESPACE_DATA"]
fn knuths_words_have_their_published_facts() {
    let list = WordList::open(path("sgb/sgb-words.txt")).unwrap();
    let facts = list.facts(5, Limits::none()).unwrap();
    assert_eq!((facts.words, facts.edges, facts.components), (5757, 14135, 853));
    assert_eq!((facts.isolated, facts.largest_component, facts.diameter), (671, 4493, 29));
    let (start, target) = facts.hardest.unwrap();
    assert_eq!(list.ladder(&start, &target).unwrap().unwrap().moves(), 29);
}

#[test]
#[ignore = "needs STATESPACE_DATA"]
fn published_lists_are_read() {
    for (name, words, member, frequency) in [
        ("corpora_common.json", 980, "christmas", None),
        ("frequency_en_symspell_5000.txt", 5000, "the", Some(23_135_851_162.0)),
        ("frequency_ko_10000.txt", 9999, "내가", Some(39801.0)),
        ("hunspell_en_US.dic", 76249, "ladder", None),
        ("hunspell_ko_3000.dic", 3000, "가공인물", None),
        ("swedish_latin1_3000.txt", 2998, "Jörgen", None),
        ("wordle_2000.csv", 2000, "aalii", Some(6.224470511400327e-10)),
    ] {
        let options =
            ListOptions::new().encoding(name.contains("latin1").then_some(Encoding::LATIN_1));
        let list = WordList::open_with(path("words/formats").join(name), options).unwrap();
        assert_eq!(
            (list.len(), list.contains(member), list.frequency(member)),
            (words, true, frequency),
            "{name}"
        );
    }
}
