//! A decision tree over preconditions, which finds the applicable operators without trying each.

use std::collections::VecDeque;
use std::ops::Range;

use smallvec::SmallVec;

use super::{OperatorId, Operators, Values};
use crate::lists::Lists;

/// So few operators are quicker to test one by one than to split further.
const LEAF_SIZE: usize = 3;

/// A trie of the operators' sorted preconditions. Node 0 is the root.
#[derive(Clone, Debug, Default)]
pub struct SuccessorGenerator {
    /// How many preconditions the way to each node has tested.
    depths: Vec<u32>,
    /// For each node, the operators that go no deeper.
    operators: Lists<OperatorId>,
    /// For each node, the variables that it tests.
    switches: Lists<u32>,
    /// For each item of `switches`, its branches by rising value.
    branches: Lists<Branch>,
}

#[derive(Clone, Copy, Debug)]
struct Branch {
    value: u32,
    node: u32,
}

impl SuccessorGenerator {
    pub fn new(operators: &Operators) -> Self {
        let preconditions = |id: &OperatorId| operators.get(*id).preconditions();
        let mut sorted: Vec<OperatorId> = operators.iter().map(|operator| operator.id()).collect();
        sorted.sort_by_key(preconditions);

        let mut tree = Self { depths: vec![0], ..Self::default() };
        let mut waiting = VecDeque::from([&sorted[..]]);
        while let Some(ids) = waiting.pop_front() {
            let depth = tree.depths[tree.operators.len()] as usize;
            let ending = match ids.len() {
                ..=LEAF_SIZE => ids.len(),
                _ => ids.partition_point(|id| preconditions(id).len() == depth),
            };
            tree.operators.push(ids[..ending].iter().copied());
            tree.switches.push([]);
            let next = |id: &OperatorId| preconditions(id)[depth];
            for switch in ids[ending..].chunk_by(|a, b| next(a).variable == next(b).variable) {
                tree.switches.extend_last([next(&switch[0]).variable]);
                tree.branches.push(switch.chunk_by(|a, b| next(a) == next(b)).map(|child| {
                    waiting.push_back(child);
                    tree.depths.push(depth as u32 + 1);
                    Branch { value: next(&child[0]).value, node: tree.depths.len() as u32 - 1 }
                }));
            }
        }
        tree
    }

    #[inline]
    pub fn for_each_applicable(
        &self,
        operators: &Operators,
        values: &Values<'_>,
        mut visit: impl FnMut(OperatorId),
    ) {
        let mut waiting = SmallVec::<[u32; 64]>::new();
        let mut next = Some(0);
        while let Some(node) = next {
            let node = node as usize;
            for &id in &self.operators[node] {
                if values.hold(&operators.get(id).preconditions()[self.depths[node] as usize..]) {
                    visit(id);
                }
            }
            let Range { start, end } = self.switches.range(node);
            for switch in (start..end).rev() {
                let value = values.get(self.switches.items()[switch]);
                let branches = &self.branches[switch];
                if let Ok(at) = branches.binary_search_by_key(&value, |branch| branch.value) {
                    waiting.push(branches[at].node);
                }
            }
            next = waiting.pop();
        }
    }

    pub fn bytes(&self) -> usize {
        let lists = self.operators.bytes() + self.switches.bytes() + self.branches.bytes();
        lists + size_of_val(&self.depths[..])
    }
}
