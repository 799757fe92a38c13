//! What politeness costs beside a bare download, and what many hosts cost in memory and sockets.
//!
//! Linux only. The server is a second process, which answers on every loopback address.
//! A row's peak includes whatever the allocator has kept from the rows above it.

use std::{
    env, fs,
    io::{BufRead, BufReader},
    net::Ipv4Addr,
    process::{Command, Stdio},
    time::Duration,
};

use futures_util::{StreamExt, stream};
use hedgerow::fetch::{FetchSettings, Fetcher, Options, Origin, Request};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpSocket,
};
use url::Url;

const PAGE_BYTES: usize = 100_000;
const AT_ONCE: usize = 32;

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    if env::args().any(|argument| argument == "--serve") {
        return serve().await;
    }
    let mut server =
        Command::new(env::current_exe()?).arg("--serve").stdout(Stdio::piped()).spawn()?;
    let port = server.stdout.take().and_then(|out| BufReader::new(out).lines().next()?.ok());
    compare(&port.unwrap_or_default()).await;
    Ok(server.kill()?)
}

async fn compare(port: &str) {
    println!("client    pages   hosts   CPU ms a page  peak MB   descriptors");
    for (pages, hosts) in [(20_000, 50), (10_000, 10_000), (100_000, 100_000)] {
        let fetcher = Fetcher::new(&FetchSettings::default());
        let options = Options { delay: Duration::ZERO, ..Options::default() };
        measure("hedgerow", port, pages, hosts, |url| {
            let (fetcher, options) = (fetcher.clone(), options.clone());
            async move {
                let (origin, now) = (&Origin::Operator, jiff::Timestamp::now());
                let request =
                    Request { url: &url, options: &options, validators: None, origin, now };
                fetcher.get(request).await.unwrap().body.len()
            }
        })
        .await;
    }
    #[expect(deprecated, reason = "the product uses ring too")]
    rustls::crypto::ring::default_provider().install_default().unwrap();
    let client = reqwest::Client::new();
    measure("reqwest", port, 20_000, 50, |url| {
        let response = client.get(url).send();
        async { response.await.unwrap().bytes().await.unwrap().len() }
    })
    .await;
}

async fn measure<F>(name: &str, port: &str, pages: u32, hosts: u32, get: impl Fn(Url) -> F)
where
    F: Future<Output = usize> + Send + 'static,
{
    let url = |page| {
        let host = Ipv4Addr::from(u32::from(Ipv4Addr::LOCALHOST) + page % hosts);
        format!("http://{host}:{port}/{page}").parse().unwrap()
    };
    let (before, mut sockets) = (cpu_milliseconds(), 0);
    let downloads = stream::iter(0..pages).map(|page| tokio::spawn(get(url(page))));
    let mut downloads = downloads.buffer_unordered(AT_ONCE).enumerate();
    while let Some((done, bytes)) = downloads.next().await {
        assert_eq!(bytes.unwrap(), PAGE_BYTES);
        if done % 1000 == 999 {
            sockets = sockets.max(fs::read_dir("/proc/self/fd").unwrap().count());
        }
    }
    let cpu = (cpu_milliseconds() - before) / f64::from(pages);
    println!("{name:8} {pages:6} {hosts:7} {cpu:15.3} {:8.0} {sockets:13}", take_peak_megabytes());
}

fn cpu_milliseconds() -> f64 {
    let stat = fs::read_to_string("/proc/self/stat").unwrap();
    let ticks = stat.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<f64>().unwrap());
    ticks.sum::<f64>() * 10.0
}

fn take_peak_megabytes() -> f64 {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    fs::write("/proc/self/clear_refs", "5").unwrap();
    let kilobytes = status.split_whitespace().skip_while(|word| *word != "VmHWM:").nth(1);
    kilobytes.unwrap().parse::<f64>().unwrap() / 1024.0
}

async fn serve() -> anyhow::Result<()> {
    let answer = |body: &str| -> &'static str {
        format!("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{body}", body.len()).leak()
    };
    let robots = answer(&format!("User-agent: *\n{}", "Disallow: /staff/only/\n".repeat(10)));
    let page = answer(&"x".repeat(PAGE_BYTES));
    let socket = TcpSocket::new_v4()?;
    socket.bind_device(Some(b"lo"))?;
    socket.bind((Ipv4Addr::UNSPECIFIED, 0).into())?;
    let listener = socket.listen(1024)?;
    println!("{}", listener.local_addr()?.port());
    loop {
        let (mut stream, _) = listener.accept().await?;
        tokio::spawn(async move {
            let mut request = [0; 1024];
            while let Ok(1..) = stream.read(&mut request).await {
                let answer = if request.starts_with(b"GET /robots.txt") { robots } else { page };
                let _ = stream.write_all(answer.as_bytes()).await;
            }
        });
    }
}
