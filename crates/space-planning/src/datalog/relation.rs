//! A set of tuples of objects, with hash indices.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use crate::pddl::model::ObjectId;

/// Ends a chain of rows.
const END: u32 = u32::MAX;

/// Tuples, numbered in the order in which they came. A tuple's number is its row.
#[derive(Clone, Debug, Default)]
pub struct Relation {
    rows: Rows,
    by_tuple: HashTable<u32>,
    indices: Vec<Index>,
}

#[derive(Clone, Debug, Default)]
struct Rows {
    arity: usize,
    count: u32,
    objects: Vec<ObjectId>,
}

impl Rows {
    #[inline]
    fn get(&self, row: u32) -> &[ObjectId] {
        &self.objects[row as usize * self.arity..][..self.arity]
    }
}

/// Chains together the rows that agree in some columns, the newest first.
#[derive(Clone, Debug)]
struct Index {
    columns: Vec<usize>,
    newest: HashTable<u32>,
    older: Vec<u32>,
}

impl Index {
    fn add(&mut self, rows: &Rows, row: u32) {
        let key = |row| self.columns.iter().map(move |&column| rows.get(row)[column]);
        let is_same = |&other: &u32| key(other).eq(key(row));
        self.older.push(match self.newest.entry(hash(key(row)), is_same, |&row| hash(key(row))) {
            Entry::Occupied(mut entry) => std::mem::replace(entry.get_mut(), row),
            Entry::Vacant(entry) => {
                entry.insert(row);
                END
            }
        });
    }
}

#[inline]
fn hash(objects: impl Iterator<Item = ObjectId>) -> u64 {
    let mix = |hash: u64, object| (hash ^ u64::from(object)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let hash = objects.fold(1_u64, |hash, object| mix(hash.rotate_left(23), object));
    hash ^ hash >> 32
}

impl Relation {
    pub fn new(arity: usize) -> Self {
        Self { rows: Rows { arity, ..Rows::default() }, ..Self::default() }
    }

    pub fn len(&self) -> u32 {
        self.rows.count
    }

    #[inline]
    pub fn tuple(&self, row: u32) -> &[ObjectId] {
        self.rows.get(row)
    }

    pub fn tuples(&self) -> impl Iterator<Item = &[ObjectId]> {
        (0..self.len()).map(|row| self.tuple(row))
    }

    /// About how much memory each row takes.
    pub fn row_bytes(&self) -> usize {
        4 * self.rows.arity + 12 + 8 * self.indices.len()
    }

    #[inline]
    pub fn find(&self, tuple: impl Iterator<Item = ObjectId> + Clone) -> Option<u32> {
        let is_same = |&row: &u32| tuple.clone().zip(self.tuple(row)).all(|(a, &b)| a == b);
        self.by_tuple.find(hash(tuple.clone()), is_same).copied()
    }

    /// The row of `tuple`, which is added if it is new.
    #[inline]
    pub fn insert(&mut self, tuple: impl Iterator<Item = ObjectId> + Clone) -> u32 {
        if let Some(row) = self.find(tuple.clone()) {
            return row;
        }
        let Self { rows, by_tuple, indices } = self;
        let row = rows.count;
        rows.count += 1;
        rows.objects.extend(tuple.clone());
        by_tuple.insert_unique(hash(tuple), row, |&row| hash(rows.get(row).iter().copied()));
        indices.iter_mut().for_each(|index| index.add(rows, row));
        row
    }

    /// Removes every tuple. The indices keep their numbers.
    pub fn clear(&mut self) {
        self.rows.count = 0;
        self.rows.objects.clear();
        self.by_tuple.clear();
        for index in &mut self.indices {
            index.newest.clear();
            index.older.clear();
        }
    }

    /// The number of an index on `columns`, which is built if there is none.
    pub fn index_on(&mut self, columns: Vec<usize>) -> usize {
        self.indices.iter().position(|index| index.columns == columns).unwrap_or_else(|| {
            let mut index = Index { columns, newest: HashTable::new(), older: Vec::new() };
            (0..self.len()).for_each(|row| index.add(&self.rows, row));
            self.indices.push(index);
            self.indices.len() - 1
        })
    }

    /// The newest row that has `value(column)` in each column of an index.
    #[inline]
    pub fn newest_match(&self, index: usize, value: impl Fn(usize) -> ObjectId) -> Option<u32> {
        let Index { columns, newest, .. } = &self.indices[index];
        let is_same = |&row: &u32| columns.iter().all(|&at| self.tuple(row)[at] == value(at));
        newest.find(hash(columns.iter().map(|&at| value(at))), is_same).copied()
    }

    /// The newest row before `row` that agrees with it in the columns of an index.
    #[inline]
    pub fn older_match(&self, index: usize, row: u32) -> Option<u32> {
        Some(self.indices[index].older[row as usize]).filter(|&older| older != END)
    }
}
