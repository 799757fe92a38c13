//! A site that is being taught: its file and its page as they were when the person began.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context as _, Result};
use jiff::Timestamp;
use tokio::runtime::Handle;

use super::corrections::Corrections;
use crate::{
    adding::{Adder, NewSite, Proposal, free_path, name_of},
    config::{Address, Site},
    crawl::RecentPage,
    extract::{self, Reading},
    fetch::{Fetcher, Origin, Response},
    preview::Preview,
    publish::web::operator::KeptPage,
    review::{reply::Refusal, site_file::SiteText, visit::ReviewVisit},
};

pub(in crate::review) struct SiteDraft {
    pub(super) path: PathBuf,
    pub(super) text: String,
    /// None for a new site.
    pub(super) file: Option<SiteText>,
    pub(super) page: KeptPage,
}

/// The draft, as the corrections would leave it.
pub(super) struct CorrectedSite {
    pub text: String,
    pub site: Site,
    pub reading: Result<Reading, extract::Error>,
}

impl SiteDraft {
    /// With the page that the site is held for, unless that of one `url` is asked for.
    pub(super) fn of_site(
        visit: &ReviewVisit,
        site: &Site,
        file: SiteText,
        address: Option<u32>,
    ) -> Result<Self> {
        let page =
            match KeptPage::held(visit.store.connection(), site)?.filter(|_| address.is_none()) {
                Some(held) => held,
                None => fetch(visit, site, address.unwrap_or(0))?,
            };
        Ok(Self { path: file.path.clone(), text: file.text.clone(), file: Some(file), page })
    }

    /// Finds the listing, its language and its zone as `add` does.
    pub(super) fn of_url(
        visit: &ReviewVisit,
        url: &str,
        render: bool,
        may_search: bool,
    ) -> Result<Self> {
        let (setup, settings) = (&visit.server.setup, &visit.settings);
        // A browser's address bar leaves the scheme out.
        let scheme = if url.contains("://") { "" } else { "https://" };
        let url = &format!("{scheme}{}", url.trim());
        let address = Address::parse(url, Path::new("")).map_err(Refusal::mistake)?;
        let given = NewSite { url: address.template().to_owned(), render, ..NewSite::default() };
        let fetcher = Fetcher::new(&settings.fetch);
        let adder = Adder { settings: settings.clone(), fetcher, clock: setup.clock, may_search };
        let (new, page) = match Handle::current().block_on(adder.propose(given.clone(), &|_| ())) {
            Ok(Proposal { new, trial, .. }) => (new, page_of(&trial.listing, 0, visit.now)),
            Err(error) if error.is::<extract::Error>() => {
                (given.clone(), fetch(visit, &given.site(settings)?, 0)?)
            }
            Err(error) => return Err(error),
        };
        let (name, listing) = (name_of(address.url()), &new.site(settings)?.urls[0]);
        let path = free_path(Some(&name), listing, &setup.sites, settings)?;
        Ok(Self { path, text: new.text(), file: None, page })
    }

    /// The one that a form belongs to.
    pub(super) fn of(visit: &ReviewVisit) -> Result<Arc<Self>> {
        let draft = visit.server.drafts.get(visit.form.number("draft")?);
        draft.ok_or_else(|| Refusal::outdated("this page has been open too long; reload it"))
    }

    /// Reads the page as the crawl after saving would.
    pub(super) fn corrected(
        &self,
        visit: &ReviewVisit,
        corrections: &Corrections,
    ) -> Result<CorrectedSite> {
        let settings = fs::read_to_string(&visit.server.setup.settings_path).unwrap_or_default();
        let text = corrections.written_into(&self.text, &settings)?;
        let site = Site::parse(&self.path, &text, &visit.settings)?;
        let reading = match corrections.changes_examples() && !site.extract.examples.is_empty() {
            true => self.page.read_afresh(&site, &[]),
            false => self.page.read(visit.store.connection(), &site)?,
        };
        Ok(CorrectedSite { text, site, reading })
    }
}

fn page_of(response: &Response, address: u32, at: Timestamp) -> KeptPage {
    let Response { body, charset, url, .. } = response;
    let fetched = RecentPage { body: body.clone(), charset: charset.clone(), url: url.clone(), at };
    KeptPage { name: "The page".into(), fetched: fetched.into(), address, key: None }
}

/// The page of one `url` of a site, or the frame or document there that has the events.
fn fetch(visit: &ReviewVisit, site: &Site, address: u32) -> Result<KeptPage> {
    let written = site.urls.get(address as usize).context("the site has no such `url`")?;
    let now = visit.now.to_zoned_datetime(site.zone.clone());
    let mut preview = Preview::new(Fetcher::new(&visit.settings.fetch), site.clone(), now);
    preview.site.extract.details = false;
    let url = preview.first_page(written.template())?;
    Handle::current().block_on(async {
        let response = preview.fetch(&url, &Origin::Operator).await?;
        // A feed that cannot be read is still shown, since an example may make it readable.
        let trial = preview.trial(&url, Arc::clone(&response)).await;
        Ok(page_of(trial.as_ref().map_or(&response, |it| &it.listing), address, visit.now))
    })
}
