//! Nodes by the hash of a key, where one key may have several: the fronts of dominance.
//!
//! It is a chained table that grows by linear hashing (Litwin 1980). Each new node splits at most
//! one chain, so there is never a rebuild to pause.

use crate::memory::account::Memory;
use crate::memory::pool::{Exchange, Reusable};
use crate::memory::segmented::Segmented;
use crate::registry::node::{Id, NO_PARENT};
use crate::vocabulary::stats::StopReason;

const END: Id = NO_PARENT;

#[derive(Default)]
pub struct Fronts {
    heads: Segmented<Id>,
    /// One for each node, on a front or not.
    links: Segmented<Link>,
    len: usize,
}

#[derive(Clone, Copy)]
struct Link {
    hash: u32,
    next: Id,
}

impl Reusable for Fronts {
    fn buffers(&mut self, exchange: &mut Exchange<'_>) {
        self.heads.buffers(exchange);
        self.links.buffers(exchange);
    }
}

/// What a walk along a front does with a node.
pub enum Visit {
    Keep,
    Remove,
    Stop,
}

impl Fronts {
    /// How many nodes are on a front.
    pub fn len(&self) -> usize {
        self.len
    }

    /// The nodes whose keys have this hash, but for those that were removed.
    #[inline]
    pub fn iter(&self, hash: u32) -> impl Iterator<Item = Id> {
        let mut next = self.head(hash);
        std::iter::from_fn(move || {
            while next != END {
                let (id, link) = (next, self.links[next as usize]);
                next = link.next;
                if link.hash == hash {
                    return Some(id);
                }
            }
            None
        })
    }

    /// Visits the nodes that `iter` gives. False if the visitor stopped it.
    #[inline]
    pub fn walk<E>(
        &mut self,
        hash: u32,
        mut visit: impl FnMut(Id) -> Result<Visit, E>,
    ) -> Result<bool, E> {
        let (mut before, mut id) = (END, self.head(hash));
        while id != END {
            let link = self.links[id as usize];
            match if link.hash == hash { visit(id)? } else { Visit::Keep } {
                Visit::Keep => before = id,
                Visit::Stop => return Ok(false),
                Visit::Remove => {
                    let chain = self.chain(hash);
                    let to_id = if before == END {
                        &mut self.heads[chain]
                    } else {
                        &mut self.links[before as usize].next
                    };
                    (*to_id, self.len) = (link.next, self.len - 1);
                }
            }
            id = link.next;
        }
        Ok(true)
    }

    /// Puts the next node, in the order of ids, on its front.
    #[inline]
    pub fn push(&mut self, hash: u32, memory: &mut Memory) -> Result<(), StopReason> {
        if self.len >= self.heads.len() {
            self.split(memory)?;
        }
        self.links.push(Link { hash, next: END }, memory)?;
        self.link(self.links.len() as Id - 1);
        self.len += 1;
        Ok(())
    }

    pub fn clear(&mut self, memory: &mut Memory) {
        self.heads.clear(memory);
        self.links.clear(memory);
        self.len = 0;
    }

    /// Adds a chain, and moves to it the nodes that one more bit of the hash sends there.
    #[inline]
    fn split(&mut self, memory: &mut Memory) -> Result<(), StopReason> {
        let old = if self.heads.is_empty() { 0 } else { self.chain(self.heads.len() as u32) };
        self.heads.push(END, memory)?;
        let mut id = std::mem::replace(&mut self.heads[old], END);
        while id != END {
            id = self.link(id);
        }
        Ok(())
    }

    /// Makes a node the first of its chain, and gives the one that followed it before.
    #[inline]
    fn link(&mut self, id: Id) -> Id {
        let chain = self.chain(self.links[id as usize].hash);
        let first = std::mem::replace(&mut self.heads[chain], id);
        std::mem::replace(&mut self.links[id as usize].next, first)
    }

    #[inline]
    fn head(&self, hash: u32) -> Id {
        if self.heads.is_empty() { END } else { self.heads[self.chain(hash)] }
    }

    #[inline]
    fn chain(&self, hash: u32) -> usize {
        let half = 1 << self.heads.len().ilog2();
        let wide = hash as usize & (2 * half - 1);
        std::hint::select_unpredictable(wide < self.heads.len(), wide, wide & (half - 1))
    }
}
