//! A stable sort for a bucket's entries. The standard one allocates, and may panic if a cost type
//! lies about its order.

use std::hint::select_unpredictable;

use crate::tuning::INSERTION_SORTED;

/// Merge sort. `scratch` must be at least half as long as `items`, if those are many.
pub fn sort<E: Copy>(items: &mut [E], scratch: &mut [E], precedes: impl Fn(&E, &E) -> bool + Copy) {
    if items.len() <= INSERTION_SORTED {
        return insertion_sort(items, precedes);
    }
    let half = items.len() / 2;
    sort(&mut items[..half], scratch, precedes);
    sort(&mut items[half..], scratch, precedes);
    if !precedes(&items[half], &items[half - 1]) {
        return;
    }
    let first = &mut scratch[..half];
    first.copy_from_slice(&items[..half]);
    let (mut left, mut right) = (0, half);
    while left < half && right < items.len() {
        let takes_right = precedes(&items[right], &first[left]);
        items[left + right - half] =
            *select_unpredictable(takes_right, &items[right], &first[left]);
        (left, right) = (left + usize::from(!takes_right), right + usize::from(takes_right));
    }
    items[left + right - half..right].copy_from_slice(&first[left..]);
}

#[inline]
fn insertion_sort<E: Copy>(items: &mut [E], precedes: impl Fn(&E, &E) -> bool) {
    for next in 1..items.len() {
        if precedes(&items[next], &items[next - 1]) {
            let (item, mut at) = (items[next], next);
            while at > 0 && precedes(&item, &items[at - 1]) {
                items[at] = items[at - 1];
                at -= 1;
            }
            items[at] = item;
        }
    }
}
