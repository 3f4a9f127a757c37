//! A stable sort for a bucket's entries, best last. The standard one allocates, and may panic if a
//! cost type lies about its order.

use crate::open_list::entry::Entry;
use crate::open_list::rung::Rung;
use crate::tuning::{COUNTED_CLASSES, INSERTION_SORTED};
use crate::vocabulary::cost::Cost;

/// Sorts by counting, and then each class again. False if magnitudes cannot tell some entries
/// apart, which are then out of order. `scratch` must be as long as `entries`, if those are many.
#[inline]
pub fn sort<P: Cost, C: Cost>(entries: &mut [Entry<P, C>], scratch: &mut [Entry<P, C>]) -> bool {
    if entries.len() > INSERTION_SORTED {
        return sort_by_counting(entries, scratch);
    }
    for next in 1..entries.len() {
        let entry = entries[next];
        sink(&mut entries[..=next], entry, |below| below.precedes(&entry));
    }
    true
}

#[inline(never)]
fn sort_by_counting<P: Cost, C: Cost>(
    entries: &mut [Entry<P, C>],
    scratch: &mut [Entry<P, C>],
) -> bool {
    if entries.is_sorted_by(|below, above| !below.precedes(above)) {
        return true;
    }
    let (best, worst) = range(entries, (entries[0], entries[0]));
    let Some(mut rung) = Rung::new(best, worst, 1.0, 0..COUNTED_CLASSES.min(2 * entries.len()))
    else {
        return false;
    };
    rung.last = rung.bucket(&worst);
    let class = |entry: &Entry<P, C>| (rung.last - rung.bucket(entry)) % COUNTED_CLASSES;
    let (mut places, mut end, mut largest) = ([0_u16; COUNTED_CLASSES], 0, 0);
    entries.iter().for_each(|entry| places[class(entry)] += 1);
    for place in &mut places[..=rung.last] {
        (*place, end, largest) = (end, end + *place, largest.max(*place));
    }
    let scratch = &mut scratch[..entries.len()];
    scratch.copy_from_slice(entries);
    for entry in &*scratch {
        let place = &mut places[class(entry)];
        entries[usize::from(*place).min(scratch.len() - 1)] = *entry;
        *place += 1;
    }
    let mut start = 0;
    for &end in
        places[..=rung.last].iter().take_while(|_| usize::from(largest) > 4 * INSERTION_SORTED)
    {
        let class =
            entries.get_mut(std::mem::replace(&mut start, usize::from(end))..usize::from(end));
        if class.is_some_and(|class| {
            class.len() > INSERTION_SORTED
                && (class.len() == scratch.len() || !sort_by_counting(class, scratch))
        }) {
            return false;
        }
    }
    for next in 1..entries.len() {
        let entry = entries[next];
        if entries[next - 1].precedes(&entry) {
            sink(&mut entries[..=next], entry, |below| below.precedes(&entry));
        }
    }
    true
}

/// The best and the worst of `entries` and those so far.
#[inline]
pub fn range<P: Cost, C: Cost>(
    entries: &[Entry<P, C>],
    so_far: (Entry<P, C>, Entry<P, C>),
) -> (Entry<P, C>, Entry<P, C>) {
    entries.iter().fold(so_far, |(best, worst), &entry| {
        (
            if entry.precedes(&best) { entry } else { best },
            if worst.precedes(&entry) { entry } else { worst },
        )
    })
}

/// One step of an insertion sort. `entry` takes the last place, and sinks past what `goes_first`.
#[inline(always)]
pub fn sink<E: Copy>(entries: &mut [E], entry: E, goes_first: impl Fn(&E) -> bool) {
    let mut at = entries.len() - 1;
    while at > 0 && goes_first(&entries[at - 1]) {
        entries[at] = entries[at - 1];
        at -= 1;
    }
    entries[at] = entry;
}
