//! The connections between processes, up to the point where timely takes them over.

pub mod cluster;
mod handshake;
pub mod link;
pub mod meeting;
