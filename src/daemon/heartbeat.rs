//! The beat, about once a second, on which the daemon does its chores.

use std::{sync::Arc, time::Duration};

use tokio::{sync::Notify, time::timeout};
use tokio_cron_scheduler::{Job, JobScheduler, JobSchedulerError};

const EVERY_SECOND: &str = "* * * * * *";
const LONGEST_SILENCE: Duration = Duration::from_secs(3);

/// Starts the beat. Each one wakes a waiter on the result; missed beats do not pile up.
pub(super) async fn start() -> Result<Arc<Notify>, JobSchedulerError> {
    let scheduler = JobScheduler::new().await?;
    scheduler.start().await?;
    let beat = Arc::new(Notify::new());
    let listener = beat.clone();
    tokio::spawn(async move {
        if let Err(error) = relay(&scheduler, &listener).await {
            tracing::error!(%error, "the heartbeat has stopped");
        }
    });
    Ok(beat)
}

/// The scheduler follows the wall clock, and falls silent for as long as that is set back. A
/// silent job is therefore replaced.
async fn relay(scheduler: &JobScheduler, beat: &Notify) -> Result<(), JobSchedulerError> {
    let tick = Arc::new(Notify::new());
    loop {
        let ticker = tick.clone();
        let job = scheduler.add(Job::new(EVERY_SECOND, move |_, _| ticker.notify_one())?).await?;
        while timeout(LONGEST_SILENCE, tick.notified()).await.is_ok() {
            beat.notify_one();
        }
        beat.notify_one();
        scheduler.remove(&job).await?;
    }
}
