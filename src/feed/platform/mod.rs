//! The calendar platforms that are known by name, from `data/platforms.toml`.

mod offers;

use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::Value;
use url::Url;

use self::offers::with_query;
pub use self::offers::{Offer, offers};
use super::{draft::Draft, times::Written};
use crate::{
    mapping::{FieldMapping, Path, Slot},
    source::{Clock, Context, Reading, links::with_parameter},
};

const DESCRIPTIONS: &str = include_str!("../../../data/platforms.toml");

#[derive(Default, Deserialize)]
struct Descriptions {
    platform: Vec<Platform>,
}

static PLATFORMS: LazyLock<Vec<Platform>> =
    LazyLock::new(|| toml::from_str::<Descriptions>(DESCRIPTIONS).unwrap_or_default().platform);

/// The keys are explained at the top of the data file.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Platform {
    name: String,
    shape: Option<Path>,
    is_in_pages: bool,
    pub(super) events: Option<Path>,
    pub(super) fields: FieldMapping,
    clock: Option<Clock>,
    has_exclusive_ends: bool,
    hides_status: bool,
    paging: Option<Paging>,
    needs: Option<Needs>,
    #[serde(rename = "feed")]
    feeds: Vec<offers::Feed>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Paging {
    parameter: String,
    /// Its value on the first page.
    first: usize,
    /// It counts events, not pages.
    #[serde(default)]
    is_offset: bool,
    /// A page with this many events is full, unless `size_parameter` says otherwise.
    size: usize,
    size_parameter: Option<String>,
}

/// A query without which the platform leaves events out.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Needs {
    /// How the feed's path ends.
    path: String,
    query: String,
    /// With any of these parameters, the operator has made the choice.
    unless: Vec<String>,
}

/// An address of a site's file, with the query that its platform needs.
pub fn completed(address: &str) -> String {
    let needed = Url::parse(address).ok().and_then(|url| {
        let has = |name: &String| url.query_pairs().any(|(own, _)| own == **name);
        let mut all = PLATFORMS.iter().filter_map(|platform| platform.needs.as_ref());
        all.find(|needs| {
            let mut parts = url.path().trim_end_matches('/').rsplit('/');
            let is_next = |own| parts.next().is_some_and(|part| own == "*" || own == part);
            url.has_host() && needs.path.rsplit('/').all(is_next) && !needs.unless.iter().any(has)
        })
    });
    needed.map_or_else(|| address.to_owned(), |needs| with_query(address, &needs.query))
}

pub(super) fn of_response(document: &Value) -> Option<&'static Platform> {
    PLATFORMS.iter().find(|platform| platform.has_shape_of(document))
}

/// The platform of some JSON within a page.
pub(super) fn of_script(document: &Value) -> Option<&'static Platform> {
    PLATFORMS.iter().find(|platform| platform.is_in_pages && platform.has_shape_of(document))
}

impl Platform {
    fn has_shape_of(&self, document: &Value) -> bool {
        self.shape.as_ref().is_some_and(|shape| !shape.0.query(document).is_empty())
    }

    /// Rewrites the drafts' times to say what the platform means by them.
    pub(super) fn correct(&self, drafts: &mut [Draft], context: Context<'_>) {
        for draft in drafts {
            if let (Some(clock), None) = (self.clock, context.options.clock) {
                clock.correct(draft);
            }
            let written = |slot| draft.get(slot).and_then(Written::parse);
            if self.has_exclusive_ends
                && let (Some(start), Some(Written::Day(end))) =
                    (written(Slot::StartsAt), written(Slot::EndsAt))
            {
                draft.set(
                    Slot::EndsAt,
                    &end.yesterday().unwrap_or(end).max(start.date()).to_string(),
                );
            }
        }
    }

    /// For a platform whose answers do not name their next page.
    pub(super) fn next_page(&self, url: &Url, events: usize) -> Option<Url> {
        let paging = self.paging.as_ref()?;
        let number =
            |name: &str| url.query_pairs().find(|(own, _)| own == name)?.1.parse::<usize>().ok();
        let size = paging.size_parameter.as_deref().and_then(number).unwrap_or(paging.size);
        let step = if paging.is_offset { events } else { 1 };
        let next = number(&paging.parameter).unwrap_or(paging.first).checked_add(step)?;
        (events >= size.max(1)).then(|| with_parameter(url, &paging.parameter, &next.to_string()))
    }

    pub(super) fn note_in(&self, reading: &mut Reading) {
        reading.notes.insert(0, format!("It has the shape of {}.", self.name));
        reading.hides_status = self.hides_status;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_descriptions_are_valid() {
        let all = toml::from_str::<Descriptions>(DESCRIPTIONS).map_err(|error| error.to_string());
        assert_eq!(
            all.map(|all| all.platform.len()),
            Ok(DESCRIPTIONS.matches("\n[[platform]]").count())
        );
    }
}
