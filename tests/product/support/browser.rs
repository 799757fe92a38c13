//! One tab of a headless Chromium, driven over the DevTools protocol. It reaches only 127.0.0.1.

use std::{
    cell::{Cell, RefCell},
    fs,
    net::TcpStream,
    path::Path,
    process::{Child, Command, Stdio},
    time::Duration,
};

use async_tungstenite::tungstenite::{self, Message, WebSocket};
use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::eventually;

const FLAGS: [&str; 13] = [
    "--headless",
    "--remote-debugging-port=0",
    // Tests may run as root, and open only their own pages.
    "--no-sandbox",
    "--no-startup-window",
    "--no-first-run",
    "--disable-gpu",
    "--disable-extensions",
    "--hide-scrollbars",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
];

pub struct Browser {
    socket: RefCell<WebSocket<TcpStream>>,
    last_id: Cell<u64>,
    session: Option<Value>,
    child: Child,
    _home: TempDir,
}

impl Browser {
    pub fn start() -> Self {
        let home = TempDir::new().unwrap();
        let mut command = Command::new("chromium");
        command.args(FLAGS).arg(format!("--user-data-dir={}", home.path().display()));
        command.env("HOME", home.path()).stdout(Stdio::null()).stderr(Stdio::null());
        let child = command.spawn().expect("these tests need `chromium` on the PATH");
        let note = || fs::read_to_string(home.path().join("DevToolsActivePort"));
        eventually("Chromium listens", || note().is_ok_and(|note| note.contains("/devtools/")));
        let note = note().unwrap();
        let (port, path) = note.split_once('\n').unwrap();
        let stream = TcpStream::connect(format!("127.0.0.1:{port}")).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        stream.set_nodelay(true).unwrap();
        let address = format!("ws://127.0.0.1:{port}{}", path.trim());
        let socket = RefCell::new(tungstenite::client(address, stream).unwrap().0);
        let mut browser = Self { socket, last_id: Cell::new(0), session: None, child, _home: home };
        let tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": tab["targetId"], "flatten": true });
        browser.session = Some(browser.call("Target.attachToTarget", attach)["sessionId"].take());
        browser.call("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
        browser.resize(1280, 800);
        browser
    }

    /// Goes to an address, and waits until its page has loaded.
    #[track_caller]
    pub fn open(&self, url: &str) {
        let answer = self.call("Page.navigate", json!({ "url": url }));
        assert_eq!(answer["errorText"], Value::Null, "cannot open {url}");
        self.wait_for("document.readyState == 'complete'");
    }

    /// The value of a JavaScript expression, which works with the page's own scripts off too.
    #[track_caller]
    pub fn evaluate(&self, expression: &str) -> Value {
        self.try_evaluate(expression).unwrap_or_else(|error| panic!("{expression}: {error}"))
    }

    /// The same, as text.
    #[track_caller]
    pub fn read(&self, expression: &str) -> String {
        self.evaluate(&format!("String({expression})")).as_str().unwrap().to_owned()
    }

    /// The text that the first element matching a selector shows.
    #[track_caller]
    pub fn text(&self, selector: &str) -> String {
        self.read(&format!("document.querySelector({}).innerText", json!(selector)))
    }

    /// Waits until an expression is truthy, through any change of page.
    #[track_caller]
    pub fn wait_for(&self, condition: &str) {
        eventually(condition, || self.try_evaluate(&format!("!!({condition})")) == Ok(true.into()));
    }

    /// Waits for a page whose address ends so, checks that it fits the window, and gives its text.
    #[track_caller]
    pub fn arrive(&self, ending: &str) -> String {
        let is_there = format!("location.href.endsWith({})", json!(ending));
        self.wait_for(&format!("document.readyState == 'complete' && {is_there}"));
        let overflow = "document.documentElement.scrollWidth > innerWidth";
        assert_eq!(self.evaluate(overflow), false, "{ending} scrolls sideways");
        self.text("main")
    }

    /// Clicks, with the mouse, the first element that matches a selector and holds a text.
    #[track_caller]
    pub fn click(&self, selector: &str, text: &str) {
        let element = format!(
            "[...document.querySelectorAll({})].find(it => it.textContent.includes({}))",
            json!(selector),
            json!(text)
        );
        self.wait_for(&format!("document.readyState == 'complete' && {element}"));
        let middle = self.evaluate(&format!(
            "{{ const element = {element};
                element.scrollIntoView({{ block: 'center', inline: 'center' }});
                const box = element.getClientRects()[0];
                [box.x + box.width / 2, box.y + box.height / 2] }}"
        ));
        self.drag(&middle, &middle);
    }

    /// Presses the mouse's button at one `[x, y]` of the window, and releases it at another.
    pub fn drag(&self, from: &Value, to: &Value) {
        for (kind, at) in [("mousePressed", from), ("mouseMoved", to), ("mouseReleased", to)] {
            let event =
                json!({ "type": kind, "x": at[0], "y": at[1], "button": "left", "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    /// Presses one character, or Tab, Enter, Escape, ArrowUp or ArrowDown.
    pub fn press(&self, key: &str) {
        let (code, text) = match key {
            "Tab" => (9, ""),
            "Enter" => (13, "\r"),
            "Escape" => (27, ""),
            "ArrowUp" => (38, ""),
            "ArrowDown" => (40, ""),
            character => (0, character),
        };
        for kind in ["keyDown", "keyUp"] {
            let event =
                json!({ "type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code });
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    /// Types over whatever the first field that matches a selector holds.
    #[track_caller]
    pub fn fill(&self, selector: &str, text: &str) {
        let field = format!("document.querySelector({})", json!(selector));
        self.evaluate(&format!("{field}.focus(), {field}.select()"));
        self.call("Input.insertText", json!({ "text": text }));
    }

    /// Presses Tab until the focus is on a link or a field with this text.
    #[track_caller]
    pub fn tab_to(&self, text: &str) {
        let focused = "document.activeElement.ariaLabel || document.activeElement.innerText";
        let is_reached = (0..80).any(|_| {
            self.press("Tab");
            self.read(focused) == text
        });
        assert!(is_reached, "the keyboard cannot reach {text:?}");
    }

    pub fn resize(&self, width: u32, height: u32) {
        let metrics =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", metrics);
    }

    /// "light" or "dark".
    pub fn prefer_scheme(&self, scheme: &str) {
        let features = [json!({ "name": "prefers-color-scheme", "value": scheme })];
        self.call("Emulation.setEmulatedMedia", json!({ "features": features }));
    }

    pub fn turn_scripts_off(&self) {
        self.call("Emulation.setScriptExecutionDisabled", json!({ "value": true }));
    }

    /// Saves the window as `NAME.png` in the folder that `SCREENSHOTS` names, if it is set.
    pub fn screenshot(&self, name: &str) {
        let Some(folder) = std::env::var_os("SCREENSHOTS") else { return };
        let image = self.call("Page.captureScreenshot", json!({}));
        let image = BASE64_STANDARD.decode(image["data"].as_str().unwrap()).unwrap();
        fs::write(Path::new(&folder).join(format!("{name}.png")), image).unwrap();
    }

    /// Any other command of the protocol.
    #[track_caller]
    pub fn call(&self, method: &str, parameters: Value) -> Value {
        self.try_call(method, parameters).unwrap_or_else(|error| panic!("{method}: {error}"))
    }

    fn try_evaluate(&self, expression: &str) -> Result<Value, String> {
        let request =
            json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        let mut answer = self.try_call("Runtime.evaluate", request)?;
        match answer.get("exceptionDetails") {
            Some(exception) => Err(exception["exception"]["description"].to_string()),
            None => Ok(answer["result"]["value"].take()),
        }
    }

    fn try_call(&self, method: &str, parameters: Value) -> Result<Value, String> {
        self.last_id.update(|id| id + 1);
        let mut request = json!({ "id": self.last_id, "method": method, "params": parameters });
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        let mut socket = self.socket.borrow_mut();
        socket.send(Message::text(request.to_string())).map_err(|error| error.to_string())?;
        loop {
            let message = socket.read().map_err(|error| error.to_string())?.into_data();
            let mut answer: Value = serde_json::from_slice(&message).unwrap_or_default();
            if answer["id"] == request["id"] {
                return match answer.get("error") {
                    Some(error) => Err(error.to_string()),
                    None => Ok(answer["result"].take()),
                };
            }
        }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let page = self.try_evaluate("location.href + '\\n' + document.body.innerText");
            eprintln!("The browser shows {}", page.unwrap_or_default().as_str().unwrap_or("?"));
        }
        // A browser that is asked to close ends its helper processes first.
        self.session = None;
        if self.try_call("Browser.close", json!({})).is_err() {
            let _ = self.child.kill();
        }
        let _ = self.child.wait();
    }
}
