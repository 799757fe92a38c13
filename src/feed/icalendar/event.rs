//! One VEVENT.

use calcard::icalendar::{
    ICalendarClassification as Class, ICalendarComponent as Component, ICalendarDuration,
    ICalendarEntry, ICalendarParameterName, ICalendarPeriod as Period,
    ICalendarProperty as Property, ICalendarValue as Value,
};
use jiff::{Span, ToSpan, tz::TimeZone};

use super::{RULE_ALONE, extension, stamp::Stamp, text_of, values_of, zones::Zones};
use crate::{
    event::{Coordinates, Link, Record, Status},
    feed::draft::MOST_LINKS,
    listing::Markers,
    source::text,
    when::Moment,
};

pub(super) struct VEvent<'a> {
    pub(super) uid: Option<&'a str>,
    pub(super) sequence: i64,
    pub(super) start: Stamp,
    pub(super) length: Option<Span>,
    pub(super) rules: Vec<&'a Value>,
    /// See [`RULE_ALONE`].
    pub(super) is_rule_alone: bool,
    /// EXRULEs, which RFC 5545 deprecates and older calendars still write.
    pub(super) excluding_rules: Vec<&'a Value>,
    /// RDATEs, each with its own length if it is a period.
    pub(super) added: Vec<(Stamp, Option<Span>)>,
    pub(super) excluded: Vec<Stamp>,
    /// The occurrence that this one takes the place of.
    pub(super) replaces: Option<Stamp>,
    pub(super) replaces_later_ones: bool,
    /// Of a CLASS other than PUBLIC, so not for a public table.
    pub(super) is_private: bool,
    /// All but the times. An empty title is for the series to fill.
    pub(super) record: Record,
    site: &'a TimeZone,
}

impl<'a> VEvent<'a> {
    pub(super) fn read(
        component: &'a Component,
        zones: &Zones<'a>,
        warnings: &mut Vec<String>,
    ) -> Result<Self, String> {
        let title = text_of(component, &Property::Summary).and_then(text::line).unwrap_or_default();
        let first = |property| values_of(component, property).next();
        let is_all_day = ["X-MICROSOFT-CDO-ALLDAYEVENT", "X-MICROSOFT-MSNCALENDAR-ALLDAYEVENT"]
            .into_iter()
            .any(|name| {
                extension(component, name).is_some_and(|flag| flag.eq_ignore_ascii_case("true"))
            });
        let mut stamps = |property: Property| {
            let mut stamps = Vec::new();
            for entry in component.entries.iter().filter(|entry| entry.name == property) {
                for value in entry.values.iter().filter(|value| value.as_text() != Some("")) {
                    match period(entry, value, zones, warnings) {
                        Some((stamp, length)) if is_all_day => {
                            stamps.push((stamp.as_day(zones.site), length))
                        }
                        Some(stamp) => stamps.push(stamp),
                        None if property == Property::Dtstart => {}
                        None => warnings
                            .push(format!("{title:?}: its {} is not valid", property.as_str())),
                    }
                }
            }
            stamps
        };
        let mut stamp = |property| stamps(property).into_iter().next().map(|(stamp, _)| stamp);
        let replaces = stamp(Property::RecurrenceId);
        let start = stamp(Property::Dtstart);
        let start =
            start.or_else(|| replaces.clone().filter(|_| first(Property::Dtstart).is_none()));
        let start = start.ok_or_else(|| format!("skipped {title:?}: it has no valid DTSTART"))?;
        let end = stamp(Property::Dtend);
        let length = match first(Property::Duration) {
            Some(Value::Duration(duration)) if end.is_none() => span(duration),
            _ => end.and_then(|end| between(&start, &end)),
        };
        let added = stamps(Property::Rdate);
        let excluded = stamps(Property::Exdate).into_iter().map(|(stamp, _)| stamp).collect();
        let rules = |property| {
            let is_blank =
                |value: &&Value| value.as_text().is_some_and(|text| text.trim().is_empty());
            values_of(component, property).filter(|value| !is_blank(value)).collect()
        };
        let is_private = match first(Property::Class) {
            None | Some(Value::Classification(Class::Public)) => false,
            // RFC 5545, 3.8.1.3.
            Some(Value::Text(class)) => {
                warnings
                    .push(format!("skipped an event: CLASS:{class} is unknown, and so private"));
                true
            }
            Some(_) => true,
        };
        let recurrence = component.property(&Property::RecurrenceId);
        Ok(Self {
            uid: text_of(component, &Property::Uid),
            sequence: first(Property::Sequence).and_then(Value::as_integer).unwrap_or(0),
            record: record(component, &title, start.moment(zones.site)),
            start,
            length,
            rules: rules(Property::Rrule),
            is_rule_alone: RULE_ALONE
                .split_once(':')
                .is_some_and(|(name, _)| extension(component, name).is_some()),
            excluding_rules: rules(Property::Exrule),
            added,
            excluded,
            replaces,
            replaces_later_ones: recurrence
                .is_some_and(|entry| entry.has_parameter(&ICalendarParameterName::Range)),
            is_private,
            site: zones.site,
        })
    }

    pub(super) fn occurrence(&self, start: &Stamp, length: Option<Span>) -> Record {
        let ends_at =
            length.filter(|length| !length.is_zero()).and_then(|length| match &start.zone {
                Some(zone) => {
                    let end = zone.to_zoned_datetime(start.local).ok()?.checked_add(length).ok()?;
                    Some(Moment::from(&end.with_time_zone(self.site.clone())))
                }
                // The end of a whole day is exclusive, and ours is the last day.
                None => {
                    let end = start.local.checked_add(length).ok()?.checked_sub(1.second()).ok()?;
                    Some(Moment::Day(end.date()))
                }
            });
        Record { starts_at: start.moment(self.site), ends_at, ..self.record.clone() }
    }
}

fn record(component: &Component, title: &str, starts_at: Moment) -> Record {
    let text = |property| text_of(component, &property);
    let Markers { title, status: marked, note } = Markers::of(title);
    // "CANCELLED", or as Americans spell it.
    let is_cancelled = text(Property::Status)
        .is_some_and(|status| status.to_ascii_uppercase().starts_with("CANCEL"));
    let is_image = |entry: &&ICalendarEntry| {
        let format =
            entry.parameter(&ICalendarParameterName::Fmttype).and_then(|name| name.as_text());
        entry.name == Property::Image
            || entry.name == Property::Attach
                && format.is_some_and(|name| name.starts_with("image/"))
    };
    let image = component.entries.iter().find(is_image).and_then(|entry| entry.values.first());
    Record {
        place: text(Property::Location).and_then(text::address),
        url: text(Property::Url).map(String::from),
        description: text(Property::Description).and_then(text::paragraphs),
        image: image.and_then(Value::as_text).map(String::from),
        coordinates: coordinates(component),
        links: component
            .entries
            .iter()
            .filter(|entry| !is_image(entry))
            .filter_map(link)
            .take(MOST_LINKS)
            .collect(),
        price: extension(component, "X-COST").and_then(text::line),
        status: if is_cancelled { Status::Cancelled } else { marked },
        note,
        tags: values_of(component, Property::Categories)
            .filter_map(|tag| text::line(tag.as_text()?))
            .collect(),
        ..Record::new(title, starts_at)
    }
}

fn coordinates(component: &Component) -> Option<Coordinates> {
    let mut degrees = values_of(component, Property::Geo).map(|value| match value {
        Value::Float(number) => Some(*number),
        _ => value.as_text()?.trim().parse().ok(),
    });
    Coordinates::new(degrees.next()??, degrees.next()??)
}

/// An attachment, a conference (RFC 7986) or a page for tickets.
fn link(entry: &ICalendarEntry) -> Option<Link> {
    let kind = match &entry.name {
        Property::Attach => "Attachment",
        Property::Conference => "Online",
        Property::Other(name) if name.eq_ignore_ascii_case("X-TICKETS-URL") => "Tickets",
        _ => return None,
    };
    let url = entry.values.first()?.as_text().filter(|url| text::is_link(url))?;
    let names = [ICalendarParameterName::Label, ICalendarParameterName::Filename];
    let label = names.iter().find_map(|name| text::line(entry.parameter(name)?.as_text()?));
    Some(Link { label: label.unwrap_or_else(|| kind.into()), url: url.into() })
}

fn period<'a>(
    entry: &'a ICalendarEntry,
    value: &Value,
    zones: &Zones<'a>,
    warnings: &mut Vec<String>,
) -> Option<(Stamp, Option<Span>)> {
    let mut stamp = |value| zones.stamp(entry, value, warnings);
    match value {
        Value::PartialDateTime(start) => Some((stamp(start)?, None)),
        Value::Period(Period::Duration { start, duration }) => {
            Some((stamp(start)?, span(duration)))
        }
        Value::Period(Period::Range { start, end }) => {
            let start = stamp(start)?;
            let length = between(&start, &stamp(end)?);
            Some((start, length))
        }
        _ => None,
    }
}

/// Every occurrence lasts exactly as long as the first, across a change of clocks too.
fn between(start: &Stamp, end: &Stamp) -> Option<Span> {
    let end =
        if end.zone.is_some() && end.borrows_zone_of(start) { &start.at(end.local) } else { end };
    let length = match (start.instant(), end.instant()) {
        (Some(start), Some(end)) => end.duration_since(start),
        _ => end.local.duration_since(start.local),
    };
    Span::new().try_seconds(length.as_secs()).ok()
}

fn span(duration: &ICalendarDuration) -> Option<Span> {
    let days = i64::from(duration.weeks) * 7 + i64::from(duration.days);
    let minutes = i64::from(duration.hours) * 60 + i64::from(duration.minutes);
    let seconds = minutes * 60 + i64::from(duration.seconds);
    let span = Span::new().try_days(days).ok()?.try_seconds(seconds).ok()?;
    Some(if duration.neg { -span } else { span })
}
