//! Two ranks whose traffic passes through a relay, which sees it and can garble it.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::thread;

use search_cluster::{Cluster, Error, Job};
use search_core::{Census, Limits, space_from_fn};
use tempfile::tempdir;

use crate::spaces::*;

const NAME: &str = "a private puzzle";
const TEXT: &str = "a private state ";

/// Copies a stream, with one bit flipped in the byte at `garbled`, and returns what it saw.
fn relay(mut from: &TcpStream, mut to: &TcpStream, garbled: usize) -> Vec<u8> {
    let (mut seen, mut buffer) = (Vec::new(), [0; 4096]);
    while let Ok(count @ 1..) = from.read(&mut buffer) {
        let start = seen.len();
        seen.extend(&buffer[..count]);
        if let Some(byte) = seen[start..].get_mut(garbled.wrapping_sub(start)) {
            *byte ^= 0x40;
        }
        _ = to.write_all(&seen[start..]);
    }
    _ = to.shutdown(Shutdown::Write);
    seen
}

/// Each rank's census, and all the traffic. `garbled` is a place in what rank 1 sends.
fn count(garbled: usize) -> ([Result<Census<String>, Error>; 2], Vec<u8>) {
    let (folder, hosts) = (tempdir().unwrap(), free_hosts(2));
    let middle = TcpListener::bind("127.0.0.1:0").unwrap();
    let lists = [hosts.clone(), vec![middle.local_addr().unwrap().to_string(), hosts[1].clone()]];
    let tree = space_from_fn(|path: &String, out| {
        let turns = if path.len() < TEXT.len() + 8 { "lr" } else { "" };
        turns.chars().for_each(|turn| out.push((), format!("{path}{turn}")));
    });
    thread::scope(|scope| {
        let traffic = scope.spawn(|| {
            let (caller, listener) = (middle.accept().unwrap().0, connect(&hosts[0]));
            [&caller, &listener].iter().for_each(|stream| stream.set_nodelay(true).unwrap());
            let both = together::<_, 2>(|way| match way {
                0 => relay(&caller, &listener, garbled),
                _ => relay(&listener, &caller, usize::MAX),
            });
            both.concat()
        });
        let censuses = together(|rank| {
            let cluster = Cluster::new(&lists[rank], rank, SECRET).unwrap();
            let job = Job::new(folder.path().join(rank.to_string()), NAME).cluster(cluster);
            job.census(&tree, [TEXT.to_owned()], Limits::none())
        });
        (censuses, traffic.join().unwrap())
    })
}

#[test]
fn nothing_crosses_in_clear() {
    let (censuses, traffic) = count(usize::MAX);
    assert_eq!(censuses.map(|census| census.unwrap().total()), [511; 2]);
    assert!(traffic.len() > 5000);
    for private in ["puzzle", "e state", "lrlr", SECRET] {
        assert!(!traffic.windows(private.len()).any(|bytes| bytes == private.as_bytes()));
    }
}

#[test]
fn a_flipped_bit_stops_the_job_and_names_the_peer() {
    for garbled in (300..5000).step_by(311) {
        let [first, second] = count(garbled).0.map(Result::unwrap_err);
        assert!(matches!((&first, second), (Error::Peer { .. }, Error::Peer { .. })), "{first}");
        assert_says(&first, &["rank 1", "changed on the way"]);
    }
}
