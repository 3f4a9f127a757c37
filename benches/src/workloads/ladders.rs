//! Five-letter ladders on the built-in list.

use search_core::{
    AStar, Bfs, BidirectionalAStar, BidirectionalBfs, Dijkstra, StateIndex, StateSpace,
};
use space_ladder::{LadderSpace, Word, WordList};

use crate::by_hand::ladder::TwoEnded;
use crate::{Bench, Contender, Section, Trial, Workload, estimate, neighbours};

/// More than any five-letter word has.
const MOST_NEIGHBOURS: usize = 40;

pub fn workloads() -> [Workload; 2] {
    let title = "1,000 solvable five-letter ladders, bidirectional";
    [
        Workload::new("ladders", title, against_pathfinding).under(Section::Pathfinding),
        Workload::new("hand-ladders", title, by_hand).under(Section::Hand),
    ]
}

/// The five-letter words. One space serves every start that is in the list.
pub struct FiveLetters<'a> {
    pub space: LadderSpace<'a>,
    /// In the order of their ranks.
    words: Vec<Word>,
}

impl<'a> FiveLetters<'a> {
    pub fn of(list: &'a WordList) -> Self {
        let space = list.space("words").expect("a word");
        let words = list.words(5).filter_map(|word| space.target(word).ok()?);
        let mut words: Vec<_> = words.collect();
        words.sort_by_key(|&word| rank(&space, word));
        Self { space, words }
    }

    /// Random pairs of different words that a ladder joins.
    pub fn solvable(&self, count: usize) -> Vec<(Word, Word)> {
        let (mut random, mut engine) = (fastrand::Rng::with_seed(127), BidirectionalBfs::new());
        let mut word = || self.words[random.usize(..self.words.len())];
        let pairs = std::iter::repeat_with(|| (word(), word()));
        let is_solvable = |&(from, to): &(Word, Word)| {
            from != to && matches!(engine.path(&self.space, from, to), Ok(Some(_)))
        };
        pairs.filter(is_solvable).take(count).collect()
    }

    /// Each word's neighbours, by rank.
    fn adjacency<T>(&self, convert: impl Fn(Word) -> T) -> Vec<Vec<T>> {
        let row = |word| neighbours::<_, MOST_NEIGHBOURS>(&self.space, word);
        self.words.iter().map(|word| row(word).into_iter().map(&convert).collect()).collect()
    }
}

#[inline]
fn rank(space: &LadderSpace<'_>, word: Word) -> usize {
    space.state_index().expect("words are numbered").rank(&word)
}

fn against_pathfinding(bench: &mut Bench<'_>) {
    let list = WordList::english();
    let five = FiveLetters::of(&list);
    // The peer reads the same lists of neighbours in place, as our side does.
    let adjacent = five.adjacency(|word| word);
    let successors = |space, &word: &Word| adjacent[rank(space, word)].iter().copied();
    let trial = Trial::new(&five.space, five.solvable(bench.pick(10, 1000)));
    let both = [trial.engine(BidirectionalBfs::new()), trial.bfs_bidirectional(successors)];
    bench.race_with(both, || {
        [
            trial.engine(Bfs::new()),
            trial.bfs(successors),
            trial.engine(Dijkstra::new()),
            trial.engine(AStar::new()),
            trial.astar(|space, word| successors(space, word).map(|next| (next, 1)), estimate),
            trial.engine(BidirectionalAStar::new()),
        ]
    });
}

fn by_hand(bench: &mut Bench<'_>) {
    let list = WordList::english();
    let five = FiveLetters::of(&list);
    let number = |word| rank(&five.space, word) as u16;
    let adjacent = five.adjacency(number);
    let trial = Trial::new(&five.space, five.solvable(bench.pick(100, 1000)));
    let mut solver = None;
    let hand = Contender::peer("by hand", |record| {
        let solver = solver.get_or_insert_with(|| TwoEnded::new(&adjacent));
        for &(_, start, target) in trial.cases() {
            let (start, target) = (number(start), number(target));
            let (path, expanded) = solver.solve(start, target);
            record.path(path, (&start, &target), |&a, b| adjacent[usize::from(a)].contains(b));
            record.expanded(expanded);
        }
    });
    bench.race([trial.engine(BidirectionalBfs::new()), hand]);
}
