//! Keeping a table from one run to the next.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use super::build::{Minimized, by_rank};
use super::file::TableFileError;
use super::fit::fits;
use super::table::PatternTable;
use crate::search::budget::Budget;
use crate::vocabulary::error::Error;
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::limits::Limits;
use crate::vocabulary::space::Reversible;

/// Where [`PatternTable::load_or_build`] keeps a table. A plain path will do in its place.
#[must_use]
pub struct TableFile<'a> {
    path: PathBuf,
    label: Option<String>,
    listener: Option<Box<dyn Fn(TableEvent) + 'a>>,
}

/// What happens to a [cache](TableFile::cache).
#[derive(Debug)]
#[non_exhaustive]
pub enum TableEvent {
    /// The file cannot be used, and will be replaced.
    Unusable(TableFileError),
    /// The table is missing or unusable, so its build begins.
    Building,
    /// The table was built, but cannot be saved.
    NotSaved(TableFileError),
}

impl PatternTable {
    /// What [`build`](Self::build) gives, from `file` if that holds it. If the file is missing,
    /// damaged or stale, the table is built and saved there, and missing folders are made.
    ///
    /// A stored table is tested against `space` and `targets`: every entry if the space has up to 2²⁰
    /// ranks, and otherwise those along walks of 32,768 steps, out to all distances. A file that is not a table
    /// is an error, and is left as it is.
    ///
    /// ```
    /// use search_core::{Limits, PatternTable, space_from_fn};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("ring.table");
    /// let ring = space_from_fn(|&n: &usize, out| [1, 5].iter().for_each(|step| out.push((), (n + step) % 6)));
    /// let ring = ring.undirected().with_index(6, |&n| n);
    /// let table = PatternTable::load_or_build(&path, &ring, [0], Limits::none())?;
    /// assert_eq!(table.entries(), [0, 1, 2, 3, 2, 1]);
    ///
    /// // For another target the file is stale.
    /// let table = PatternTable::load_or_build(&path, &ring, [3], Limits::none())?;
    /// assert_eq!(table.entries(), [3, 2, 1, 0, 1, 2]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn load_or_build<'a, S: Reversible<Cost: TryInto<u8>>>(
        file: impl Into<TableFile<'a>>,
        space: &S,
        targets: impl IntoIterator<Item = S::State>,
        limits: Limits,
    ) -> Result<Self, TableFileError> {
        let build = |targets, limits| Self::build(space, targets, limits);
        file.into().load_or(build, space, targets, by_rank(), limits)
    }

    /// As [`load_or_build`](Self::load_or_build), for [`build_minimized`](Self::build_minimized).
    pub fn load_or_build_minimized<'a, S: Reversible<Cost: TryInto<u8>>>(
        file: impl Into<TableFile<'a>>,
        space: &S,
        targets: impl IntoIterator<Item = S::State>,
        entries: usize,
        entry: impl Fn(&S::State) -> usize,
        limits: Limits,
    ) -> Result<Self, TableFileError> {
        let build =
            |targets, limits| Self::build_minimized(space, targets, entries, &entry, limits);
        file.into().load_or(build, space, targets, Some((entries, &entry)), limits)
    }

    /// As [`load_or_build`](Self::load_or_build), building on the current rayon pool.
    #[cfg(feature = "parallel")]
    pub fn par_load_or_build<'a, S>(
        file: impl Into<TableFile<'a>>,
        space: &S,
        targets: impl IntoIterator<Item = S::State>,
        limits: Limits,
    ) -> Result<Self, TableFileError>
    where
        S: Reversible<State: Send + Sync, Cost: TryInto<u8>> + Sync,
    {
        let build = |targets, limits| Self::par_build(space, targets, limits);
        file.into().load_or(build, space, targets, by_rank(), limits)
    }

    /// As [`load_or_build_minimized`](Self::load_or_build_minimized), building on the current rayon pool.
    #[cfg(feature = "parallel")]
    pub fn par_load_or_build_minimized<'a, S>(
        file: impl Into<TableFile<'a>>,
        space: &S,
        targets: impl IntoIterator<Item = S::State>,
        entries: usize,
        entry: impl Fn(&S::State) -> usize + Sync,
        limits: Limits,
    ) -> Result<Self, TableFileError>
    where
        S: Reversible<State: Send + Sync, Cost: TryInto<u8>> + Sync,
    {
        let build =
            |targets, limits| Self::par_build_minimized(space, targets, entries, &entry, limits);
        file.into().load_or(build, space, targets, Some((entries, &entry)), limits)
    }
}

impl<'a> TableFile<'a> {
    /// The file at `path`.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), label: None, listener: None }
    }

    /// Saves the table with this text, and takes one with another for stale. Name the settings of the
    /// space in it: that shows a change of a few moves, which a sample of a large table can miss.
    pub fn label(self, label: impl Into<String>) -> Self {
        Self { label: Some(label.into()), ..self }
    }

    /// Says that the file is only a cache. Whatever it holds may be replaced, and its failures go to
    /// `listener`, so that the only error is [`TableFileError::Build`].
    pub fn cache(self, listener: impl Fn(TableEvent) + 'a) -> Self {
        Self { listener: Some(Box::new(listener)), ..self }
    }

    fn load_or<S: Reversible<Cost: TryInto<u8>>, E: Fn(&S::State) -> usize>(
        &self,
        build: impl FnOnce(Vec<S::State>, Limits) -> Result<PatternTable, Error>,
        space: &S,
        targets: impl IntoIterator<Item = S::State>,
        minimized: Minimized<E>,
        limits: Limits,
    ) -> Result<PatternTable, TableFileError> {
        let failed = |error| TableFileError::Build { path: self.path.clone(), error };
        let (targets, mut budget) = (Vec::from_iter(targets), Budget::new(limits));
        let ranks = space.state_index().map_or(0, |index| index.count());
        let entries = minimized.as_ref().map_or(ranks, |&(entries, _)| entries);
        budget.hold(0, entries).map_err(failed)?;
        // The table must fit, but a build counts it by itself.
        budget.hold(0, 0).map_err(failed)?;

        let unusable = match PatternTable::read(&self.path, self.label.as_deref()) {
            Ok(table)
                if fits(&table, space, &targets, minimized, &mut budget).map_err(failed)? =>
            {
                return Ok(table);
            }
            Ok(_) => TableFileError::Stale { path: self.path.clone() },
            Err(error) => error,
        };
        self.begin_build(unusable)?;
        let table = build(targets, budget.remaining()).map_err(failed)?;
        match (table.save(&self.path, self.label.as_deref().unwrap_or_default()), &self.listener) {
            (Err(error), Some(listener)) => listener(TableEvent::NotSaved(error)),
            (saved, _) => saved?,
        }
        Ok(table)
    }

    /// Fails before the work of a build, if the `unusable` file is not ours to replace.
    fn begin_build(&self, unusable: TableFileError) -> Result<(), TableFileError> {
        use TableFileError::{Foreign, Io, Version};
        let is_missing = matches!(&unusable, Io { error, .. }
            if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory));
        let make_folder = || self.path.parent().map_or(Ok(()), fs::create_dir_all);
        let Some(listener) = &self.listener else {
            if !is_missing && matches!(unusable, Io { .. } | Foreign { .. } | Version { .. }) {
                return Err(unusable);
            }
            return make_folder().map_err(|error| Io { path: self.path.clone(), error });
        };
        if !is_missing {
            listener(TableEvent::Unusable(unusable));
        }
        listener(TableEvent::Building);
        // If this fails so does the save, which is reported.
        _ = make_folder();
        Ok(())
    }
}

impl<P: AsRef<Path>> From<P> for TableFile<'_> {
    fn from(path: P) -> Self {
        Self::new(path.as_ref())
    }
}

impl fmt::Debug for TableFile<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { path, label, .. } = self;
        f.debug_struct("TableFile")
            .field("path", path)
            .field("label", label)
            .finish_non_exhaustive()
    }
}
