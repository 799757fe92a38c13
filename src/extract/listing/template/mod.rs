//! A site's learned patterns: for each of its lists, the maximal common hedge of the records,
//! with variables bound to fields. A later page is read by matching them, for as long as they fit
//! and what they read still looks right.

mod list_pattern;

use serde::{Deserialize, Serialize};

use self::list_pattern::{ListPattern, Matched};
use super::{
    Method,
    discover::Series,
    fields::{self, Choice, Piece},
    lesson::Lesson,
    list::{List, Member},
    look::Looks,
    status::take_status,
    survey::Survey,
};

/// A page's longest lists get patterns. Any others are read by discovery each time.
const MOST_LISTS: usize = 24;
/// The fit from which a pattern stands as it is, and from which it is worth widening.
const GOOD_FIT: f32 = 0.9;
const FAIR_FIT: f32 = 0.6;
/// The share of a page's records that the patterns must explain.
const GOOD_SHARE: f32 = 0.8;
/// On a page that has kept its layout, history must improve a field by this much to change it.
const LEAST_GAIN: f32 = 0.03;

/// A site's learned patterns. Stored as JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Template {
    lists: Vec<ListPattern>,
}

pub(super) struct Outcome {
    pub method: Method,
    pub learned: Option<(Template, String)>,
}

/// How one list on the page stands with the stored patterns.
enum Standing<'t> {
    Fits(&'t ListPattern),
    Loose(&'t ListPattern),
    /// A pattern fits, but what it takes for titles is something else now.
    Misread,
    Unknown,
}

impl Template {
    /// Whether a list's titles are told by a variable, whatever its other texts say.
    pub(super) fn binds_title(&self, list: u64) -> bool {
        self.lists.iter().any(|pattern| pattern.key == list && pattern.binds_title())
    }

    /// The series of dates that held the events.
    pub(super) fn series(&self) -> Vec<Series> {
        self.lists.iter().flat_map(|list| list.series.iter().copied()).collect()
    }
}

impl std::fmt::Display for Template {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.lists.iter().zip(1..).try_for_each(|(list, number)| write!(f, "List {number}: {list}"))
    }
}

/// Reads the lists by the stored patterns where those hold, and learns from the rest.
pub(super) fn apply(
    stored: Option<&Template>,
    survey: &Survey,
    lists: &mut [List],
    lessons: &[Lesson],
    looks: &Looks,
) -> Outcome {
    let stored_lists = stored.map_or(&[][..], |template| &template.lists);
    let count = lists.len().min(MOST_LISTS);
    let lists = &mut lists[..count];
    let total = lists.iter().map(|list| list.members.len()).sum::<usize>().max(1) as f32;
    let standings: Vec<Standing> = lists
        .iter_mut()
        .map(|list| read_list(stored_lists, survey, list, lessons, looks))
        .collect();
    let share = |is: fn(&Standing) -> bool| {
        let chosen = lists.iter().zip(&standings).filter(|(_, standing)| is(standing));
        chosen.map(|(list, _)| list.members.len() as f32 / total).sum::<f32>()
    };
    let fitting = share(|standing| matches!(standing, Standing::Fits(_)));
    let loose = share(|standing| matches!(standing, Standing::Loose(_)));
    let misread = share(|standing| matches!(standing, Standing::Misread));
    let percent = |share: f32| (share * 100.0).round();
    let (method, reason) = match stored {
        None => (Method::Discovered, "first learned".to_owned()),
        Some(_) if lists.is_empty() || fitting >= GOOD_SHARE => {
            return Outcome { method: Method::Matched, learned: None };
        }
        Some(_) if fitting + loose >= 0.5 => (
            Method::Widened,
            format!("{}% of the records departed from the pattern", percent(1.0 - fitting)),
        ),
        Some(_) if misread >= 0.5 => (
            Method::Relearned,
            "the pattern still matched, but no longer read the titles".to_owned(),
        ),
        // A record's extent shows only beside others, so a list's last one is no new layout to keep.
        Some(old) if total < 2.0 && old.series().iter().any(|series| series.repeated) => {
            return Outcome { method: Method::Relearned, learned: None };
        }
        Some(_) => (
            Method::Relearned,
            format!("the pattern fitted {}% of the records", percent(fitting + loose)),
        ),
    };
    let mut learned: Vec<ListPattern> = (lists.iter().zip(&standings))
        .map(|(list, standing)| match standing {
            Standing::Fits(old) => (*old).clone(),
            Standing::Loose(old) => {
                old.widened(survey, list).unwrap_or_else(|| ListPattern::learn(survey, list))
            }
            Standing::Misread | Standing::Unknown => ListPattern::learn(survey, list),
        })
        .collect();
    if method == Method::Widened {
        // A list that is empty today may be back tomorrow.
        let absent = stored_lists.iter().filter(|old| lists.iter().all(|list| list.key != old.key));
        learned.extend(absent.take(MOST_LISTS - count).cloned());
    }
    let template = Template { lists: learned };
    if stored == Some(&template) {
        return Outcome { method: Method::Matched, learned: None };
    }

    Outcome { method, learned: (!lists.is_empty()).then_some((template, reason)) }
}

/// Puts a fitting pattern's choice of fields in place of discovery's, unless it has drifted.
fn read_list<'t>(
    stored: &'t [ListPattern],
    survey: &Survey,
    list: &mut List,
    lessons: &[Lesson],
    looks: &Looks,
) -> Standing<'t> {
    let in_place = stored.iter().find(|pattern| pattern.key == list.key);
    let moved = || stored.iter().find(|pattern| pattern.fits_first(survey, list) >= GOOD_FIT);
    let pattern = in_place.or_else(moved);
    let matched = pattern.map(|pattern| pattern.read_all(survey, list, looks)).unwrap_or_default();
    let fit = pattern.map_or(0.0, |pattern| pattern.fit_of(&matched));
    let Some(pattern) = pattern.filter(|_| fit >= FAIR_FIT) else {
        guide(survey, list, lessons, looks, None);
        return Standing::Unknown;
    };
    let overrule = |list: &mut List| {
        for (member, matched) in
            list.members.iter_mut().zip(&matched).filter(|(_, it)| it.fit >= GOOD_FIT)
        {
            member.choice = matched.over(member.choice);
        }
    };
    if is_retaught(list, &matched, lessons) {
        return Standing::Misread;
    }
    overrule(list);
    // With nothing new to the site, there is nothing that its history could correct.
    if list.members.iter().filter_map(Member::title).any(|title| !is_known(survey, title, looks)) {
        guide(survey, list, lessons, looks, Some(LEAST_GAIN));
        if has_drifted(list, &matched, looks) {
            return Standing::Misread;
        }
        overrule(list);
    }
    let holds = fit >= GOOD_FIT && in_place.is_some();
    if holds { Standing::Fits(pattern) } else { Standing::Loose(pattern) }
}

/// Chooses a list's fields again by the look of the site's earlier ones. With a least gain, the
/// new choice stands only if it is that much more like them.
fn guide(
    survey: &Survey,
    list: &mut List,
    lessons: &[Lesson],
    looks: &Looks,
    least_gain: Option<f32>,
) {
    if looks.title.is_empty() {
        return;
    }
    let before: Vec<Choice> = list.members.iter().map(|member| member.choice).collect();
    fields::choose(&mut list.members, lessons, looks);
    for (member, &before) in list.members.iter_mut().zip(&before) {
        let knows = |title: Option<usize>| {
            title.is_some_and(|title| is_known(survey, &member.pieces[title], looks))
        };
        // A record that has had its heading's title keeps it, whatever other days' are called.
        let had_its_title = || {
            member.title().is_some_and(|title| {
                let mut days = member.draft.anchor.days.iter();
                days.any(|&day| looks.had(&title_of(survey, title), day))
            })
        };
        let was_right = knows(before.title) || before.title.is_none() && !had_its_title();
        if member.choice.title.is_none() || least_gain.is_some() && was_right {
            member.choice = before;
        }
    }
    let changed =
        list.members.iter().zip(&before).filter(|(member, before)| member.choice != **before);
    let gains = changed.map(|(Member { pieces, choice, .. }, before)| {
        let (look, old, new) = match choice.title == before.title {
            true => (&looks.place, before.place, choice.place),
            false => (&looks.title, before.title, choice.title),
        };
        let likeness =
            |piece: Option<usize>| piece.map_or(0.0, |piece| look.resemblance(pieces[piece].text));
        likeness(new) - likeness(old)
    });
    let has_gained =
        least_gain.is_none_or(|least| gains.map(|gain| gain - least).sum::<f32>() > 0.0);
    if !has_gained {
        list.members.iter_mut().zip(before).for_each(|(member, before)| member.choice = before);
    }
}

/// Whether a piece gives a title that the site has had.
fn is_known(survey: &Survey, title: &Piece, looks: &Looks) -> bool {
    looks.title.knows(title.text) || looks.title.knows(&title_of(survey, title))
}

fn title_of(survey: &Survey, piece: &Piece) -> String {
    take_status(survey.slice(&fields::title_span(survey, piece))).0
}

/// The records for which the pattern and discovery name different titles, with the two.
fn disputes<'l>(
    list: &'l List,
    matched: &'l [Matched],
) -> impl Iterator<Item = (&'l Member<'l, 'l>, &'l str, &'l str)> + Clone {
    list.members.iter().zip(matched).filter_map(|(member, matched)| {
        let by_pattern = member.pieces.get(matched.choice.title?)?;
        let by_discovery = member.title().filter(|title| title.span != by_pattern.span)?;
        Some((member, by_pattern.text, by_discovery.text))
    })
}

/// Whether the site's example contradicts the pattern.
fn is_retaught(list: &List, matched: &[Matched], lessons: &[Lesson]) -> bool {
    disputes(list, matched).any(|(member, _, by_discovery)| {
        lessons.iter().any(|lesson| lesson.is_of(member.draft) && lesson.is_title(by_discovery))
    })
}

/// Whether most of what the pattern takes for titles looks less like the site's titles than
/// discovery's choice does, or more like its places.
fn has_drifted(list: &List, matched: &[Matched], looks: &Looks) -> bool {
    const CLEAR_LEAD: f32 = 0.1;
    let disputes = disputes(list, matched);
    let by_pattern = || disputes.clone().map(|dispute| dispute.1);
    let as_titles = looks.title.mean_resemblance(by_pattern());
    let rivals = looks.title.mean_resemblance(disputes.clone().map(|dispute| dispute.2));
    disputes.clone().count() * 2 > matched.len()
        && rivals.max(looks.place.mean_resemblance(by_pattern())) > as_titles + CLEAR_LEAD
}
