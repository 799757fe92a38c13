//! One page in a browser context of its own. Whenever the tab waits, it serves the page's requests.

use std::time::Duration;

use futures_util::{StreamExt, future::BoxFuture, stream::FuturesUnordered};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep_until, timeout};

use super::{
    devtools::DevTools,
    relay::{Relay, fulfilment},
};
use crate::fetch::{Error, transport::RawResponse};

/// What a listing can depend on. Images, fonts, media, beacons and frames are never fetched.
const LOADED: [&str; 5] = ["Script", "Stylesheet", "XHR", "Fetch", "Preflight"];

/// For the browser's own work, in which the page has no part.
const CHORE_TIME: Duration = Duration::from_secs(60);

type Answer = (Value, Result<Option<RawResponse>, Error>);

pub(super) struct Tab<'a> {
    devtools: &'a mut DevTools,
    relay: &'a Relay<'a>,
    context: Value,
    /// Also the id of its main frame.
    target: Value,
    session: Option<String>,
    loading: FuturesUnordered<BoxFuture<'a, Answer>>,
    last_request: Instant,
    may_navigate: bool,
}

impl<'a> Tab<'a> {
    pub(super) async fn open(
        devtools: &'a mut DevTools,
        relay: &'a Relay<'a>,
    ) -> Result<Self, Error> {
        let mut tab = Self {
            devtools,
            relay,
            context: Value::Null,
            target: Value::Null,
            session: None,
            loading: FuturesUnordered::new(),
            last_request: Instant::now(),
            may_navigate: true,
        };
        timeout(CHORE_TIME, tab.prepare()).await.map_err(|_| unresponsive())??;
        Ok(tab)
    }

    async fn prepare(&mut self) -> Result<(), Error> {
        let context = json!({
            "disposeOnDetach": true,
            // WebSockets, service workers and the like are not intercepted. They end here.
            "proxyServer": "http://nowhere.invalid",
            "proxyBypassList": "<-loopback>",
        });
        let context = &self.call("Target.createBrowserContext", context).await?["browserContextId"];
        self.context = context.clone();
        let downloads = json!({ "behavior": "deny", "browserContextId": context });
        self.call("Browser.setDownloadBehavior", downloads).await?;
        let target = json!({
            "url": "about:blank", "browserContextId": context, "width": 1280, "height": 1024,
        });
        self.target = self.call("Target.createTarget", target).await?["targetId"].take();
        let attach = json!({ "targetId": self.target, "flatten": true });
        let attached = self.call("Target.attachToTarget", attach).await?;
        self.session = attached["sessionId"].as_str().map(str::to_owned);
        for domain in ["Fetch.enable", "Page.enable", "Inspector.enable"] {
            self.call(domain, json!({})).await?;
        }
        // WebRTC goes round a proxy, and a remote browser may lack the flag that stops it.
        let script =
            json!({ "source": "delete RTCPeerConnection; delete webkitRTCPeerConnection" });
        self.call("Page.addScriptToEvaluateOnNewDocument", script).await.map(drop)
    }

    pub(super) async fn close(mut self) -> Result<(), Error> {
        self.loading.clear();
        self.session = None;
        let context = json!({ "browserContextId": self.context });
        let disposed = timeout(CHORE_TIME, self.call("Target.disposeBrowserContext", context));
        disposed.await.map_err(|_| unresponsive())?.map(drop)
    }

    pub(super) async fn load(&mut self) -> Result<(), Error> {
        let loaded = self.call("Page.navigate", json!({ "url": self.relay.address() })).await?;
        match loaded["errorText"].as_str() {
            Some(why) => Err(Error::other(format!("the browser cannot show the page: {why}"))),
            None => Ok(()),
        }
    }

    /// Keeps the present document, whatever is clicked.
    pub(super) fn stay(&mut self) {
        self.may_navigate = false;
    }

    /// How long no request has been under way.
    pub(super) fn quiet_for(&self) -> Duration {
        if self.loading.is_empty() { self.last_request.elapsed() } else { Duration::ZERO }
    }

    /// Null if the script throws, or if the document is replaced under it.
    pub(super) async fn evaluate(&mut self, script: &str) -> Result<Value, Error> {
        let params = json!({ "expression": script, "returnByValue": true });
        let mut answer = self.ask("Runtime.evaluate", params).await?;
        Ok(answer.pointer_mut("/result/result/value").map(Value::take).unwrap_or_default())
    }

    pub(super) async fn rest(&mut self, time: Duration) -> Result<(), Error> {
        let end = Instant::now() + time;
        while Instant::now() < end {
            self.attend(end).await?;
        }
        Ok(())
    }

    async fn call(&mut self, method: &str, params: Value) -> Result<Value, Error> {
        let mut answer = self.ask(method, params).await?;
        match answer["error"]["message"].as_str() {
            Some(why) => Err(Error::other(format!("the browser refused {method}: {why}"))),
            None => Ok(answer["result"].take()),
        }
    }

    async fn ask(&mut self, method: &str, params: Value) -> Result<Value, Error> {
        let id = self.tell(method, params).await?;
        loop {
            let message = self.attend(Instant::now() + CHORE_TIME).await?;
            if let Some(answer) = message.filter(|message| message["id"] == id) {
                return Ok(answer);
            }
        }
    }

    async fn tell(&mut self, method: &str, params: Value) -> Result<u64, Error> {
        self.devtools.send(self.session.as_deref(), method, params).await
    }

    /// Deals with the next thing to happen before `end`, and gives it if it was a message.
    async fn attend(&mut self, end: Instant) -> Result<Option<Value>, Error> {
        tokio::select! {
            message = self.devtools.receive() => {
                let message = message?;
                if self.session.as_deref().is_some_and(|session| message["sessionId"] == session) {
                    self.react(&message).await?;
                }
                return Ok(Some(message));
            }
            Some((id, reply)) = self.loading.next() => {
                self.last_request = Instant::now();
                self.answer(&id, reply?).await?;
            }
            () = sleep_until(end) => {}
        }
        Ok(None)
    }

    async fn react(&mut self, event: &Value) -> Result<(), Error> {
        match event["method"].as_str() {
            Some("Fetch.requestPaused") => self.take_request(&event["params"]).await,
            Some("Page.javascriptDialogOpening") => {
                self.tell("Page.handleJavaScriptDialog", json!({ "accept": false })).await.map(drop)
            }
            Some("Inspector.targetCrashed") => Err(Error::other(
                "the page crashed the browser, most likely by using up its memory",
            )),
            _ => Ok(()),
        }
    }

    async fn take_request(&mut self, paused: &Value) -> Result<(), Error> {
        let (id, asked, relay) =
            (paused["requestId"].clone(), paused["request"].clone(), self.relay);
        let kind = paused["resourceType"].as_str().unwrap_or_default();
        if kind == "Document" && paused["frameId"] == self.target && self.may_navigate {
            self.loading
                .push(Box::pin(async move { (id, relay.navigate(&asked).await.map(Some)) }));
        } else if LOADED.contains(&kind) {
            self.loading.push(Box::pin(async move { (id, relay.load(&asked).await) }));
        } else {
            self.answer(&id, None).await?;
        }
        Ok(())
    }

    async fn answer(&mut self, id: &Value, reply: Option<RawResponse>) -> Result<(), Error> {
        // Any reason but this one would put an error page in the document's place.
        let refusal = json!({ "requestId": id, "errorReason": "Aborted" });
        match reply {
            Some(reply) => self.tell("Fetch.fulfillRequest", fulfilment(id, &reply)).await,
            None => self.tell("Fetch.failRequest", refusal).await,
        }
        .map(drop)
    }
}

fn unresponsive() -> Error {
    Error::other("the browser does not respond; it will be started again for the next page")
}
