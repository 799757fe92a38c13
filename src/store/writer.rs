//! The one thread that writes, committing many crawls together.

use std::{
    ops::Deref,
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
    sync::{Arc, mpsc},
    thread::{self, JoinHandle},
    time::Duration,
};

use jiff::Timestamp;
use rusqlite::Transaction;
use tokio::sync::oneshot;

use super::{Cause, Error, Store, events::merge_changed};
use crate::merge;

/// How long the first write of a batch waits for company. A commit costs more than most crawls.
const LINGER: Duration = Duration::from_millis(8);
/// Keeps a transaction short enough for another process to get its turn.
const LARGEST_BATCH: usize = 512;
/// A merge holds every possible match of its sightings in memory, so a large batch has several.
const MERGED_TOGETHER: usize = 100;

/// A handle to the writing thread. Dropping the last one finishes the writes and closes the file.
#[derive(Clone)]
pub struct Writer(Arc<Running>);

struct Running {
    path: PathBuf,
    /// Each write that is under way holds a clone.
    ticket: Arc<()>,
    // Fields drop in this order: the queue closes, and then the thread is waited for.
    queue: mpsc::Sender<Box<dyn Job>>,
    _thread: Joined,
}

struct Joined(Option<JoinHandle<()>>);

impl Drop for Joined {
    fn drop(&mut self) {
        if let Some(thread) = self.0.take() {
            let _ = thread.join();
        }
    }
}

/// The transaction that several writes share.
pub struct Batch<'a> {
    transaction: &'a Transaction<'a>,
    changed: Vec<i64>,
    merging: Option<(Arc<merge::Options>, Timestamp)>,
}

impl<'a> Deref for Batch<'a> {
    type Target = Transaction<'a>;

    fn deref(&self) -> &Self::Target {
        self.transaction
    }
}

impl Batch<'_> {
    /// Has these sightings merged before the commit, with those of the other writes.
    pub fn merge(&mut self, sightings: Vec<i64>, options: &Arc<merge::Options>, now: Timestamp) {
        if !sightings.is_empty() {
            self.changed.extend(sightings);
            self.merging = Some((Arc::clone(options), now));
        }
    }

    fn merge_now(&mut self) -> rusqlite::Result<()> {
        let Some((options, now)) = self.merging.take() else { return Ok(()) };
        merge_changed(self.transaction, &std::mem::take(&mut self.changed), &options, now)
    }
}

impl Writer {
    pub fn start(mut store: Store) -> Self {
        let (queue, jobs) = mpsc::channel::<Box<dyn Job>>();
        let path = store.path().to_owned();
        let thread = thread::spawn(move || {
            while let Ok(first) = jobs.recv() {
                thread::sleep(LINGER);
                let batch = [first].into_iter().chain(jobs.try_iter()).take(LARGEST_BATCH);
                settle(&mut store, batch.collect());
            }
        });
        Self(Arc::new(Running {
            path,
            ticket: Arc::default(),
            queue,
            _thread: Joined(Some(thread)),
        }))
    }

    pub fn path(&self) -> &Path {
        &self.0.path
    }

    pub fn is_idle(&self) -> bool {
        Arc::strong_count(&self.0.ticket) == 1
    }

    /// Returns once the work is committed. If another write spoils its batch, it is run again.
    pub async fn write<T: Send + 'static>(
        &self,
        work: impl FnMut(&mut Batch<'_>) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, Error> {
        let _ticket = Arc::clone(&self.0.ticket);
        let (reply, answer) = oneshot::channel();
        // If the thread has gone, the job is dropped here and the wait ends at once.
        let _ = self.0.queue.send(Box::new(Work { work, value: None, reply }));
        answer.await.unwrap_or_else(|_| Err(Error::new(self.path(), Cause::Panicked)))
    }
}

trait Job: Send {
    fn run(&mut self, batch: &mut Batch<'_>) -> rusqlite::Result<()>;
    fn answer(self: Box<Self>, commit: Result<(), Error>);
}

struct Work<F, T> {
    work: F,
    value: Option<T>,
    reply: oneshot::Sender<Result<T, Error>>,
}

impl<F: FnMut(&mut Batch<'_>) -> rusqlite::Result<T> + Send, T: Send> Job for Work<F, T> {
    fn run(&mut self, batch: &mut Batch<'_>) -> rusqlite::Result<()> {
        self.value = Some((self.work)(batch)?);
        Ok(())
    }

    fn answer(self: Box<Self>, commit: Result<(), Error>) {
        let Self { value, reply, .. } = *self;
        if let Some(answer) = commit.map(|()| value).transpose() {
            let _ = reply.send(answer);
        }
    }
}

/// Commits the jobs together or, if that fails, one by one, so that a bad one fails alone.
fn settle(store: &mut Store, mut jobs: Vec<Box<dyn Job>>) {
    match commit(store, &mut jobs) {
        Err(error) if jobs.len() > 1 && !error.is_locked() => {
            for job in jobs {
                let mut alone = [job];
                let done = commit(store, &mut alone);
                let [job] = alone;
                job.answer(done);
            }
        }
        done => jobs.into_iter().for_each(|job| job.answer(done.clone())),
    }
}

fn commit(store: &mut Store, jobs: &mut [Box<dyn Job>]) -> Result<(), Error> {
    let work = |transaction: &Transaction| {
        let mut batch = Batch { transaction, changed: Vec::new(), merging: None };
        for job in jobs {
            job.run(&mut batch)?;
            if batch.changed.len() >= MERGED_TOGETHER {
                batch.merge_now()?;
            }
        }
        batch.merge_now()
    };
    // Unwinding drops the transaction, which rolls it back.
    catch_unwind(AssertUnwindSafe(|| store.write(work)))
        .unwrap_or_else(|_| Err(Error::new(store.path(), Cause::Panicked)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_bad_write_fails_alone_and_leaves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let writer = Writer::start(Store::open(&folder.path().join("events.db")).unwrap());
        let add = |name: &'static str| {
            writer.write(move |batch| {
                batch.execute("INSERT INTO sites (name, timezone) VALUES (?, 'UTC')", [name])?;
                assert_ne!(name, "panics");
                batch.execute_batch(if name == "fails" { "nonsense" } else { "" })
            })
        };
        let done = tokio::join!(add("first"), add("panics"), add("fails"), add("last"));
        assert!(matches!(done, (Ok(()), Err(_), Err(_), Ok(()))), "{done:?}");
        let names = writer.write(|batch| {
            batch.query_row("SELECT group_concat(name) FROM sites", [], |row| row.get(0))
        });
        assert_eq!(names.await.ok(), Some("first,last".to_owned()));
    }
}
