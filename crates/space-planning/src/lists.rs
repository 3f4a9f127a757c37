//! Many short lists in one allocation.

use std::ops::{Index, Range};

/// A list of lists. Only the last one can grow.
#[derive(Clone, Debug)]
pub struct Lists<T> {
    items: Vec<T>,
    /// Where each list starts, and where the last one ends.
    bounds: Vec<u32>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { items: Vec::new(), bounds: vec![0] }
    }
}

impl<T> Lists<T> {
    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// Adds a list, and gives its index.
    pub fn push(&mut self, list: impl IntoIterator<Item = T>) -> usize {
        self.items.extend(list);
        self.bounds.push(self.items.len() as u32);
        self.len() - 1
    }

    pub fn extend_last(&mut self, more: impl IntoIterator<Item = T>) {
        self.bounds.pop();
        self.push(more);
    }

    /// The items of all the lists, in order.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// Where a list lies in [`items`](Self::items).
    #[inline]
    pub fn range(&self, list: usize) -> Range<usize> {
        self.bounds[list] as usize..self.bounds[list + 1] as usize
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> + Clone {
        (0..self.len()).map(|list| &self[list])
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.items[..]) + size_of_val(&self.bounds[..])
    }
}

impl Lists<u32> {
    /// Makes `count` lists from pairs of a list's index and an item, which keep their order.
    pub fn grouped(count: usize, pairs: impl Iterator<Item = (usize, u32)> + Clone) -> Self {
        // The bounds sit one place to the right while they serve as cursors.
        let mut bounds = vec![0; count + 2];
        pairs.clone().for_each(|(list, _)| bounds[list + 2] += 1);
        for list in 2..bounds.len() {
            bounds[list] += bounds[list - 1];
        }
        let mut items = vec![0; bounds[count + 1] as usize];
        pairs.for_each(|(list, item)| {
            items[bounds[list + 1] as usize] = item;
            bounds[list + 1] += 1;
        });
        bounds.pop();
        Self { items, bounds }
    }

    /// For each item below `count`, the lists that have it.
    pub fn inverted(&self, count: usize) -> Self {
        let lists = self.iter().zip(0..);
        Self::grouped(
            count,
            lists.flat_map(|(list, at)| list.iter().map(move |&i| (i as usize, at))),
        )
    }
}

impl<T> Index<usize> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: usize) -> &[T] {
        &self.items[self.range(list)]
    }
}

/// A list of strings.
#[derive(Clone, Debug, Default)]
pub struct Names {
    text: String,
    ends: Vec<usize>,
}

impl Names {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn push(&mut self, name: &str) {
        self.text.push_str(name);
        self.ends.push(self.text.len());
    }

    pub fn get(&self, index: usize) -> &str {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start..self.ends[index]]
    }

    pub fn bytes(&self) -> usize {
        self.text.len() + size_of_val(&self.ends[..])
    }
}
