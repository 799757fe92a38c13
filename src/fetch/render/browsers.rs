//! The browsers: started when needed, few, and replaced often.

use std::{
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use serde_json::{Value, json};
use tokio::{
    sync::{Semaphore, SemaphorePermit},
    time::{Instant, sleep, timeout},
};
use url::Url;

use super::{chromium::Chromium, devtools::DevTools};
use crate::fetch::{
    Error, FetchSettings, Options,
    guard::Network,
    secrets,
    transport::{Call, Transport},
};

const DEFAULT_BROWSERS: u8 = 2;
/// A browser's memory only grows, so it is replaced after this many pages.
const PAGES_PER_BROWSER: usize = 50;
const IDLE_TIME: Duration = Duration::from_secs(60);
const START_TIME: Duration = Duration::from_secs(60);
const ANSWER_TIME: Duration = Duration::from_secs(5);

pub(in crate::fetch) struct Browsers {
    settings: FetchSettings,
    places: Semaphore,
    idle: Arc<Mutex<Vec<(Instant, Browser)>>>,
}

/// Each renders one page at a time, so a page that crashes or hangs it harms no other.
struct Browser {
    devtools: DevTools,
    /// `None` for a remote browser.
    process: Option<Chromium>,
    pages: usize,
}

pub(super) struct Loan<'a> {
    browser: Browser,
    _place: SemaphorePermit<'a>,
}

impl Loan<'_> {
    pub(super) fn devtools(&mut self) -> &mut DevTools {
        &mut self.browser.devtools
    }
}

impl Browsers {
    pub(in crate::fetch) fn new(settings: &FetchSettings) -> Self {
        let places = settings.max_browsers.map_or(DEFAULT_BROWSERS, u8::from);
        Self {
            settings: settings.clone(),
            places: Semaphore::new(places.into()),
            idle: Arc::default(),
        }
    }

    pub(super) async fn borrow(&self, transport: &Transport) -> Result<Loan<'_>, Error> {
        let place = self.places.acquire().await.map_err(Error::other)?;
        let idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        if let Some((_, mut browser)) = idle
            && let Ok(Ok(())) = timeout(ANSWER_TIME, browser.greet()).await
        {
            return Ok(Loan { browser, _place: place });
        }
        match timeout(START_TIME, self.start(transport)).await {
            Ok(browser) => Ok(Loan { browser: browser?, _place: place }),
            Err(_) => Err(Error::other("the browser did not start within a minute")),
        }
    }

    pub(super) fn give_back(&self, Loan { mut browser, _place }: Loan<'_>) {
        browser.pages += 1;
        if browser.pages >= PAGES_PER_BROWSER {
            return;
        }
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).push((Instant::now(), browser));
        let idle = Arc::downgrade(&self.idle);
        tokio::spawn(async move {
            sleep(IDLE_TIME).await;
            if let Some(idle) = idle.upgrade() {
                let mut idle = idle.lock().unwrap_or_else(PoisonError::into_inner);
                idle.retain(|(since, _)| since.elapsed() < IDLE_TIME);
            }
        });
    }

    async fn start(&self, transport: &Transport) -> Result<Browser, Error> {
        if let Some(address) = self.settings.browser.as_deref().filter(|name| name.contains("://"))
        {
            let connected = connect(address, transport).await;
            let devtools =
                connected.map_err(|error| error.context("cannot reach the `browser`"))?;
            return Browser::greeted(devtools, None).await;
        }
        let (devtools, process) = Chromium::start(&self.settings)?;
        Browser::greeted(devtools, Some(process)).await
    }
}

impl Browser {
    async fn greeted(devtools: DevTools, process: Option<Chromium>) -> Result<Self, Error> {
        let mut browser = Self { devtools, process, pages: 0 };
        match (browser.greet().await, &browser.process) {
            (Ok(()), _) => Ok(browser),
            (Err(_), Some(process)) => Err(process.why_it_stopped()),
            (Err(error), None) => Err(error),
        }
    }

    async fn greet(&mut self) -> Result<(), Error> {
        let id = self.devtools.send(None, "Browser.getVersion", json!({})).await?;
        while self.devtools.receive().await?["id"] != id {}
        Ok(())
    }
}

/// Takes a WebSocket address, or the HTTP one at which Chromium tells it.
async fn connect(address: &str, transport: &Transport) -> Result<DevTools, Error> {
    let mut url = Url::parse(&secrets::expand(address)?).map_err(Error::other)?;
    match url.scheme() {
        "ws" => return DevTools::over_socket(url.as_str()).await,
        "http" => url.set_path("/json/version"),
        _ => return Err(Error::other("its address must start with http:// or ws://")),
    }
    // Chromium refuses to be addressed by any name but localhost.
    if let Some(name) = url.domain() {
        let found = tokio::net::lookup_host((name, 0)).await.map_err(Error::other)?;
        if let Some(address) = found.map(|address| address.ip()).min() {
            let _ = url.set_ip_host(address);
        }
    }
    let reply = transport.exchange(&Call::get(&url, Network::Private, &Options::default())).await?;
    let version: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
    match version["webSocketDebuggerUrl"].as_str() {
        Some(socket) => DevTools::over_socket(socket).await,
        None => Err(Error::other("what answers there is not a DevTools server")),
    }
}
