//! The calendar platforms that are known by name, from `data/platforms.toml`.

mod offers;

use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::Value;
use url::Url;

pub use self::offers::{Offer, offers};
use super::{data::with_parameter, draft::Draft, times::Written};
use crate::{
    mapping::{Fields, Path, Slot},
    source::Clock,
    source::{Context, Reading},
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
    pub(super) fields: Fields,
    clock: Option<Clock>,
    has_exclusive_ends: bool,
    hides_status: bool,
    unsure: Option<String>,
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

/// Without one of these parameters, the platform leaves events out.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Needs {
    any_of: Vec<String>,
    warning: String,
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

    /// Tells the crawl and the operator of the platform's traps.
    pub(super) fn advise(&self, reading: &mut Reading, url: &Url, context: Context<'_>) {
        reading.notes.insert(0, format!("It has the shape of {}.", self.name));
        reading.hides_status = self.hides_status;
        if reading.records.is_empty() {
            return;
        }
        if context.options.clock.is_none() {
            reading.unsure = self.unsure.clone().or(reading.unsure.take());
        }
        if let Some(needs) = self.needs.as_ref().filter(|_| url.has_host())
            && !url.query_pairs().any(|(name, _)| needs.any_of.iter().any(|own| *own == name))
        {
            reading.warnings.push(needs.warning.clone());
        }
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
