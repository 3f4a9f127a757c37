//! The processes of a job, as one of them is told of them.

use std::collections::HashSet;
use std::fmt;
use std::net::SocketAddr;
use std::num::NonZero;
use std::time::Duration;

use crate::error::Error;

const MOST_HOSTS: usize = 1024;

/// The processes that share a [`Job`](crate::Job), and which of them this is.
///
/// All traffic between them is encrypted and authenticated under the secret. Before any data, each
/// two compare their versions and jobs.
///
/// ```
/// use search_cluster::{Cluster, Job};
///
/// let cluster = Cluster::new(["10.0.0.1:7000", "10.0.0.2:7000"], 1, "a long random text")?;
/// let job = Job::new("/data/pancakes", "14 pancakes").threads(8).cluster(cluster);
/// # Ok::<(), search_cluster::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Cluster {
    pub(crate) hosts: Vec<String>,
    pub(crate) rank: usize,
    pub(crate) secret: Vec<u8>,
    pub(crate) timeout: Duration,
}

impl Cluster {
    /// A secret has at least this many bytes.
    pub const SHORTEST_SECRET: usize = 16;

    /// Takes a `host:port` for each process, in the same order for all. This process listens on the
    /// one at `rank`, counted from 0, and nowhere else.
    ///
    /// It fails if an address is malformed or repeated, if there are more than 1,024, if `rank` is
    /// not among them, or if the secret is too short.
    pub fn new(
        hosts: impl IntoIterator<Item = impl Into<String>>,
        rank: usize,
        secret: impl AsRef<[u8]>,
    ) -> Result<Self, Error> {
        let hosts = hosts.into_iter().take(MOST_HOSTS + 1).map(Into::into).collect();
        let timeout = Duration::from_secs(45);
        let cluster = Self { hosts, rank, secret: secret.as_ref().into(), timeout };
        cluster.fault().map_or(Ok(cluster), |reason| Err(Error::Setup { reason }))
    }

    /// How long to wait for a peer that has not come or has gone silent: 45 s unless set, and from
    /// a second to a day. A peer that is merely busy is not silent.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: timeout.clamp(Duration::from_secs(1), Duration::from_secs(86_400)), ..self }
    }

    fn fault(&self) -> Option<String> {
        let (count, rank, mut seen) = (self.hosts.len(), self.rank, HashSet::new());
        Some(if let Some(host) = self.hosts.iter().find(|host| !is_address(host)) {
            format!("{host:?} is not the host:port of one machine, such as 10.0.0.1:7000")
        } else if let Some(host) = self.hosts.iter().find(|host| !seen.insert(host.to_lowercase()))
        {
            format!("{host:?} is listed twice; each process needs an address of its own")
        } else if count == 0 {
            "no hosts are listed".into()
        } else if count > MOST_HOSTS {
            format!("more than {MOST_HOSTS} hosts are listed")
        } else if rank >= count {
            format!("there is no rank {rank}: the hosts have the ranks 0 to {}", count - 1)
        } else if self.secret.len() < Self::SHORTEST_SECRET {
            let (least, length) = (Self::SHORTEST_SECRET, self.secret.len());
            format!("the secret is too short: it needs {least} bytes, and has {length}")
        } else {
            return None;
        })
    }
}

fn is_address(text: &str) -> bool {
    if let Ok(address) = text.parse::<SocketAddr>() {
        return !address.ip().is_unspecified() && address.port() != 0;
    }
    text.split_once(':').is_some_and(|(name, port)| {
        let is_letter = |letter: char| letter.is_ascii_alphanumeric() || "-_.".contains(letter);
        name.contains(char::is_alphabetic)
            && name.chars().all(is_letter)
            && port.parse::<NonZero<u16>>().is_ok()
    })
}

/// It leaves out the secret.
impl fmt::Debug for Cluster {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { hosts, rank, .. } = self;
        f.debug_struct("Cluster").field("hosts", hosts).field("rank", rank).finish_non_exhaustive()
    }
}
