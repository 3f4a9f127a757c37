//! One worker's part of every layer, and the checkpoint that lists those that are finished.

use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::folder::{Folder, names};
use super::frames::{load, save, sync_file, sync_name};
use super::run::{Contents, Run, RunReader, RunWriter};
use crate::halt::{Halt, Result};
use crate::packed::{Key, Packed};

/// How many of a layer's states a census shows.
pub const SAMPLES: usize = 16;

const CHECKPOINT: &str = "checkpoint";

/// What is remembered of a finished layer, even once its file is deleted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub contents: Contents,
    /// Its first states.
    pub samples: Vec<Packed>,
}

/// Some states of a layer, each after the checksum of its moves.
pub type Sample = Vec<(u32, Packed)>;

pub struct Shard<'a> {
    folder: &'a Folder,
    worker: usize,
    path: PathBuf,
    layers: Vec<Summary>,
}

impl<'a> Shard<'a> {
    /// Reads the worker's checkpoint, and changes nothing.
    pub fn open(folder: &'a Folder, worker: usize) -> Result<Self> {
        let path = folder.path.join(format!("worker-{worker}"));
        let mut shard = Self { folder, worker, path, layers: Vec::new() };
        if shard.path.exists() {
            names(&shard.path)?.iter().for_each(|name| folder.quota.count(&shard.path.join(name)));
        }
        let checkpoint = load(&shard.path.join(CHECKPOINT), shard.seed(CHECKPOINT))?;
        shard.layers = checkpoint.unwrap_or_default();
        Ok(shard)
    }

    /// The finished layers.
    pub fn layers(&self) -> &[Summary] {
        &self.layers
    }

    /// Goes back to the first `count` layers.
    pub fn roll_back(&mut self, count: usize) -> Result<()> {
        fs::create_dir_all(&self.path).map_err(|error| Halt::io(&self.path, error))?;
        sync_name(&self.path)?;
        self.remove_unfinished()?;
        if count < self.layers.len() {
            self.layers.truncate(count);
            self.save_checkpoint()?;
            self.remove_unfinished()?;
        }
        Ok(())
    }

    /// Deletes what a layer that was not finished has left behind.
    pub fn remove_unfinished(&self) -> Result<()> {
        let next = self.empty_layer(self.layers.len()).path;
        for name in names(&self.path)? {
            let path = self.path.join(&name);
            let is_numbered = |prefix, suffix| {
                let number = name.strip_prefix(prefix).and_then(|rest| rest.strip_suffix(suffix));
                number.is_some_and(|number| number.parse::<u64>().is_ok())
            };
            let is_draft = name == "checkpoint.new" || is_numbered("sample-", ".new");
            if is_numbered("run-", "") || is_draft || path == next {
                self.folder.quota.remove(&path)?;
            }
        }
        Ok(())
    }

    /// Makes `layer` the next finished one. It counts once the checkpoint is on the disk.
    pub fn commit(&mut self, layer: &Run) -> Result<()> {
        sync_file(&layer.path)?;
        sync_name(&layer.path)?;
        self.layers.push(self.summarize(layer)?);
        self.save_checkpoint()
    }

    pub fn summarize(&self, layer: &Run) -> Result<Summary> {
        let mut reader = RunReader::<Packed>::open(layer, 0)?;
        let states = std::iter::from_fn(|| reader.next_state().transpose());
        Ok(Summary {
            contents: layer.contents,
            samples: states.take(SAMPLES).collect::<Result<_>>()?,
        })
    }

    pub fn save_sample(&self, depth: usize, sample: &Sample) -> Result<()> {
        let name = format!("sample-{depth}");
        save(&self.path.join(&name), self.seed(&name), sample, &self.folder.quota)
    }

    pub fn load_sample(&self, depth: usize) -> Result<Option<Sample>> {
        let name = format!("sample-{depth}");
        load(&self.path.join(&name), self.seed(&name))
    }

    fn save_checkpoint(&self) -> Result<()> {
        save(&self.path.join(CHECKPOINT), self.seed(CHECKPOINT), &self.layers, &self.folder.quota)
    }

    /// The finished layer at `depth`.
    pub fn layer(&self, depth: usize) -> Run {
        Run { contents: self.layers[depth].contents, ..self.empty_layer(depth) }
    }

    pub fn empty_layer(&self, depth: usize) -> Run {
        self.empty(&format!("layer-{depth}"))
    }

    pub fn empty_run(&self, number: u64) -> Run {
        self.empty(&format!("run-{number}"))
    }

    fn empty(&self, name: &str) -> Run {
        Run { path: self.path.join(name), seed: self.seed(name), contents: Contents::default() }
    }

    fn seed(&self, name: &str) -> u32 {
        let mut checksum = crc32fast::Hasher::new_with_initial(self.folder.seed);
        checksum.update(format!("worker-{}/{name}", self.worker).as_bytes());
        checksum.finalize()
    }

    pub fn create<K: Key>(&self, run: Run, buffer: usize) -> Result<RunWriter<'a, K>> {
        RunWriter::create(run, buffer, &self.folder.quota)
    }

    pub fn remove(&self, run: &Run) -> Result<()> {
        self.folder.quota.remove(&run.path)
    }
}
