//! `/metrics`, for Prometheus.

use prometheus_client::{
    encoding::text::encode,
    metrics::{counter::Counter, family::Family, gauge::Gauge},
    registry::Registry,
};

use super::pages::view;
use crate::{
    publish::{
        standing::SiteStanding,
        web::{
            reply::{Failure, Reply},
            visit::Visit,
        },
    },
    store::query::summary,
};

const MEDIA_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
/// Series for every one of a great many sites would swamp Prometheus.
const MOST_SITES_NAMED: usize = 1000;
/// Always given, so that a rule sees 0 rather than nothing.
const USUAL_HEALTHS: [&str; 7] =
    ["ok", "quiet", "rules-broken", "held", "failing", "bad-file", "overdue"];

type Labelled<M> = Family<[(&'static str, String); 1], M>;

pub(in crate::publish::web) fn page(visit: &Visit) -> Result<Reply, Failure> {
    let mut registry = Registry::with_prefix("hedgerow");
    let totals = summary::totals(visit.connection, visit.today())?;
    let is_failing = visit.setup.trouble.borrow().is_some();
    for (name, help, value) in [
        ("events", "Merged events, past ones included", totals.events),
        ("future_events", "Events that start today or later", totals.upcoming),
        ("unindexed_events", "Events that the search index has yet to take in", totals.unindexed),
        ("database_bytes", "The size of the database", totals.bytes),
        ("database_failing", "1 if crawls are not being stored", is_failing.into()),
    ] {
        let gauge: Gauge = Gauge::default();
        gauge.set(value);
        registry.register(name, help, gauge);
    }

    let crawls = Labelled::<Counter>::default();
    for (verdict, count) in visit.setup.recent.crawls() {
        crawls.get_or_create(&[("verdict", verdict.to_string())]).inc_by(count);
    }
    registry.register("crawls", "Crawls since the daemon started", crawls);

    let mut standings = view(visit).standings()?;
    let sites = Labelled::<Gauge>::default();
    let healths = standings.iter().map(|standing| (standing.health.as_str(), 1));
    for (health, count) in USUAL_HEALTHS.map(|health| (health, 0)).into_iter().chain(healths) {
        sites.get_or_create(&[("health", health.to_owned())]).inc_by(count);
    }
    registry.register("sites", "Sites in each state of health", sites);

    standings.sort_by_key(|standing| !standing.needs_attention);
    standings.truncate(MOST_SITES_NAMED);
    let mut by_site = |name, help, value: fn(&SiteStanding) -> Option<i64>| {
        let family = Labelled::<Gauge>::default();
        for (site, value) in standings.iter().filter_map(|it| Some((&it.site, value(it)?))) {
            family.get_or_create(&[("site", site.clone())]).set(value);
        }
        registry.register(name, help, family);
    };
    by_site("site_needs_attention", "1 if the site needs its operator", |site| {
        Some(site.needs_attention.into())
    });
    by_site("site_listed_events", "Events that the site lists", |site| {
        site.listed?.try_into().ok()
    });
    by_site("site_confirmed_timestamp_seconds", "The site's last good crawl", |site| {
        Some(site.confirmed_at?.as_second())
    });

    let mut text = String::new();
    encode(&mut text, &registry)?;
    Ok(Reply::text(MEDIA_TYPE, text))
}
