//! What search engines and chat programs read: schema.org, Open Graph and the sitemap.

use std::{collections::BTreeSet, io::Write};

use serde_json::{Value, json};

use super::{
    card::excerpt,
    reply::{Failure, Reply},
    visit::Visit,
};
use crate::{
    event::Status,
    filter::{Days, Period},
    publish::{
        export::xml_text,
        links::{self, followable},
    },
    store::query::Event,
};

/// With more events than this, the sitemap is an index of one for each day.
const MOST_IN_ONE_SITEMAP: usize = 5000;
/// The protocol allows 50,000 addresses, and each event may bring its venue's.
const MOST_IN_A_DAY: usize = 25_000;
const DAYS_MAPPED: i32 = 366;

pub(super) struct Markup {
    pub address: Option<String>,
    /// Safe within a `<script>` element.
    pub json_ld: String,
    pub open_graph: Vec<(&'static str, String)>,
}

impl Markup {
    pub fn new(visit: &Visit, event: &Event, site_name: &str) -> Self {
        let words = visit.asked.words;
        let address = visit.asked.absolute(&format!("events/{}", event.id)).map(String::from);
        let image = followable(event.image.as_deref()).map(String::from);
        let about = [Some(words.full_time(event)), event.whereabouts().map(String::from)];
        let about = about.into_iter().chain([event.description.as_deref().map(excerpt)]).flatten();
        let open_graph = [
            ("og:type", Some("website".to_owned())),
            ("og:site_name", Some(site_name.to_owned())),
            ("og:title", Some(words.headline(event))),
            ("og:description", about.reduce(|all, part| all + " · " + &part)),
            ("og:url", address.clone()),
            ("og:image", image.clone()),
        ];
        let json_ld = without_nulls(schema_org(event, address.as_deref(), image));
        Self {
            address,
            json_ld: json_ld.to_string().replace('<', "\\u003c"),
            open_graph: open_graph.into_iter().filter_map(|(name, it)| Some((name, it?))).collect(),
        }
    }
}

fn schema_org(event: &Event, address: Option<&str>, image: Option<String>) -> Value {
    let (start, end) = match event.is_all_day() {
        true => (json!(event.first_day), json!(event.last_day)),
        false => (json!(event.starts_at), json!(event.ends_at)),
    };
    let status = match event.status {
        Status::Scheduled => "EventScheduled",
        Status::Postponed => "EventPostponed",
        Status::Cancelled | Status::Withdrawn => "EventCancelled",
    };
    let venue = event.venue.as_ref();
    let geo = venue.and_then(|venue| venue.coordinates()).map(|at| {
        json!({"@type": "GeoCoordinates", "latitude": at.latitude(), "longitude": at.longitude()})
    });
    let location = venue.map(|venue| &*venue.name).or(event.place.as_deref()).map(|name| {
        let address = venue.and_then(|venue| venue.address.as_ref()).or(event.place.as_ref());
        without_nulls(json!({"@type": "Place", "name": name, "address": address, "geo": geo}))
    });
    json!({
        "@context": "https://schema.org",
        "@type": "Event",
        "name": event.title,
        "startDate": start,
        "endDate": end,
        "eventStatus": format!("https://schema.org/{status}"),
        "location": location,
        "description": event.description,
        "image": image,
        "keywords": (!event.tags.is_empty()).then_some(&event.tags),
        "url": address,
        "sameAs": links::followable(event.url.as_deref()),
    })
}

fn without_nulls(mut object: Value) -> Value {
    if let Value::Object(fields) = &mut object {
        fields.retain(|_, value| !value.is_null());
    }
    object
}

/// `/sitemap.xml`: the pages of the upcoming events and of their venues.
pub(super) fn sitemap(visit: &Visit) -> Result<Reply, Failure> {
    let asked = visit.asked;
    let is_of_a_day = asked.filter.when.is_some();
    let most = if is_of_a_day { MOST_IN_A_DAY } else { MOST_IN_ONE_SITEMAP };
    let events = visit.search(&asked.filter)?.rows(None, most + usize::from(!is_of_a_day))?;
    let (list, item, entries): (_, _, Vec<_>) = if events.len() > most {
        let days = (0..DAYS_MAPPED).map(|days| Period::Day(Days::shift(visit.today(), days)));
        let paths = days.map(|day| (format!("sitemap.xml?when={day}"), None));
        ("sitemapindex", "sitemap", paths.collect())
    } else {
        let venues: BTreeSet<_> = events.iter().filter_map(|event| event.venue_id).collect();
        let venues = venues.into_iter().map(|id| (format!("venues/{id}"), None));
        let events = events.iter().map(|it| (format!("events/{}", it.id), Some(it.updated_at)));
        ("urlset", "url", events.chain(venues).collect())
    };
    let home = xml_text(asked.absolute("").ok_or(Failure::NotFound)?.as_str());
    Reply::written("application/xml; charset=utf-8", |out| {
        writeln!(out, r#"<?xml version="1.0" encoding="utf-8"?>"#)?;
        writeln!(out, r#"<{list} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">"#)?;
        for (path, changed) in entries {
            let changed = changed.map(|at| format!("<lastmod>{at}</lastmod>")).unwrap_or_default();
            writeln!(out, "<{item}><loc>{home}{path}</loc>{changed}</{item}>")?;
        }
        writeln!(out, "</{list}>")
    })
}
