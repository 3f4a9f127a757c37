//! Getting tables: from the cache folder, or by building them.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};
use search_core::{Budget, Error, Limits, TableEvent, TableFile, TableFileError};

use crate::abstraction::Abstraction;
use crate::additive::AdditiveTables;
use crate::board::Board;
use crate::event::Event;
use crate::partition::{Partition, Pattern};
use crate::threads::Threads;

/// The tables of a board with fewer cells are built too quickly to be worth a file.
const MIN_CACHED_CELLS: usize = 12;

type Listener = Box<dyn Fn(&Event) + Send + Sync>;

pub struct TableCache {
    pub folder: Option<PathBuf>,
    pub listener: Option<Listener>,
}

impl TableCache {
    pub fn in_user_cache() -> Self {
        Self { folder: user_cache(), listener: None }
    }

    pub fn notify(&self, event: Event) {
        if let Some(listener) = &self.listener {
            listener(&event);
        }
    }

    /// Whether the table seems to be in the cache.
    pub fn has(&self, pattern: &Pattern) -> bool {
        self.path(pattern).is_some_and(|path| path.is_file())
    }

    fn path(&self, pattern: &Pattern) -> Option<PathBuf> {
        let folder = self.folder.as_ref().filter(|_| pattern.frame.cells() >= MIN_CACHED_CELLS)?;
        Some(folder.join(format!("{pattern}.table")))
    }

    /// The limits on depth and expansions are about the search for a path, and do not bind a build.
    pub fn tables(
        &self,
        goal: &Board,
        limits: Limits,
        threads: Threads,
    ) -> Result<AdditiveTables, Error> {
        let mut budget = Budget::new(limits.max_depth(usize::MAX).max_expansions(u64::MAX));
        let (partition, mut tables, mut held) = (Partition::new(goal), Vec::new(), 0);
        let patterns = &partition.patterns;
        budget.hold(0, patterns.iter().map(Pattern::entries).sum())?;
        for pattern in patterns {
            budget.hold(0, held)?;
            let (space, limits) = (Abstraction::new(pattern), budget.remaining());
            let (table, expansions) = (tables.len() + 1, space.states());
            let building =
                || self.notify(Event::Building { table, tables: patterns.len(), expansions });
            let table = if let Some(path) = self.path(pattern) {
                let file =
                    TableFile::new(path).label(pattern.to_string()).cache(|event| match event {
                        TableEvent::Unusable(error) => self.notify(Event::Unusable(error)),
                        TableEvent::Building => {
                            // If this fails so does the save, which is reported.
                            _ = self.folder.as_deref().map(create_private_folder);
                            building();
                        }
                        TableEvent::NotSaved(error) => self.notify(Event::NotSaved(error)),
                        _ => {}
                    });
                match threads.load_or_build(file, &space, pattern.entries(), limits) {
                    Ok(table) => table,
                    Err(TableFileError::Build { error, .. }) => return Err(error),
                    Err(error) => unreachable!("a cache does without its file: {error}"),
                }
            } else {
                building();
                threads.build(&space, pattern.entries(), limits)?
            };
            held += pattern.entries();
            tables.push(table);
        }
        self.notify(Event::Ready);
        Ok(AdditiveTables::new(goal, &partition, &tables))
    }
}

/// `None` where there is no home folder, as on WebAssembly.
fn user_cache() -> Option<PathBuf> {
    // The variable holds on every system, not only on those that follow XDG.
    let named = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let cache = named.or_else(|| Some(choose_native_strategy().ok()?.cache_dir()))?;
    cache.is_absolute().then(|| cache.join("statespace"))
}

/// Whoever can write a table can make the solver's answers wrong.
#[cfg(unix)]
fn create_private_folder(folder: &Path) -> io::Result<()> {
    use std::os::unix::fs::{DirBuilderExt, PermissionsExt};

    fs::DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    // A folder that the caller chose may be shared on purpose.
    if user_cache().as_deref() == Some(folder) {
        fs::set_permissions(folder, fs::Permissions::from_mode(0o700))?;
    }
    Ok(())
}

#[cfg(not(unix))]
fn create_private_folder(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)
}
