//! One request, with the settings and the database as they are now.

use anyhow::Result;
use askama::Template;
use jiff::{Timestamp, civil::Date, tz::TimeZone};
use url::form_urlencoded;

use super::{
    ReviewServer,
    reply::{Refusal, ReviewReply},
};
use crate::{
    config::Settings,
    publish::web::operator::{Links, View},
    store::{Store, query::summary},
};

pub(super) struct ReviewVisit<'a> {
    pub server: &'a ReviewServer,
    pub form: FormData,
    pub links: Links,
    pub settings: Settings,
    pub store: Store,
    pub now: Timestamp,
}

impl<'a> ReviewVisit<'a> {
    pub fn new(server: &'a ReviewServer, form: FormData) -> Result<Self> {
        Ok(Self {
            server,
            form,
            links: Self::links_of(server),
            settings: Settings::load(&server.setup.settings_path)?,
            store: Store::open(&server.setup.db)?,
            now: server.setup.clock.now(),
        })
    }

    pub fn links_of(server: &ReviewServer) -> Links {
        Links { root: "/".into(), agenda: "events", token: Some(server.guard.token.clone()) }
    }

    pub fn view(&self) -> View<'_> {
        View {
            connection: self.store.connection(),
            folder: &self.server.setup.sites,
            settings: &self.settings,
            now: self.now,
            links: self.links.clone(),
            recent: None,
            shows_text: true,
        }
    }

    /// The zone of most sites.
    pub fn usual_zone(&self) -> Result<TimeZone> {
        let commonest = self.store.read(summary::zones)?.into_iter().next();
        Ok(commonest.unwrap_or_else(|| self.settings.default_zone().clone()))
    }

    pub fn today(&self) -> Result<Date> {
        Ok(self.server.setup.clock.now_in(&self.usual_zone()?).date())
    }

    /// A page, under the tab whose path is `tab`.
    pub fn page(&self, tab: &str, title: &str, content: &impl Template) -> Result<ReviewReply> {
        ReviewReply::page(&self.links, tab, title, content.render()?)
    }
}

/// The parameters of the address, and then those of the body.
pub(super) struct FormData(Vec<(String, String)>);

impl FormData {
    pub fn of(query: &str, body: &[u8]) -> Self {
        let pairs = form_urlencoded::parse(query.as_bytes()).chain(form_urlencoded::parse(body));
        Self(pairs.map(|(name, value)| (name.into(), value.replace("\r\n", "\n"))).collect())
    }

    pub fn all(&self, name: &str) -> Vec<&str> {
        self.0.iter().filter(|(own, _)| own == name).map(|(_, value)| value.as_str()).collect()
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.all(name).first().copied()
    }

    /// Empty if it is not given.
    pub fn text(&self, name: &str) -> &str {
        self.get(name).unwrap_or_default()
    }

    pub fn number(&self, name: &str) -> Result<i64> {
        let number = self.text(name).trim().parse();
        number.map_err(|_| Refusal::mistake(format!("`{name}` must be a number")))
    }
}
