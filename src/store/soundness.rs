//! Whether the database is still the file that was opened, and is whole. SQLite itself goes on
//! writing to a deleted file, and finds damage only in the pages that it reads.

use std::{
    fs, io,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    time::{Duration, Instant, SystemTime},
};

use rusqlite::Connection;

use super::{Cause, Error, Store, query::summary};

/// A check reads the whole file, so the pause before it grows with the file. That keeps its share
/// of a core small at any size, and keeps it out of the way of a restart's backlog.
const BYTES_A_SECOND: u64 = 1 << 20;
/// A disk can spoil a file that nothing has written to.
const LONGEST_UNCHECKED: Duration = Duration::from_secs(24 * 60 * 60);

/// A file's device and inode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct FileId(u64, u64);

impl FileId {
    pub(super) fn of(path: &Path) -> io::Result<Self> {
        fs::metadata(path).map(|file| Self(file.dev(), file.ino()))
    }

    pub(super) fn require_at(self, path: &Path) -> Result<(), Error> {
        match Self::of(path) {
            Ok(id) if id != self => Err(Error::new(path, Cause::Replaced)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Err(Error::new(path, Cause::Deleted))
            }
            _ => Ok(()),
        }
    }
}

/// Runs `quick_check` or `integrity_check`.
pub(super) fn require_sound(connection: &Connection, check: &str) -> Result<(), Cause> {
    match connection.query_row(&format!("PRAGMA {check}(1)"), [], |row| row.get::<_, String>(0))? {
        verdict if verdict == "ok" => Ok(()),
        _ => Err(Cause::Damaged),
    }
}

impl Store {
    /// Reads every page.
    pub fn check(&self) -> Result<(), Error> {
        require_sound(&self.connection, "quick_check")
            .map_err(|cause| Error::new(&self.path, cause))
    }

    /// The log keeps its name when the database is moved or replaced. This gives its commits to
    /// the file that they belong to, so that they cannot spoil another.
    pub(super) fn empty_log_if_moved(&self) {
        if self.file.require_at(&self.path).is_err() {
            let _ = self.connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)");
        }
    }

    /// The database's own name, and the highest id that it has given to a sighting.
    fn mark(&self) -> Result<(String, i64), Error> {
        let sql = "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'sightings'";
        self.read(|db| {
            Ok((
                summary::installation(db)?,
                db.prepare_cached(sql)?.query_row([], |row| row.get(0))?,
            ))
        })
    }
}

/// Looks over a database that is in use.
pub struct Inspector {
    path: PathBuf,
    reader: Store,
    mark: (String, i64),
    /// The file's time of change at the last look, and at the last check.
    seen: Option<SystemTime>,
    checked: Option<SystemTime>,
    resting_since: Instant,
}

impl Inspector {
    pub fn new(path: &Path) -> Result<Self, Error> {
        let reader = Store::open_read_only(path)?.with_small_cache()?;
        let (path, mark) = (path.to_owned(), reader.mark()?);
        Ok(Self { path, reader, mark, seen: None, checked: None, resting_since: Instant::now() })
    }

    /// Costs next to nothing unless the file has changed. Fails only for a lasting fault.
    pub fn inspect(&mut self) -> Result<(), Error> {
        match self.find_fault() {
            // It was hedgerow's when it was opened, so its header has been overwritten.
            Err(error) if matches!(error.cause(), Cause::Foreign | Cause::Missing) => {
                Err(Error::new(&self.path, Cause::Damaged))
            }
            Err(error) if error.is_lasting() => Err(error),
            _ => Ok(()),
        }
    }

    fn find_fault(&mut self) -> Result<(), Error> {
        self.reader.file.require_at(&self.path)?;
        let file = fs::metadata(&self.path).map_err(|error| Error::new(&self.path, error))?;
        let changed_at = file.modified().ok();
        if changed_at != self.seen {
            // A connection keeps what it has read, and would not see a file copied over its own.
            self.reader = Store::open_read_only(&self.path)?.with_small_cache()?;
            self.seen = changed_at;
        }
        let mark = self.reader.mark()?;
        if mark.0 != self.mark.0 || mark.1 < self.mark.1 {
            return Err(Error::new(&self.path, Cause::Replaced));
        }
        self.mark = mark;

        let rest = match changed_at == self.checked {
            true => LONGEST_UNCHECKED,
            false => Duration::from_secs(file.len() / BYTES_A_SECOND),
        };
        if self.resting_since.elapsed() >= rest {
            self.reader.check()?;
            (self.checked, self.resting_since) = (changed_at, Instant::now());
        }
        Ok(())
    }
}
