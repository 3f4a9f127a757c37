//! Ladders the plain way, on strings, to compare with.

use std::collections::{BTreeMap, BTreeSet};

/// Whether one move joins the words, which have one character to a letter.
pub fn adjacent(a: &str, b: &str, edits: bool) -> bool {
    let (a, b): (Vec<char>, Vec<char>) = (a.chars().collect(), b.chars().collect());
    let drops_to = |long: &[char], short: &[char]| {
        (0..long.len()).any(|at| [&long[..at], &long[at + 1..]].concat() == short)
    };
    if a.len() == b.len() {
        a.iter().zip(&b).filter(|(x, y)| x != y).count() == 1
    } else {
        edits && (drops_to(&a, &b) || drops_to(&b, &a))
    }
}

/// The moves from `start` to each word that it reaches.
pub fn distances<'a>(
    start: &'a str,
    words: &'a BTreeSet<String>,
    edits: bool,
) -> BTreeMap<&'a str, usize> {
    let mut distances = BTreeMap::from([(start, 0)]);
    let mut layer = vec![start];
    for moves in 1.. {
        let fresh = words.iter().map(String::as_str).filter(|word| !distances.contains_key(word));
        layer = fresh.filter(|word| layer.iter().any(|from| adjacent(from, word, edits))).collect();
        if layer.is_empty() {
            break;
        }
        distances.extend(layer.iter().map(|&word| (word, moves)));
    }
    distances
}

/// Every shortest ladder, sorted.
pub fn ladders(
    start: &str,
    target: &str,
    words: &BTreeSet<String>,
    edits: bool,
) -> Vec<Vec<String>> {
    let distances = distances(start, words, edits);
    let Some(&moves) = distances.get(target) else { return Vec::new() };
    let mut ladders = vec![vec![target.to_owned()]];
    for depth in (0..moves).rev() {
        let mut longer = Vec::new();
        for ladder in &ladders {
            let before = distances
                .iter()
                .filter(|&(word, &d)| d == depth && adjacent(word, &ladder[0], edits));
            longer.extend(before.map(|(word, _)| [&[word.to_string()], &ladder[..]].concat()));
        }
        ladders = longer;
    }
    ladders.sort();
    ladders
}

pub fn random_word(random: &mut fastrand::Rng, alphabet: &[char], length: usize) -> String {
    (0..length).map(|_| *random.choice(alphabet).unwrap()).collect()
}

/// A small list of words of up to four letters. Some have a group too large for flat edges.
pub fn random_list(random: &mut fastrand::Rng) -> (BTreeSet<String>, &'static [char]) {
    let alphabet = &['a', 'é', 'b', '가'][..random.usize(2..=4)];
    let mut words = BTreeSet::new();
    for _ in 0..random.usize(..70) {
        let length = random.usize(1..=4).max(random.usize(1..=4));
        words.insert(random_word(random, alphabet, length));
    }
    if random.u8(..4) == 0 {
        let stem = random_word(random, alphabet, 2);
        words.extend(('一'..).take(45).map(|last| format!("{stem}{last}")));
        words.extend(('一'..).take(3).map(|last| format!("ab{last}")));
    }
    (words, alphabet)
}
