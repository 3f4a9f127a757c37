//! Counts the stacks of pancakes by the flips that sort them, on disk, and sorts one of the hardest.
//! Kill it at any moment and run it again: it goes on from the last finished layer.
//!
//! ```text
//! cargo run --release -p search-cluster --example pancakes_on_disk -- 10 work
//! ```
//!
//! To share the work, start it once for each address, with a secret of at least 16 bytes, a folder
//! and a rank:
//!
//! ```text
//! SECRET=... pancakes_on_disk 10 work0 0 10.0.0.1:7000 10.0.0.2:7000
//! SECRET=... pancakes_on_disk 10 work1 1 10.0.0.1:7000 10.0.0.2:7000
//! ```

use std::error::Error;
use std::process::ExitCode;
use std::time::Duration;

use search_cluster::{Cluster, Job};
use search_core::{Limits, Moves, Query, StateSpace};
use serde::{Deserialize, Serialize};

/// The sizes of the pancakes, from the top.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Stack(Vec<u8>);

struct Pancakes;

impl StateSpace for Pancakes {
    type State = Stack;
    type Action = usize; // how many to flip
    type Cost = u32;

    fn successors(&self, stack: &Stack, out: &mut impl Moves<Self>) {
        for count in 2..=stack.0.len() {
            let mut next = stack.clone();
            next.0[..count].reverse();
            out.push(count, next);
        }
    }

    // A flip undoes itself, so a new layer is compared with only the last two.
    fn is_undirected(&self) -> bool {
        true
    }
}

fn run(arguments: &[String]) -> Result<(), Box<dyn Error>> {
    let [count, folder, peers @ ..] = arguments else {
        return Err("usage: pancakes_on_disk COUNT FOLDER [RANK HOST:PORT...]".into());
    };
    let sorted = Stack((1..=count.parse()?).collect());
    let job = |part: &str| -> Result<Job, Box<dyn Error>> {
        let job = Job::new(format!("{folder}/{part}"), format!("{count} pancakes"));
        let job = job.threads(2).on_note(|note| eprintln!("{note}"));
        let [rank, hosts @ ..] = peers else { return Ok(job) };
        let secret = std::env::var("SECRET").map_err(|_| "SECRET is not set")?;
        Ok(job.cluster(Cluster::new(hosts, rank.parse()?, secret)?))
    };
    let limits =
        Limits::none().max_bytes(64 << 20).on_progress(Duration::from_secs(1), |progress| {
            eprintln!("depth {}: {}", progress.depth.unwrap_or(0), progress.stats);
        });

    let census = job("census")?.census(&Pancakes, [sorted.clone()], limits.clone())?;
    println!("stacks by flips: {:?}", census.layers());
    if let Some(reason) = census.stopped() {
        return Err(reason.to_string().into());
    }

    let query = Query::new(census.deepest()[0].clone(), sorted).limits(limits);
    let path = job("path")?.search(&Pancakes, query)?.into_path()?.ok_or("it cannot be sorted")?;
    println!("{:?} is sorted by flipping {:?}", path.start().0, path.actions());
    Ok(())
}

fn main() -> ExitCode {
    let Err(error) = run(&Vec::from_iter(std::env::args().skip(1))) else {
        return ExitCode::SUCCESS;
    };
    eprintln!("{error}");
    ExitCode::FAILURE
}
