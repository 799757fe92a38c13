//! The chance that a newly learned reading is right, and what to tell the operator if it is low.

use super::{
    Choice,
    series::{Judged, PageWords},
};
use crate::{
    event::Record,
    listing::{
        Hints, Prepared,
        entry::Entry,
        fields::{Mark, Role},
        model::{Features, Grams, Question, probability, trace},
        pattern::List,
        stats::{evenly, mean, ratio, share, variety},
        survey::width_of,
        vocabulary::{Senses, WORDS},
    },
    when::Mention,
};

/// What learning has seen of how close its choices were.
pub(in crate::listing) struct Evidence {
    page: PageWords,
    /// How many events the dates that were passed over are likely to be.
    missed: f32,
    lists: Vec<ListEvidence>,
}

struct ListEvidence {
    records: usize,
    /// Each is a chance from 0 to 1, except for the lead, which is in log-odds.
    series: f32,
    worth: f32,
    cut: f32,
    lead: f32,
    title: f32,
    title_lead: f32,
    /// The chances of its two likeliest columns of titles.
    title_columns: [f32; 2],
}

/// What a reading shows of itself.
struct Signs {
    future: f32,
    timed: f32,
    own_titles: f32,
    title_variety: f32,
    unused_times: usize,
    posts: f32,
}

impl Evidence {
    pub(super) fn of<'a>(prepared: &Prepared<'a>, hints: &Hints, series: &[Judged<'a>]) -> Self {
        let missed = |it: &Judged<'a>| {
            probability(it.score) * (it.members.len() - it.taken(prepared).count()) as f32
        };
        Self {
            page: PageWords::of(prepared.survey, hints),
            missed: series.iter().map(missed).sum(),
            lists: Vec::new(),
        }
    }

    pub(super) fn add_list(&mut self, series_score: f32, worth: f32, choice: &Choice, list: &List) {
        let usual = list.columns.iter().filter(|column| column.stats.coverage >= 30);
        let mut titles = Vec::from_iter(usual.map(|it| (it.key.origin, it.scores[Role::Title])));
        titles.sort_by(|a, b| b.1.total_cmp(&a.1));
        let rival = titles.iter().find(|(origin, _)| *origin != titles[0].0);
        let title_columns =
            [titles.first(), rival].map(|it| it.map_or(0.0, |it| probability(it.1)));
        let (series, cut) = (probability(series_score), probability(choice.score));
        let (records, lead, title) = (choice.extents.len(), choice.lead, choice.main.title);
        self.lists.push(ListEvidence {
            records,
            series,
            worth: probability(worth),
            cut,
            lead,
            title,
            title_columns,
            title_lead: choice.main.title_lead,
        });
    }

    /// The mean of something over the records of all the lists.
    fn mean(&self, of: fn(&ListEvidence) -> f32) -> f32 {
        let records: usize = self.lists.iter().map(|list| list.records).sum();
        self.lists.iter().map(|list| of(list) * ratio(list.records, records)).sum()
    }

    /// The confidence, and the plainest reasons for doubt.
    pub fn weigh(
        &self,
        prepared: &Prepared,
        hints: &Hints,
        entries: &[Entry],
        records: &[Record],
    ) -> (f32, String) {
        let signs = Signs::of(prepared, hints, entries, records);
        let mut titles = Grams::default();
        evenly(records, 6).for_each(|record| titles.add_characters(0, &record.title));
        let mut features =
            Features::of_texts([("page's names", &self.page.grams), ("titles", &titles)]);
        features.add("records", records.len());
        features.add("lists", self.lists.len());
        features.add("chance of its series", self.mean(|list| list.series));
        features.add(
            "chance of its best series",
            self.lists.iter().map(|list| list.series).fold(0.0, f32::max),
        );
        features.add(
            "chance of its dates",
            mean(evenly(entries, 24).map(|it| probability(prepared.score(it.extent.anchor)))),
        );
        features.add("chance of its lists", self.mean(|list| list.worth));
        features.add("lead of its titles", self.mean(|list| list.title_lead));
        features.add("chance of its cuts", self.mean(|list| list.cut));
        features.add("lead of its cuts", self.mean(|list| list.lead.min(6.0)));
        features.add("chance of its titles", self.mean(|list| list.title));
        features.add(
            "chance of its own titles",
            self.mean(|list| list.title).max(1.0 - signs.own_titles),
        );
        features.add("chance of its title columns", self.mean(|list| list.title_columns[0]));
        features.add("rival title columns", self.mean(|list| list.title_columns[1]));
        features.add(
            "chance of all together",
            self.mean(|list| list.worth * list.cut.sqrt() * list.title_columns[0].sqrt()),
        );
        let largest = self.lists.iter().map(|list| list.records).max().unwrap_or(0);
        let all = self.lists.iter().map(|list| list.records).sum();
        features.add("chance by its largest list", ratio(largest, all));
        let starts = |entry: &Entry| entry.marks.iter().filter(|it| it.0 == Mark::Start).count();
        features.add("further showings", share(entries, |entry| starts(entry) > 1));
        features.add(
            "passed over for a heading",
            share(entries, |it| !it.has(Mark::Title) && it.has(Mark::Description)),
        );
        features.add(
            "chance by titles on distinct days",
            variety(records.iter().map(|record| (&record.title, record.starts_at.date()))),
        );
        features.add("unevenness of times", signs.timed.min(1.0 - signs.timed));
        features.add("likely events passed over", self.missed / records.len().max(1) as f32);
        features.add("share still to come", signs.future);
        features.add("share with a time", signs.timed);
        add_calendar(hints, records, &mut features);
        features.add("share with a place", share(records, |record| record.place.is_some()));
        features.add("share with their own title", signs.own_titles);
        features.add("variety of titles", signs.title_variety);
        features.add("unused times", ratio(signs.unused_times, records.len()));
        features.add("share dated as posts", signs.posts);
        let is_deadline = |entry: &Entry| entry.extent.anchor.label.has(Senses::NOT_EVENT);
        features.add("share dated as deadlines", share(entries, is_deadline));
        features.add("share of entries that gave a record", ratio(records.len(), entries.len()));
        let is_marked =
            |record: &Record| hints.marked.iter().take(300).any(|it| it.title == record.title);
        features.add("chance by its markup", share(evenly(records, 12), is_marked));
        features.add("fit", mean(entries.iter().map(|entry| entry.fit)));
        self.page.add_to(&mut features);
        let [is_listing, is_right] = [Question::Listing, Question::Reading].map(|question| {
            trace::note(question, &features, || (0, serde_json::Value::Null));
            probability(question.score(&features))
        });
        (is_listing * is_right, self.doubts(&signs, is_listing, records))
    }

    fn doubts(&self, signs: &Signs, is_listing: f32, records: &[Record]) -> String {
        let is_doubtful = is_listing.min(self.mean(|list| list.series)) < 0.7;
        let are_posts =
            signs.posts > 0.5 || is_doubtful && signs.future == 0.0 && signs.timed < 0.5;
        let unused = format!("{} times on the page went unused", signs.unused_times);
        let doubts = [
            (are_posts, "these look like news posts or other dated things, not events"),
            (is_doubtful && !are_posts, "these dates may not be the days of events"),
            (
                signs.own_titles == 0.0 && signs.title_variety * records.len() as f32 <= 1.5,
                "every title is the page's heading",
            ),
            (
                signs.own_titles > 0.0
                    && self.mean(|list| list.title.min(list.title_columns[0])) < 0.6,
                "it is not clear which text is the title",
            ),
            (signs.unused_times > records.len().max(2), &unused),
            (self.missed > 0.3 * records.len() as f32, "other dates on the page may be events too"),
            (
                self.mean(|list| list.cut) < 0.6 || self.mean(|list| list.lead) < 1.0,
                "it is not clear where one event ends and the next begins",
            ),
        ];
        let held: Vec<&str> =
            doubts.iter().filter(|(holds, _)| *holds).map(|(_, words)| *words).take(3).collect();
        if held.is_empty() {
            "the page is unlike the listings that hedgerow knows".to_owned()
        } else {
            held.join("; ")
        }
    }
}

/// Posts are stamped to the minute at any hour, and run backwards. Events start at round times, end
/// and cost money.
fn add_calendar(hints: &Hints, records: &[Record], features: &mut Features) {
    let times = || records.iter().filter_map(|record| record.starts_at.time());
    let days = records.iter().map(|it| (it.starts_at.date() - hints.now.date()).get_days());
    let days = Vec::from_iter(days);
    features.add("share at odd minutes", share(times(), |time| time.minute() % 5 != 0));
    features.add(
        "share at round times",
        ratio(times().filter(|it| it.minute() % 15 == 0).count(), records.len()),
    );
    features.add("share in falling order", share(days.windows(2), |pair| pair[0] > pair[1]));
    features.add("days to the latest", days.iter().copied().max().unwrap_or(0).clamp(-400, 400));
    features.add("share with an end", share(records, |record| record.ends_at.is_some()));
    features.add("share with a price", share(records, |record| record.price.is_some()));
    let is_weekend = |record: &Record| record.starts_at.date().weekday().to_monday_one_offset() > 5;
    features.add("share at weekends", share(records, is_weekend));
    let names_event = |record: &Record| WORDS.senses(&record.title).has(Senses::EVENT);
    features.add("share that name an event", share(evenly(records, 24), names_event));
    features.add("length of titles", mean(records.iter().map(|it| width_of(&it.title) as f32)));
}

impl Signs {
    fn of(prepared: &Prepared, hints: &Hints, entries: &[Entry], records: &[Record]) -> Self {
        let survey = prepared.survey;
        let mut used: Vec<i32> = records
            .iter()
            .flat_map(|record| [Some(record.starts_at), record.ends_at])
            .filter_map(|moment| {
                moment?
                    .time()
                    .map(|time| i32::from(time.hour()) % 12 * 60 + i32::from(time.minute()))
            })
            .collect();
        used.sort_unstable();
        let is_unused = |time: &&Mention| {
            !time.is_doors()
                && time
                    .starts()
                    .first()
                    .is_some_and(|start| used.binary_search(&(start % 720)).is_err())
        };
        let first = entries.first().map_or(0, |entry| entry.extent.span.start);
        let times =
            survey.mentions_in(&(first..survey.text.len())).iter().filter(|it| it.has_time());
        Self {
            future: share(records, |record| record.starts_at.date() > hints.now.date()),
            timed: share(records, |record| record.starts_at.time().is_some()),
            own_titles: share(entries, |entry| entry.has(Mark::Title)),
            title_variety: variety(records.iter().map(|record| &record.title)),
            unused_times: times.filter(is_unused).count(),
            posts: share(evenly(entries, 24), |entry| entry.extent.anchor.is_posting_date(survey)),
        }
    }
}
