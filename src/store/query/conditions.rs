//! What a filter asks of an event besides its days, and how best to look for such events.

use jiff::{Timestamp, ZonedDateTime};
use rusqlite::{Connection, Params, Result, Row};

use super::{
    Event,
    index::{self, UNINDEXED},
    venue,
};
use crate::{
    filter::{Days, Filter, text::Query},
    store::columns::{Instant, Json},
    when::Moment,
};

/// So many events are quicker to sort than to look for in the agenda's order.
pub(super) const FEW: u32 = 5000;
/// When more than one venue in so many is wanted, their events are soon met day by day.
const RARE_VENUES: usize = 64;

pub(super) struct Conditions {
    words: Query,
    place: Query,
    /// The venues that `place` names. Lists of venues are sorted.
    place_venues: Vec<i64>,
    venues: Option<Vec<i64>>,
    tags: Vec<String>,
    unwanted_tags: Vec<String>,
    pub changed_since: Option<Timestamp>,
}

/// Where the candidates come from: one by one, and from an index.
#[derive(Clone, Default)]
pub(super) struct Lookup {
    pub few: Vec<Shortlisted>,
    pub index: Option<SqlIndex>,
}

#[derive(Clone)]
pub(super) enum SqlIndex {
    Days,
    /// With the query for the search index.
    Terms(String),
}

#[derive(Clone, Copy)]
pub(super) struct Shortlisted {
    pub id: i64,
    pub days: Days,
    pub starts_unix: i64,
}

impl Conditions {
    pub fn new(connection: &Connection, filter: &Filter, now: &ZonedDateTime) -> Result<Self> {
        let query = |text: &Option<String>| Query::new(text.as_deref().unwrap_or_default());
        let lower = |tags: &[String]| tags.iter().map(|tag| tag.to_lowercase()).collect();
        let place = query(&filter.place);
        let place_venues = match filter.place {
            Some(_) => venue::with_name(connection, |_, name| place.is_in([name].into_iter()))?,
            None => Vec::new(),
        };
        let radius = filter.km.unwrap_or_default();
        let mut venues = filter.near.map(|at| venue::near(connection, at, radius)).transpose()?;
        if !filter.venue.is_empty() {
            let named = filter.venue.iter().map(|name| venue::named(connection, name));
            let mut named = named.collect::<Result<Vec<_>>>()?.concat();
            named.retain(|id| venues.as_ref().is_none_or(|near| near.binary_search(id).is_ok()));
            named.sort_unstable();
            venues = Some(named);
        }
        Ok(Self {
            words: query(&filter.search),
            place,
            place_venues,
            venues,
            tags: lower(&filter.tag),
            unwanted_tags: lower(&filter.not_tag),
            changed_since: filter.changed_since.map(|since| since.instant(now)),
        })
    }

    /// Apart from [`Self::allow`], so that most rows can be passed over without reading them whole.
    pub fn allow_venue(&self, venue: Option<i64>) -> bool {
        self.venues.as_deref().is_none_or(|wanted| is_among(venue, wanted))
    }

    pub fn allow(&self, event: &Event) -> bool {
        let has_any = |tags: &[String]| {
            !tags.is_empty() && event.tags.iter().any(|tag| tags.contains(&tag.to_lowercase()))
        };
        (self.tags.is_empty() || has_any(&self.tags))
            && !has_any(&self.unwanted_tags)
            && (is_among(event.venue_id, &self.place_venues)
                || self.place.is_in(event.place.as_deref().into_iter()))
            && self.words.is_in(event.texts())
    }

    pub fn lookup(&self, connection: &Connection, filter: &Filter) -> Result<Lookup> {
        let only = |few| Ok(Lookup { few, index: None });
        if self.venues.as_ref().is_some_and(Vec::is_empty) {
            return only(Vec::new());
        }
        let of_sites =
            "SELECT event_id FROM sightings WHERE site IN (SELECT value FROM json_each(?))";
        if !filter.site.is_empty()
            && let Some(few) = if_few(connection, of_sites, [&Json(&filter.site)])?
        {
            return only(few);
        }
        let changed = "SELECT id FROM events WHERE updated_at >= ?";
        if let Some(since) = self.changed_since
            && let Some(few) = if_few(connection, changed, [&Instant(since)])?
        {
            return only(few);
        }
        if let Some(terms) = self.terms(connection)?
            && let Some(few) = if_few(connection, UNINDEXED, ())?
        {
            return Ok(Lookup { few, index: Some(SqlIndex::Terms(terms)) });
        }
        Ok(Lookup { few: Vec::new(), index: Some(SqlIndex::Days) })
    }

    /// A query for the search index that every wanted event meets.
    fn terms(&self, connection: &Connection) -> Result<Option<String>> {
        let most_venues = (venue::count(connection)? / RARE_VENUES).clamp(RARE_VENUES, 1000);
        let at_any = |venues: &[i64]| {
            (venues.len() <= most_venues)
                .then(|| venues.iter().map(|&id| index::venue_term(id)).collect())
        };
        let place = index::all_of(self.place.terms()).zip(at_any(&self.place_venues));
        let alternatives: [Option<Vec<String>>; 4] = [
            index::all_of(self.words.terms()).map(|words| vec![words]),
            place.map(|(words, venues)| [vec![words], venues].concat()),
            self.venues.as_deref().and_then(at_any),
            Some(self.tags.iter().map(|tag| index::tag_term(tag)).collect()),
        ];
        let groups = alternatives.into_iter().flatten().filter(|any| !any.is_empty());
        Ok(groups.map(|any| format!("({})", any.join(" OR "))).reduce(|a, b| a + " AND " + &b))
    }
}

fn is_among(venue: Option<i64>, sorted: &[i64]) -> bool {
    venue.is_some_and(|id| sorted.binary_search(&id).is_ok())
}

/// The events whose ids a query gives, unless they are many.
pub(super) fn if_few(
    connection: &Connection,
    ids: &str,
    parameters: impl Params + Copy,
) -> Result<Option<Vec<Shortlisted>>> {
    if connection.prepare_cached(&format!("{ids} LIMIT 1 OFFSET {FEW}"))?.exists(parameters)? {
        return Ok(None);
    }
    let sql =
        format!("SELECT id, first_day, last_day, starts_unix FROM events WHERE id IN ({ids})");
    let read = |row: &Row| {
        let (id, first, last, starts_unix): (_, Moment, Moment, _) = row.try_into()?;
        Ok(Shortlisted { id, days: Days { first: first.date(), last: last.date() }, starts_unix })
    };
    connection.prepare_cached(&sql)?.query_map(parameters, read)?.collect::<Result<_>>().map(Some)
}
