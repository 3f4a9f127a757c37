//! Every public call, as a program makes it.

use std::time::Duration;

use search_cluster::{Cluster, Error, Job};
use search_core::{Census, Limits, Query, StopReason, space_from_fn};

use crate::spaces::{SECRET, free_hosts};

#[test]
fn the_calls_keep_working() -> Result<(), Error> {
    let folder = tempfile::tempdir().unwrap();
    let ring = space_from_fn(|&n: &u8, out| out.push("next", (n + 1) % 4));
    let cluster = Cluster::new(free_hosts(1), 0, SECRET)?.timeout(Duration::from_secs(9));
    let job = Job::new(folder.path(), "ring").threads(2).cluster(cluster).on_note(|_: &str| {});

    let stopped = job.clone().max_disk(0).census(&ring, [0], Limits::none())?.stopped();
    assert_eq!(stopped, Some(StopReason::Disk));
    let census: Census<u8> = job.census(&ring, [0], Limits::none())?;
    assert_eq!((census.layers(), census.deepest()), (&[1; 4][..], &[3][..]));
    let path = job.search(&ring, Query::new(0, 2))?.into_path()?.unwrap();
    assert_eq!(path.actions(), ["next"; 2]);

    let error = job.threads(1).census(&ring, [0], Limits::none()).unwrap_err();
    let subject = match error {
        Error::Search(error) => error.to_string(),
        Error::Setup { reason, .. } => reason,
        Error::Packing { state, reason, .. } => state + &reason,
        Error::Io { path, source, .. } => format!("{path:?} {source}"),
        Error::Damaged { path, reason, .. } | Error::Folder { path, reason, .. } => {
            format!("{path:?} {reason}")
        }
        Error::Refused { rank, address, reason, .. }
        | Error::Peer { rank, address, reason, .. } => {
            format!("{rank} {address} {reason}")
        }
        other => other.to_string(),
    };
    assert!(subject.contains("threads"), "{subject}");
    Ok(())
}
