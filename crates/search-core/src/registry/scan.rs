//! Looking through many nodes for one that is seldom there.

/// As `rposition`, with the loop's own work shared by eight items.
#[inline(always)]
pub fn last_where<T>(items: &[T], is_wanted: impl Fn(&T) -> bool) -> Option<usize> {
    let mut rest = items;
    while let Some((before, eight)) = rest.split_last_chunk::<8>()
        && !eight.iter().any(&is_wanted)
    {
        rest = before;
    }
    rest.iter().rposition(is_wanted)
}
