//! A run: a file of sorted states without repeats, a block to a frame.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::block::{compress, decompress};
use super::frames::{FrameReader, FrameWriter};
use super::quota::Quota;
use crate::halt::Result;
use crate::memory::BLOCK;
use crate::packed::{Key, Packed};

/// What a run holds. It is kept apart from the file, so a file that lost its end cannot pass for
/// a shorter run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Contents {
    pub states: u64,
    pub has_tails: bool,
}

#[derive(Clone, Debug)]
pub struct Run {
    pub path: PathBuf,
    pub seed: u32,
    pub contents: Contents,
}

pub struct RunWriter<'a, K> {
    run: Run,
    frames: FrameWriter<'a>,
    block: Vec<K>,
    block_bytes: usize,
    compressed: Vec<u8>,
}

impl<'a, K: Key> RunWriter<'a, K> {
    /// Starts the file of `run`, which is empty.
    pub fn create(run: Run, buffer: usize, quota: &'a Quota) -> Result<Self> {
        let frames = FrameWriter::create(&run.path, run.seed, buffer, quota)?;
        Ok(Self { run, frames, block: Vec::new(), block_bytes: 0, compressed: Vec::new() })
    }

    /// Adds states that follow all those so far.
    pub fn extend(&mut self, mut keys: &[K]) -> Result<()> {
        while !keys.is_empty() {
            let mut count = 0;
            while count < keys.len() && self.block_bytes < BLOCK {
                self.block_bytes += keys[count].bytes();
                count += 1;
            }
            self.block.extend_from_slice(&keys[..count]);
            keys = &keys[count..];
            if self.block_bytes >= BLOCK {
                self.write_block()?;
            }
        }
        Ok(())
    }

    fn write_block(&mut self) -> Result<()> {
        self.run.contents.states += self.block.len() as u64;
        self.run.contents.has_tails |= self.block.iter().any(|key| !key.tail().is_empty());
        compress(&self.block, &mut self.compressed);
        self.block.clear();
        self.block_bytes = 0;
        self.frames.write(&self.compressed)
    }

    pub fn finish(mut self) -> Result<Run> {
        if !self.block.is_empty() {
            self.write_block()?;
        }
        self.frames.finish()?;
        Ok(self.run)
    }
}

pub struct RunReader<K = Packed> {
    frames: FrameReader,
    /// The states that are still in the file.
    unread: u64,
    block: Vec<K>,
    next: usize,
}

impl<K: Key> RunReader<K> {
    pub fn open(run: &Run, buffer: usize) -> Result<Self> {
        let frames = FrameReader::open(&run.path, run.seed, buffer)?;
        Ok(Self { frames, unread: run.contents.states, block: Vec::new(), next: 0 })
    }

    /// The next states, up to the end of their block. It is empty only at the end of the run.
    pub fn peek(&mut self) -> Result<&[K]> {
        if self.next == self.block.len() && self.unread > 0 {
            self.block.clear();
            self.next = 0;
            let is_read = decompress(self.frames.read()?, &mut self.block).is_some();
            if !is_read || !(1..=self.unread).contains(&(self.block.len() as u64)) {
                return Err(self.frames.damaged("a block cannot be read"));
            }
            self.unread -= self.block.len() as u64;
        }
        Ok(&self.block[self.next..])
    }

    pub fn next_state(&mut self) -> Result<Option<K>> {
        let state = self.peek()?.first().cloned();
        self.advance(state.iter().len());
        Ok(state)
    }

    /// Moves past the first `count` of those states.
    pub fn advance(&mut self, count: usize) {
        self.next += count;
    }
}
