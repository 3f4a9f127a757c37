//! What Ctrl-C and other signals do.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};
use std::{process, thread};

use crate::failure::Status;

/// Signals closer than this are one Ctrl-C: `timeout` signals a process and then its group.
const REPEAT: Duration = Duration::from_millis(20);

/// How long output may go on after Ctrl-C.
const GRACE: Duration = Duration::from_millis(300);

static FLAG: OnceLock<Arc<AtomicBool>> = OnceLock::new();
static WRITERS: AtomicUsize = AtomicUsize::new(0);

/// The flag that the first Ctrl-C sets; the second ends the program. Until a search needs the
/// flag the first does, even while the program waits for input.
pub fn flag() -> Arc<AtomicBool> {
    let install = || {
        let mut latest = None;
        let handler = move || match latest.replace(Instant::now()) {
            None => {
                flag().store(true, Relaxed);
                _ = thread::Builder::new().spawn(end_blocked_output);
            }
            Some(last) if last.elapsed() > REPEAT => process::exit(Status::Stopped as i32),
            Some(_) => {}
        };
        // The handler needs a thread. It is refused if the parent ignores the signal.
        if thread::Builder::new().spawn(|| ()).is_ok_and(|probe| probe.join().is_ok()) {
            _ = ctrlc::try_set_handler(handler);
        }
        Arc::default()
    };
    Arc::clone(FLAG.get_or_init(install))
}

/// Makes a write past the limit on a file's size fail, as on a full disk, and not kill the program.
/// It must come before any thread starts.
pub fn survive_long_files() {
    #[cfg(unix)]
    {
        use nix::sys::signal::{SigSet, Signal};
        _ = SigSet::from(Signal::SIGXFSZ).thread_block();
    }
}

pub fn is_set() -> bool {
    FLAG.get().is_some_and(|flag| flag.load(Relaxed))
}

/// Runs formatting or printing, which cannot look at the flag.
pub fn during_output<T>(write: impl FnOnce() -> T) -> T {
    WRITERS.fetch_add(1, Relaxed);
    (write(), WRITERS.fetch_sub(1, Relaxed)).0
}

fn end_blocked_output() {
    loop {
        thread::sleep(GRACE);
        if WRITERS.load(Relaxed) > 0 {
            process::exit(Status::Stopped as i32);
        }
    }
}
