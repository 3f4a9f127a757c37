//! Delayed duplicate detection: one pass that joins some runs and leaves out the states of others.

use super::run::{Run, RunReader, RunWriter};
use crate::halt::Result;
use crate::packed::Key;

/// Writes each state that is in one of the runs `new` and in none of `old`. It calls `poll` often.
///
/// It goes a block at a time, not through a heap of single states, whose branches cannot be predicted.
pub fn merge<K: Key>(
    new: &[Run],
    old: &[Run],
    mut out: RunWriter<K>,
    buffer: usize,
    poll: &mut dyn FnMut() -> Result<()>,
) -> Result<Run> {
    let open = |runs: &[Run]| -> Result<Vec<RunReader<K>>> {
        runs.iter().map(|run| RunReader::open(run, buffer)).collect()
    };
    let (mut new, mut old, mut keys) = (open(new)?, open(old)?, Vec::new());
    while let Some(bound) = least_end_of_block(&mut new)? {
        poll()?;
        for run in &mut new {
            let block = run.peek()?;
            let count = block.partition_point(|key| *key <= bound);
            keys.extend_from_slice(&block[..count]);
            run.advance(count);
        }
        // The stable sort finds the sorted pieces, and merges them.
        keys.sort();
        keys.dedup();
        for run in &mut old {
            subtract(&mut keys, run, poll)?;
        }
        out.extend(&keys)?;
        keys.clear();
    }
    out.finish()
}

/// Every state up to this one is in a block that has been read.
fn least_end_of_block<K: Key>(runs: &mut [RunReader<K>]) -> Result<Option<K>> {
    let mut least = None;
    for run in runs {
        least = least.into_iter().chain(run.peek()?.last()).min();
    }
    Ok(least.cloned())
}

/// Removes from `keys`, which are sorted, those in `old`, and moves `old` up to the last of them.
fn subtract<K: Key>(
    keys: &mut Vec<K>,
    old: &mut RunReader<K>,
    poll: &mut dyn FnMut() -> Result<()>,
) -> Result<()> {
    let (mut kept, mut next) = (0, 0);
    while next < keys.len() {
        let (block, mut passed) = (old.peek()?, 0);
        if block.is_empty() {
            break;
        }
        while next < keys.len() && passed < block.len() {
            let order = keys[next].cmp(&block[passed]);
            // Without branches: the copy is harmless unless the key is kept.
            keys[kept] = keys[next].clone();
            kept += usize::from(order.is_lt());
            next += usize::from(order.is_le());
            passed += usize::from(order.is_ge());
        }
        old.advance(passed);
        if next < keys.len() {
            poll()?;
        }
    }
    keys.drain(kept..next);
    Ok(())
}
