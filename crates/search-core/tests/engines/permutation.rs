//! Ranks of permutations, against counting them off in order.

use search_core::{Permutations, StateIndex};

/// Every list of `len` values below `values`, in lexicographic order.
fn lists(values: u8, len: usize) -> Vec<Vec<u8>> {
    (0..len).fold(vec![vec![]], |lists, _| {
        let longer = |list: &Vec<u8>, value| [&list[..], &[value]].concat();
        lists.iter().flat_map(|list| (0..values).map(move |value| longer(list, value))).collect()
    })
}

fn is_ordering(list: &[u8], items: usize) -> bool {
    (0..list.len()).all(|at| usize::from(list[at]) < items && !list[..at].contains(&list[at]))
}

#[test]
fn ranks_count_the_valid_lists_in_order() {
    for (items, chosen) in [(0, 0), (1, 1), (4, 0), (4, 4), (5, 5), (6, 3), (16, 3), (17, 3)] {
        let permutations = Permutations::partial(items, chosen).unwrap();
        let mut next = 0;
        for list in lists(items as u8 + 2, chosen) {
            let is_valid = is_ordering(&list, items);
            assert_eq!(permutations.rank_of(&list), is_valid.then_some(next), "{list:?}");
            if is_valid {
                assert_eq!(permutations.unrank(next), Some(list));
                next += 1;
            }
        }
        assert_eq!(permutations.count(), next);
    }
}

#[test]
#[cfg(target_pointer_width = "64")]
fn long_orderings_round_trip_and_damaged_ones_are_refused() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (items, chosen) in (1..=20).map(|n| (n, n)).chain([(25, 12), (256, 7)]) {
        let permutations = Permutations::partial(items, chosen).unwrap();
        let last: Vec<u8> = (0..items).rev().take(chosen).map(|item| item as u8).collect();
        assert_eq!(permutations.rank_of(&last), Some(permutations.count() - 1));
        for _ in 0..2000 {
            let rank = rng.usize(..permutations.count());
            let mut list: Vec<u8> = permutations.unrank(rank).unwrap();
            assert_eq!(permutations.rank_of(&list), Some(rank));
            for _ in 0..3 {
                list[rng.usize(..chosen)] = rng.u8(..34);
                assert_eq!(permutations.rank_of(&list).is_some(), is_ordering(&list, items));
            }
        }
    }
}

#[test]
fn bad_sizes_and_ranks_are_refused() {
    assert_eq!(Permutations::of(21), None);
    assert_eq!(Permutations::partial(3, 4), None);
    assert_eq!(Permutations::partial(257, 1), None);
    let three = Permutations::of(3).unwrap();
    assert_eq!(three.rank_of(&[0, 1]), None);
    assert_eq!(three.rank(&[0, 1, 1]), usize::MAX);
    assert_eq!(three.unrank(5), Some([2, 1, 0]));
    assert_eq!(three.unrank(6), None::<[u8; 3]>);
    assert_eq!(three.unrank(0), None::<[u8; 4]>);
}
