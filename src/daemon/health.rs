//! `/healthz`: whether the daemon is doing its job. Each site's own health is `status`'s business.

use std::time::{Duration, Instant};

use axum::{Router, extract::State, http::StatusCode, routing::get};
use tokio::sync::watch::{Receiver, Sender};

use crate::store;

const LONGEST_STALL: Duration = Duration::from_secs(30);

#[derive(Clone, Default)]
pub(super) struct Liveness {
    last_beat: Sender<Option<Instant>>,
    /// What is wrong with the database. It names no path, since anyone may ask.
    trouble: Sender<Option<String>>,
}

impl Liveness {
    pub(super) fn beat(&self, fault: Option<store::Error>) {
        self.last_beat.send_replace(Some(Instant::now()));
        let trouble = fault.map(|error| error.without_path());
        self.trouble.send_if_modified(|old| std::mem::replace(old, trouble.clone()) != trouble);
    }

    pub(super) fn trouble(&self) -> Receiver<Option<String>> {
        self.trouble.subscribe()
    }

    pub(super) fn router(&self) -> Router {
        let answer = async |State(health): State<Self>| health.verdict();
        Router::new().route("/healthz", get(answer)).with_state(self.clone())
    }

    fn verdict(&self) -> (StatusCode, String) {
        let fault = match (*self.last_beat.borrow(), &*self.trouble.borrow()) {
            (None, _) => "starting\n".to_owned(),
            (Some(beat), _) if beat.elapsed() > LONGEST_STALL => "stalled\n".to_owned(),
            (_, Some(trouble)) => format!("cannot write to the database: {trouble}\n"),
            (_, None) => return (StatusCode::OK, "ok\n".to_owned()),
        };
        (StatusCode::SERVICE_UNAVAILABLE, fault)
    }
}
