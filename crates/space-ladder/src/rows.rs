//! Many short lists in one allocation.

use search_core::Error;

use crate::index_budget::IndexBudget;

/// Lists of numbers, one after another.
#[derive(Clone, Debug)]
pub(crate) struct Rows {
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Rows {
    pub(crate) fn new() -> Self {
        Self { starts: vec![0], items: Vec::new() }
    }

    /// Sorts `(row, item)` pairs into `count` ascending rows.
    pub(crate) fn from_pairs(
        count: usize,
        mut pairs: impl Iterator<Item = (u32, u32)> + Clone,
        budget: &mut IndexBudget,
    ) -> Result<Self, Error> {
        budget.allocate(count * size_of::<u32>(), 0)?;
        let mut starts = vec![0; count + 1];
        pairs.clone().try_for_each(|(row, _)| {
            starts[row as usize] += 1;
            budget.step()
        })?;
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        budget.allocate(total as usize * size_of::<u32>(), 0)?;
        let mut items = vec![0; total as usize];
        pairs.try_for_each(|(row, item)| {
            starts[row as usize] -= 1;
            items[starts[row as usize] as usize] = item;
            budget.step()
        })?;
        for ends in starts.windows(2) {
            budget.step()?;
            items[ends[0] as usize..ends[1] as usize].sort_unstable();
        }
        Ok(Self { starts, items })
    }

    pub(crate) fn push(&mut self, row: &[u32]) {
        self.items.extend_from_slice(row);
        self.starts.push(self.items.len() as u32);
    }

    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&*self.starts) + size_of_val(&*self.items)
    }

    /// The items of a row; none if there is no such row.
    pub(crate) fn row(&self, row: u32) -> &[u32] {
        self.view().get(row).unwrap_or_default()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &[u32]> + Clone {
        (0..self.len() as u32).map(|row| self.row(row))
    }

    /// Every `(item, row)`, from which `from_pairs` makes the inverse.
    pub(crate) fn memberships(&self) -> impl Iterator<Item = (u32, u32)> + Clone {
        self.iter().zip(0..).flat_map(|(items, row)| items.iter().map(move |&item| (item, row)))
    }

    pub(crate) fn view(&self) -> RowsView<'_> {
        RowsView { starts: &self.starts, items: &self.items }
    }
}

/// [`Rows`] borrowed with one indirection less. The default has no rows.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RowsView<'a> {
    starts: &'a [u32],
    items: &'a [u32],
}

impl<'a> RowsView<'a> {
    #[inline]
    pub(crate) fn get(&self, row: u32) -> Option<&'a [u32]> {
        let end = *self.starts.get(row as usize + 1)?;
        self.items.get(self.starts[row as usize] as usize..end as usize)
    }

    #[inline]
    pub(crate) fn prefetch(&self, row: u32) {
        if let Some(&start) = self.starts.get(row as usize) {
            search_core::prefetch(self.items, start as usize);
        }
    }
}
