//! The cheapest paths that repeat no state, in order.
//!
//! One A* search records the graph that it explores (`explored`). Every path that costs less than
//! the least open f lies in that graph, so Yen's algorithm can run there (`yen`), on numbers instead
//! of states. When the next path might cost more, the search goes on. No spur search sees more than
//! a finite graph, so an endless space cannot hold one up.

mod explored;
pub mod iterator;
mod yen;

use crate::open_list::entry::Entry;
use crate::open_list::list::OpenList;
use crate::search::monitor::Monitor;
use crate::vocabulary::cost::Cost;
use crate::vocabulary::error::Interrupt;

/// The best entry of `open`, which stays there.
#[inline]
fn peek<C: Cost>(
    open: &mut OpenList<C, C>,
    monitor: &mut Monitor,
) -> Result<Option<Entry<C, C>>, Interrupt> {
    if open.best().is_none() {
        open.refill(|_| true, monitor)?;
    }
    Ok(open.best())
}
