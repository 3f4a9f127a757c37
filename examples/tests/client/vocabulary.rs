use std::sync::Arc;
use std::time::Duration;

use search_core::{
    Bfs, ByRef, Cost, Error, FnIndex, Heuristic, MaxOf, Path, Permutations, Query, StateIndex,
    Stats, SumOf, for_each_predecessor, for_each_successor, index_by,
};

use crate::Test;
use crate::ring::{Around, Ring, Toll};

#[test]
fn paths_and_outcomes() -> Test {
    let path = Path::replay(&Ring, vec![0, 1, 2])?;
    assert_eq!((path.start(), path.end(), path.actions()), (&0, &2, &['+', '+'][..]));
    assert_eq!(
        path.map(|hour| hour * 5, drop).into_parts(),
        (vec![0, 5, 10], vec![(); 2], Toll(2))
    );

    let outcome = Bfs::new().search(&Ring, Query::new(0, 1))?;
    let Stats { expanded, generated, stored, peak_bytes, time: _, .. } = *outcome.stats();
    assert!(generated >= expanded && stored > 0 && peak_bytes > 0);
    assert!(outcome.stats().to_string().contains(&expanded.to_string()));
    assert_eq!(outcome.map(u32::from, String::from).into_path()?.unwrap().actions(), ["+"]);
    Ok(())
}

#[test]
fn visits_and_errors() -> Test {
    let mut seen = Vec::new();
    for_each_successor(&Ring, &0, |_action, next, _cost| seen.push(next))?;
    for_each_predecessor(&Ring, &5, |previous, _cost| seen.push(previous))?;
    assert_eq!(seen, [1, 11, 6, 4]);

    let failure = for_each_successor(&Ring, &12, |_, _, _| ()).unwrap_err();
    assert!(failure.downcast_ref::<std::fmt::Error>().is_some());
    let portable: Box<dyn std::error::Error + Send + Sync> = failure.into();
    assert!(matches!(portable.downcast_ref(), Some(Error::Space(_))));
    assert!(matches!(Path::replay(&Ring, vec![]), Err(Error::EmptyPath)));
    let jump = Path::replay(&Ring, vec![0, 5]);
    assert!(matches!(jump, Err(Error::FalseMove { from, to, .. }) if from == "0" && to == "5"));
    Ok(())
}

#[test]
fn costs() {
    /// Has only what `Cost` requires.
    #[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
    struct Plain(i8);

    impl Cost for Plain {
        const ZERO: Self = Self(0);

        fn checked_add(self, other: Self) -> Option<Self> {
            self.0.checked_add(other.0).map(Self)
        }
    }

    assert!(Plain(1).is_valid() && !Plain(-1).is_valid() && !(1_u8, f32::NAN).is_valid());
    assert_eq!(Cost::checked_add((1_i64, 0.5), (2, 0.25)), Some((3, 0.75)));
    assert_eq!(<Duration as Cost>::ZERO, Duration::ZERO);
}

#[test]
fn heuristics() {
    let estimate = |heuristic: &dyn Heuristic<Ring>| heuristic.estimate(&0).0;
    assert_eq!(estimate(&SumOf(Around(2), ByRef(&Around(3)))), 5);
    assert_eq!(estimate(&MaxOf(Around(2), Arc::new(Around(3)))), 3);
}

#[test]
fn indexes() {
    let one_way: FnIndex<_> = index_by(12, |&hour: &u8| usize::from(hour));
    assert_eq!((one_way.rank(&3), one_way.unrank(3)), (3, None));
    assert_eq!(one_way.with_unrank(|rank| rank as u8).unrank(3), Some(3));

    let (all, pairs) = (Permutations::of(3).unwrap(), Permutations::partial(4, 2).unwrap());
    assert_eq!((all.count(), pairs.count()), (6, 12));
    assert_eq!(all.unrank(all.rank(&[2, 0, 1])), Some(vec![2, 0, 1]));
    let mut pair = [0; 2];
    assert!(pairs.unrank_into(pairs.rank_of(&[3, 1]).unwrap(), &mut pair));
    assert_eq!(pair, [3, 1]);
}
