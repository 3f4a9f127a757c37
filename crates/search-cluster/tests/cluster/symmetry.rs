//! Spaces whose states are stored by class.

use std::collections::HashSet;

use search_cluster::{Error, Job};
use search_core::{Bfs, Limits, Moves, Path, Query, StateSpace};
use tempfile::tempdir;

/// Four counters, each of which goes up by 1 or 3, modulo 7. Their order does not matter.
struct Counters<const SORTS: bool>;

impl<const SORTS: bool> StateSpace for Counters<SORTS> {
    type State = [u8; 4];
    type Action = (usize, u8);
    type Cost = u32;

    const IS_SYMMETRIC: bool = SORTS;

    fn successors(&self, counters: &[u8; 4], out: &mut impl Moves<Self>) {
        for (place, step) in (0..4).flat_map(|place| [(place, 1), (place, 3)]) {
            let mut next = *counters;
            next[place] = (next[place] + step) % 7;
            out.push((place, step), next);
        }
    }

    fn make_representative(&self, counters: &mut [u8; 4]) {
        if SORTS {
            counters.sort_unstable();
        }
    }
}

fn sorted(mut counters: [u8; 4]) -> [u8; 4] {
    counters.sort_unstable();
    counters
}

const START: [u8; 4] = [5, 0, 2, 0];

#[test]
fn a_census_counts_classes() {
    let (mut seen, mut layer, mut sizes) = (HashSet::from([sorted(START)]), vec![START], vec![]);
    while !layer.is_empty() {
        sizes.push(layer.len() as u64);
        for state in std::mem::take(&mut layer) {
            let keep = |_, next, _| layer.extend(seen.insert(sorted(next)).then_some(next));
            search_core::for_each_successor(&Counters::<false>, &state, keep).unwrap();
        }
    }
    let folder = tempdir().unwrap();
    let job = Job::new(folder.path(), "").threads(2);
    let census = job.census(&Counters::<true>, [START, sorted(START)], Limits::none()).unwrap();
    // Ten choose four: the multisets of four values among seven.
    assert_eq!((census.layers(), census.total()), (&sizes[..], 210));

    let plain = job.census(&Counters::<false>, [START], Limits::none());
    assert!(matches!(plain, Err(Error::Folder { .. })), "{plain:?}");
}

#[test]
fn a_path_takes_real_moves_from_the_real_start_to_the_targets_class() {
    let (folder, mut random) = (tempdir().unwrap(), fastrand::Rng::with_seed(5));
    let job = Job::new(folder.path(), "").threads(2);
    for case in 0..12 {
        let target = if case == 0 { sorted(START) } else { [(); 4].map(|()| random.u8(..7)) };
        let nearest = Query::from_start(START).goal(|&state: &_| sorted(state) == sorted(target));
        let expected = Bfs::new().search(&Counters::<false>, nearest).unwrap();
        let outcome = job.search(&Counters::<true>, Query::new(START, target)).unwrap();
        let path = outcome.into_path().unwrap().unwrap();
        assert_eq!(Some(path.moves()), expected.path().map(Path::moves));
        let end = path.actions().iter().fold(START, |mut counters, &(place, step)| {
            counters[place] = (counters[place] + step) % 7;
            counters
        });
        assert_eq!((*path.start(), *path.end(), sorted(end)), (START, end, sorted(target)));
    }
}
