//! The guard as it applies to a public page. No test can be served from a public address, so these
//! begin from a response that says it was, and watch a loopback socket for any sign of a request.

use std::net::TcpListener;

use jiff::Timestamp;
use url::Url;

use crate::fetch::{
    Error, ErrorKind, FetchSettings, Fetcher, Options, Origin, Request, Response, guard::Network,
};

struct Watch(TcpListener);

impl Watch {
    fn start() -> Self {
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        tcp.set_nonblocking(true).unwrap();
        Self(tcp)
    }

    fn url(&self, host: &str) -> Url {
        format!("http://{host}:{}/", self.0.local_addr().unwrap().port()).parse().unwrap()
    }

    fn assert_untouched(&self) {
        assert!(self.0.accept().is_err(), "a connection was made");
    }
}

/// Allowing the hosts leaves the address as the only ground for refusal.
fn options() -> Options {
    toml::from_str("allow_hosts = ['127.0.0.1', 'localhost']\ndelay = '0s'\nwait = '1s'").unwrap()
}

fn public(url: &Url) -> Origin {
    Origin::Operator.onward(url, url, Network::Public)
}

async fn render(url: &Url, html: String) -> Result<String, Error> {
    let page = Response {
        has_moved: false,
        url: url.clone(),
        not_modified: false,
        body: html.into(),
        charset: None,
        validators: None,
        links: public(url),
        headers: None,
    };
    let (options, origin, now) = (&options(), &Origin::Operator, Timestamp::now());
    let request = Request { url, options, validators: None, origin, now };
    let rendered = Fetcher::new(&FetchSettings::default()).render(page, request).await?;
    Ok(String::from_utf8(rendered.body).unwrap())
}

#[tokio::test]
async fn a_public_pages_links_reach_no_private_address_or_file() {
    let (watch, file) = (Watch::start(), tempfile::NamedTempFile::new().unwrap());
    let fetcher = Fetcher::new(&FetchSettings::default());
    // The page's own name, too, may have come to mean a private address.
    let origin = &public(&watch.url("localhost"));
    let file = Url::from_file_path(file.path()).unwrap();
    for url in &[watch.url("127.0.0.1"), watch.url("localhost"), file] {
        let (options, now) = (&options(), Timestamp::now());
        let outcome = fetcher.get(Request { url, options, validators: None, origin, now }).await;
        assert_eq!(outcome.unwrap_err().kind, ErrorKind::Forbidden, "{url}");
    }
    watch.assert_untouched();
}

#[tokio::test]
async fn a_public_pages_scripts_reach_no_private_address() {
    let watch = Watch::start();
    let html = r#"<link rel=preconnect href=TARGET><link rel=prefetch href=TARGET>
        <link rel=stylesheet href=TARGET><img src=TARGET><iframe src=TARGET></iframe>
        <script src=TARGET></script><body><script>
        fetch('TARGET'); fetch('/own'); navigator.sendBeacon('TARGET'); new EventSource('TARGET');
        new WebSocket('TARGET'.replace('http', 'ws')); open('TARGET');
        const code = URL.createObjectURL(new Blob(["fetch('TARGET')"]));
        new Worker(code); new SharedWorker(code);
        const blank = document.body.appendChild(document.createElement('iframe')).contentWindow;
        if (!window.RTCPeerConnection && !blank.RTCPeerConnection) document.body.append('all ' + 'tried');
        </script>"#;
    let html = html.replace("TARGET", watch.url("127.0.0.1").as_str());
    assert!(render(&watch.url("localhost"), html).await.unwrap().contains("all tried"));
    watch.assert_untouched();
}

#[tokio::test]
async fn a_public_page_cannot_move_to_a_private_address() {
    let watch = Watch::start();
    let html = format!("<script>location = '{}'</script>", watch.url("127.0.0.1"));
    let error = render(&watch.url("localhost"), html).await.unwrap_err();
    assert!(error.to_string().contains("private address"), "{error}");
    watch.assert_untouched();
}
