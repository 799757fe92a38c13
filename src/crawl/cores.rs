//! A thread for each core, which reads pages so that no download waits for one.
//!
//! tokio's blocking pool would pass the work around many threads, and each thread's allocator
//! keeps the memory of the largest page that it has read.

use std::{
    num::NonZeroUsize,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
        mpsc,
    },
    thread,
};

use tokio::sync::oneshot;

type CoreJob = Box<dyn FnOnce() + Send>;

/// The queue holds at most one job for each crawl under way. The threads end when it is dropped.
pub(super) struct Cores {
    queue: mpsc::Sender<CoreJob>,
    unfinished: Arc<AtomicUsize>,
}

impl Cores {
    pub fn start() -> Self {
        let (queue, jobs) = mpsc::channel::<CoreJob>();
        let (jobs, unfinished) = (Arc::new(Mutex::new(jobs)), Arc::new(AtomicUsize::new(0)));
        for _ in 0..thread::available_parallelism().map_or(1, NonZeroUsize::get) {
            let (jobs, unfinished) = (Arc::clone(&jobs), Arc::clone(&unfinished));
            let next = move || jobs.lock().ok()?.recv().ok();
            thread::spawn(move || {
                while let Some(job) = next() {
                    job();
                    unfinished.fetch_sub(1, Relaxed);
                }
            });
        }
        Self { queue, unfinished }
    }

    pub fn are_idle(&self) -> bool {
        self.unfinished.load(Relaxed) == 0
    }

    /// A panic in the work becomes the caller's, and costs no thread.
    pub async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> T {
        let (reply, answer) = oneshot::channel();
        self.unfinished.fetch_add(1, Relaxed);
        let _ = self.queue.send(Box::new(move || {
            if !reply.is_closed() {
                let _ = reply.send(catch_unwind(AssertUnwindSafe(work)));
            }
        }));
        let done = answer.await.unwrap_or_else(|gone| Err(Box::new(gone)));
        done.unwrap_or_else(|panic| resume_unwind(panic))
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn more_panics_than_threads_leave_the_threads_working() {
        let cores = Cores::start();
        for _ in 0..=thread::available_parallelism().unwrap().get() {
            let spoiled = AssertUnwindSafe(cores.run(|| panic!("a bad page"))).catch_unwind().await;
            assert_eq!(spoiled.unwrap_err().downcast_ref(), Some(&"a bad page"));
        }
        assert_eq!(cores.run(|| 2 + 2).await, 4);
    }
}
