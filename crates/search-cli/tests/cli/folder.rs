//! A scratch folder in which to run the binary.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const ENGINES: [&str; 7] =
    ["bfs", "bidirectional", "dijkstra", "astar", "bidirectional-astar", "idastar", "iddfs"];

pub struct Folder(TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap()).with("stdin", "")
    }

    /// Adds a file. The one named `stdin` is every command's standard input.
    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_statespace"));
        command
            .args(shlex::split(line).unwrap())
            .current_dir(self.0.path())
            .env("XDG_CACHE_HOME", self.path("cache"))
            .env_remove("CLICOLOR_FORCE")
            .stdin(File::open(self.path("stdin")).unwrap());
        command
    }

    /// Runs the arguments in `line`, and checks the exit status.
    #[track_caller]
    pub fn run(&self, line: &str, status: i32) -> Ran {
        Self::finish(self.command(line), line, status)
    }

    /// The same, under the options of `ulimit` in `limit`.
    #[cfg(unix)]
    #[track_caller]
    pub fn run_under(&self, limit: &str, line: &str, status: i32) -> Ran {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("ulimit {limit} && exec \"$0\" {line}")]);
        shell.arg(env!("CARGO_BIN_EXE_statespace")).current_dir(self.0.path());
        shell.env("XDG_CACHE_HOME", self.path("cache")).env_remove("CLICOLOR_FORCE");
        Self::finish(shell, line, status)
    }

    #[track_caller]
    fn finish(mut command: Command, line: &str, status: i32) -> Ran {
        let output = command.output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        let ran = Ran { status: output.status.code().unwrap_or(-1), out, err };
        assert_eq!(ran.status, status, "{line}: {ran:?}");
        ran
    }

    #[track_caller]
    pub fn json_lines(&self, line: &str, status: i32) -> Vec<Value> {
        let out = self.run(&format!("{line} --json"), status).out;
        out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn json(&self, line: &str, status: i32) -> Value {
        let [object] = self.json_lines(line, status).try_into().expect("one object");
        object
    }

    /// Checks that `line` is bad input, with a message that has every one of `parts`.
    #[track_caller]
    pub fn refuses(&self, line: &str, parts: &[&str]) {
        let ran = self.run(line, 2);
        assert!(
            ran.out.is_empty() && parts.iter().all(|part| ran.err.contains(part)),
            "{line}: {ran:?}"
        );
    }
}

pub fn strings(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item.as_str().unwrap()).collect()
}

/// One field of each object.
pub fn column(objects: &[Value], field: &str) -> Value {
    objects.iter().map(|object| object[field].clone()).collect()
}

/// A file of the public data, quoted for a command line.
pub fn data(name: &str) -> String {
    let folder = std::env::var("STATESPACE_DATA").expect("STATESPACE_DATA names the data folder");
    shlex::try_quote(&format!("{folder}/{name}")).unwrap().into()
}
