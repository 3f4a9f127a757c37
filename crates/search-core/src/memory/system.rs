//! How much more memory this process can safely take.

use crate::tuning::SYSTEM_RESERVE;

/// What is left under a limit of `total` bytes, of which `free` are unused, beyond a reserve.
#[allow(dead_code, reason = "some platforms know of no limit")]
fn beyond_reserve(total: u64, free: u64) -> usize {
    let reserve = (total / SYSTEM_RESERVE.0).min(SYSTEM_RESERVE.1);
    usize::try_from(free.saturating_sub(reserve)).unwrap_or(usize::MAX)
}

#[cfg(any(target_os = "windows", target_os = "macos"))]
pub fn headroom() -> Option<usize> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let total = system.total_memory();
    (total > 0).then(|| beyond_reserve(total, system.available_memory()))
}

/// Here only a refusal by the allocator stops a search.
#[cfg(not(any(target_os = "linux", target_os = "windows", target_os = "macos")))]
pub fn headroom() -> Option<usize> {
    None
}

#[cfg(target_os = "linux")]
pub use linux::headroom;

/// Nothing here allocates, since memory may be short.
#[cfg(target_os = "linux")]
mod linux {
    use std::fs::File;
    use std::io::{Read, Write};

    use super::beyond_reserve;

    /// For each version of control groups: its mark in `/proc/self/cgroup`, its folder, the files of
    /// the limit and the use, and the line of `memory.stat` for the cache that can be dropped.
    const CONTROL_GROUPS: [[&str; 5]; 2] = [
        ["0::", "", "memory.max", "memory.current", "inactive_file"],
        [
            ":memory:",
            "/memory",
            "memory.limit_in_bytes",
            "memory.usage_in_bytes",
            "total_inactive_file",
        ],
    ];

    /// The least that the machine, the process's own limits and its containers have left.
    pub fn headroom() -> Option<usize> {
        let kilobytes = |file, label| Some(number(file, label)? * 1024);
        let machine = kilobytes("/proc/meminfo", "MemTotal:")
            .zip(kilobytes("/proc/meminfo", "MemAvailable:"));
        let own =
            [("Max address space", "VmSize:"), ("Max data size", "VmData:")].map(|(max, used)| {
                let limit = number("/proc/self/limits", max)?;
                Some((limit, limit.saturating_sub(kilobytes("/proc/self/status", used)?)))
            });
        let limits = own.into_iter().chain([machine]).flatten();
        let containers = CONTROL_GROUPS.into_iter().filter_map(container);
        limits.map(|(total, free)| beyond_reserve(total, free)).chain(containers).min()
    }

    fn container([mark, root, max, current, cache]: [&str; 5]) -> Option<usize> {
        let mut buffer = [0; 4096];
        let own = read("/proc/self/cgroup", &mut buffer)?
            .lines()
            .find_map(|line| line.split_once(mark))?;
        let groups = std::path::Path::new(own.1).ancestors().filter_map(|group| {
            let value = |file, label| {
                let mut path = std::io::Cursor::new([0; 384]);
                write!(path, "/sys/fs/cgroup{root}{}/{file}", group.display()).ok()?;
                number(str::from_utf8(&path.get_ref()[..path.position() as usize]).ok()?, label)
            };
            let limit = value(max, "")?;
            let used = value(current, "")?.saturating_sub(value("memory.stat", cache).unwrap_or(0));
            Some(beyond_reserve(limit, limit.saturating_sub(used)))
        });
        groups.min()
    }

    /// The number after `label` at the start of a line. "max" and "unlimited" give `None`.
    fn number(file: &str, label: &str) -> Option<u64> {
        let mut buffer = [0; 4096];
        let rest = read(file, &mut buffer)?.lines().find_map(|line| line.strip_prefix(label))?;
        rest.split_whitespace().next()?.parse().ok()
    }

    fn read<'a>(file: &str, buffer: &'a mut [u8]) -> Option<&'a str> {
        let length = File::open(file).ok()?.read(buffer).ok()?;
        buffer[..length].utf8_chunks().next().map(|chunk| chunk.valid())
    }
}
