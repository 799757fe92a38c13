//! Keeps the search index close behind the events, whichever process wrote them.

use std::time::{Duration, Instant};

use crate::store::{self, Store, Writer, query::index};

const PAUSE: Duration = Duration::from_secs(1);
/// Fewer events than this are quicker to read at each search than to index one by one.
const WORTH_INDEXING: u32 = 32;

/// Runs until it is dropped.
pub(super) async fn run(writer: Writer) {
    let mut reader = None;
    loop {
        let began = Instant::now();
        let (path, store) = (writer.path().to_owned(), reader.take());
        let look = tokio::task::spawn_blocking(move || {
            let store = store.map_or_else(|| Store::open_read_only(&path), Ok)?;
            let is_behind = store.read(|db| index::is_behind_by(db, WORTH_INDEXING))?;
            Ok::<_, store::Error>((store, is_behind))
        });
        let mut has_worked = false;
        if let Ok(Ok((store, is_behind))) = look.await {
            reader = Some(store);
            // A database that cannot be written is reported by the schedule.
            has_worked =
                is_behind && matches!(writer.write(|batch| index::catch_up(batch)).await, Ok(1..));
        }
        // Crawls have the writer for at least half of the time.
        tokio::time::sleep(if has_worked { began.elapsed() } else { PAUSE }).await;
    }
}
