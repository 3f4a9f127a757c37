//! Every threshold in the crate, with the workload that set it. None of them changes an answer.

/// The sizes at which a search changes its method. Tests lower them, so that small spaces take
/// every code path.
#[derive(Debug)]
pub struct Tuning {
    /// A hash table with more cells misses the cache, so lookups are prefetched (11-puzzle).
    pub cached_cells: usize,
    /// Up to this many ranks a mark is a byte, and beyond it a bit (five- and seven-dial locks).
    /// Only a byte can show that two states share a rank, so debug builds use more of them.
    pub byte_marks: usize,
    /// A best-first search turns to its kernel once it has this many nodes (tiny searches).
    pub first_nodes: usize,
    /// A guided search with fewer states expands tied nodes one by one (15-puzzle).
    pub guided_ties: usize,
    /// From this many entries on, A* does not sort every tie by its estimate (weighted maps, grids).
    pub lax_ties: usize,
    /// A larger bucket of the open list is divided instead of sorted (weighted maps, 15-puzzle).
    pub sorted_entries: usize,
    /// Up to this many nodes are scanned for a bound when a search ends. A larger search renews
    /// its bound as it goes (slices of 2 ms).
    pub scanned_nodes: usize,
    /// A beam that has met no state twice drops its dead branches once it holds this many (tours).
    pub first_collection: usize,
    /// The items that a long job handles between two looks at the clock (slices of 1 ms).
    pub step: usize,
    /// Threads join a depth-first search after this many expansions (15-puzzle).
    pub threaded_iteration: u64,
    /// Threads share a census or pattern table layer of at least this many states (pocket cube).
    pub threaded_layer: usize,
    /// Whether threads are used even where they would lose.
    pub forces_threads: bool,
}

impl Tuning {
    pub const DEFAULT: Self = Self {
        cached_cells: 1 << 17,
        byte_marks: if cfg!(debug_assertions) { 1 << 22 } else { 1 << 19 },
        first_nodes: 32,
        guided_ties: 1 << 18,
        lax_ties: 4096,
        sorted_entries: 16,
        scanned_nodes: 1 << 18,
        first_collection: 1024,
        step: 1 << 10,
        threaded_iteration: 10_000,
        threaded_layer: 4096,
        forces_threads: false,
    };

    pub const LOW: Self = Self {
        cached_cells: 0,
        byte_marks: 0,
        first_nodes: 1,
        guided_ties: 0,
        lax_ties: 16,
        sorted_entries: 2,
        scanned_nodes: 6,
        first_collection: 2,
        step: 2,
        threaded_iteration: 2,
        threaded_layer: 2,
        forces_threads: true,
    };
}

// Buffers, set by the 8-puzzle (small) and the 11-puzzle (large).

/// A buffer's first allocation, in bytes, and the most items in it.
pub const FIRST_BUFFER: (usize, usize) = (512, 32);
/// Below this many bytes a buffer grows fourfold.
pub const SMALL_BUFFER: usize = 64 << 10;
/// From this many bytes a buffer gets huge pages, and grows by a fifth: the allocator then moves
/// pages instead of bytes, so small steps are cheap and waste little.
pub const LARGE_BUFFER: usize = 4 << 20;
/// Kept buffers are freed if they would take more than one part in this many of a byte limit.
pub const KEPT_SHARE: usize = 16;
/// A search asks the system how much memory is left once it has taken this many bytes. Asking takes
/// about 100 µs.
pub const FIRST_INQUIRY: usize = 8 << 20;
/// A search leaves one part in this many of the system's memory, and at most this many bytes.
pub const SYSTEM_RESERVE: (u64, u64) = (8, 2 << 30);
/// What states own is weighed once in this many states, or in this many bytes if that is sooner.
pub const OWNED_SAMPLES: (usize, usize) = (61, 64 << 10);

// The registry.

/// Up to this many cells, an array of ranks is used from the start (four-dial lock).
const ALWAYS_RANKED: usize = 4096;
/// The cells of the first hash table (tiny searches).
pub const FIRST_CELLS: usize = 128;

/// How many nodes make an array of `cells` ranks worth clearing. A large array is memory that a
/// sparse search should not have to find, unless it `is_held` already (word ladders, grids).
pub fn nodes_worth_ranking(cells: usize, is_held: bool) -> usize {
    match cells {
        ..=ALWAYS_RANKED => 0,
        _ if cells <= 0x20_0000 => cells / if is_held { 1024 } else { 128 },
        _ => cells / 16,
    }
}

/// How many nodes a hash table should hold, and how many times larger the next table is. A
/// collision is a mispredicted branch, so a table that fits the cache stays sparse (8-puzzle). A
/// large one saves memory instead (11-puzzle).
pub fn hashed_load(cells: usize) -> (usize, usize) {
    match cells {
        ..0x2_0000 => (cells / 4, 4),
        0x2_0000..0x20_0000 => (cells / 2, 2),
        _ => (cells / 8 * 5, 2),
    }
}

/// The most targets that are compared one by one instead of hashed (word ladders).
pub const SCANNED_TARGETS: usize = 8;
/// Copying or comparing a state of up to this many bytes costs less than a mispredicted branch.
pub const SMALL_STATE: usize = 32;
/// A packed search makes a round trip with its first states, and then with one in this many.
#[cfg(feature = "serde")]
pub const CHECKED_PACKINGS: (u64, u64) = (16, if cfg!(debug_assertions) { 1 } else { 509 });
/// In a debug build, an audit may look at this many moves, and this many more for each state.
pub const AUDITED_MOVES: (usize, usize) = (1 << 16, 32);

// Expansion.

/// The most successors that are looked up together, and the most bytes that they take (11-puzzle).
pub const BATCH: (usize, usize) = (256, 32 << 10);
/// The same while the registry fits the cache (8-puzzle).
pub const SMALL_BATCH: (usize, usize) = (32, 2 << 10);
/// The breadth-first expansions between two tests for a goal: the fewest if states are small (word
/// ladders), and the most (locks).
pub const CHUNK: (usize, usize) = (12, 128);
/// The breadth-first kernel wants room for this many states, at first and later (word ladders).
pub const HEADROOM: (usize, usize) = (16, 64);
/// If fewer than one successor in this many is new, a branch on that is predictable (locks). The
/// second number is a margin, so that a short run proves nothing (word ladders).
pub const FEW_NEW: (i64, i64) = (3, 144);
/// How many expansions ahead a space is told what is coming (word ladders).
pub const PREFETCH_AHEAD: usize = 4;
/// How many tied nodes are expanded together (15-puzzle, Dijkstra on the 11-puzzle).
pub const TIES: usize = 16;
/// A depth-first search removes duplicates among more successors of one state than this.
pub const MANY_SIBLINGS: usize = 64;
/// The states in one bucket of a transposition table, and in its first allocation.
pub const TRANSPOSITIONS: (usize, usize) = (4, 256);
/// The most buckets of that table that one front of dominance takes (knapsacks).
pub const FRONT_BUCKETS: usize = 256;
/// The size of the table that branch and bound takes for dominance, unless it is given one (tours).
pub const DOMINANCE_TABLE: usize = 1 << 20;
/// A search of up to this many states keeps their actions (a game planner).
pub const KEPT_MOVES: usize = 64;
/// A layered walk of an undirected space forgets old layers once they hold this many states.
pub const FORGOTTEN_STATES: usize = 1024;
/// How many states a two-bit census expands together (pocket cube).
pub const CENSUS_GROUP: usize = 32;

// The open list, set by the road graphs and grid A*.

/// The entries in one block of a bucket.
pub const BLOCK: usize = 16;
/// Ties are left unsorted only if they are one part in this many of the entries so far.
pub const LAX_SHARE: usize = 32;
/// The buckets of the outermost rung for each entry, and the most buckets of any rung.
pub const BUCKETS: (usize, usize) = (8, 4096);
/// The outermost rung spans this many times the spread of its first entries.
pub const BUCKET_SPAN: f64 = 8.0;

// Improving searches, set by the 24-puzzle.

/// The weights of an anytime search's passes.
pub const ANYTIME_WEIGHTS: [f64; 8] = [5.0, 3.0, 2.0, 1.5, 1.3, 1.2, 1.1, 1.0];
/// The width of a widening beam's first pass.
pub const FIRST_WIDTH: usize = 16;
/// For each unit of width, the layers that a widening pass may go without a better priority, and
/// the layers that it may go in all.
pub const LAYERS_PER_WIDTH: (usize, usize) = (8, 1024);
/// Under dominance, a beam that has met no state twice looks for one in this many of its nodes (knapsacks).
pub const SAMPLED_NODES: usize = 8;

// Pattern tables.

/// How many listed states are expanded together, so that their cache misses overlap (15-puzzle).
pub const PATTERN_GROUP: usize = 64;
/// The most states that a thread expands between two looks at the limits (15-puzzle).
pub const PATTERN_ROUND: usize = 16_384;
/// Scans replace the buckets once those take a byte for this many ranks (Rubik's cube).
pub const RANKS_PER_SPARE_BYTE: usize = 16;
/// The cells that are filled or scanned between two looks at the limits (about a millisecond).
pub const PATTERN_CELLS: usize = 1 << 21;

// More than one path.

/// The steps that `all_paths` may take through free cycles: in all, and for each move besides. It is
/// the one threshold that can turn an answer into an error, so its documentation states it.
pub const FREE_CYCLE_STEPS: (u64, u64) = (20_000_000, 16);
/// `k_paths` explores one part in this many more before it looks for paths again (road graphs).
pub const EXPLORED_GROWTH: usize = 4;

// The clock.

/// The most expansions between two looks at the clock.
pub const MOST_STRIDE: u64 = 128;
/// The stride doubles if it took fewer microseconds than the first, and is reset past the second.
pub const STRIDE_MICROS: (u128, u128) = (25, 250);

/// Threads, set by the 11-puzzle (cheap moves) and a space whose expansions take 5 µs.
#[cfg(feature = "parallel")]
pub mod threads {
    use std::time::Duration;

    /// The bytes of successors that one share of a round may hold.
    pub const SHARE_BYTES: usize = 256 << 10;
    /// The shares of a round for each thread, so that a slow share holds up little.
    pub const SHARES: usize = 4;
    /// The most states that threads expand ahead of a best-first search in one round, and the most
    /// bytes of successors that they keep.
    pub const LOOKAHEAD: (u64, usize) = (512, 2 << 20);
    /// The most nodes that a layered search expands in a round.
    pub const LAYER_ROUND: usize = 8192;
    /// A round is at most one part in this many of the expansions so far.
    pub const ROUND_SHARE: u64 = 16;
    /// A round that one thread would finish sooner is not shared.
    pub const SHORTEST_ROUND: Duration = Duration::from_micros(40);
    /// How many lookups ahead the storing thread prefetches.
    pub const CACHE_MISSES: usize = 16;
    /// Where a move takes this long, storing it is a small part of the work.
    pub const COSTLY_MOVE: Duration = Duration::from_nanos(150);
    /// The same for a lookahead, which copies states: if they own no memory, and if they do (Hanoi).
    pub const LOOKAHEAD_MOVE: (Duration, Duration) =
        (Duration::from_nanos(300), Duration::from_nanos(1500));
    /// How long depth-first threads work between two looks at the limits.
    pub const DEPTH_FIRST_ROUND: Duration = Duration::from_millis(2);
    /// The top of a depth-first search is split this many levels down at the most.
    pub const DEEPEST_SUBTREE: usize = 64;
    /// The most words of a two-bit census that a thread scans between two looks at the limits.
    pub const CENSUS_WORDS: usize = 1 << 15;
    /// A batch of queries stays on the calling thread for this long.
    pub const BATCH_ALONE: Duration = Duration::from_millis(1);
}
