//! Converts each document in a process of its own.
//!
//! A small file can unpack to gigabytes or send a parser round in circles. A thread can be neither
//! capped nor stopped, but a process can, so such a file fails only its own site.

use std::{
    io,
    num::NonZeroUsize,
    os::unix::process::ExitStatusExt,
    path::PathBuf,
    process::{Output, Stdio},
    sync::LazyLock,
    thread,
    time::Duration,
};

use rustix::process::{Resource, Rlimit, Signal, setrlimit};
use tokio::{io::AsyncWriteExt, process::Command, sync::Semaphore, time::timeout};

use super::{DocumentFormat, Error};

const MOST_MEMORY_MEGABYTES: u64 = 512;
const MOST_SECONDS: u64 = 30;
/// These come from outside, and say nothing of the document.
const STOPS: [Signal; 3] = [Signal::INT, Signal::TERM, Signal::KILL];

static TURNS: LazyLock<Semaphore> =
    LazyLock::new(|| Semaphore::new(thread::available_parallelism().map_or(1, NonZeroUsize::get)));

/// The document as HTML, or why it cannot be read.
pub async fn convert(format: DocumentFormat, bytes: &[u8]) -> Result<Vec<u8>, String> {
    super::check_size(bytes).map_err(|error| error.to_string())?;
    let _turn = TURNS.acquire().await;
    let output = timeout(Duration::from_secs(MOST_SECONDS), run(bytes))
        .await
        .map_err(|_| format!("it is {format} that takes more than {MOST_SECONDS} s to read"))?
        .map_err(|error| format!("cannot start the process that reads documents: {error}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    if output.status.success() {
        Ok(output.stdout)
    } else if let Some(reason) = complaint.strip_prefix("error: ") {
        Err(reason.trim_end().to_owned())
    } else if complaint.contains("memory allocation") {
        Err(format!("it is {format} that takes more than {MOST_MEMORY_MEGABYTES} MB to read"))
    } else if output
        .status
        .signal()
        .is_some_and(|signal| STOPS.iter().any(|it| it.as_raw() == signal))
    {
        Err(format!("the process that reads documents was stopped ({})", output.status))
    } else {
        tracing::debug!(status = %output.status, %complaint, "the converter crashed");
        Err(Error::Damaged(format).to_string())
    }
}

async fn run(bytes: &[u8]) -> io::Result<Output> {
    let mut child = Command::new(this_program()?)
        .args(["convert", "--stdin"])
        .env_clear()
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .kill_on_drop(true)
        .spawn()?;
    if let Some(mut input) = child.stdin.take() {
        // If the child stops reading, its exit status says why.
        let _ = input.write_all(bytes).await;
    }
    child.wait_with_output().await
}

/// On Linux this name still leads to the running program after an upgrade has replaced its file.
fn this_program() -> io::Result<PathBuf> {
    if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { std::env::current_exe() }
}

/// The child's side. It caps its own time too, in case its parent is killed.
pub fn convert_here(bytes: Vec<u8>) -> Result<String, Error> {
    let caps = [
        (Resource::Data, MOST_MEMORY_MEGABYTES << 20),
        (Resource::Cpu, MOST_SECONDS + 1),
        (Resource::Core, 0),
    ];
    for (resource, cap) in caps {
        // This is refused where the limit is already lower.
        let _ = setrlimit(resource, Rlimit { current: Some(cap), maximum: Some(cap) });
    }
    super::convert(bytes)
}
