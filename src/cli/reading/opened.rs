//! The one page that `extract` or `find` is given.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use tokio::runtime::Runtime;
use url::Url;

use super::preview::{address, runtime};
use crate::{
    cli::{Globals, Usage},
    config::{self, Address, Site},
    fetch::{Fetcher, Origin, Response},
    preview::Preview,
};

pub(super) struct Opened {
    pub runtime: Runtime,
    pub preview: Preview,
    pub response: Arc<Response>,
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
        let given = source.map(address).transpose()?;
        let site = match site {
            Some(site) => Site::load(&file_of(site, &globals.sites), &settings)?,
            None => Site::for_url(source.unwrap_or_default(), &settings)?,
        };
        let now = globals.now_in(&site.zone);
        let mut preview = Preview::new(Fetcher::new(&settings.fetch), site, now);
        let first_page = |address: &Address| {
            preview.first_page(address.template()).map_err(|why| Usage(why.to_string()))
        };
        let own = first_page(&preview.site.urls[0])?;
        let url = given.as_ref().map_or(Ok(own.clone()), first_page)?;
        let is_saved = url.scheme() == "file" && url != own;
        let site = &mut preview.site;
        site.fetch.render &= !is_saved;
        if !site.urls.iter().any(|address| address.url().origin() == url.origin()) {
            (site.fetch.headers, site.fetch.body) = Default::default();
        }

        let runtime = runtime()?;
        let response = runtime.block_on(preview.fetch(&url, &Origin::Operator))?;
        let url = if is_saved { own } else { response.url.clone() };
        Ok(Self { runtime, preview, response, url })
    }
}

/// Other commands take a site by its name, so this one does too.
fn file_of(site: &Path, folder: &Path) -> PathBuf {
    let named = config::site_path(folder, &site.to_string_lossy());
    if named.is_file() && !site.is_file() { named } else { site.to_owned() }
}
