//! How a worker divides its memory.

use search_core::{Budget, Limits, StopReason};

use crate::halt::{Halt, Result};

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;

/// The memory of the states in one block of a run.
pub const BLOCK: usize = 16 * KIB;

/// What a merge holds for each file besides its read buffer: a block packed and unpacked, and the
/// two copies that sorting it makes.
const PER_FILE: usize = 4 * BLOCK;

/// The least that a merge reads or writes at once.
const LEAST_BUFFER: usize = 4 * KIB;

/// What a worker holds for each worker of the job: messages in transit, and timely's records.
const PER_WORKER: usize = 3 * KIB;

/// A worker needs this much, of which those records may take half.
const LEAST: usize = 512 * KIB;

/// A worker uses no more. Larger runs would save little merging, and delay a stop.
const MOST: usize = 256 * MIB;

/// timely has a buffer of 1 MiB for each thread that sends to or receives from each peer, and
/// takes another while the first is in use.
const PER_CONNECTION: usize = 2 * MIB;

/// Under a limit that is too small for those buffers, this much of them may lie beyond it.
const UNCOUNTED: usize = 12 * MIB;

/// The most that one worker sends another in a round. More would only fall out of the cache.
const BATCH: usize = 128 * KIB;

/// The copies of one round's states that can exist at once: outgoing, with room to grow, in
/// transit, and incoming from this round and the next three.
const ROUND_COPIES: usize = 8;

#[derive(Clone, Copy, Debug)]
pub struct Memory {
    /// The bytes of the states that are sorted into one run.
    pub sort: usize,
    /// The bytes of the states that are sent in one round.
    pub round: usize,
    /// The most files that one merge reads.
    pub fan_in: usize,
    /// The bytes that are read or written at once.
    pub buffer: usize,
}

impl Memory {
    /// Each worker's part of a process's `limit`, or of what the system can spare if that is less.
    pub fn divide(limit: usize, threads: usize, processes: usize) -> Result<Self> {
        let buffers = PER_CONNECTION.saturating_mul((threads + 1) * (processes - 1));
        let network = buffers.min(limit / 2).max(buffers.saturating_sub(UNCOUNTED));
        let records = PER_WORKER * threads * processes;
        let least = LEAST.max(LEAST / 2 + records);
        let mut share = (limit.saturating_sub(network) / threads).min(MOST.max(least));
        if share < least {
            return Err(Halt::Stop(StopReason::Bytes));
        }
        while !can_spare(share.saturating_mul(threads).saturating_add(network)) {
            if share == least {
                return Err(Halt::Stop(StopReason::OutOfMemory));
            }
            share = least.max(share / 2);
        }
        let all = share - records;
        let merge = (all / 8).max(all.min(LEAST) * 3 / 4).max(3 * (PER_FILE + LEAST_BUFFER));
        let most_files = merge / (PER_FILE + LEAST_BUFFER) - 1;
        let fan_in = (merge / (2 * PER_FILE)).clamp(4, 128).min(most_files);
        let buffer = merge / (fan_in + 1) - PER_FILE;
        let round = (all / 128).min(BATCH * threads * processes);
        Ok(Self { sort: all - merge - ROUND_COPIES * round, round, fan_in, buffer })
    }

    /// The memory of a merge that reads `files` files and writes one.
    pub fn of_merge(&self, files: usize) -> usize {
        (files + 1) * (self.buffer + PER_FILE)
    }
}

fn can_spare(bytes: usize) -> bool {
    Budget::new(Limits::none()).hold(0, bytes).is_ok()
}
