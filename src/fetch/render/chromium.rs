//! A Chromium process of our own.

use std::{
    env,
    fs::{self, File, Permissions},
    io,
    os::unix::fs::{MetadataExt, PermissionsExt, chown},
    path::{Path, PathBuf},
    process::Stdio,
    thread::sleep,
    time::Duration,
};

use tempfile::{Builder, TempDir};
use tokio::process::{Child, Command};

use super::devtools::DevTools;
use crate::fetch::{Error, FetchSettings};

const PROGRAMS: [&str; 5] = [
    "chromium",
    "chromium-browser",
    "chromium-headless-shell",
    "google-chrome",
    "google-chrome-stable",
];

const FLAGS: [&str; 16] = [
    "--headless",
    // Unlike a port, a pipe is closed to other users, and Chromium exits when we do.
    "--remote-debugging-pipe",
    "--no-startup-window",
    "--no-first-run",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-extensions",
    "--disable-breakpad",
    "--js-flags=--max-old-space-size=512",
    // The rest keep it off the network.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
];

/// Chromium wants its pipes as descriptors 3 and 4, which takes a shell or `unsafe`.
const WITH_PIPES: &str = r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null"#;

const LOG: &str = "log";

const NOBODY: u32 = 65534;

/// What stands between a page's scripts and this machine.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Confinement {
    Sandbox,
    /// Chromium will not start its sandbox as root.
    SandboxAsNobody,
    None,
}

impl Confinement {
    fn of(settings: &FetchSettings) -> Self {
        let is_root = || {
            tempfile::tempfile().and_then(|file| file.metadata()).is_ok_and(|own| own.uid() == 0)
        };
        match settings.browser_without_sandbox {
            true => Self::None,
            false if is_root() => Self::SandboxAsNobody,
            false => Self::Sandbox,
        }
    }

    /// What to try if Chromium does not start under it.
    fn remedy(self) -> &'static str {
        match self {
            Self::None => "",
            _ if env::var_os("NOTIFY_SOCKET").is_some() => {
                "; under systemd, install rendering.conf as operating.md says"
            }
            Self::Sandbox => {
                "; its sandbox needs user namespaces, and `browser_without_sandbox = true` does \
                 without one"
            }
            Self::SandboxAsNobody => {
                "; under root it runs as `nobody`, its sandbox needs user namespaces, and \
                 `browser_without_sandbox = true` does without both"
            }
        }
    }
}

/// Killed, and its files removed, when dropped.
pub(super) struct Chromium {
    child: Child,
    home: TempDir,
    confinement: Confinement,
}

impl Chromium {
    pub(super) fn start(settings: &FetchSettings) -> Result<(DevTools, Self), Error> {
        let (program, confinement) =
            (find(settings.browser.as_deref())?, Confinement::of(settings));
        Self::spawn(&program, confinement).map_err(|error| {
            let (program, remedy) = (program.display(), confinement.remedy());
            Error::other(format!("cannot start {program}: {error}{remedy}"))
        })
    }

    fn spawn(program: &Path, confinement: Confinement) -> io::Result<(DevTools, Self)> {
        let home = Builder::new()
            .prefix("hedgerow-")
            .permissions(Permissions::from_mode(0o700))
            .tempdir()?;
        let mut command = Command::new("/bin/sh");
        command.args(["-c", WITH_PIPES]).arg(program).args(FLAGS);
        command.arg(format!("--user-data-dir={}", home.path().join("profile").display()));
        match confinement {
            Confinement::Sandbox => &mut command,
            Confinement::SandboxAsNobody => {
                chown(home.path(), Some(NOBODY), Some(NOBODY))?;
                command.uid(NOBODY).gid(NOBODY)
            }
            Confinement::None => command.arg("--no-sandbox"),
        };
        // Our environment holds the sites' secrets.
        let harmless = ["PATH", "TZ", "LANG", "LD_LIBRARY_PATH"];
        command
            .env_clear()
            .envs(harmless.iter().filter_map(|name| Some((name, env::var_os(name)?))));
        command.env("HOME", home.path()).env("TMPDIR", home.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.stderr(File::create(home.path().join(LOG))?).spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (input, output) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        Ok((DevTools::over_pipes(input, output), Self { child, home, confinement }))
    }

    pub(super) fn why_it_stopped(&self) -> Error {
        let log = fs::read_to_string(self.home.path().join(LOG)).unwrap_or_default();
        let cause = match log.to_lowercase().contains("sandbox") {
            true => "it cannot set up its sandbox",
            false => log.lines().last().unwrap_or("it gave no reason"),
        };
        let remedy = self.confinement.remedy();
        Error::other(format!(
            "the browser stopped as it started ({cause}){remedy}; `browser` can also name one that runs elsewhere"
        ))
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        let _ = self.child.start_kill();
        // Its helper processes may write for a moment longer.
        for _ in 0..10 {
            if fs::remove_dir_all(self.home.path()).is_ok() {
                break;
            }
            sleep(Duration::from_millis(10));
        }
    }
}

fn find(chosen: Option<&str>) -> Result<PathBuf, Error> {
    let path = env::var_os("PATH").unwrap_or_default();
    let locate = |name: &str| match name.contains('/') {
        true => Some(PathBuf::from(name)).filter(|file| file.is_file()),
        false => {
            env::split_paths(&path).map(|folder| folder.join(name)).find(|file| file.is_file())
        }
    };
    match chosen {
        Some(name) => locate(name).ok_or(format!("`browser` names {name}, which is not there")),
        None => PROGRAMS.into_iter().find_map(locate).ok_or_else(|| {
            "`render` needs Chromium; install it, or set `browser` in hedgerow.toml".to_owned()
        }),
    }
    .map_err(Error::other)
}
