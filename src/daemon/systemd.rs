//! What the daemon tells systemd. Without systemd, none of this does anything.

use std::{
    env,
    ffi::OsStr,
    io,
    os::unix::net::{SocketAddr, UnixDatagram},
};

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
    let Some(socket) = env::var_os("NOTIFY_SOCKET") else { return };
    let message: String = states.iter().map(|state| format!("{state}\n")).collect();
    let send = |address| UnixDatagram::unbound()?.send_to_addr(message.as_bytes(), &address);
    if let Err(error) = address_of(&socket).and_then(send) {
        tracing::debug!(%error, "cannot notify systemd");
    }
}

/// sd_notify(3) gives a leading `@` to an abstract socket, which the crate would take for a path.
fn address_of(socket: &OsStr) -> io::Result<SocketAddr> {
    #[cfg(target_os = "linux")]
    if let Some(name) = socket.as_encoded_bytes().strip_prefix(b"@") {
        use std::os::linux::net::SocketAddrExt;
        return SocketAddr::from_abstract_name(name);
    }
    SocketAddr::from_pathname(socket)
}
