//! Getting tables: from the cache folder, or by building them.

use std::env;
use std::io::ErrorKind;
use std::path::PathBuf;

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
        let folder = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
        let cache = folder("XDG_CACHE_HOME").or_else(|| match env::consts::OS {
            "windows" => folder("LOCALAPPDATA"),
            "macos" => Some(folder("HOME")?.join("Library/Caches")),
            _ => Some(folder("HOME")?.join(".cache")),
        });
        Self { folder: cache.map(|cache| cache.join("statespace")), listener: None }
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
        _ = std::fs::create_dir_all(folder);
        if let Err(error) = table.save(path, &pattern.to_string()) {
            self.notify(Event::NotSaved(error));
        }
    }
}
