//! The schema's versions. `user_version` counts the migrations that a database has had.

use std::{thread, time::Duration};

use rusqlite::Connection;

use super::{Cause, Error, Store};

/// "HROW", which tells our files from other programs'.
const APPLICATION_ID: u32 = 0x4852_4f57;

/// A released migration is never edited: a change is a new one at the end.
pub(super) const ALL: &[&str] = &[
    concat!(
        include_str!("schema/sightings.sql"),
        include_str!("schema/details.sql"),
        include_str!("schema/events.sql"),
        include_str!("schema/schedule.sql"),
        include_str!("schema/views.sql"),
    ),
    concat!(
        // One file for each subject.
        include_str!("schema/v2/health.sql"),
        include_str!("schema/v2/reading.sql"),
        include_str!("schema/v2/statuses.sql"),
        include_str!("schema/v2/publishing.sql"),
        include_str!("schema/v2/edits.sql"),
        include_str!("schema/v2/held.sql"),
    ),
];

pub(super) fn migrate(store: &mut Store, migrations: &[&str]) -> Result<(), Error> {
    let found = version_of(store, migrations)?;
    use_wal(store)?;
    if found as usize == migrations.len() {
        return Ok(());
    }
    if found > 0 {
        let stamp = jiff::Timestamp::now().strftime("%Y%m%dT%H%M%S");
        let copy = store.path.with_added_extension(format!("v{found}-{stamp}.bak"));
        store.back_up(&copy)?;
        tracing::info!(backup = %copy.display(), "migrating the database");
    }
    store.write(|transaction| {
        // Another process may have got here first.
        let (_, done, _) = header(transaction)?;
        for (version, migration) in (1_u32..).zip(migrations).skip(done as usize) {
            transaction.execute_batch(migration)?;
            transaction.pragma_update(None, "user_version", version)?;
        }
        transaction.pragma_update(None, "application_id", APPLICATION_ID)
    })
}

pub(super) fn is_current(store: &Store) -> Result<bool, Error> {
    match version_of(store, ALL)? as usize {
        0 => Err(Error::new(&store.path, Cause::Missing)),
        found => Ok(found == ALL.len()),
    }
}

/// Refuses, before anything is written, a file that we do not understand.
fn version_of(store: &Store, migrations: &[&str]) -> Result<u32, Error> {
    let known = migrations.len() as u32;
    match store.read(header)? {
        (0, 0, false) => Ok(0),
        (APPLICATION_ID, found, _) if found <= known => Ok(found),
        (APPLICATION_ID, found, _) => Err(Error::new(&store.path, Cause::Newer { found, known })),
        _ => Err(Error::new(&store.path, Cause::Foreign)),
    }
}

/// The application id, the version, and whether there are any tables.
fn header(connection: &Connection) -> rusqlite::Result<(u32, u32, bool)> {
    let (id, version, has_tables): (i32, i32, bool) = connection.query_row(
        "SELECT application_id, user_version, EXISTS (SELECT 1 FROM sqlite_schema)
         FROM pragma_application_id, pragma_user_version",
        [],
        |row| row.try_into(),
    )?;
    Ok((id.cast_unsigned(), version.cast_unsigned(), has_tables))
}

/// When two processes switch a new file to WAL together, SQLite fails one without waiting.
fn use_wal(store: &Store) -> Result<(), Error> {
    let switch = || {
        store.read(|db| db.pragma_update_and_check(None, "journal_mode", "WAL", |row| row.get(0)))
    };
    let began = std::time::Instant::now();
    loop {
        match switch() {
            Err(error) if error.is_locked() && began.elapsed() < super::LOCK_WAIT => {
                thread::sleep(Duration::from_millis(10));
            }
            // Where it cannot switch, SQLite answers with the old mode and no error.
            Ok::<String, _>(mode) if mode != "wal" => {
                return Err(Error::new(&store.path, Cause::NoLog));
            }
            done => return done.map(drop),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn version(store: &Store) -> u32 {
        store.read(header).unwrap().1
    }

    #[test]
    fn a_migration_backs_up_first() {
        let folder = tempfile::tempdir().unwrap();
        let mut store = Store::open(&folder.path().join("events.db")).unwrap();
        migrate(&mut store, &[ALL, &["CREATE TABLE later (a)"]].concat()).unwrap();
        assert_eq!(version(&store) as usize, ALL.len() + 1);

        let mut files = fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path());
        let copy = files.find(|path| path.extension().unwrap() == "bak").unwrap();
        assert_eq!(version(&Store::open_read_only(&copy).unwrap()) as usize, ALL.len());
    }

    #[test]
    fn a_failed_migration_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let mut store = Store::open(&folder.path().join("events.db")).unwrap();
        let later = ["DROP TABLE alerts", "DROP TABLE no_such_table"];
        assert!(migrate(&mut store, &[ALL, &later].concat()).is_err());
        assert_eq!(version(&store) as usize, ALL.len());
        assert!(store.connection.table_exists(None, "alerts").unwrap());
    }
}
