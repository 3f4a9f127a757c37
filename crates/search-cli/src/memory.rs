//! How much memory the program may take.

use search_core::{Stats, StopReason};
use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::allocator::{self, Guard, LastWords};
use crate::context::Context;
use crate::failure::Failure;
use crate::output::json;
use crate::report::Report;

/// What the program may hold beyond the limit. Engines keep to the limit themselves and stop with
/// their statistics, so this is room for the input and the output beside a search that is full.
const BEYOND_LIMIT: usize = 32 << 20;

/// From now on the program ends as stopped if it passes its limit, or the system refuses it memory.
pub fn guard(context: &Context) {
    let last_words = |reason: StopReason| {
        let mut json = Vec::new();
        if context.settings.json
            && let Ok(report) = Report::from_failure(Failure::stopped(reason, Stats::default()))
        {
            _ = serde_json::to_writer(&mut json, &json::Report::new(&report));
            json.push(b'\n');
        }
        LastWords { out: json, err: format!("stopped: {reason}\n") }
    };
    allocator::guard(Guard {
        limit: context.memory().saturating_add(BEYOND_LIMIT),
        at_limit: last_words(StopReason::Bytes),
        when_refused: last_words(StopReason::OutOfMemory),
    });
}

/// Three quarters of what is free, within the process's control group and own limits. The rest is
/// for memory that engines do not count, and for other programs.
pub fn most_of_free() -> usize {
    let Ok(mut system) = System::new() else { return usize::MAX };
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let machine = Some(system.available_memory()).filter(|&known| known > 0);
    let free =
        machine.into_iter().chain(free_in_control_group(&mut system)).chain(own_limit()).min();
    free.and_then(|free| usize::try_from(free / 4 * 3).ok()).unwrap_or(usize::MAX)
}

/// That of `ulimit -v` or `ulimit -d`.
#[cfg(unix)]
fn own_limit() -> Option<u64> {
    use nix::sys::resource::{Resource, getrlimit};
    let limits = [Resource::RLIMIT_AS, Resource::RLIMIT_DATA].map(getrlimit);
    #[allow(clippy::unnecessary_cast, reason = "the type differs between systems")]
    limits.into_iter().flatten().map(|(soft, _)| soft as u64).min()
}

#[cfg(not(unix))]
fn own_limit() -> Option<u64> {
    None
}

/// A group's own figure for free memory counts cached files as used, though they give way.
fn free_in_control_group(system: &mut System) -> Option<u64> {
    let pid = sysinfo::get_current_pid().ok()?;
    let details = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, details);
    let group = system.process(pid)?.cgroup_limits()?;
    Some(group.total_memory.saturating_sub(group.rss))
}
