//! How much memory a search may take when the user does not say.

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// Three quarters of what is free, within the process's control group if it has one. The rest is
/// for memory that engines do not count, and for other programs.
pub fn most_of_free() -> usize {
    let Ok(mut system) = System::new() else { return usize::MAX };
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let machine = Some(system.available_memory()).filter(|&known| known > 0);
    let free = machine.into_iter().chain(free_in_control_group(&mut system)).min();
    free.and_then(|free| usize::try_from(free / 4 * 3).ok()).unwrap_or(usize::MAX)
}

/// A group's own figure for free memory counts cached files as used, though they give way.
fn free_in_control_group(system: &mut System) -> Option<u64> {
    let pid = sysinfo::get_current_pid().ok()?;
    let details = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, details);
    let group = system.process(pid)?.cgroup_limits()?;
    Some(group.total_memory.saturating_sub(group.rss))
}
