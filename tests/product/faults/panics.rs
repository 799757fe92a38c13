//! No input is known to make hedgerow panic, and the binary has no way to be told to. So the
//! crawler runs in this process, under a logger that panics in the middle of reading a page.

use std::{sync::Arc, thread};

use futures_util::future::join_all;
use hedgerow::{
    config::{Settings, Site},
    crawl::{Clock, Crawler},
    store::Store,
};
use tracing::{Event, Subscriber, field::Field};
use tracing_subscriber::{Layer, layer::Context, prelude::*};

use crate::support::{Installation, Server, listing};

const SITES: [&str; 3] = ["before", "cursed", "other"];

/// Panics when a thread that reads pages, which has no name, logs anything of the cursed site.
struct Curse;

impl<S: Subscriber> Layer<S> for Curse {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        event.record(&mut |_: &Field, value: &dyn std::fmt::Debug| {
            let is_reading = thread::current().name().is_none();
            assert!(!is_reading || format!("{value:?}") != "\"cursed\"", "the page is cursed");
        });
    }
}

#[tokio::test]
async fn a_panic_on_one_page_fails_that_site_alone() {
    let (home, server) = (Installation::new(), Server::start());
    let publish = |quiz: &str| {
        let events = [("3 May 2040", "Seed Swap"), ("4 May 2040", quiz), ("5 May 2040", "Choir")];
        server.page("/", listing(&events))
    };
    let quizzes = || {
        home.query("SELECT title FROM sightings WHERE listed AND title LIKE '%Quiz%' ORDER BY site")
    };
    let url = publish("Village Quiz");
    let paths = SITES.map(|name| home.site(name, &url, ""));
    home.run(&["crawl"]).succeeds();

    publish("Village Quiz Night");
    tracing_subscriber::registry().with(Curse).init();
    let settings = Settings::default();
    let store = Store::open(&home.path("data/hedgerow.db")).unwrap();
    let crawler = Crawler::new(store, &settings, Clock::default()).unwrap();
    let sites = paths.map(|path| Arc::new(Site::load(&path, &settings).unwrap()));
    let outcomes = join_all(sites.iter().map(|site| crawler.try_crawl(site, None, || ()))).await;
    let verdicts: Vec<_> = outcomes.into_iter().map(|it| it.unwrap().verdict.to_string()).collect();
    assert_eq!(verdicts, ["accepted", "failed", "accepted"]);
    assert_eq!(quizzes(), ["Village Quiz Night", "Village Quiz", "Village Quiz Night"]);
    home.run(&["status"]).says("a fault in hedgerow (the page is cursed)");

    home.run(&["crawl"]).succeeds();
    assert_eq!(quizzes(), ["Village Quiz Night"; 3]);
}
