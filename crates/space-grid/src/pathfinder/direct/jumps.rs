//! From jump point to jump point. Those are few and far apart, so a heap serves.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use search_core::for_each_successor;

use super::{DirectSearch, inverted};
use crate::cell::Cell;
use crate::error::Error;
use crate::grid::GridPath;
use crate::jump_points::leg::fill_in;
use crate::jump_points::space::JumpSpace;
use crate::node::{Node, OnCell};

#[derive(Default)]
pub struct JumpList {
    reached: Vec<Reached>,
    /// The bits of a priority, and below them a place in `reached`, inverted so that the newest of
    /// a tie is taken first.
    open: BinaryHeap<Reverse<u128>>,
}

#[derive(Clone, Copy)]
struct Reached {
    node: Node,
    so_far: f64,
    parent: usize,
}

impl DirectSearch {
    /// The cheapest path. The target must be the space's one stop.
    pub fn by_jumps(
        &mut self,
        space: &JumpSpace<'_>,
        start: Cell,
        target: Cell,
    ) -> Result<Option<GridPath>, Error> {
        self.begin(space.grid, start);
        let found = self.jump(space, start, target);
        let reached = &self.jumps.reached;
        reached.iter().for_each(|it| self.costs[space.grid.rank(it.node.cell())] = 0);
        Ok(found?.map(|last| {
            let places =
                std::iter::successors(Some(last), |&at| (at > 0).then(|| reached[at].parent));
            let mut turns: Vec<_> = places.map(|at| reached[at].node.cell()).collect();
            turns.reverse();
            fill_in(&turns, reached[last].so_far)
        }))
    }

    /// The target's place among the nodes reached.
    fn jump(
        &mut self,
        space: &JumpSpace<'_>,
        start: Cell,
        target: Cell,
    ) -> Result<Option<usize>, Error> {
        let Self { costs, arrivals, jumps: JumpList { reached, open }, .. } = self;
        let (grid, estimate) = (space.grid, space.grid.distance_to(target));
        reached.clear();
        reached.push(Reached { node: start.into(), so_far: 0.0, parent: 0 });
        arrivals[grid.rank(start)] = u8::MAX;
        open.clear();
        open.push(Reverse(u64::MAX.into()));
        while let Some(Reverse(best)) = open.pop() {
            let parent = !best as u64 as usize;
            let Reached { node, so_far, .. } = reached[parent];
            if costs[grid.rank(node.cell())] != inverted(so_far) {
                continue;
            } else if node.cell() == target {
                return Ok(Some(parent));
            }
            for_each_successor(
                space,
                &node,
                #[inline(always)]
                |way, node, step| {
                    let (rank, so_far) = (grid.rank(node.cell()), so_far + step);
                    // As cheap a way in from another side has other moves onward, so it is kept.
                    let known = if inverted(so_far) == costs[rank] { arrivals[rank] } else { 0 };
                    if inverted(so_far) >= costs[rank] && known >> way as u8 & 1 == 0 {
                        (costs[rank], arrivals[rank]) = (inverted(so_far), known | 1 << way as u8);
                        let priority = (so_far + estimate.from(node.cell())).to_bits();
                        let place = !(reached.len() as u64);
                        open.push(Reverse(u128::from(priority) << 64 | u128::from(place)));
                        reached.push(Reached { node, so_far, parent });
                    }
                },
            )?;
        }
        Ok(None)
    }
}
