//! Which events someone asks for. A command's options, a web address and an export all say it so.

mod days;
pub mod text;
mod values;

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

pub use self::{
    days::{Days, Period},
    values::{Point, Radius, Since},
};
use crate::event::Status;

/// More than anyone types, and few enough that no query is costly.
const LONGEST_VALUE: usize = 200;
const MOST_VALUES: usize = 200;
const MOST_VENUES: usize = 50;

/// Events must meet every condition. By default, they are those that are not over yet.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema, clap::Args)]
#[serde(default, deny_unknown_fields)]
pub struct Filter {
    /// Words in the title, place, description or tags
    #[arg(long, short = 'q', value_name = "TEXT")]
    pub search: Option<String>,
    /// Only these days: today, tomorrow, weekend, week, month, 2027-07-17 or 2027-07
    #[arg(long, value_name = "DAYS", allow_hyphen_values = true)]
    #[schemars(with = "Option<String>")]
    pub when: Option<Period>,
    /// The first day: as for `when`, or a count of days from today, such as -30d
    #[arg(long, value_name = "DAY", allow_hyphen_values = true)]
    #[schemars(with = "Option<String>")]
    pub from: Option<Period>,
    /// The last day: as for `when`, or a count of days from today, such as 14d
    #[arg(long, value_name = "DAY", allow_hyphen_values = true)]
    #[schemars(with = "Option<String>")]
    pub to: Option<Period>,
    /// Words in the place, or in its venue's name or aliases
    #[arg(long, value_name = "TEXT")]
    pub place: Option<String>,
    /// At any of these venues, each by its name, an alias or its id
    #[arg(long, value_name = "NAME")]
    #[serde(deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<String>")]
    pub venue: Vec<String>,
    /// At a venue near this point, such as 51.5,-0.12
    #[arg(long, value_name = "LAT,LON", allow_hyphen_values = true)]
    #[schemars(with = "Option<String>")]
    pub near: Option<Point>,
    /// How near, in kilometres. By default, 5
    #[arg(long, value_name = "N", requires = "near")]
    #[schemars(with = "Option<f64>")]
    pub km: Option<Radius>,
    /// Seen on any of these sites
    #[arg(long, value_name = "SITE")]
    #[serde(deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<String>")]
    pub site: Vec<String>,
    /// With any of these tags
    #[arg(long)]
    #[serde(deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<String>")]
    pub tag: Vec<String>,
    /// With none of these tags
    #[arg(long, value_name = "TAG")]
    #[serde(deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<String>")]
    pub not_tag: Vec<String>,
    /// Added, changed or withdrawn since a time such as 2027-07-17T09:00:00Z, or a day such as -7d
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    #[schemars(with = "Option<String>")]
    pub changed_since: Option<Since>,
    /// Any of scheduled, cancelled, postponed and withdrawn. By default, the first three
    #[arg(long, value_parser = status, value_delimiter = ',')]
    #[serde(deserialize_with = "statuses")]
    #[schemars(with = "OneOrMany<String>")]
    pub status: Vec<Status>,
    /// Past and withdrawn events too
    #[arg(long)]
    pub all: bool,
}

impl Filter {
    /// What [`Self::set`] takes.
    pub const NAMES: [&str; 15] = [
        "q",
        "search",
        "when",
        "from",
        "to",
        "place",
        "venue",
        "near",
        "km",
        "site",
        "tag",
        "not_tag",
        "changed_since",
        "status",
        "all",
    ];

    /// Takes one parameter of a web address. Forms send empty ones, and links gain unknown ones.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
        let value = value.trim();
        if value.is_empty() {
            return Ok(());
        }
        let within_limits = value.chars().count() <= LONGEST_VALUE
            && self.site.len() + self.tag.len() + self.not_tag.len() + self.status.len()
                < MOST_VALUES
            && self.venue.len() < MOST_VENUES;
        match name {
            "q" | "search" => self.search = Some(value.into()),
            "when" => self.when = Some(value.parse()?),
            "from" => self.from = Some(value.parse()?),
            "to" => self.to = Some(value.parse()?),
            "place" => self.place = Some(value.into()),
            "venue" => self.venue.push(value.into()),
            "near" => self.near = Some(value.parse()?),
            "km" => self.km = Some(value.parse()?),
            "not_tag" | "not-tag" => self.not_tag.push(value.into()),
            "changed_since" | "changed-since" => self.changed_since = Some(value.parse()?),
            "site" => self.site.push(value.into()),
            "tag" => self.tag.push(value.into()),
            "status" => {
                self.status.extend(value.split(',').map(status).collect::<Result<Vec<_>, _>>()?);
            }
            "all" => self.all = !matches!(value, "0" | "false"),
            _ => return Ok(()),
        }
        within_limits.then_some(()).ok_or_else(|| {
            format!("a filter has at most {MOST_VENUES} venues and {MOST_VALUES} values of {LONGEST_VALUE} characters")
        })
    }

    /// The parameters that [`Self::set`] makes this filter from.
    pub fn parameters(&self) -> Vec<(&'static str, String)> {
        let day = |period: Option<Period>| period.map(|period| period.to_string());
        let single = [
            ("q", self.search.clone()),
            ("when", day(self.when)),
            ("from", day(self.from)),
            ("to", day(self.to)),
            ("place", self.place.clone()),
            ("near", self.near.map(|point| point.to_string())),
            ("km", self.km.map(|radius| radius.to_string())),
            ("changed_since", self.changed_since.map(|since| since.to_string())),
            ("all", self.all.then(|| "1".into())),
        ];
        (single.into_iter().filter_map(|(name, value)| Some((name, value?))))
            .chain(self.venue.iter().map(|venue| ("venue", venue.clone())))
            .chain(self.site.iter().map(|site| ("site", site.clone())))
            .chain(self.tag.iter().map(|tag| ("tag", tag.clone())))
            .chain(self.not_tag.iter().map(|tag| ("not_tag", tag.clone())))
            .chain(self.status.iter().map(|status| ("status", status.name().into())))
            .collect()
    }

    /// The filter that some of those parameters make.
    pub fn from_parameters<N: AsRef<str>, V: AsRef<str>>(
        parameters: impl IntoIterator<Item = (N, V)>,
    ) -> Result<Self, String> {
        let mut filter = Self::default();
        parameters
            .into_iter()
            .try_for_each(|(name, value)| filter.set(name.as_ref(), value.as_ref()))?;
        Ok(filter)
    }

    /// The days that an event must touch, in a zone where it is `today`.
    pub fn days(&self, today: Date) -> Days {
        let of = |period: Option<Period>| period.map_or(Days::ALL, |period| period.days(today));
        let (when, from, to) = (of(self.when), of(self.from), of(self.to));
        let last = when.last.min(to.last);
        Days {
            first: if self.is_upcoming(today) { today } else { when.first.max(from.first) },
            last,
        }
    }

    /// Whether it leaves out what is over, since it names no beginning and no end in the past.
    pub fn is_upcoming(&self, today: Date) -> bool {
        let ends_in_past = self.to.is_some_and(|to| to.days(today).last < today);
        !self.all && self.when.is_none() && self.from.is_none() && !ends_in_past
    }

    pub fn allows(&self, status: Status) -> bool {
        match self.status.is_empty() {
            true => self.all || self.changed_since.is_some() || status != Status::Withdrawn,
            false => self.status.contains(&status),
        }
    }
}

fn status(name: &str) -> Result<Status, String> {
    Status::named(name.trim()).ok_or_else(|| {
        format!("{name:?} is no status; give one of {}", Status::ALL.map(Status::name).join(", "))
    })
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a text in quotes, or a list of them")]
enum OneOrMany<T> {
    One(T),
    Many(Vec<T>),
}

fn one_or_many<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    Ok(match OneOrMany::deserialize(deserializer)? {
        OneOrMany::One(value) => vec![value],
        OneOrMany::Many(values) => values,
    })
}

fn statuses<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Status>, D::Error> {
    let names = one_or_many(deserializer)?;
    names.iter().map(|name| status(name).map_err(serde::de::Error::custom)).collect()
}
