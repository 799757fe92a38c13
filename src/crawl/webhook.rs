//! Tells the operator's webhook when a site's health changes.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::crawler::Crawler;
use crate::{
    drift::{Alert, Health},
    store::{self, alerts},
};

pub(super) fn alert_body(site: &str, alert: Alert, reason: Option<&str>, at: Timestamp) -> Value {
    let news = match alert {
        Alert::Relearned => "was re-learned",
        Alert::Recovered | Alert::Became(Health::Ok) => "has recovered",
        Alert::BadFile => "has a bad file",
        Alert::Became(Health::Quiet) => "has gone quiet",
        Alert::Became(Health::RulesBroken) => "needs attention",
        Alert::Became(Health::Held) => "is held",
        Alert::Became(Health::Failing) => "is failing",
    };
    let title = format!("hedgerow: {site} {news}");
    let reason = reason.filter(|_| alert != Alert::Recovered);
    let message = reason.map_or(title.clone(), |reason| format!("{title}: {reason}"));
    let mut body = message_body(&title, &message);
    (body["site"], body["state"]) = (json!(site), json!(alert));
    (body["reason"], body["at"]) = (json!(reason), json!(format!("{at:.0}")));
    body
}

/// Slack shows `text`, and ntfy `title` and `message`. Whatever is added is for programs.
pub fn message_body(title: &str, message: &str) -> Value {
    // A message may quote a page, and Slack would obey a `<!channel>` in it.
    json!({"text": htmlize::escape_text(message), "title": title, "message": message})
}

impl Crawler {
    /// Tells the webhook at once of something that no crawl found. Says whether it got through.
    pub async fn alert(&self, site: &str, alert: Alert, reason: Option<&str>) -> bool {
        self.post(&alert_body(site, alert, reason, self.clock.now())).await
    }

    async fn post(&self, body: &Value) -> bool {
        let Some(webhook) = &self.webhook else { return false };
        let posted = self.fetcher.post_json(webhook.address(), body).await;
        let site = body["site"].as_str();
        posted
            .inspect_err(
                |error| tracing::warn!(site, %error, "the webhook failed, and will be tried again"),
            )
            .is_ok()
    }

    /// Sends a site's alerts in order. Those that do not get through wait for its next crawl.
    pub(super) async fn send_alerts(&self, site: &str) -> Result<(), store::Error> {
        if self.webhook.is_none() {
            return Ok(());
        }
        for (id, body) in self.query(|db| alerts::waiting(db, site))? {
            if !self.post(&body).await {
                break;
            }
            self.writer().write(move |batch| alerts::remove(batch, id)).await?;
        }
        Ok(())
    }
}
