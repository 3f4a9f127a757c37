//! The system's allocator, with an orderly end where Rust would abort.
//!
//! Most allocations cannot fail, and stable Rust has no other place to learn that one did.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;
use std::{process, thread};

use crate::failure::Status;

/// Smaller blocks are not counted, so that threads do not contend for the count.
const SMALLEST_COUNTED: usize = 4096;

#[global_allocator]
static ALLOCATOR: Guarded = Guarded;
static GUARD: OnceLock<Guard> = OnceLock::new();
static HELD: AtomicUsize = AtomicUsize::new(0);

pub struct Guard {
    pub limit: usize,
    pub at_limit: LastWords,
    pub when_refused: LastWords,
}

/// Written in advance, since there will be no memory for that.
pub struct LastWords {
    pub out: Vec<u8>,
    pub err: String,
}

pub fn guard(guard: Guard) {
    // Its first use allocates a buffer.
    _ = io::stdout();
    _ = GUARD.set(guard);
}

impl LastWords {
    #[cold]
    fn exit(&self) -> ! {
        static IS_EXITING: AtomicBool = AtomicBool::new(false);
        // Of several threads the first speaks. The others end the program if it is held up.
        if IS_EXITING.swap(true, Relaxed) {
            thread::sleep(Duration::from_secs(1));
        } else {
            _ = io::stderr().write_all(self.err.as_bytes());
            _ = io::stdout().write_all(&self.out);
        }
        process::exit(Status::Stopped as i32)
    }
}

fn counted(size: usize) -> usize {
    if size < SMALLEST_COUNTED { 0 } else { size }
}

/// Has `allocate` put a block of `new` bytes in place of one of `old`.
#[inline]
fn replace(old: usize, new: usize, allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
    let change = counted(new).wrapping_sub(counted(old));
    if change != 0 {
        let held = HELD.fetch_add(change, Relaxed).wrapping_add(change);
        if let Some(guard) = GUARD.get()
            && held > guard.limit
        {
            guard.at_limit.exit();
        }
    }
    let block = allocate();
    if block.is_null()
        && let Some(guard) = GUARD.get()
    {
        guard.when_refused.exit();
    }
    block
}

struct Guarded;

// SAFETY: every call goes to `System` unchanged, or ends the process. None unwinds.
unsafe impl GlobalAlloc for Guarded {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are those that `System` asks for.
        replace(0, layout.size(), || unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        replace(0, layout.size(), || unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above, and every block came from `System`.
        replace(layout.size(), size, || unsafe { System.realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if layout.size() >= SMALLEST_COUNTED {
            HELD.fetch_sub(layout.size(), Relaxed);
        }
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}
