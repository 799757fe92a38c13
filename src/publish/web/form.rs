//! The search form, filled in with the current filter.

use super::{asked::Asked, frame::NavLink, visit::Visit};
use crate::{
    event::Status,
    filter::{Filter, Period},
    publish::labels::labels,
};

type Parameters = Vec<(&'static str, String)>;

pub(super) struct SearchForm {
    /// The parameters that have a field, each with its value or none.
    fields: Parameters,
    pub hidden: Parameters,
    pub shortcuts: Vec<NavLink>,
    /// The conditions that are out of sight in the closed panel, each with a link that drops it.
    pub chips: Vec<NavLink>,
    /// The name and label of each, and whether it is chosen.
    pub sites: Vec<(String, String, bool)>,
    pub statuses: Vec<(&'static str, &'static str, bool)>,
    pub clear: Option<String>,
    pub mistake: Option<String>,
}

impl SearchForm {
    /// `month` is the one that the page shows, if it shows one, and which the form then keeps.
    pub fn new(visit: &Visit, month: Option<Period>) -> rusqlite::Result<Self> {
        let (asked, words) = (visit.asked, visit.asked.words);
        let (filter, base) = match month {
            Some(_) => (
                asked.during(month),
                Filter { when: month, from: None, to: None, ..asked.base.clone() },
            ),
            None => (asked.filter.clone(), asked.base.clone()),
        };
        let (fields, hidden) = fields_and_hidden(asked, &filter, month.is_none());
        let shortcut = |(label, when): (&str, _)| {
            let chosen = asked.during(when);
            NavLink {
                is_current: chosen == filter,
                ..NavLink::new(label, asked.link_here(&chosen))
            }
        };
        let shortcuts = [
            (words.upcoming, None),
            (words.today, Some(Period::Offset(0))),
            (words.tomorrow, Some(Period::Offset(1))),
            (words.weekend, Some(Period::Weekend)),
            (words.week, Some(Period::Week)),
        ];
        let shortcuts: Vec<_> =
            shortcuts.into_iter().filter(|_| month.is_none()).map(shortcut).collect();
        let shows_days = month.is_some() || shortcuts.iter().any(|link| link.is_current);

        let mut sites = visit.known.sites.clone();
        let chosen = filter.site.first();
        let is_missing = |site: &&String| sites.iter().all(|(name, _)| name != *site);
        sites.extend(chosen.filter(is_missing).map(|site| (site.clone(), site.clone())));
        let site = |(name, label)| {
            let is_chosen = Some(&name) == chosen;
            (name, label, is_chosen)
        };
        let status = |(status, label): (Status, _)| {
            (status.name(), label, filter.status.first() == Some(&status))
        };
        let is_plain = Filter { when: base.when, ..filter.clone() } == base;
        Ok(Self {
            fields,
            hidden,
            shortcuts,
            chips: chips(visit, &filter, shows_days)?,
            sites: sites.into_iter().map(site).collect(),
            statuses: Status::ALL.into_iter().zip(words.statuses).map(status).collect(),
            clear: (!is_plain).then(|| asked.link_here(&base)),
            mistake: asked.mistake.as_ref().map(|mistake| mistake.message(&words)),
        })
    }

    /// The value of a field, if the form has that field.
    pub fn field(&self, name: &str) -> Option<&str> {
        self.fields.iter().find(|field| field.0 == name).map(|field| field.1.as_str())
    }
}

/// Gives each field the first of its parameters, and hides the rest. What the webmaster of an
/// embedded page has fixed gets no field.
fn fields_and_hidden(asked: &Asked, filter: &Filter, has_days: bool) -> (Parameters, Parameters) {
    let fixed = asked.base.parameters();
    let is_free = |name: &&str| fixed.iter().all(|(taken, _)| taken != name);
    let is_date = |period: Option<Period>| matches!(period, None | Some(Period::Day(_)));
    let days = [("from", filter.from), ("to", filter.to)].into_iter();
    let days = days.filter(|&(_, period)| has_days && is_date(period)).map(|(name, _)| name);
    let names = ["place", "site", "tag", "status"].into_iter().filter(is_free).chain(days);

    let mut hidden = filter.parameters();
    let field = |name| {
        let first = hidden.iter().position(|(own, _)| *own == name).map(|at| hidden.remove(at).1);
        let mistyped = asked.mistake.as_ref().filter(|mistake| mistake.name == name);
        (name, first.or(mistyped.map(|mistake| mistake.value.clone())).unwrap_or_default())
    };
    let fields = names.chain(["q"]).map(field).collect();
    let is_shortcut = has_days && filter.from.or(filter.to).is_none();
    for (name, _) in hidden.iter_mut().filter(|(name, _)| *name == "when" && is_shortcut) {
        *name = "chosen";
    }
    hidden.extend(asked.display_parameters());
    (fields, hidden)
}

fn chips(visit: &Visit, filter: &Filter, shows_days: bool) -> rusqlite::Result<Vec<NavLink>> {
    let (asked, parameters) = (visit.asked, filter.parameters());
    let fixed = asked.base.parameters();
    let chip = |(own, label): (&(&str, String), Option<String>)| {
        let is_shown = own.0 == "q" || own.0 == "when" && shows_days || fixed.contains(own);
        let is_kept = |other: &&(&str, String)| *other != own && (own.0, other.0) != ("near", "km");
        let rest = Filter::from_parameters(parameters.iter().filter(is_kept).cloned()).ok()?;
        Some(NavLink::new(label.filter(|_| !is_shown)?, asked.link_here(&rest)))
    };
    let labels = labels(visit.connection, filter, &asked.words)?;
    Ok(parameters.iter().zip(labels).filter_map(chip).collect())
}
