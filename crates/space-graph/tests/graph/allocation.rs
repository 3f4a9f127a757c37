//! Making a graph under an allocator that refuses.
#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use search_core::{Error, Limits, StopReason, space_from_fn};
use space_graph::materialize_weighted;

thread_local!(static ROOM: Cell<isize> = const { Cell::new(isize::MAX / 2) });

/// Grants each thread the bytes in its `ROOM`.
struct Rationed;

// SAFETY: every block comes from the system allocator and goes back to it with the same layout.
unsafe impl GlobalAlloc for Rationed {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if ROOM.get() < layout.size() as isize {
            return std::ptr::null_mut();
        }
        ROOM.set(ROOM.get() - layout.size() as isize);
        // SAFETY: the caller's promises are those that the system allocator needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        ROOM.set(ROOM.get() + layout.size() as isize);
        // SAFETY: `alloc` got this block from the system allocator, with this layout.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Rationed = Rationed;

/// The amounts are so close that the nodes, the edges and the hash table each meet a refusal.
#[test]
fn a_refused_allocation_is_a_stop() {
    let ring = space_from_fn(|&n: &u32, out| out.push((), (n + 1) % 500));
    let mut sizes = Vec::new();
    for room in (0..40_000).step_by(16) {
        let before = ROOM.replace(room);
        let result = materialize_weighted(&ring, [0], Limits::none());
        ROOM.set(before);
        sizes.push(match result {
            Ok(graph) => Some((graph.node_count(), graph.edge_count())),
            Err(Error::Stopped { reason: StopReason::OutOfMemory, .. }) => None,
            Err(error) => panic!("in {room} bytes: {error}"),
        });
    }
    sizes.dedup();
    assert_eq!(sizes, [None, Some((500, 500))]);
}
