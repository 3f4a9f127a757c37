//! What tells one job from another, for folders and for peers.

use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

use crate::halt::Result;
use crate::problem::Problem;

/// How many characters of a job's name are kept for messages.
const SHOWN: usize = 200;

pub type Digest = [u8; 32];

pub fn digest(value: &impl Serialize) -> Digest {
    Sha256::digest(encode(value)).into()
}

/// One of this crate's own records as bytes.
pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("postcard can write numbers, strings and lists")
}

/// All that decides what the layers hold. The goal and the limits do not.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Identity {
    shown_name: String,
    name: Digest,
    /// The starts and the successors of the first, which show many a change of rules that the name
    /// does not.
    states: Digest,
    keeps_all_layers: bool,
    pub processes: usize,
    pub threads: usize,
}

impl Identity {
    pub fn new(name: &str, problem: &Problem, processes: usize, threads: usize) -> Result<Self> {
        let first = problem.starts.first();
        let successors = first.map(|start| problem.space.successors(start)).transpose()?;
        let kind = (problem.is_undirected, problem.space.is_symmetric());
        Ok(Self {
            shown_name: name.chars().take(SHOWN).collect(),
            name: digest(&name),
            states: digest(&(&problem.starts, successors, kind)),
            keeps_all_layers: problem.keeps_all_layers(),
            processes,
            threads,
        })
    }

    /// How `other` differs from this job, if it does.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let kind = |job: &Self| if job.keeps_all_layers { "a search" } else { "a census" };
        let (theirs, ours) = (&other.shown_name, &self.shown_name);
        Some(if theirs != ours {
            format!("it has another job, {theirs:?}, and this one is {ours:?}")
        } else if (other.name, other.states) != (self.name, self.states) {
            format!("it has another job named {theirs:?}, with other starts or moves")
        } else if other.keeps_all_layers != self.keeps_all_layers {
            format!("it has another job, {}, and this one is {}", kind(other), kind(self))
        } else if other.processes != self.processes {
            let (theirs, ours) = (other.processes, self.processes);
            format!("its workers differ: the number of processes is {theirs} there and {ours} here")
        } else if other.threads != self.threads {
            let (theirs, ours) = (other.threads, self.threads);
            format!("its workers differ: the number of threads is {theirs} there and {ours} here")
        } else {
            return None;
        })
    }
}
