//! One daemon to a database.

use std::{
    fs::{self, File, TryLockError},
    io::Write,
    path::Path,
};

use anyhow::{Context, bail};

/// Held until the file is dropped or the process ends, however it ends, so it is never stale.
///
/// The lock is on a file of its own: closing any descriptor of the database would drop the locks
/// that SQLite holds on it.
pub(super) fn claim(db: &Path) -> anyhow::Result<File> {
    let real = db.canonicalize().unwrap_or_else(|_| db.to_owned());
    let path = real.with_added_extension("lock");
    let cannot = || format!("cannot write beside the database, at {}", path.display());
    path.parent().map_or(Ok(()), fs::create_dir_all).with_context(cannot)?;
    let mut file = File::options().create(true).append(true).open(&path).with_context(cannot)?;
    match file.try_lock() {
        Ok(()) => {}
        Err(TryLockError::Error(error)) => return Err(error).with_context(cannot),
        Err(TryLockError::WouldBlock) => bail!(
            "another daemon (process {}) is already running on {}; stop it, or give another --db",
            fs::read_to_string(&path).unwrap_or_default().trim(),
            db.display(),
        ),
    }
    file.set_len(0).and_then(|()| writeln!(file, "{}", std::process::id())).with_context(cannot)?;
    Ok(file)
}
