//! The spaces of the tests, and what else they share.

use std::collections::BTreeMap;
use std::fs;
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use search_cluster::{Error, Job};
use search_core::{Census, Limits, Moves, StateSpace};

/// The least memory of a thread, with which small spaces already need many runs.
pub const LEAST: usize = 512 << 10;

/// As short as is allowed.
pub const SECRET: &str = "0123456789abcdef";

/// OEIS A089473.
pub const TILES_3X3: [u64; 32] = [
    1, 2, 4, 8, 16, 20, 39, 62, 116, 152, 286, 396, 748, 1024, 1893, 2512, 4485, 5638, 9529, 10878,
    16993, 17110, 23952, 20224, 24047, 15578, 14560, 6274, 3910, 760, 221, 2,
];

/// From Wikipedia's "Pancake sorting".
pub const PANCAKES_8: [u64; 10] = [1, 7, 42, 251, 1191, 4281, 10561, 15011, 8520, 455];

/// A puzzle whose states are rows of numbers. A row of more than seven packs to more than a word.
#[derive(Clone, Copy)]
pub enum Puzzle {
    /// Its blank is 0.
    Tiles {
        width: usize,
    },
    Pancakes,
}

pub const EIGHT: Puzzle = Puzzle::Tiles { width: 3 };

pub fn row(length: u8) -> Vec<u8> {
    (0..length).collect()
}

impl StateSpace for Puzzle {
    type State = Vec<u8>;
    type Action = usize;
    type Cost = u32;

    fn successors(&self, row: &Vec<u8>, out: &mut impl Moves<Self>) {
        let blank = row.iter().position(|&tile| tile == 0).unwrap();
        for cell in 0..row.len() {
            let mut next = match *self {
                Self::Pancakes if cell > 0 => row.clone(),
                Self::Tiles { width }
                    if (cell / width).abs_diff(blank / width)
                        + (cell % width).abs_diff(blank % width)
                        == 1 =>
                {
                    row.clone()
                }
                _ => continue,
            };
            match self {
                Self::Pancakes => next[..=cell].reverse(),
                Self::Tiles { .. } => next.swap(cell, blank),
            }
            out.push(cell, next);
        }
    }

    fn is_undirected(&self) -> bool {
        true
    }
}

/// The 8-puzzle, from the blank in a corner.
pub fn eight(job: &Job, limits: Limits) -> Result<Census<Vec<u8>>, Error> {
    job.census(&EIGHT, [row(9)], limits)
}

pub fn to_depth(depth: usize) -> Limits {
    Limits::none().max_depth(depth)
}

/// A random graph. A state is a node's number and some padding that depends on it.
pub struct Graph {
    edges: Vec<Vec<(u32, u32)>>,
    padding: Vec<u8>,
    is_undirected: bool,
}

pub type Node = (u32, Vec<u8>);

impl Graph {
    /// Each node has up to `degree` edges of its own. One in `rarity` has a long padding.
    pub fn new(
        random: &mut fastrand::Rng,
        nodes: u32,
        degree: usize,
        rarity: u32,
        is_undirected: bool,
    ) -> Self {
        let mut edges = vec![Vec::new(); nodes as usize];
        for from in 0..nodes {
            for _ in 0..random.usize(usize::from(from == 0)..=degree) {
                let (to, cost) = (random.u32(..nodes), random.u32(1..9));
                edges[from as usize].push((to, cost));
                if is_undirected {
                    edges[to as usize].push((from, cost));
                }
            }
        }
        let padding =
            (0..nodes).map(|_| if random.u32(..rarity) == 0 { random.u8(..60) } else { 0 });
        Self { edges, padding: padding.collect(), is_undirected }
    }

    pub fn node(&self, number: u32) -> Node {
        (number, vec![number as u8 % 2; self.padding[number as usize].into()])
    }
}

impl StateSpace for Graph {
    type State = Node;
    type Action = ();
    type Cost = u32;

    fn successors(&self, node: &Node, out: &mut impl Moves<Self>) {
        assert_eq!(*node, self.node(node.0));
        for &(to, cost) in &self.edges[node.0 as usize] {
            out.push_weighted((), self.node(to), cost);
        }
    }

    fn is_undirected(&self) -> bool {
        self.is_undirected
    }
}

/// Every file under `folder`, with its bytes.
pub fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut found = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(files(&path));
        } else {
            found.insert(path.clone(), fs::read(path).unwrap());
        }
    }
    found
}

/// Addresses on loopback whose ports were free a moment ago.
pub fn free_hosts(count: usize) -> Vec<String> {
    let sockets: Vec<_> = (0..count).map(|_| TcpListener::bind("127.0.0.1:0").unwrap()).collect();
    sockets.iter().map(|socket| socket.local_addr().unwrap().to_string()).collect()
}

/// What `work` gives for each rank, all run at once.
pub fn together<T: Send, const N: usize>(work: impl Fn(usize) -> T + Sync) -> [T; N] {
    thread::scope(|scope| {
        let work = &work;
        std::array::from_fn(|rank| scope.spawn(move || work(rank))).map(|rank| rank.join().unwrap())
    })
}

/// Waits until `host` listens.
pub fn connect(host: &str) -> TcpStream {
    let attempt =
        |_| TcpStream::connect(host).inspect_err(|_| thread::sleep(Duration::from_millis(10))).ok();
    (0..6000).find_map(attempt).expect("the job listens")
}

/// The job, and a call that gives its notes so far.
pub fn noted(job: Job) -> (Job, impl Fn() -> String) {
    let notes = Arc::new(Mutex::new(String::new()));
    let written = Arc::clone(&notes);
    let job = job.on_note(move |note| *written.lock().unwrap() += &format!("{note}\n"));
    (job, move || notes.lock().unwrap().clone())
}

#[track_caller]
pub fn assert_says(error: &impl ToString, parts: &[&str]) {
    let text = error.to_string();
    assert!(parts.iter().all(|part| text.contains(part)), "{text:?} lacks one of {parts:?}");
}
