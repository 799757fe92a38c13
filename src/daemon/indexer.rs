//! Keeps the search index close behind the events, whichever process wrote them.

use std::time::{Duration, Instant};

use rusqlite::Transaction;

use crate::store::{self, Store, Writer, query::index};

const PAUSE: Duration = Duration::from_secs(1);
const LONGEST_TURN: Duration = Duration::from_millis(200);
/// Fewer events than this are quicker to read at each search than to index one by one.
const WORTH_INDEXING: u32 = 32;

/// Runs until it is dropped.
pub(super) async fn run(writer: Writer) {
    let mut reader = None;
    loop {
        let (path, store) = (writer.path().to_owned(), reader.take());
        let look = tokio::task::spawn_blocking(move || {
            let store = store.map_or_else(|| Store::open_read_only(&path), Ok)?;
            let is_behind = store.read(|db| index::is_behind_by(db, WORTH_INDEXING))?;
            Ok::<_, store::Error>((store, is_behind))
        });
        let mut rest = PAUSE;
        if let Ok(Ok((store, is_behind))) = look.await {
            reader = Some(store);
            // A database that cannot be written is reported by the schedule.
            if is_behind && let Ok(Some(took)) = writer.write(|batch| take_turn(batch)).await {
                // Crawls have the writer for at least half of the time.
                rest = took;
            }
        }
        tokio::time::sleep(rest).await;
    }
}

/// Gives how long it took, if there is more to do.
fn take_turn(transaction: &Transaction) -> rusqlite::Result<Option<Duration>> {
    let began = Instant::now();
    while index::catch_up(transaction)? > 0 {
        if began.elapsed() > LONGEST_TURN {
            return Ok(Some(began.elapsed()));
        }
    }
    Ok(None)
}
