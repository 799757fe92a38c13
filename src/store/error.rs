//! Why the database cannot be used, and what to do about it.

use std::{
    io,
    path::{Path, PathBuf},
};

use rusqlite::ErrorCode;

#[derive(Clone, Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct Error {
    path: PathBuf,
    cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Cause {
    #[error("there is no database yet; run `hedgerow crawl`, or name another with --db")]
    Missing,
    #[error("the file exists already; name a new one")]
    Exists,
    #[error("the database is locked by another process; end its transaction and try again")]
    Locked,
    #[error("the database or its folder is read-only; check their owner and permissions")]
    ReadOnly,
    #[error(
        "cannot open the database; check that it is a file, and its and its folder's permissions"
    )]
    Unopenable,
    #[error("the disk is full; free some space and try again")]
    Full,
    #[error("{0}; check that the disk is not full, over its quota or failing")]
    Disk(String),
    #[error("the database is damaged; stop any daemon, and restore a backup")]
    Damaged,
    #[error("the database was deleted or moved while in use; stop the daemon, and restore it")]
    Deleted,
    #[error("the database was replaced while in use; stop the daemon, and restore it afresh")]
    Replaced,
    #[error("the file is not a hedgerow database; name another with --db")]
    Foreign,
    #[error(
        "the database is from a newer hedgerow (schema {found}, not {known}); upgrade hedgerow"
    )]
    Newer { found: u32, known: u32 },
    #[error("the database is from an older hedgerow; run any command as its owner to migrate it")]
    Older,
    #[error("SQLite cannot keep a write-ahead log here; put the database on a local disk")]
    NoLog,
    #[error("a write was abandoned by a fault in hedgerow; please report it")]
    Panicked,
    #[error("{0}")]
    Other(String),
}

impl Error {
    pub(super) fn new(path: &Path, cause: impl Into<Cause>) -> Self {
        Self { path: path.to_owned(), cause: cause.into() }
    }

    /// Nothing has been stored yet.
    pub fn is_missing(&self) -> bool {
        self.cause == Cause::Missing
    }

    pub fn without_path(&self) -> String {
        self.cause.to_string()
    }

    pub(super) fn cause(&self) -> &Cause {
        &self.cause
    }

    /// Writing on could only lose more.
    pub(super) fn is_lasting(&self) -> bool {
        matches!(self.cause, Cause::Damaged | Cause::Deleted | Cause::Replaced)
    }

    /// The machine is at fault, and not what was to be written.
    pub(super) fn is_of_the_machine(&self) -> bool {
        !matches!(self.cause, Cause::Panicked | Cause::Other(_))
    }

    pub(super) fn is_locked(&self) -> bool {
        self.cause == Cause::Locked
    }
}

impl From<rusqlite::Error> for Cause {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Self::Locked,
            Some(ErrorCode::ReadOnly) => Self::ReadOnly,
            Some(ErrorCode::CannotOpen) => Self::Unopenable,
            Some(ErrorCode::DiskFull) => Self::Full,
            Some(ErrorCode::SystemIoFailure) => Self::Disk(error.to_string()),
            Some(ErrorCode::DatabaseCorrupt) => Self::Damaged,
            Some(ErrorCode::NotADatabase) => Self::Foreign,
            _ => Self::Other(error.to_string()),
        }
    }
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        Self::Other(format!("cannot use its folder: {error}"))
    }
}
