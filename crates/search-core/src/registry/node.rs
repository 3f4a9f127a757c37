//! What a search keeps for each state.

/// The number of a node, in the order of arrival.
pub type Id = u32;

/// The parent of a start. No node has this id or a higher one.
pub const NO_PARENT: Id = CLOSED - 1;
const CLOSED: u32 = 1 << 31;

#[derive(Debug)]
pub struct Node<K, D> {
    /// The state, unless the registry's layout keeps it elsewhere.
    pub state: K,
    pub data: D,
    /// The parent's id, and the `CLOSED` bit.
    link: u32,
}

impl<K, D> Node<K, D> {
    #[inline]
    pub fn new(state: K, parent: Id, data: D) -> Self {
        Self { state, data, link: parent }
    }

    /// The state, and the same node with another.
    #[inline(always)]
    pub fn replace_state<J>(self, state: J) -> (K, Node<J, D>) {
        (self.state, Node { state, data: self.data, link: self.link })
    }

    #[inline]
    pub fn parent(&self) -> Option<Id> {
        Some(self.link & !CLOSED).filter(|&parent| parent != NO_PARENT)
    }

    #[inline]
    pub fn is_closed(&self) -> bool {
        self.link & CLOSED != 0
    }

    #[inline]
    pub fn close(&mut self) {
        self.link |= CLOSED;
    }

    #[inline]
    pub fn set_parent(&mut self, parent: Id) {
        self.link = self.link & CLOSED | parent;
    }

    #[inline]
    pub fn reopen(&mut self, parent: Id, data: D) {
        (self.link, self.data) = (parent, data);
    }
}
