use std::time::Duration;

use search_cluster::{Cluster, Error, Job};
use search_core::{Limits, Query, StopReason};

use crate::Test;
use crate::ring::Ring;

#[test]
fn jobs_on_disk() -> Test {
    let (folder, elsewhere) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let job = Job::new(folder.path(), "a ring").threads(1).on_note(|_| ());
    assert_eq!(job.census(&Ring, [0], Limits::none())?.layers(), [1, 2, 2, 2, 2, 2, 1]);
    let job = Job::new(elsewhere.path(), "a ring");
    assert_eq!(job.search(&Ring, Query::new(0, 4))?.path().map(|path| path.moves()), Some(4));
    assert!(Job::new(folder.path(), "another job").census(&Ring, [0], Limits::none()).is_err());

    let folder = tempfile::tempdir()?;
    let full = Job::new(folder.path(), "a ring").max_disk(0).census(&Ring, [0], Limits::none())?;
    assert_eq!(full.stopped(), Some(StopReason::Disk));
    Ok(())
}

#[test]
fn clusters() -> Test {
    let secret = "a secret of some length";
    assert!(matches!(Cluster::new(["127.0.0.1:1"], 1, secret), Err(Error::Setup { .. })));
    let cluster = Cluster::new(["127.0.0.1:1", "127.0.0.1:2"], 1, secret)?;
    let _: Job = Job::new("unused", "a ring").cluster(cluster.timeout(Duration::from_secs(9)));
    Ok(())
}
