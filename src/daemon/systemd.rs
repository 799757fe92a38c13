//! What the daemon tells systemd. Without systemd, none of this does anything.

use sd_notify::NotifyState;

pub(super) fn ready(sites: usize) {
    tell(&[NotifyState::Ready, NotifyState::Status(&format!("Sites: {sites}"))]);
}

pub(super) fn reloading() {
    if let Ok(now) = NotifyState::monotonic_usec_now() {
        tell(&[NotifyState::Reloading, now]);
    }
}

pub(super) fn alive(sites: usize, crawling: usize) {
    let status = format!("Sites: {sites}, of which {crawling} being crawled");
    tell(&[NotifyState::Watchdog, NotifyState::Status(&status)]);
}

pub(super) fn stopping() {
    tell(&[NotifyState::Stopping]);
}

fn tell(states: &[NotifyState<'_>]) {
    if let Err(error) = sd_notify::notify(states) {
        tracing::debug!(%error, "cannot notify systemd");
    }
}
