//! A round on a table of marks. Each part marks a private copy, so the hot loop shares nothing.

use rayon::prelude::*;

use super::{Part, SMALLEST_PART};
use crate::bfs::batched::Parents;
use crate::bfs::direct::{Nodes, Outlook, mark_successors};
use crate::memory::appender::keep_if;
use crate::registry::marks;
use crate::registry::table::Table;
use crate::search::monitor::Interrupt;
use crate::vocabulary::error::Error;
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::space::StateSpace;

/// How many parents are expanded with one outlook.
const RUN: usize = 256;

/// The number of parts and the parents in each: enough to outweigh copying `words` words.
pub fn plan(parents: usize, words: usize) -> (usize, usize) {
    let parts = (parents / SMALLEST_PART.max(words / 32)).clamp(1, rayon::current_num_threads());
    let rounds = parents.div_ceil(parts * words.max(1 << 16));
    (parts, parents / rounds / parts)
}

impl<T> Part<T> {
    #[inline(never)]
    pub(crate) fn gather_ranked<S: StateSpace<State = T>>(
        &mut self,
        table: &Table<T, (), false>,
        ranks: usize,
        space: &S,
    ) -> Result<(), Interrupt> {
        let index = space.state_index().ok_or(Error::SpaceChanged)?;
        self.words.clear();
        self.monitor.memory.resize(&mut self.words, table.cells.len())?;
        self.words.extend_from_slice(&table.cells);
        let mut outlook = Outlook::default();
        while !self.parents.is_empty() {
            let before = self.nodes.len();
            let (first, count) =
                (self.parents.start, self.monitor.grant(self.parents.len().min(RUN))?);
            self.monitor.memory.reserve(&mut self.nodes, 16)?;
            let parents = Parents { nodes: &table.nodes[first..][..count], first };
            let gathered = mark_successors(
                space,
                (&index, ranks),
                parents,
                &mut self.words,
                Nodes::split(&mut self.nodes, usize::MAX).1,
                outlook,
            )?;
            outlook.few_are_new = gathered.has_few(self.nodes.len() - before);
            self.count(&gathered);
        }
        Ok(())
    }
}

pub fn merge<S: StateSpace<State: Send + Sync> + Sync>(
    parts: &mut [Part<S::State>],
    table: &mut Table<S::State, (), false>,
    space: &S,
) {
    // Each part's marks become those of all the parts before it, and the table's those of them all.
    let stretch = table.cells.len().div_ceil(parts.len()).max(1);
    let mut columns: Vec<_> =
        table.cells.chunks_mut(stretch).map(|cells| (cells, Vec::new())).collect();
    for part in parts.iter_mut() {
        columns
            .iter_mut()
            .zip(part.words.chunks_mut(stretch))
            .for_each(|((_, own), words)| own.push(words));
    }
    columns.into_par_iter().for_each(|(cells, own)| {
        for words in own {
            cells
                .iter_mut()
                .zip(words)
                .for_each(|(all, word)| (*all, *word) = (*all | *word, *all));
        }
    });

    let (Some((first, later)), Some(ranks)) = (parts.split_first_mut(), table.ranks) else {
        return;
    };
    let drop_repeats = |Part { nodes, words, .. }: &mut Part<S::State>| {
        let Some(index) = space.state_index() else { return };
        keep_if(nodes, |node| {
            let (cell, mark) = marks::locate(index.rank(&node.state), ranks);
            words.get(cell).is_some_and(|word| word & mark == 0)
        });
    };
    rayon::join(
        || table.nodes.append(&mut first.nodes),
        || later.par_iter_mut().for_each(drop_repeats),
    );
    later.iter_mut().for_each(|part| {
        table.nodes.par_extend(part.nodes.par_drain(..).with_min_len(SMALLEST_PART))
    });
}
