//! The one page that `extract` or `find` is given.

use std::path::{Path, PathBuf};

use jiff::ZonedDateTime;
use url::Url;

use super::preview::{self, Preview};
use crate::{
    cli::Globals,
    config::{self, Site},
    fetch::{Origin, Response},
};

pub(super) struct Opened {
    pub site: Site,
    pub now: ZonedDateTime,
    pub preview: Preview,
    pub response: Response,
    /// What its links are relative to. A saved page stands at its site's address.
    pub url: Url,
}

impl Opened {
    pub fn new(
        source: Option<&str>,
        site: Option<&Path>,
        globals: &Globals,
    ) -> anyhow::Result<Self> {
        let settings = globals.settings()?;
        let address = source.map(preview::address).transpose()?;
        let mut site = match site {
            Some(site) => Site::load(&file_of(site, &globals.sites), &settings)?,
            None => Site::for_url(source.unwrap_or_default(), &settings)?,
        };
        let now = globals.now_in(&site.zone);
        let own = preview::first_page(&site.urls[0], &site, &now)?;
        let given =
            address.map(|address| preview::first_page(&address, &site, &now)).transpose()?;
        let url = given.unwrap_or_else(|| own.clone());
        let is_saved = url.scheme() == "file" && url != own;
        site.fetch.render &= !is_saved;
        if !site.urls.iter().any(|address| address.url().origin() == url.origin()) {
            site.fetch.headers = Default::default();
        }

        let preview = Preview::new(&settings)?;
        let response = preview.fetch(&url, &Origin::Operator, &site, &now)?;
        let url = if is_saved { own } else { response.url.clone() };
        Ok(Self { site, now, preview, response, url })
    }
}

/// Other commands take a site by its name, so this one does too.
fn file_of(site: &Path, folder: &Path) -> PathBuf {
    let named = config::site_path(folder, &site.to_string_lossy());
    if named.is_file() && !site.is_file() { named } else { site.to_owned() }
}
