//! The one thread that writes, committing many crawls together.

use std::{
    ops::Deref,
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock, PoisonError, mpsc},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use futures_util::{FutureExt, TryFutureExt};
use jiff::Timestamp;
use rusqlite::Transaction;
use tokio::sync::oneshot;

use super::{Backlog, Cause, Error, Store, events};
use crate::merge;

/// A commit costs more than most crawls do, so a batch waits for those at work, in steps of this.
const PAUSE: Duration = Duration::from_millis(4);
/// It waits at most twice as long as the last commit took, within these bounds.
const PATIENCE: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(2)];
/// Edits are merged in one pass, with all their possible matches in memory.
const EDITS_MERGED_TOGETHER: usize = 256;

/// A write, and about how much memory it holds.
type Queued = (Box<dyn Job>, usize);

/// A handle to the writing thread. Dropping the last one finishes the writes and closes the file.
#[derive(Clone)]
pub struct Writer(Arc<Running>);

struct Running {
    path: PathBuf,
    backlog: Arc<Backlog>,
    /// Once it is set, nothing more is written.
    lasting_fault: Arc<OnceLock<Error>>,
    /// Why the last crawl could not be written, if the machine was at fault.
    crawl_fault: Mutex<Option<Error>>,
    // Fields drop in this order: the queue closes, and then the thread is waited for.
    queue: mpsc::Sender<Queued>,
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
    /// How many of those were there before this transaction, whose ids end at `newest`.
    edits: usize,
    newest: i64,
    merging: Option<(Arc<merge::Options>, Timestamp)>,
}

impl<'a> Deref for Batch<'a> {
    type Target = Transaction<'a>;

    fn deref(&self) -> &Self::Target {
        self.transaction
    }
}

impl Batch<'_> {
    /// Has these sightings merged before the commit, with those of the other writes. Even with
    /// none, new aliases and tag rules are applied.
    pub fn merge(&mut self, sightings: Vec<i64>, options: &Arc<merge::Options>, now: Timestamp) {
        self.edits += sightings.iter().filter(|&&id| id <= self.newest).count();
        self.changed.extend(sightings);
        self.merging = Some((Arc::clone(options), now));
    }

    fn merge_now(&mut self) -> rusqlite::Result<()> {
        let Some((options, now)) = self.merging.take() else { return Ok(()) };
        self.edits = 0;
        events::merge_changed(self.transaction, &std::mem::take(&mut self.changed), &options, now)
    }
}

impl Writer {
    pub fn start(mut store: Store) -> Self {
        let (queue, jobs) = mpsc::channel();
        let (path, backlog) = (store.path().to_owned(), Arc::new(Backlog::new(store.batch_bytes)));
        let lasting_fault = Arc::<OnceLock<Error>>::default();
        let (shared, fault) = (Arc::clone(&backlog), Arc::clone(&lasting_fault));
        let thread = thread::spawn(move || {
            let mut patience = PATIENCE[0];
            while let Ok(first) = jobs.recv() {
                let (batch, is_full) = gather(first, &jobs, &shared, patience);
                if let Some(fault) = fault.get() {
                    batch.into_iter().for_each(|job| job.answer(Err(fault.clone())));
                    continue;
                }
                let began = Instant::now();
                // A database that cannot be used fails the batch too.
                let _ = store.let_log_shrink(!is_full);
                if let Some(lasting) = commit_or_split(&mut store, batch) {
                    store.empty_log_if_moved();
                    let _ = fault.set(lasting);
                }
                patience = (2 * began.elapsed()).clamp(PATIENCE[0], PATIENCE[1]);
            }
        });
        Self(Arc::new(Running {
            path,
            backlog,
            lasting_fault,
            crawl_fault: Mutex::default(),
            queue,
            _thread: Joined(Some(thread)),
        }))
    }

    pub fn path(&self) -> &Path {
        &self.0.path
    }

    pub fn backlog(&self) -> &Backlog {
        &self.0.backlog
    }

    /// Why crawls are not being stored, if they are not.
    pub fn fault(&self) -> Option<Error> {
        let passing = || self.0.crawl_fault.lock().unwrap_or_else(PoisonError::into_inner).clone();
        self.0.lasting_fault.get().cloned().or_else(passing)
    }

    pub fn is_halted(&self) -> bool {
        self.0.lasting_fault.get().is_some()
    }

    /// Refuses every later write.
    pub async fn halt(&self, fault: Error) {
        // An empty write finds out whether the file has moved, and tidies up if so.
        let _ = self.write(|_| Ok(())).await;
        let _ = self.0.lasting_fault.set(fault);
    }

    /// Returns once the work is committed. If another write spoils its batch, it is run again.
    pub async fn write<T: Send + 'static>(
        &self,
        work: impl FnMut(&mut Batch<'_>) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, Error> {
        self.send(0, work).await
    }

    /// As [`Self::write`], for a crawl that holds about so much memory until then. It is in the
    /// backlog as soon as this returns.
    pub fn write_crawl<T: Send + 'static>(
        &self,
        bytes: usize,
        work: impl FnMut(&mut Batch<'_>) -> rusqlite::Result<T> + Send + 'static,
    ) -> impl Future<Output = Result<T, Error>> {
        let ticket = self.0.backlog.join(bytes);
        self.send(bytes, work).inspect(move |written| {
            drop(ticket);
            let fault = written.as_ref().err().filter(|error| error.is_of_the_machine()).cloned();
            *self.0.crawl_fault.lock().unwrap_or_else(PoisonError::into_inner) = fault;
        })
    }

    fn send<T: Send + 'static>(
        &self,
        bytes: usize,
        work: impl FnMut(&mut Batch<'_>) -> rusqlite::Result<T> + Send + 'static,
    ) -> impl Future<Output = Result<T, Error>> {
        let (reply, answer) = oneshot::channel();
        // If the thread has gone, the job is dropped here and the wait ends at once.
        let _ = self.0.queue.send((Box::new(Work { work, value: None, reply }), bytes));
        answer.unwrap_or_else(|_| Err(Error::new(self.path(), Cause::Panicked)))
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

/// Gives a batch, and whether it is full.
fn gather(
    first: Queued,
    queue: &mpsc::Receiver<Queued>,
    backlog: &Backlog,
    patience: Duration,
) -> (Vec<Box<dyn Job>>, bool) {
    let (mut jobs, mut bytes) = (vec![first.0], first.1);
    let (began, most_bytes) = (Instant::now(), backlog.batch_bytes);
    loop {
        // Even a full batch waits once, which is another process's turn to write.
        thread::sleep(PAUSE);
        let before = jobs.len();
        while bytes < most_bytes
            && let Ok((job, size)) = queue.try_recv()
        {
            jobs.push(job);
            bytes += size;
        }
        let expects_more = jobs.len() > before || bytes > 0 && backlog.expects_more();
        if !expects_more || bytes >= most_bytes || began.elapsed() > patience {
            return (jobs, bytes >= most_bytes);
        }
    }
}

/// Commits the jobs together or, if that fails, one by one, so that a bad one fails alone. Gives
/// any lasting fault.
fn commit_or_split(store: &mut Store, mut jobs: Vec<Box<dyn Job>>) -> Option<Error> {
    match commit(store, &mut jobs) {
        Err(error) if jobs.len() > 1 && !error.is_locked() && !error.is_lasting() => jobs
            .into_iter()
            .fold(None, |lasting, job| lasting.or(commit_or_split(store, vec![job]))),
        done => {
            jobs.into_iter().for_each(|job| job.answer(done.clone()));
            done.err().filter(Error::is_lasting)
        }
    }
}

fn commit(store: &mut Store, jobs: &mut [Box<dyn Job>]) -> Result<(), Error> {
    let work = |transaction: &Transaction| {
        let newest = events::newest_merged(transaction)?;
        let mut batch = Batch { transaction, changed: Vec::new(), edits: 0, newest, merging: None };
        for job in jobs {
            job.run(&mut batch)?;
            if batch.edits >= EDITS_MERGED_TOGETHER {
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
