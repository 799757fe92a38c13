//! What the operator's pages are made from, whether the daemon serves them or `hedgerow review`.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rusqlite::{Connection, Result};
use url::form_urlencoded;

use crate::{
    config::{self, Settings},
    crawl::Recent,
    publish::standing::{self, SiteStanding},
    store::bad_files::{self, BadFile},
};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

pub struct View<'a> {
    pub connection: &'a Connection,
    pub folder: &'a Path,
    pub settings: &'a Settings,
    pub now: Timestamp,
    pub links: Links,
    /// The daemon's latest pages. Without a daemon, nothing has noted the bad files either.
    pub recent: Option<&'a Recent>,
    /// Text from a site's pages, file or server may be shown.
    pub shows_text: bool,
}

impl View<'_> {
    pub fn files(&self) -> Vec<PathBuf> {
        config::site_paths(self.folder).unwrap_or_default()
    }

    /// Only a name from the folder's own list becomes a path.
    pub fn file_of(&self, site: &str) -> Option<PathBuf> {
        self.files().into_iter().find(|file| config::site_name(file) == site)
    }

    pub fn standings(&self) -> Result<Vec<SiteStanding>> {
        let files = config::site_paths(self.folder).ok();
        let mut all = SiteStanding::of_all(Some(self.connection), files.as_deref(), self.now)?;
        SiteStanding::note_bad_files(
            &mut all,
            self.bad_among(files.as_deref().unwrap_or_default())?,
        );
        if !self.shows_text {
            all.iter_mut().for_each(|standing| standing.reason = None);
        }
        Ok(all)
    }

    pub fn standing(&self, site: &str, file: Option<&PathBuf>) -> Result<Option<SiteStanding>> {
        let mut all =
            Vec::from_iter(SiteStanding::of(self.connection, site, file.is_some(), self.now)?);
        let mut bad = self.bad_among(file.map_or(&[], std::slice::from_ref))?;
        bad.retain(|bad| bad.site == site);
        SiteStanding::note_bad_files(&mut all, bad);
        Ok(all.pop())
    }

    fn bad_among(&self, files: &[PathBuf]) -> Result<Vec<BadFile>> {
        match self.recent {
            Some(_) => bad_files::all(self.connection),
            None => Ok(standing::bad_among(files, self.settings)),
        }
    }

    /// Such as "3 hours ago" or "in 2 days".
    pub fn relative(&self, at: &Option<Timestamp>) -> String {
        let Some(age) = at.map(|at| at.duration_until(self.now)) else { return "–".into() };
        let ago = crate::publish::ago(age.abs());
        match ago.strip_suffix(" ago") {
            Some(length) if age.is_negative() => format!("in {length}"),
            None if age.is_negative() => "within a minute".into(),
            _ => ago,
        }
    }
}

/// Makes the addresses of the server's pages.
#[derive(Clone)]
pub struct Links {
    pub root: String,
    /// The path of the list of events.
    pub agenda: &'static str,
    /// What every address of `hedgerow review` carries.
    pub token: Option<String>,
}

impl Links {
    pub fn with(&self, path: &str, parameters: &[(&str, &str)]) -> String {
        let given = parameters.iter().copied().filter(|(_, value)| !value.is_empty());
        let all = given.chain(self.token.as_deref().map(|token| ("token", token)));
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(all).finish();
        format!("{}{path}{}{query}", self.root, if query.is_empty() { "" } else { "?" })
    }

    pub fn to(&self, path: &str) -> String {
        self.with(path, &[])
    }

    pub fn site(&self, name: &str) -> String {
        self.to(&Self::site_path(name))
    }

    /// A page or an action of one site.
    pub fn on_site(&self, name: &str, verb: &str) -> String {
        self.to(&format!("{}/{verb}", Self::site_path(name)))
    }

    pub fn site_path(name: &str) -> String {
        format!("sites/{}", utf8_percent_encode(name, ESCAPED))
    }

    pub fn event(&self, id: &i64) -> String {
        self.to(&format!("events/{id}"))
    }

    pub fn events_of(&self, site: &str) -> String {
        self.with(self.agenda, &[("site", site)])
    }
}
