//! One daemon to a database. The lock's file holds the daemon's process id, and then any trouble
//! that it has with the database, which the database itself could not hold.

use std::{
    fs::{self, File, TryLockError},
    os::unix::fs::FileExt,
    path::{Path, PathBuf},
};

use anyhow::{Context, bail};

/// Held until it is dropped or the process ends, however it ends, so it is never stale.
///
/// The lock is on a file of its own: closing any descriptor of the database would drop the locks
/// that SQLite holds on it.
pub(super) struct Lock {
    db: PathBuf,
    path: PathBuf,
    file: File,
}

impl Lock {
    pub(super) fn claim(db: &Path) -> anyhow::Result<Self> {
        let path = path_beside(db);
        let cannot = || format!("cannot write beside the database, at {}", path.display());
        path.parent().map_or(Ok(()), fs::create_dir_all).with_context(cannot)?;
        let file = File::options()
            .create(true)
            .write(true)
            .truncate(false)
            .open(&path)
            .with_context(cannot)?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::Error(error)) => return Err(error).with_context(cannot),
            Err(TryLockError::WouldBlock) => bail!(
                "another daemon (process {}) is already running on {}; stop it, or give another --db",
                fs::read_to_string(&path).unwrap_or_default().lines().next().unwrap_or_default(),
                db.display(),
            ),
        }
        let mut lock = Self { db: db.to_owned(), path: path.clone(), file };
        lock.note(None).with_context(cannot)?;
        Ok(lock)
    }

    pub(super) fn note(&mut self, trouble: Option<&str>) -> anyhow::Result<()> {
        if trouble.is_some() && !self.path.exists() {
            // It was deleted along with the database.
            *self = Self::claim(&self.db)?;
        }
        // Written over the old text, so that it needs no new room on a full disk.
        let text = format!("{}\n{}", std::process::id(), trouble.unwrap_or_default());
        self.file.write_all_at(text.as_bytes(), 0)?;
        Ok(self.file.set_len(text.len() as u64)?)
    }
}

/// What a running daemon has found wrong with its database.
pub fn database_trouble(db: &Path) -> Option<String> {
    let path = path_beside(db);
    let text = fs::read_to_string(&path).ok()?;
    let (_, trouble) = text.split_once('\n').filter(|(_, trouble)| !trouble.is_empty())?;
    let is_running = File::open(path).ok()?.try_lock_shared().is_err();
    is_running.then(|| trouble.to_owned())
}

fn path_beside(db: &Path) -> PathBuf {
    db.canonicalize().unwrap_or_else(|_| db.to_owned()).with_added_extension("lock")
}
