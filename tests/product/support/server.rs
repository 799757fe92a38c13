//! A loopback HTTP server whose answers can be changed at any time, and which keeps its requests.

use std::{
    collections::HashMap,
    io::{self, BufRead, BufReader, Read, Write},
    net::{SocketAddr, TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
    time::Instant,
};

type Handler = Arc<dyn Fn(&Received) -> Reply + Send + Sync>;
type Script = Arc<dyn Fn(&mut TcpStream) -> io::Result<()> + Send + Sync>;

/// Answers 404 for any path that it has not been given, `/robots.txt` included.
pub struct Server {
    pub address: SocketAddr,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    routes: HashMap<String, Handler>,
    received: Vec<Received>,
    connections: usize,
}

#[derive(Clone, Debug)]
pub struct Received {
    pub method: String,
    /// With its query.
    pub path: String,
    pub body: String,
    pub at: Instant,
    headers: HashMap<String, String>,
}

#[derive(Clone)]
pub struct Reply {
    status: u16,
    headers: Vec<(String, String)>,
    body: Vec<u8>,
    script: Option<Script>,
}

impl Server {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { address: listener.local_addr().unwrap(), state: Arc::default() };
        let state = Arc::downgrade(&server.state);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let Some(state) = state.upgrade() else { return };
                state.lock().unwrap().connections += 1;
                thread::spawn(move || converse(stream, &state));
            }
        });
        server
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    /// Serves a page as HTML, and gives its URL.
    pub fn page(&self, path: &str, body: impl AsRef<[u8]>) -> String {
        self.reply(path, Reply::ok(body))
    }

    pub fn reply(&self, path: &str, reply: Reply) -> String {
        self.handle(path, move |_| reply.clone())
    }

    /// A request goes to the route for its path and query, or else its path, or else `*`.
    pub fn handle(
        &self,
        path: &str,
        handler: impl Fn(&Received) -> Reply + Send + Sync + 'static,
    ) -> String {
        self.state.lock().unwrap().routes.insert(path.to_owned(), Arc::new(handler));
        self.url(path)
    }

    pub fn requests(&self) -> Vec<Received> {
        self.state.lock().unwrap().received.clone()
    }

    /// The paths requested so far, in order, without `/robots.txt`.
    pub fn paths(&self) -> Vec<String> {
        let paths = self.requests().into_iter().map(|request| request.path);
        paths.filter(|path| path != "/robots.txt").collect()
    }

    pub fn hits(&self, path: &str) -> usize {
        self.requests().iter().filter(|request| request.path == path).count()
    }

    pub fn connections(&self) -> usize {
        self.state.lock().unwrap().connections
    }
}

fn converse(mut stream: TcpStream, state: &Mutex<State>) -> Option<()> {
    let mut reader = BufReader::new(stream.try_clone().ok()?);
    loop {
        let request = Received::read(&mut reader)?;
        let handler = {
            let mut state = state.lock().unwrap();
            state.received.push(request.clone());
            let routes = [&*request.path, request.path.split('?').next()?, "*"];
            routes.iter().find_map(|route| state.routes.get(*route).cloned())
        };
        let reply = handler.map_or_else(|| Reply::status(404), |handler| handler(&request));
        if let Some(script) = &reply.script {
            return script(&mut stream).ok();
        }
        stream.write_all(&reply.bytes()).ok()?;
    }
}

impl Received {
    /// By its name in lower case.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(String::as_str)
    }

    fn read(reader: &mut BufReader<TcpStream>) -> Option<Self> {
        // Anything else is a TLS handshake.
        reader.fill_buf().ok()?.first().filter(|byte| byte.is_ascii_uppercase())?;
        let mut lines = reader.lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let first = lines.next()?;
        let mut words = first.split(' ').map(str::to_owned);
        let headers: HashMap<_, _> = lines
            .filter_map(|line| {
                let (name, value) = line.split_once(':')?;
                Some((name.to_lowercase(), value.trim().to_owned()))
            })
            .collect();
        let length = headers.get("content-length").map_or(0, |length| length.parse().unwrap());
        let mut body = String::new();
        reader.take(length).read_to_string(&mut body).ok()?;
        Some(Self { method: words.next()?, path: words.next()?, body, at: Instant::now(), headers })
    }
}

impl Reply {
    /// 200, as `text/html` unless a header says otherwise.
    pub fn ok(body: impl AsRef<[u8]>) -> Self {
        Self::status(200).body(body)
    }

    pub fn status(status: u16) -> Self {
        Self { status, headers: Vec::new(), body: Vec::new(), script: None }
    }

    pub fn redirect(location: &str) -> Self {
        Self::status(302).header("Location", location)
    }

    /// Leaves the whole answer, status line and all, to `script`, and then hangs up.
    pub fn raw(script: impl Fn(&mut TcpStream) -> io::Result<()> + Send + Sync + 'static) -> Self {
        Self { script: Some(Arc::new(script)), ..Self::status(200) }
    }

    /// Says nothing until the client gives up.
    pub fn hang() -> Self {
        Self::raw(|stream| stream.read(&mut [0]).map(drop))
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.to_owned(), value.to_owned()));
        self
    }

    pub fn body(self, body: impl AsRef<[u8]>) -> Self {
        Self { body: body.as_ref().to_vec(), ..self }
    }

    fn bytes(&self) -> Vec<u8> {
        let mut head =
            format!("HTTP/1.1 {} \r\nContent-Length: {}\r\n", self.status, self.body.len());
        if !self.headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("content-type")) {
            head += "Content-Type: text/html\r\n";
        }
        head.extend(self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")));
        [head.as_bytes(), b"\r\n", &self.body].concat()
    }
}
