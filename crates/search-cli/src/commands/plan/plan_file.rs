//! The file of `--plan-file`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::failure::{Failure, Result};

/// A file that holds a whole plan or what it held before, whenever the program ends.
pub struct PlanFile {
    path: PathBuf,
    /// Where the plan is written before it takes the file's place. A pipe or a device has none.
    draft: Option<PathBuf>,
}

impl PlanFile {
    /// Fails now, before any search, if the file cannot be written or is one of the `inputs`.
    pub fn new(path: &Path, inputs: &[&PathBuf]) -> Result<Self> {
        let refuse = |cause| Failure::bad_input(format!("--plan-file {}: {cause}", path.display()));
        if path.is_dir() {
            return Err(refuse("that is a folder"));
        }
        if path == Path::new("-") {
            return Err(refuse("name a file; the plan is printed in any case"));
        }
        if path.exists() && !path.is_file() {
            return Ok(Self { path: path.to_owned(), draft: None });
        }
        let is_same = |input: &&PathBuf| same_file::is_same_file(path, input).unwrap_or(false);
        if inputs.iter().filter(|input| input.is_file()).any(is_same) {
            return Err(refuse("the plan would overwrite this input"));
        }
        // A link keeps pointing at the file.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let draft = path.with_added_extension(format!("{}.tmp", std::process::id()));
        let probe = File::create_new(&draft).and_then(|_| fs::remove_file(&draft));
        let file = Self { path, draft: Some(draft) };
        probe.map_err(|error| file.failure(&error))?;
        Ok(file)
    }

    pub fn write(&self, plan: &str) -> Result<()> {
        let written = match &self.draft {
            None => fs::write(&self.path, plan),
            Some(draft) => File::create_new(draft).and_then(|mut file| {
                let moved =
                    file.write_all(plan.as_bytes()).and_then(|()| fs::rename(draft, &self.path));
                moved.inspect_err(|_| _ = fs::remove_file(draft))
            }),
        };
        written.map_err(|error| self.failure(&error))
    }

    fn failure(&self, error: &io::Error) -> Failure {
        Failure::bad_input(format!("cannot write {}: {error}", self.path.display()))
    }
}
