//! SQLite, and all the SQL.

pub mod alerts;
mod backlog;
mod backup;
pub mod bad_files;
mod columns;
pub mod crawls;
pub mod details;
pub mod effects;
mod error;
pub mod events;
pub mod held;
pub mod histories;
mod migrations;
pub mod pages;
pub mod patterns;
pub mod pruning;
pub mod query;
pub mod renaming;
pub mod schedule;
pub mod sightings;
pub mod sites;
mod soundness;
mod writer;

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use rusqlite::{Connection, MAIN_DB, OpenFlags, Transaction, TransactionBehavior};

pub use self::{
    backlog::Backlog,
    error::Error,
    soundness::Inspector,
    writer::{Batch, Writer},
};
use self::{error::Cause, soundness::FileId};

/// How long a write waits for another process's.
const LOCK_WAIT: Duration = Duration::from_secs(15);

/// In WAL mode, NORMAL loses no commit when the process dies, and never corrupts the file.
const WRITER_PRAGMAS: &str = "PRAGMA synchronous = NORMAL;
    PRAGMA cache_size = -3072;
    PRAGMA temp_store = MEMORY;";

/// What the log shrinks to, after large commits or a reader's long transaction.
const LOG_BYTES: i64 = 8 << 20;

/// One connection to a database that has the current schema.
#[derive(Debug)]
pub struct Store {
    connection: Connection,
    path: PathBuf,
    file: FileId,
    /// The memory that the crawls of one commit may hold.
    batch_bytes: usize,
}

impl Store {
    /// Opens the database for writing, creating or migrating it as needed.
    pub fn open(path: &Path) -> Result<Self, Error> {
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder).map_err(|error| Error::new(path, error))?;
        }
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE;
        let mut store = Self::connect(path, flags)?;
        // SQLite falls back to reading in silence.
        if store.read(|connection| connection.is_readonly(MAIN_DB))? {
            return Err(Error::new(path, Cause::ReadOnly));
        }
        migrations::migrate(&mut store, migrations::ALL)?;
        store.read(|connection| connection.execute_batch(WRITER_PRAGMAS))?;
        store.let_log_shrink(true)?;
        Ok(store)
    }

    /// As [`Self::open`], for a command that has no use for a new, empty database.
    pub fn open_existing(path: &Path) -> Result<Self, Error> {
        require(path)?;
        Self::open(path)
    }

    /// Writes only to migrate an older database, and only if it may.
    pub fn open_read_only(path: &Path) -> Result<Self, Error> {
        let store = Self::open_as_it_is(path)?;
        if !migrations::is_current(&store)? {
            Self::open(path).map_err(|error| match error.cause() {
                Cause::ReadOnly | Cause::Unopenable => Error::new(path, Cause::Older),
                _ => error,
            })?;
        }
        Ok(store)
    }

    /// Never migrates, so that an older database can be backed up unchanged.
    pub fn open_as_it_is(path: &Path) -> Result<Self, Error> {
        require(path)?;
        let store = Self::connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        migrations::is_current(&store).map(|_| store)
    }

    fn connect(path: &Path, flags: OpenFlags) -> Result<Self, Error> {
        // SQLite would read a relative name such as `file:x` or `:memory:` as a command.
        let file = Path::new(".").join(path);
        let connection = Connection::open_with_flags(file, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)
            .and_then(|connection| connection.busy_timeout(LOCK_WAIT).map(|()| connection))
            .map_err(|error| Error::new(path, error))?;
        connection.set_prepared_statement_cache_capacity(96);
        let file = FileId::of(path).map_err(|error| Error::new(path, error))?;
        Ok(Self { connection, path: path.to_owned(), file, batch_bytes: 1 << 20 })
    }

    /// Spends memory on a larger cache and larger commits.
    pub fn expect_bulk(&mut self) -> Result<(), Error> {
        self.batch_bytes = 48 << 20;
        self.read(|connection| connection.pragma_update(None, "cache_size", -48 * 1024))
    }

    /// While large commits follow one another, the log would only have to grow again each time.
    fn let_log_shrink(&self, shrinks: bool) -> Result<(), Error> {
        let limit = if shrinks { LOG_BYTES } else { -1 };
        self.read(|connection| connection.pragma_update(None, "journal_size_limit", limit))
    }

    /// For a reader beside a busy writer, each of whose commits empties its cache anyway.
    pub fn with_small_cache(self) -> Result<Self, Error> {
        self.read(|connection| connection.pragma_update(None, "cache_size", -256))?;
        Ok(self)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn connection(&self) -> &Connection {
        &self.connection
    }

    /// Runs queries, and words their failure.
    pub fn read<T>(
        &self,
        queries: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, Error> {
        queries(&self.connection).map_err(|error| Error::new(&self.path, error))
    }

    /// Runs queries that all see the database as it was at one moment.
    pub fn read_at_once<T>(
        &self,
        queries: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, Error> {
        self.read(|connection| queries(&*connection.unchecked_transaction()?))
    }

    /// Runs one transaction: all of it is kept, or none.
    pub fn write<T>(
        &mut self,
        work: impl FnOnce(&Transaction) -> rusqlite::Result<T>,
    ) -> Result<T, Error> {
        self.file.require_at(&self.path)?;
        // A deferred transaction would fail at once, without waiting, if another process wrote.
        let begun = self.connection.transaction_with_behavior(TransactionBehavior::Immediate);
        let done = begun.and_then(|transaction| {
            let value = work(&transaction)?;
            transaction.commit().map(|()| value)
        });
        done.map_err(|error| Error::new(&self.path, error))
    }
}

fn require(path: &Path) -> Result<(), Error> {
    match path.try_exists() {
        Ok(true) => Ok(()),
        Ok(false) => Err(Error::new(path, Cause::Missing)),
        Err(error) => Err(Error::new(path, error)),
    }
}
