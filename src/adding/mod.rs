//! From a URL to a site's file.

mod file;
pub mod list;
mod locale;
mod naming;
mod offers;

use url::Url;

use self::offers::Offered;
pub use self::{
    file::{FOUND_FROM, NewSite, create_file},
    naming::{free_path, name_of, slug},
    offers::quoted,
};
use crate::{
    config::{Settings, Site},
    crawl::Clock,
    extract::Kind,
    fetch::{Fetcher, Origin, redact},
    preview::{Preview, TrialCrawl, kind_of},
};

/// What all the sites of one command share.
#[derive(Clone)]
pub struct Adder {
    pub settings: Settings,
    pub fetcher: Fetcher,
    pub clock: Clock,
    /// Whether a page with no listing is searched for a link to one.
    pub may_search: bool,
}

/// A site that is ready to be written, whether or not it has events.
pub struct Proposal {
    pub new: NewSite,
    pub site: Site,
    pub trial: TrialCrawl,
    /// What its platform offers, in sentences.
    pub advice: Vec<String>,
}

impl Adder {
    /// Finds the listing, and its language and zone. `say` is told of each step.
    pub async fn propose(
        &self,
        given: NewSite,
        say: &(dyn Fn(String) + Sync),
    ) -> anyhow::Result<Proposal> {
        let site = given.site(&self.settings)?;
        let now = self.clock.now_in(&site.zone);
        let mut preview = Preview::new(self.fetcher.clone(), site, now);
        let url = preview.first_page(&given.url)?;
        let response = match preview.fetch(&url, &Origin::Operator).await {
            Err(error) if error.is_by_robots => {
                let url = self.allowed_instead(&given, &url, say).await?.into();
                return Box::pin(self.propose(NewSite { url, ..given }, say)).await;
            }
            fetched => fetched?,
        };
        let first = preview.read(&response, &response.url)?;
        say(format!("{} is {}.", redact(&response.url), kind_of(&response, &first)));

        let mut new = given.clone();
        let mut assumed = new.assume_locale(&first, &response.url, &preview.site);
        self.configure(&mut preview, &new)?;
        let mut trial = preview.trial(&url, response).await?;
        let lacks_listing =
            |trial: &TrialCrawl| !trial.is_sure() || trial.upcoming().next().is_none();
        let may_search = self.may_search && first.kind == Kind::Html;
        let on_try = |url: &Url| say(format!("Trying {}", redact(url)));
        let mut found = match may_search && (lacks_listing(&trial) || is_home(&trial.response.url))
        {
            true => preview.search(&trial, &[], &on_try).await,
            false => None,
        };
        found.take_if(|found| !Preview::is_better(found, &trial));
        let page = found.as_ref().unwrap_or(&trial);
        let is_needed = may_search && lacks_listing(page);
        let Offered { mut advice, feed } = self.offered(&new, page, is_needed).await;
        if let Some((feed, body)) =
            feed.filter(|(feed, _)| is_needed && Preview::is_better(feed, page))
        {
            (new.body, new.render) = (body, false);
            (found, advice) = (Some(feed), Vec::new());
        }
        if let Some(found) = found {
            say(format!(
                "The listing is {} (--here keeps the address that you gave).",
                redact(&found.url)
            ));
            // A feed knows its zone better than a home page does.
            if found.reading.zone.is_some() && given.timezone.is_none() {
                new.timezone = None;
                assumed.pop();
                assumed.extend(new.assume_locale(&found.reading, &found.url, &preview.site));
            }
            // A site's own text must not name a variable of this machine's environment.
            new.url = found.url.as_str().replace("${", "%24{").replace("$%7B", "%24%7B");
            new.found_from = Some(given.url);
            self.configure(&mut preview, &new)?;
            trial = preview.trial(&found.url, found.response).await?;
        }
        new.allow_hosts.extend(trial.needed_host.clone());
        assumed.into_iter().chain(trial.notes.drain(..)).for_each(say);
        Ok(Proposal { site: new.site(&self.settings)?, new, trial, advice })
    }

    fn configure(&self, preview: &mut Preview, new: &NewSite) -> anyhow::Result<()> {
        preview.site = new.site(&self.settings)?;
        preview.now = self.clock.now_in(&preview.site.zone);
        Ok(())
    }
}

/// Such as `/`, `/index.html` or `/en/`.
fn is_home(url: &Url) -> bool {
    let is_trivial = |part: &str| part.len() <= 2 || part.starts_with("index.") || part == "home";
    url.has_host() && url.query().is_none() && url.path().split('/').all(is_trivial)
}
