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

/// A node on a front, and the one before it in its chain.
#[derive(Clone, Copy)]
pub struct Place {
    pub id: Id,
    before: Id,
}

impl Fronts {
    /// How many nodes are on a front.
    pub fn len(&self) -> usize {
        self.len
    }

    /// How many nodes were ever put on a front.
    pub fn pushed(&self) -> usize {
        self.links.len()
    }

    /// The nodes whose keys have this hash, but for those that were removed.
    #[inline]
    pub fn iter(&self, hash: u32) -> impl Iterator<Item = Place> {
        let mut next = Place { id: self.head(hash), before: END };
        std::iter::from_fn(move || {
            while next.id != END {
                let (place, link) = (next, self.links[next.id as usize]);
                next = Place { id: link.next, before: place.id };
                if link.hash == hash {
                    return Some(place);
                }
            }
            None
        })
    }

    /// Takes a node off its front. Of several places that `iter` gave, the last must go first.
    #[inline]
    pub fn remove(&mut self, Place { id, before }: Place) {
        let Link { hash, next } = self.links[id as usize];
        if before == END {
            let chain = self.chain(hash);
            self.heads[chain] = next;
        } else {
            self.links[before as usize].next = next;
        }
        self.len -= 1;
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

    /// It keeps two chains for each node that it had, since a beam's next layer is about as large.
    pub fn clear(&mut self, memory: &mut Memory) {
        self.heads.clear(memory);
        self.links.clear(memory);
        let chains = (2 * std::mem::take(&mut self.len)).min(self.heads.first.capacity());
        self.heads.first.resize(chains, END);
    }

    /// See [`Segmented::reserve_tightly`].
    pub fn reserve_tightly(&mut self, nodes: usize, memory: &mut Memory) {
        self.heads.reserve_tightly(nodes, memory);
        self.links.reserve_tightly(nodes, memory);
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
