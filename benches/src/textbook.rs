//! The methods that people write first, on strings and the standard collections.

use std::collections::{HashMap, HashSet, VecDeque};

type Ladder = Option<Vec<String>>;

/// A method after its preparation: it answers a start and a target.
pub type Solver<'a> = Box<dyn Fn(&str, &str) -> Ladder + 'a>;

/// A method, given words of one length. Starts and targets are among them.
pub type Method = for<'a> fn(Vec<&'a str>) -> Solver<'a>;

/// The methods for word ladders. The last takes exponential time.
pub const METHODS: [(&str, Method); 5] = [
    ("two-ended sets", two_ended_ladder),
    ("all pairs, then levels", all_pairs),
    ("scan the list", scan),
    ("try a–z", alphabet),
    ("backtracking", backtracking),
];

pub fn differ_by_one(a: &str, b: &str) -> bool {
    a.bytes().zip(b.bytes()).filter(|(a, b)| a != b).take(2).count() == 1
}

/// Visits `text` with each of its bytes in turn replaced by each of `choices(byte)`.
fn for_each_change<I: IntoIterator<Item = u8>>(
    text: &str,
    choices: impl Fn(u8) -> I,
    mut visit: impl FnMut(&str),
) {
    let mut bytes = text.as_bytes().to_vec();
    for (at, original) in text.bytes().enumerate() {
        for choice in choices(original).into_iter().filter(|&choice| choice != original) {
            bytes[at] = choice;
            visit(str::from_utf8(&bytes).expect("the text is ASCII"));
        }
        bytes[at] = original;
    }
}

/// The texts from `end` back to the one with no parent.
fn unwind(parents: &HashMap<String, Option<String>>, end: &str) -> Vec<String> {
    std::iter::successors(Some(end.to_owned()), |text| parents[text].clone()).collect()
}

/// Grows the smaller of two sets of strings by a level, until they touch.
fn two_ended<I: IntoIterator<Item = u8>>(
    ends: [&str; 2],
    choices: impl Fn(u8) -> I,
    is_allowed: impl Fn(&str) -> bool,
) -> Ladder {
    let mut parents = ends.map(|end| HashMap::from([(end.to_owned(), None)]));
    let mut levels = ends.map(|end| HashSet::from([end.to_owned()]));
    let mut met = (ends[0] == ends[1]).then(|| ends[0].to_owned());
    while met.is_none() && levels.iter().all(|level| !level.is_empty()) {
        let side = usize::from(levels[1].len() < levels[0].len());
        for text in std::mem::take(&mut levels[side]) {
            for_each_change(&text, &choices, |next| {
                if is_allowed(next) && !parents[side].contains_key(next) {
                    parents[side].insert(next.to_owned(), Some(text.clone()));
                    levels[side].insert(next.to_owned());
                    if levels[1 - side].contains(next) {
                        met = Some(next.to_owned());
                    }
                }
            });
            if met.is_some() {
                break;
            }
        }
    }
    let met = met?;
    let [front, back] = parents.map(|parents| unwind(&parents, &met));
    Some(front.into_iter().rev().chain(back.into_iter().skip(1)).collect())
}

pub fn two_ended_lock(dead_ends: &HashSet<&str>, start: &str, target: &str) -> Ladder {
    let turns = |digit: u8| [1, 9].map(|turn| b'0' + (digit - b'0' + turn) % 10);
    two_ended([start, target], turns, |code| !dead_ends.contains(code))
}

fn two_ended_ladder(words: Vec<&str>) -> Solver<'_> {
    let words: HashSet<_> = words.into_iter().collect();
    Box::new(move |start, target| {
        two_ended([start, target], |_| b'a'..=b'z', |word| words.contains(word))
    })
}

/// Breadth-first search that tries every letter at every position against a hash set.
fn alphabet(words: Vec<&str>) -> Solver<'_> {
    let words: HashSet<_> = words.into_iter().collect();
    Box::new(move |start, target| {
        let mut parents = HashMap::from([(start.to_owned(), None)]);
        let mut queue = VecDeque::from([start.to_owned()]);
        while !parents.contains_key(target) {
            let word = queue.pop_front()?;
            for_each_change(
                &word,
                |_| b'a'..=b'z',
                |next| {
                    if words.contains(next) && !parents.contains_key(next) {
                        parents.insert(next.to_owned(), Some(word.clone()));
                        queue.push_back(next.to_owned());
                    }
                },
            );
        }
        Some(unwind(&parents, target).into_iter().rev().collect())
    })
}

/// Breadth-first search by levels, over the positions in a list.
fn by_levels<I: Iterator<Item = usize>>(
    words: &[&str],
    ends: [&str; 2],
    candidates: impl Fn(usize) -> I,
    is_move: impl Fn(usize, usize) -> bool,
) -> Ladder {
    let [start, target] = ends.map(|end| words.iter().position(|&word| word == end));
    let (start, target) = (start?, target?);
    let (mut parents, mut level) = (vec![None; words.len()], vec![start]);
    parents[start] = Some(start);
    while parents[target].is_none() && !level.is_empty() {
        for at in std::mem::take(&mut level) {
            for next in candidates(at) {
                if parents[next].is_none() && is_move(at, next) {
                    parents[next] = Some(at);
                    level.push(next);
                }
            }
            if parents[target].is_some() {
                break;
            }
        }
    }
    parents[target]?;
    let back = std::iter::successors(Some(target), |&at| parents[at].filter(|_| at != start));
    let mut ladder: Vec<_> = back.map(|at| words[at].to_owned()).collect();
    ladder.reverse();
    Some(ladder)
}

/// An adjacency list from comparing all pairs.
fn all_pairs(words: Vec<&str>) -> Solver<'_> {
    let mut adjacent = vec![Vec::new(); words.len()];
    for a in 0..words.len() {
        for b in (0..a).filter(|&b| differ_by_one(words[a], words[b])) {
            adjacent[a].push(b);
            adjacent[b].push(a);
        }
    }
    Box::new(move |start, target| {
        by_levels(&words, [start, target], |at| adjacent[at].iter().copied(), |_, _| true)
    })
}

/// A scan of the whole list at each step.
fn scan(words: Vec<&str>) -> Solver<'_> {
    Box::new(move |start, target| {
        let is_move = |a: usize, b: usize| differ_by_one(words[a], words[b]);
        by_levels(&words, [start, target], |_| 0..words.len(), is_move)
    })
}

/// Tries every ladder that repeats no word, and keeps the shortest.
fn backtracking(words: Vec<&str>) -> Solver<'_> {
    fn extend<'a>(words: &[&'a str], target: &str, path: &mut Vec<&'a str>, best: &mut Ladder) {
        let last = path[path.len() - 1];
        if last != target {
            for &word in words {
                if differ_by_one(last, word) && !path.contains(&word) {
                    path.push(word);
                    extend(words, target, path, best);
                    path.pop();
                }
            }
        } else if best.as_ref().is_none_or(|best| path.len() < best.len()) {
            *best = Some(path.iter().map(|&word| word.to_owned()).collect());
        }
    }
    Box::new(move |start, target| {
        let mut best = None;
        extend(&words, target, &mut vec![start], &mut best);
        best
    })
}
