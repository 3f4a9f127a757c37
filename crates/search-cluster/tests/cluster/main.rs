//! Jobs on disk, against published counts and the searches in memory.

mod answers;
mod client;
mod files;
mod limits;
mod link;
mod peers;
mod processes;
mod spaces;
mod stale;
mod symmetry;
