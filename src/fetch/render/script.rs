//! What is done to a page: load it, wait for it, ask it for more, and read it.

use std::time::Duration;

use serde_json::Value;
use tokio::time::{Instant, timeout};

use super::tab::Tab;
use crate::fetch::{Error, Options, options::too_large};

const POLL: Duration = Duration::from_millis(100);
/// A page has settled when neither its requests nor its markup have stirred for this long.
const QUIET: Duration = Duration::from_millis(500);
/// Markup that still changes this long after the last request is a clock or a carousel.
const RESTLESS: Duration = Duration::from_secs(3);

const MARKUP_SIZE: &str =
    "document.readyState == 'complete' ? document.documentElement.outerHTML.length : null";
const SHOWN_SIZE: &str = "document.body.innerText.length";
const SCROLL: &str =
    "scrollTo({ top: document.scrollingElement.scrollHeight, behavior: 'instant' })";

/// The page's address and markup at the end.
pub(super) async fn perform(
    tab: &mut Tab<'_>,
    options: &Options,
) -> Result<(String, String), Error> {
    within(options, tab.load()).await?;
    if let Some(selector) = &options.wait_for {
        wait_for(tab, selector, options).await?;
    }
    within(options, settle(tab, options)).await?;
    if !options.wait.is_zero() {
        tab.rest(options.wait).await?;
        within(options, settle(tab, options)).await?;
    }
    tab.stay();
    if options.scroll || options.load_more.is_some() {
        for _ in 0..options.max_loads {
            if !within(options, ask_for_more(tab, options)).await? {
                break;
            }
        }
    }
    within(options, read(tab, options.max_bytes())).await
}

async fn within<T>(
    options: &Options,
    step: impl Future<Output = Result<T, Error>>,
) -> Result<T, Error> {
    timeout(options.timeout, step).await.unwrap_or_else(|_| {
        Err(Error::other("timed out in the browser; if the page is that slow, raise `timeout`"))
    })
}

async fn wait_for(tab: &mut Tab<'_>, selector: &str, options: &Options) -> Result<(), Error> {
    let script = with_elements(selector, "return elements.length > 0");
    let appears = async {
        while !outcome(tab.evaluate(&script).await?, "wait_for")? {
            tab.rest(POLL).await?;
        }
        Ok(())
    };
    timeout(options.timeout, appears).await.unwrap_or_else(|_| {
        Err(Error::other(format!("nothing on the page came to match `wait_for` ({selector})")))
    })
}

async fn settle(tab: &mut Tab<'_>, options: &Options) -> Result<(), Error> {
    let began = Instant::now();
    let (mut size, mut changed) = (Value::Null, began);
    loop {
        let latest = tab.evaluate(MARKUP_SIZE).await?;
        if latest != size {
            (size, changed) = (latest, Instant::now());
        }
        let quiet = tab.quiet_for().min(began.elapsed());
        let has_settled = quiet >= RESTLESS || quiet.min(changed.elapsed()) >= QUIET;
        // Some pages hold a request open for ever.
        if size.is_number() && (has_settled || began.elapsed() >= options.timeout / 2) {
            return Ok(());
        }
        tab.rest(POLL).await?;
    }
}

/// Whether the page grew.
async fn ask_for_more(tab: &mut Tab<'_>, options: &Options) -> Result<bool, Error> {
    let before = tab.evaluate(SHOWN_SIZE).await?.as_u64();
    let mut has_asked = options.scroll;
    if options.scroll {
        tab.evaluate(SCROLL).await?;
    }
    if let Some(selector) = &options.load_more {
        let click = "const button = elements.findLast(e => e.checkVisibility() && !e.disabled);
            button?.click();
            return button != null";
        has_asked |= outcome(tab.evaluate(&with_elements(selector, click)).await?, "load_more")?;
    }
    if has_asked {
        settle(tab, options).await?;
    }
    Ok(has_asked && tab.evaluate(SHOWN_SIZE).await?.as_u64() > before)
}

/// A script that runs `body` on the `elements` that match, or gives "invalid".
fn with_elements(selector: &str, body: &str) -> String {
    format!(
        "(() => {{
            let elements;
            try {{ elements = [...document.querySelectorAll({})] }} catch {{ return 'invalid' }}
            {body}
        }})()",
        Value::from(selector)
    )
}

fn outcome(value: Value, key: &str) -> Result<bool, Error> {
    match value {
        Value::String(_) => Err(Error::other(format!("`{key}` is not a valid CSS selector"))),
        value => Ok(value == true),
    }
}

async fn read(tab: &mut Tab<'_>, max_bytes: usize) -> Result<(String, String), Error> {
    let script = format!(
        "[document.URL, document.documentElement.outerHTML.slice(0, {max_bytes} + 1).toWellFormed()]"
    );
    let read = serde_json::from_value::<(String, String)>(tab.evaluate(&script).await?);
    match read.map_err(|_| Error::other("the browser cannot give the page's markup"))? {
        (_, html) if html.len() > max_bytes => Err(too_large(max_bytes)),
        page => Ok(page),
    }
}
