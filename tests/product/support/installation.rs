//! A temporary folder with `sites/` and `data/`, in which the real binary runs.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Duration,
};

use rusqlite::{Connection, OpenFlags, types::ValueRef};
use serde_json::Value;
use tempfile::TempDir;

use super::Daemon;

const BINARY: &str = env!("CARGO_BIN_EXE_hedgerow");

pub struct Installation {
    folder: TempDir,
}

impl Installation {
    pub fn new() -> Self {
        let installation = Self { folder: TempDir::new().unwrap() };
        for folder in ["sites", "data"] {
            fs::create_dir(installation.path(folder)).unwrap();
        }
        installation
    }

    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(relative)
    }

    /// Writes a file whole, so that a running daemon never sees half of it.
    pub fn write(&self, relative: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let (path, draft) = (self.path(relative), self.path(".draft"));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&draft, content).unwrap();
        fs::rename(draft, &path).unwrap();
        path
    }

    /// Writes `sites/NAME.toml`, with no delay unless `settings` gives one.
    pub fn site(&self, name: &str, url: &str, settings: &str) -> PathBuf {
        let has_delay = settings.lines().any(|line| line.trim_start().starts_with("delay"));
        let delay = if has_delay { "" } else { "delay = \"0s\"\n" };
        self.write(format!("sites/{name}.toml"), format!("url = {url:?}\n{delay}{settings}\n"))
    }

    /// The binary, in this folder, in UTC, and with none of the caller's settings or proxies.
    pub fn command(&self, arguments: &[&str]) -> Command {
        self.prepared(Command::new(BINARY), arguments)
    }

    /// The same, after a line of shell such as `ulimit -f 64`.
    pub fn command_under(&self, limits: &str, arguments: &[&str]) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-ec", &format!("{limits}; exec \"$0\" \"$@\""), BINARY]);
        self.prepared(shell, arguments)
    }

    /// The same, but ended past so many megabytes of data or two minutes of CPU.
    pub fn command_within(&self, megabytes: usize, arguments: &[&str]) -> Command {
        // Stacks count as data, and each core has two threads with 2 MB.
        let stacks = 4 * std::thread::available_parallelism().map_or(1, usize::from);
        let kilobytes = (megabytes + stacks) << 10;
        self.command_under(&format!("ulimit -d {kilobytes}; ulimit -t 120; ulimit -c 0"), arguments)
    }

    fn prepared(&self, mut command: Command, arguments: &[&str]) -> Command {
        command.args(arguments).current_dir(self.folder.path()).stdin(Stdio::null());
        for (name, _) in std::env::vars_os() {
            let upper = name.to_string_lossy().to_uppercase();
            if upper.starts_with("HEDGEROW_") || upper.ends_with("_PROXY") {
                command.env_remove(name);
            }
        }
        command.env("TZ", "UTC").env_remove("NOTIFY_SOCKET");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        Output::of(&mut self.command(arguments))
    }

    /// Crawls every site, with the clock at `now`.
    pub fn crawl(&self, now: &str) -> Output {
        self.run(&["crawl", "--now", now])
    }

    pub fn crawl_within(&self, megabytes: usize, now: &str) -> Output {
        Output::of(&mut self.command_within(megabytes, &["crawl", "--now", now]))
    }

    /// Starts `hedgerow run` on a free port, and waits until it listens.
    pub fn daemon(&self, arguments: &[&str]) -> Daemon {
        Daemon::start(self.command(&[&["run"], arguments].concat()))
    }

    pub fn database(&self) -> Connection {
        let (path, flags) = (self.path("data/hedgerow.db"), OpenFlags::SQLITE_OPEN_READ_WRITE);
        let connection = Connection::open_with_flags(path, flags).unwrap();
        connection.busy_timeout(Duration::from_secs(30)).unwrap();
        connection
    }

    /// The rows as the `sqlite3` shell prints them: columns joined by `|`, and NULL as nothing.
    pub fn query(&self, sql: &str) -> Vec<String> {
        let database = self.database();
        let mut statement = database.prepare(sql).unwrap();
        let columns = statement.column_count();
        let rows = statement.query_map([], |row| {
            Ok((0..columns).map(|n| text(row.get_ref_unwrap(n))).collect::<Vec<_>>().join("|"))
        });
        rows.unwrap().map(Result::unwrap).collect()
    }
}

fn text(value: ValueRef<'_>) -> String {
    match value {
        ValueRef::Null => String::new(),
        ValueRef::Integer(number) => number.to_string(),
        ValueRef::Real(number) => number.to_string(),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => String::from_utf8_lossy(bytes).into(),
    }
}

#[derive(Debug)]
pub struct Output {
    /// `None` if a signal ended the process.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
        }
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        self.exits(0)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that the text is on standard output or standard error.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let said = format!("{}{}", self.stdout, self.stderr);
        assert!(said.contains(text), "{text:?} is not in:\n{said}");
        self
    }

    /// Standard output as JSON Lines.
    pub fn json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
