//! `/sites/NAME`: a site's crawls and patterns, and how its page is read.

use std::io::Read;

use askama::Template;
use jiff::Timestamp;

use super::{chart::Chart, in_full, marked::Marked, relative};
use crate::{
    config::{self, Site},
    crawl::Fetched,
    extract::{self, Context, Source},
    fetch,
    filter::Filter,
    publish::{
        standing::Standing,
        web::{
            frame::Frame,
            reply::{Failure, Reply},
            visit::Visit,
        },
    },
    store::{bad_files, crawls, patterns},
};

#[derive(Template)]
#[template(path = "site.html")]
struct Page<'a> {
    frame: Frame<'a>,
    now: Timestamp,
    standing: Standing,
    addresses: Vec<String>,
    agenda: String,
    chart: Option<Chart>,
    crawls: Vec<crawls::Entry>,
    versions: Vec<patterns::Version>,
    reading: Option<Reading>,
}

/// Which page it is, and how it reads or why it does not.
type Reading = (String, Result<Marked, String>);

pub(in crate::publish::web) fn page(visit: &Visit) -> Result<Reply, Failure> {
    if let Some(address) = in_full(visit) {
        return Ok(Reply::moved(address));
    }
    let (name, connection) = (visit.subject(), visit.connection);
    // Only a name from the folder's own list becomes a path.
    let files = config::site_paths(&visit.setup.sites).unwrap_or_default();
    let file = files.iter().find(|file| config::site_name(file) == name);
    let standing = Standing::of(connection, &name, file.is_some(), visit.now())?;
    let mut standing = standing.ok_or(Failure::NotFound)?;
    if let Some(bad) = bad_files::all(connection)?.into_iter().find(|bad| bad.site == name) {
        standing.note_bad_file(bad);
    }
    let site = file.and_then(|file| Site::load(file, &visit.asked.settings).ok());
    let crawls = crawls::of(connection, &name)?;
    let versions = patterns::versions(connection, &name)?;
    let reading = site.as_ref().map(|site| reading(visit, site, &versions)).transpose()?;
    let urls = site.iter().flat_map(|site| &site.urls);
    Reply::html(&Page {
        frame: Frame::new(visit.asked, &name),
        now: visit.now(),
        standing,
        addresses: urls.map(|address| shown(address.url())).collect(),
        agenda: visit.asked.link("", &Filter { site: vec![name], ..Filter::default() }),
        chart: Chart::of(&crawls),
        crawls,
        versions,
        reading: reading.flatten(),
    })
}

/// A private feed's secret may be anywhere after the host, so that is all that is shown of it.
fn shown(url: &url::Url) -> String {
    match url.host_str() {
        Some(_) => url[url::Position::BeforeHost..url::Position::AfterPort].to_owned(),
        None => url.path_segments().and_then(Iterator::last).unwrap_or_default().to_owned(),
    }
}

/// Reads the last page again, or else the one that the pattern was learned from.
fn reading(
    visit: &Visit,
    site: &Site,
    versions: &[patterns::Version],
) -> Result<Option<Reading>, Failure> {
    let in_use = versions.iter().find(|version| version.in_use && version.url == 1);
    let (which, fetched) = match (visit.setup.recent.page(&site.name), in_use) {
        (Some(fetched), _) => ("The last page, fetched".to_owned(), fetched),
        (None, Some(&patterns::Version { version, learned_at, .. })) => {
            let mut body = Vec::new();
            patterns::page(visit.connection, &site.name, version)?.read_to_end(&mut body)?;
            let fetched = Fetched { body, charset: None, url: site.url().clone(), at: learned_at };
            (format!("The page that pattern {version} was learned from,"), fetched.into())
        }
        (None, None) => return Ok(None),
    };
    let template = patterns::current(visit.connection, &site.name, 0)?;
    let Fetched { body, charset, url, at } = &*fetched;
    let now = &at.to_zoned_datetime(site.zone.clone());
    let source = Source { bytes: body, charset: charset.as_deref(), url };
    let context = Context { options: &site.extract, now, template: template.as_ref(), known: &[] };
    let marked = extract::read(source, context).map_err(|error| error.to_string());
    let conceal = fetch::concealer(site.url(), &site.fetch);
    let marked = marked.map(|reading| Marked::of(&reading, &conceal));
    Ok(Some((format!("{which} {}", relative(&Some(*at), &visit.now())), marked)))
}
