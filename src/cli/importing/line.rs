//! One line of an imported file.

use std::collections::BTreeMap;

use jiff::{civil::Date, tz::TimeZone};
use serde::{
    Deserialize,
    de::{DeserializeOwned, IgnoredAny},
};
use serde_json::Value;

use super::cleaning::clean;
use crate::{
    edit,
    event::{Coordinates, Link, Record, Status},
    folding::folded,
    listing::Markers,
    when::Moment,
};

/// The zone of the file's events.
pub(super) struct ImportZone {
    pub zone: TimeZone,
    /// The user named it, so it outranks the offsets in the file.
    pub is_chosen: bool,
}

/// The part of a line that is read first, to sort the lines and find repeats.
#[derive(Deserialize)]
pub(super) struct LineHeading {
    pub site: Option<String>,
    #[serde(default)]
    pub source_id: Value,
    starts_at: Option<String>,
}

impl LineHeading {
    pub fn day(&self) -> Option<Date> {
        self.starts_at.as_deref()?.get(..10)?.parse().ok()
    }
}

#[derive(Deserialize)]
pub(super) struct ImportLine {
    site: Option<String>,
    #[serde(default)]
    source_id: Value,
    title: Option<String>,
    starts_at: Option<String>,
    ends_at: Option<String>,
    place: Option<String>,
    url: Option<String>,
    description: Option<String>,
    image: Option<String>,
    #[serde(default)]
    price: Value,
    status: Option<String>,
    tags: Option<Vec<String>>,
    note: Option<String>,
    links: Option<Vec<Link>>,
    address: Option<String>,
    #[serde(default)]
    latitude: Value,
    #[serde(default)]
    longitude: Value,
    #[serde(flatten)]
    others: BTreeMap<String, IgnoredAny>,
}

const KEYS: [&str; 17] = [
    "site",
    "source_id",
    "title",
    "starts_at",
    "ends_at",
    "place",
    "url",
    "description",
    "image",
    "price",
    "status",
    "tags",
    "note",
    "links",
    "address",
    "latitude",
    "longitude",
];

pub(super) fn parse<T: DeserializeOwned>(line: &str) -> Result<T, String> {
    if !line.starts_with('{') {
        return Err("this is not a JSON object; write one record a line, from { to }".into());
    }
    serde_json::from_str(line).map_err(|error| {
        // Its position is in the one line that it was given.
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        format!("bad JSON at column {}: {cause}", error.column())
    })
}

impl ImportLine {
    /// The site and its record.
    pub fn record(self, zone: &ImportZone) -> Result<(String, Record), String> {
        // Other keys are passed over, but one of ours in another spelling would lose its value.
        for other in self.others.keys() {
            let spelling = folded(other);
            if let Some(key) = KEYS.iter().find(|key| key.replace('_', "") == spelling) {
                return Err(format!("the key {other:?} must be written \"{key}\""));
            }
        }
        let required =
            |name, text| given(text).ok_or_else(|| format!("`{name}` is missing or empty"));
        let site = required("site", self.site)?;
        let title = required("title", self.title)?;
        let starts_at = zone.moment("starts_at", &required("starts_at", self.starts_at)?)?;
        let status = given(self.status).map(|name| {
            Status::named(&name).ok_or_else(|| {
                format!("`status` is {name:?}; write scheduled, cancelled, postponed or withdrawn")
            })
        });
        let mut record = Record {
            source_id: text_or_number("source_id", self.source_id)?,
            ends_at: given(self.ends_at).map(|end| zone.moment("ends_at", &end)).transpose()?,
            place: given(self.place),
            url: given(self.url),
            description: given(self.description),
            image: given(self.image),
            price: text_or_number("price", self.price)?,
            tags: self.tags.unwrap_or_default(),
            note: given(self.note),
            links: self.links.unwrap_or_default(),
            address: given(self.address),
            coordinates: coordinates(self.latitude, self.longitude)?,
            ..Record::new(title, starts_at)
        };
        clean(&mut record);
        let marked = Markers::of(&record.title);
        record.title = required("title", Some(marked.title))?;
        record.status = status.transpose()?.unwrap_or(marked.status);
        record.note = record.note.or(marked.note);
        Ok((site, record))
    }
}

impl ImportZone {
    fn moment(&self, name: &str, text: &str) -> Result<Moment, String> {
        let mut moment = edit::moment(text, &self.zone);
        if self.is_chosen {
            moment = moment.and_then(|moment| edit::in_zone(moment, &self.zone));
        }
        moment.ok_or_else(|| {
            let shown: String = text.chars().take(40).collect();
            format!("`{name}` is {shown:?}; write a real date as 2027-07-17, or a time as 2027-07-17T19:00")
        })
    }
}

fn coordinates(latitude: Value, longitude: Value) -> Result<Option<Coordinates>, String> {
    let degrees = |name, value| {
        let number = text_or_number(name, value)?.map(|text| text.parse::<f64>());
        number.transpose().map_err(|_| format!("`{name}` must be a number of degrees"))
    };
    let degrees = degrees("latitude", latitude)?.zip(degrees("longitude", longitude)?);
    Ok(degrees.and_then(|(latitude, longitude)| Coordinates::new(latitude, longitude)))
}

fn given(text: Option<String>) -> Option<String> {
    let text = text.filter(|text| !text.trim().is_empty())?;
    Some(if text.trim().len() == text.len() { text } else { text.trim().to_owned() })
}

pub(super) fn text_or_number(name: &str, value: Value) -> Result<Option<String>, String> {
    match value {
        Value::Null => Ok(None),
        Value::String(text) => Ok(given(Some(text))),
        Value::Number(number) => Ok(Some(number.to_string())),
        _ => Err(format!("`{name}` must be a string or a number")),
    }
}
