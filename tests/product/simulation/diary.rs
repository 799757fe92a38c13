//! The truth: a venue's diary, which changes a little each day.

use jiff::{ToSpan, civil::Date};
use proptest::{
    prelude::Rng as _,
    test_runner::{RngAlgorithm, TestRng},
};

const SUBJECTS: [&str; 24] = [
    "Amber", "Badger", "Copper", "Dahlia", "Estuary", "Falcon", "Granite", "Harvest", "Indigo",
    "Juniper", "Kestrel", "Lantern", "Meadow", "Nutmeg", "Orchard", "Pebble", "Quince", "River",
    "Saffron", "Thistle", "Umber", "Velvet", "Willow", "Yarrow",
];
const OCCASIONS: [&str; 24] = [
    "Walk",
    "Concert",
    "Lecture",
    "Workshop",
    "Market",
    "Recital",
    "Quiz",
    "Ceilidh",
    "Screening",
    "Supper",
    "Regatta",
    "Debate",
    "Auction",
    "Tasting",
    "Parade",
    "Seminar",
    "Picnic",
    "Pageant",
    "Cabaret",
    "Forum",
    "Bazaar",
    "Opera",
    "Ramble",
    "Contest",
];
const SUBJECTS_JA: [&str; 24] = [
    "星空",
    "野鳥",
    "陶芸",
    "和紙",
    "紅茶",
    "俳句",
    "写真",
    "城下町",
    "昆虫",
    "民謡",
    "盆栽",
    "将棋",
    "絵本",
    "薬草",
    "古墳",
    "影絵",
    "漆器",
    "渓流",
    "能楽",
    "味噌",
    "切手",
    "鉄道",
    "藍染",
    "化石",
];
const OCCASIONS_JA: [&str; 24] = [
    "観察会",
    "教室",
    "講演会",
    "まつり",
    "体験会",
    "研究会",
    "展示解説",
    "入門講座",
    "交流会",
    "発表会",
    "相談会",
    "コンサート",
    "ツアー",
    "セミナー",
    "上映会",
    "朗読会",
    "フェア",
    "大会",
    "座談会",
    "見学会",
    "工房",
    "サロン",
    "市場",
    "検定",
];

/// The same seed gives the same throws on any machine.
pub struct Dice(TestRng);

impl Dice {
    pub fn new(seed: u8, site: u8) -> Self {
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &[[seed; 16], [site; 16]].concat()))
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    pub fn chance(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Remark {
    None,
    /// In the title.
    Cancelled,
    /// In the date's place.
    CancelledForDate,
    SoldOutForDate,
}

#[derive(Clone)]
pub struct Event {
    pub number: usize,
    /// No other event of the diary has it, and an edit only adds to it.
    pub name: String,
    pub title: String,
    pub day: Date,
    pub hour: u8,
    pub remark: Remark,
    pub taken_off_on: Option<Date>,
    /// The last day on which a crawl was shown it.
    pub shown_on: Option<Date>,
}

pub struct Diary {
    pub events: Vec<Event>,
    pub is_japanese: bool,
    unused_names: Vec<String>,
}

impl Diary {
    pub fn new(today: Date, is_japanese: bool, dice: &mut Dice) -> Self {
        let (subjects, occasions, gap) = match is_japanese {
            true => (SUBJECTS_JA, OCCASIONS_JA, ""),
            false => (SUBJECTS, OCCASIONS, " "),
        };
        let names =
            subjects.map(|subject| occasions.map(|occasion| format!("{subject}{gap}{occasion}")));
        let mut diary = Self { events: Vec::new(), is_japanese, unused_names: names.concat() };
        (0..20).for_each(|_| diary.add(today, dice));
        diary
    }

    /// What the venue lists, in order of date.
    pub fn listed(&self, today: Date) -> Vec<Event> {
        let listed = self.events.iter().filter(|it| it.day >= today && it.taken_off_on.is_none());
        let mut listed: Vec<_> = listed.cloned().collect();
        listed.sort_by_key(|event| (event.day, event.hour, event.number));
        listed
    }

    pub fn pass_a_day(&mut self, today: Date, dice: &mut Dice) {
        (0..[0, 0, 1, 1, 3][dice.below(5)]).for_each(|_| self.add(today, dice));
        let may_change = |event: &&mut Event| {
            event.day > today + 2.days()
                && event.taken_off_on.is_none()
                && event.remark == Remark::None
        };
        for event in self.events.iter_mut().filter(may_change) {
            // An entry that has never been seen with its date cannot be known without it.
            let is_known = event.shown_on == today.yesterday().ok();
            match dice.below(400) {
                0..3 => event.taken_off_on = Some(today),
                3 => event.remark = Remark::Cancelled,
                4 if is_known => event.remark = Remark::CancelledForDate,
                5 if is_known => event.remark = Remark::SoldOutForDate,
                6 | 7 if event.hour < 22 => event.hour += 1,
                8 => event.day += (1 + dice.below(7) as i64).days(),
                9 if event.title == event.name => {
                    event.title +=
                        if self.is_japanese { "（親子向け）" } else { " for Families" };
                }
                _ => {}
            }
        }
    }

    fn add(&mut self, today: Date, dice: &mut Dice) {
        let name = self.unused_names.swap_remove(dice.below(self.unused_names.len()));
        self.events.push(Event {
            number: self.events.len(),
            title: name.clone(),
            name,
            day: today + (3 + dice.below(40) as i64).days(),
            hour: 10 + dice.below(10) as u8,
            remark: Remark::None,
            taken_off_on: None,
            shown_on: None,
        });
    }
}
