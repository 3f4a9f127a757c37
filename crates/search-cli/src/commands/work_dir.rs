//! The options that put a census on disk, and share it between machines.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use clap::Args;
use search_cluster::{Cluster, Job};

use crate::context::{self, Context};
use crate::failure::{Failure, Result};
use crate::output::terminal;
use crate::{input, units};

const LONGEST_SECRET: usize = 64 << 10;

/// About what the program takes before it searches.
const PROGRAM_BYTES: usize = 10 << 20;

/// What a worker needs; twice that with peers.
const WORKER_BYTES: usize = 512 << 10;

#[derive(Args)]
#[command(next_help_heading = "On disk")]
pub struct DiskOptions {
    /// Keep the layers in this folder, and go on from those that are there; --threads is then exact, and the same in every run and on every machine
    #[arg(long, global = true, value_name = "DIR")]
    work_dir: Option<PathBuf>,
    /// Stop rather than keep more than this in the folder, such as 500G
    #[arg(long, global = true, value_name = "SIZE", value_parser = units::parse_size, allow_negative_numbers = true)]
    max_disk: Option<usize>,
    /// Share the work between processes, with a host:port on each line
    #[arg(long, global = true, value_name = "FILE")]
    hosts: Option<PathBuf>,
    /// This process's place in that file, from 0; rank 0 prints the result
    #[arg(long, global = true, value_name = "N", allow_negative_numbers = true)]
    rank: Option<usize>,
    /// A file with a secret of at least 16 bytes that all the processes share; their traffic is encrypted under it
    #[arg(long, global = true, value_name = "FILE")]
    secret_file: Option<PathBuf>,
}

impl DiskOptions {
    /// The job on disk, if one is asked for. `name` gives every setting that changes its moves.
    pub fn job(&self, name: impl FnOnce() -> String, context: &Context) -> Result<Option<Job>> {
        // clap's `requires` misses a global option on the other side of the subcommand.
        let cluster = match (&self.hosts, self.rank, &self.secret_file) {
            (None, None, None) => None,
            (Some(hosts), Some(rank), Some(secret)) => Some((hosts, rank, secret)),
            _ => return Err(Failure::bad_input("--hosts, --rank and --secret-file go together")),
        };
        let Some(folder) = &self.work_dir else {
            return match (cluster, self.max_disk) {
                (Some(_), _) => Err(Failure::bad_input("--hosts needs --work-dir")),
                (_, Some(_)) => Err(Failure::bad_input("--max-disk needs --work-dir")),
                _ => Ok(None),
            };
        };
        let job = Job::new(folder, name())
            .threads(threads(context))
            .max_disk(self.max_disk.map_or(u64::MAX, |bytes| bytes as u64))
            .on_note(|note| terminal::note(note));
        let Some((hosts, rank, secret)) = cluster else { return Ok(Some(job)) };
        let (text, secret) = (input::read(hosts, None)?, read_secret(secret)?);
        let cluster = Cluster::new(text.records().map(|record| record.text()), rank, secret);
        Ok(Some(job.cluster(cluster.map_err(|error| text.error(None, error))?)))
    }

    /// The limit on memory, less the program's own as far as that leaves the workers enough.
    pub fn memory_for_workers(&self, context: &Context) -> usize {
        let needed = threads(context) * WORKER_BYTES * if self.hosts.is_some() { 2 } else { 1 };
        context.memory().saturating_sub(PROGRAM_BYTES).max(needed).min(context.memory())
    }

    pub fn prints_result(&self) -> bool {
        self.rank.unwrap_or(0) == 0
    }
}

fn threads(context: &Context) -> usize {
    context.settings.threads.map_or_else(context::cores, usize::from)
}

/// Any bytes, less the spaces and line ends that an editor may put around them.
fn read_secret(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = |file: File| file.take(LONGEST_SECRET as u64 + 1).read_to_end(&mut bytes);
    let cause = match File::open(path).and_then(read) {
        Err(error) => error.to_string(),
        Ok(length) if length > LONGEST_SECRET => {
            format!("a secret has at most {}", units::size(LONGEST_SECRET))
        }
        Ok(_) if bytes.trim_ascii().len() < Cluster::SHORTEST_SECRET => {
            let (least, length) = (Cluster::SHORTEST_SECRET, bytes.trim_ascii().len());
            format!("the secret is too short: it needs {least} bytes, and has {length}")
        }
        Ok(_) => return Ok(bytes.trim_ascii().into()),
    };
    Err(Failure::bad_input(format!("{}: {cause}", path.display())))
}
