//! Sokoban from naive to fast, a step at a time. `docs/making-a-search-fast.md` quotes this file.

use search_core::{AStar, Bfs, Query, Symmetric, space_from_fn};

use super::columns::Case;
use super::program::Program;
use super::sokoban_pushes::{Level, Position};
use crate::{Bench, Contender, Section, Workload};

pub fn workload() -> Workload {
    Workload::new("sokoban-by-step", "Sokoban by pushes", race).under(Section::Steps)
}

fn race(bench: &mut Bench<'_>) {
    let case = Case::<Level>::new(bench.pick(true, false));
    let (level, start) = (&case.program, &case.start);

    let pushes = space_from_fn(|position: &Position, out| {
        level.actions(position, |push, _| {
            let mut next = position.clone();
            level.apply(&mut next, push);
            out.push(push, next);
        });
    });
    let query = || Query::from_start(start.clone()).goal(|position| position.boxes == level.goals);
    let naive = || Bfs::new().search(&pushes, query());

    let estimate = |position: &Position| level.estimate(position);
    let guided = || AStar::new().search(&pushes, query().heuristic(estimate));

    let bits = Bits::new(level);
    let small = space_from_fn(|&(boxes, region): &(u64, u64), out| {
        for (from, to) in bits.pushes(boxes, region) {
            let boxes = boxes ^ 1 << from ^ 1 << to;
            out.push((from, to), (boxes, bits.region(boxes, 1 << from)));
        }
    });
    let boxes = set(start.boxes.iter().copied());
    let first = (boxes, bits.region(boxes, 1 << start.player));
    let in_bits = || Query::from_start(first).goal(|&(boxes, _)| boxes == bits.goals);
    let alone = |at| level.estimate(&Position { boxes: [at].into(), ..start.clone() });
    let nearest = Vec::from_iter((0..level.is_wall.len()).map(alone));
    let apart = |&(boxes, _): &(u64, u64)| cells(boxes).map(|at| nearest[at]).sum();
    let compact = || AStar::new().search(&small, in_bits().heuristic(apart));

    let alive = |&(boxes, _): &(u64, u64)| cells(boxes).map(|at| level.to_goal[at]).sum();
    let pruned = || AStar::new().search(&small, in_bits().heuristic_or_dead_end(alive));

    let bound = |position: &Position| position.boxes.iter().map(|&at| level.to_goal[at]).sum();
    let in_sets = || AStar::new().search(&pushes, query().heuristic_or_dead_end(bound));

    let canonical = |position: &mut Position| level.make_canonical(position);
    let classes = Symmetric::in_place(&pushes, canonical);
    let by_class = || AStar::new().search(&classes, query().heuristic_or_dead_end(bound));

    let lent = space_from_fn(|position: &Position, out| {
        let mut next = position.clone();
        level.actions(position, |push, _| {
            level.apply(&mut next, push);
            out.push_ref(push, &next);
            level.undo(&mut next, position, push);
        });
    });
    let lent = Symmetric::in_place(lent, canonical);
    let packed = || AStar::new().packed().search(&lent, query().heuristic_or_dead_end(bound));

    let threaded = || AStar::new().par_search(&classes, query().heuristic_or_dead_end(bound));

    bench.race([
        Contender::peer("as first written", |record| case.note(naive(), record)),
        Contender::ours("a heuristic", |record| case.note(guided(), record)),
        Contender::ours("a state of bits", |record| case.note(compact(), record)),
        Contender::ours("dead ends", |record| case.note(pruned(), record)),
        Contender::ours("dead ends, in sets", |record| case.note(in_sets(), record)),
        Contender::ours("symmetry", |record| case.note(by_class(), record)),
        Contender::ours("packed", |record| case.note(packed(), record)),
        Contender::ours("threads", |record| case.note(threaded(), record)),
    ]);
}

fn set(cells: impl Iterator<Item = usize>) -> u64 {
    cells.map(|cell| 1 << cell).sum()
}

fn cells(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = std::num::NonZero::new(set)?.trailing_zeros();
        set &= set - 1;
        Some(lowest as usize)
    })
}

/// A level of at most 64 cells, with a bit for each.
struct Bits<'a> {
    level: &'a Level,
    floor: u64,
    goals: u64,
}

impl<'a> Bits<'a> {
    fn new(level: &'a Level) -> Self {
        let floor = set((0..level.is_wall.len()).filter(|&cell| !level.is_wall[cell]));
        Self { level, floor, goals: set(level.goals.iter().copied()) }
    }

    fn region(&self, boxes: u64, mut region: u64) -> u64 {
        loop {
            let width = self.level.width;
            let beside = region << 1 | region >> 1 | region << width | region >> width;
            let grown = region | beside & self.floor & !boxes;
            if grown == region {
                return region;
            }
            region = grown;
        }
    }

    fn pushes(&self, boxes: u64, region: u64) -> impl Iterator<Item = (usize, usize)> {
        let free = self.floor & !boxes;
        let all = cells(boxes).flat_map(|from| self.level.beside(from).map(|to| (from, to)));
        all.filter(move |&(from, to)| region >> (2 * from - to) & free >> to & 1 == 1)
    }
}
