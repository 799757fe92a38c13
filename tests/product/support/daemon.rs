//! A running `hedgerow run`, which is killed when dropped.

use std::{
    fs,
    io::{Read, Write},
    net::{SocketAddr, TcpStream},
    process::{Child, Command, Stdio},
};

use tempfile::NamedTempFile;

use super::eventually;

pub struct Daemon {
    pub address: SocketAddr,
    child: Child,
    log: NamedTempFile,
}

impl Daemon {
    /// Adds `--listen` with a free port to the command, and waits until it listens.
    pub fn start(mut command: Command) -> Self {
        // A port chosen here could be taken by another test before the daemon binds it.
        let address = SocketAddr::from(([127, 0, 0, 1], 0));
        let log = NamedTempFile::new().unwrap();
        command.args(["--listen", &address.to_string()]);
        let child = command.stdout(Stdio::null()).stderr(log.reopen().unwrap()).spawn().unwrap();
        let mut daemon = Self { address, child, log };
        eventually("the daemon listens", || {
            assert!(daemon.child.try_wait().unwrap().is_none(), "the daemon has exited");
            let log = daemon.log();
            let port = log.split_once("running").and_then(|(_, rest)| {
                rest.split_once("http://127.0.0.1:")?.1.split_once('/')?.0.parse().ok()
            });
            port.map(|port| daemon.address.set_port(port)).is_some()
        });
        daemon
    }

    /// Standard error so far.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.log.path()).unwrap()).into()
    }

    /// The status and body of one of its web pages.
    pub fn get(&self, path: &str) -> (u16, String) {
        let (status, _, body) = self.request("GET", path, &format!("Host: {}", self.address));
        (status, body)
    }

    /// The status, head and body of the answer to a request with these lines of headers.
    pub fn request(&self, method: &str, path: &str, headers: &str) -> (u16, String, String) {
        request(self.address, method, path, headers)
    }

    /// Sends a signal, such as "HUP".
    pub fn signal(&self, name: &str) {
        let script = format!("kill -s {name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
    }

    /// Sends SIGTERM, asserts a clean exit, and gives the log.
    pub fn stop(mut self) -> String {
        self.signal("TERM");
        eventually("the daemon stops", || self.child.try_wait().unwrap().is_some());
        assert_eq!(self.child.wait().unwrap().code(), Some(0));
        self.log()
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
        if std::thread::panicking() {
            eprintln!("The daemon's log:\n{}", self.log());
        }
    }
}

/// As [`Daemon::request`], of any server.
pub fn request(
    address: SocketAddr,
    method: &str,
    path: &str,
    headers: &str,
) -> (u16, String, String) {
    let mut stream = TcpStream::connect(address).unwrap();
    let request = format!("{method} {path} HTTP/1.0\r\n{headers}\r\n\r\n");
    stream.write_all(request.as_bytes()).unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    let (head, body) = answer.split_once("\r\n\r\n").unwrap();
    (head.split(' ').nth(1).unwrap().parse().unwrap(), head.to_owned(), body.to_owned())
}
