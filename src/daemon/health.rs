//! `/healthz`: whether the daemon is doing its job. Each site's own health is `status`'s business.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use axum::{Router, extract::State, http::StatusCode, routing::get};

const LONGEST_STALL: Duration = Duration::from_secs(30);

#[derive(Clone, Default)]
pub(super) struct Health(Arc<Mutex<Pulse>>);

#[derive(Default)]
struct Pulse {
    last_beat: Option<Instant>,
    cannot_write: bool,
}

impl Health {
    pub(super) fn beat(&self) {
        self.pulse().last_beat = Some(Instant::now());
    }

    pub(super) fn set_writable(&self, is_writable: bool) {
        self.pulse().cannot_write = !is_writable;
    }

    pub(super) fn router(&self) -> Router {
        let answer = async |State(health): State<Self>| health.verdict();
        Router::new().route("/healthz", get(answer)).with_state(self.clone())
    }

    fn verdict(&self) -> (StatusCode, &'static str) {
        let fault = match *self.pulse() {
            Pulse { last_beat: None, .. } => "starting\n",
            Pulse { last_beat: Some(beat), .. } if beat.elapsed() > LONGEST_STALL => "stalled\n",
            Pulse { cannot_write: true, .. } => "cannot write to the database\n",
            Pulse { .. } => return (StatusCode::OK, "ok\n"),
        };
        (StatusCode::SERVICE_UNAVAILABLE, fault)
    }

    fn pulse(&self) -> MutexGuard<'_, Pulse> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
