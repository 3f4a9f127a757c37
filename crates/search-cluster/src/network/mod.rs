//! The connections between processes, up to the point where timely takes them over.

mod channel;
pub mod cluster;
mod introduction;
pub mod link;
pub mod meeting;
