//! Getting tables: from the cache folder, or by building them.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};
use search_core::{Budget, Error, Limits, PatternTable, TableFileError};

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
            let table = match self.load(pattern) {
                Some(table) => table,
                None => {
                    let space = Abstraction::new(pattern);
                    let (table, expansions) = (tables.len() + 1, space.states());
                    self.notify(Event::Building { table, tables: patterns.len(), expansions });
                    let table = threads.build(&space, pattern.entries(), budget.remaining())?;
                    self.save(pattern, &table);
                    table
                }
            };
            held += pattern.entries();
            tables.push(table);
        }
        self.notify(Event::Ready);
        Ok(AdditiveTables::new(goal, &partition, &tables))
    }

    fn load(&self, pattern: &Pattern) -> Option<PatternTable> {
        match PatternTable::load(self.path(pattern)?, &pattern.to_string()) {
            Ok(table) => return Some(table),
            Err(TableFileError::Io { error, .. })
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {}
            Err(error) => self.notify(Event::Unusable(error)),
        }
        None
    }

    fn save(&self, pattern: &Pattern, table: &PatternTable) {
        let (Some(folder), Some(path)) = (&self.folder, self.path(pattern)) else { return };
        // If this fails so does the save, which is reported.
        _ = create_private_folder(folder);
        if let Err(error) = table.save(path, &pattern.to_string()) {
            self.notify(Event::NotSaved(error));
        }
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
