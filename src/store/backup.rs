//! Copies of the database.

use std::{fs, path::Path};

use rusqlite::{
    Connection,
    backup::{Backup, StepResult},
};

use super::{Cause, Error, Store, soundness::require_sound};

impl Store {
    /// Copies one moment of the database, which may be in use. The copy appears whole and checked
    /// or not at all, and never replaces a file.
    pub fn back_up(&self, target: &Path) -> Result<(), Error> {
        if target.exists() {
            return Err(Error::new(target, Cause::Exists));
        }
        self.copy_to(target).map_err(|cause| match cause {
            Cause::Damaged => Error::new(&self.path, cause),
            cause => Error::new(target, cause),
        })
    }

    fn copy_to(&self, target: &Path) -> Result<(), Cause> {
        let folder = Path::new(".").join(target.parent().unwrap_or(target));
        let draft = tempfile::Builder::new()
            .permissions(fs::metadata(&self.path)?.permissions())
            .tempfile_in(&folder)?;
        let mut connection = Connection::open(draft.path())?;
        // In several steps, each write to the database would start the copy again.
        if Backup::new(&self.connection, &mut connection)?.step(-1)? != StepResult::Done {
            return Err(Cause::Locked);
        }
        // A single file, which can be read from a read-only folder.
        connection.pragma_update(None, "journal_mode", "DELETE")?;
        require_sound(&connection, "integrity_check")?;
        drop(connection);
        draft.persist_noclobber(target).map_err(|failure| failure.error)?;
        // SQLite has synced the copy, but under another name.
        Ok(fs::File::open(folder)?.sync_all()?)
    }
}
