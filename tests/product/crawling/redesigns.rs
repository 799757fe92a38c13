//! However a listing is rewritten, the same events come out under the same ids.

use proptest::{
    prelude::*,
    sample::{select, subsequence},
    test_runner::{Config, RngSeed},
};

use super::*;

const TITLES: [&str; 12] = [
    "Apple Pressing",
    "An Evening of Sea Shanties",
    "Beekeeping Taster",
    "Lino Printing for Teens",
    "The Romans in Our Valley",
    "Community Choir Concert",
    "Bicycle Repair Drop-in",
    "Storytime with Puppets",
    "Quiz Night",
    "Sourdough from Scratch",
    "Stargazing for Beginners",
    "Tango Social",
];
const PLACES: [&str; 3] = ["Corn Exchange", "Central Library", "St Mary's Church Hall"];

#[derive(Clone, Copy, Debug)]
enum Layout {
    Table,
    Cards,
    List,
    /// A heading and paragraphs for each event, with no element around them.
    Run,
}

#[derive(Clone, Debug)]
struct Design {
    layout: Layout,
    /// The order of the title, the date and the place.
    order: Vec<usize>,
    class: &'static str,
    wrappers: usize,
    date_format: &'static str,
}

fn designs() -> impl Strategy<Value = Design> {
    let formats = [
        "%-d %B %Y, %H:%M",
        "%a, %b %-d, %Y at %-I:%M %p",
        "%Y-%m-%d %H:%M",
        "%Y年%-m月%-d日 %H:%M",
    ];
    (
        select(vec![Layout::Table, Layout::Cards, Layout::List, Layout::Run]),
        Just(vec![0, 1, 2]).prop_shuffle(),
        select(vec!["item", "c-9f2", "row", "teaser"]),
        0..3_usize,
        select(formats.to_vec()),
    )
        .prop_map(|(layout, order, class, wrappers, date_format)| Design {
            layout,
            order,
            class,
            wrappers,
            date_format,
        })
}

impl Design {
    fn page(&self, titles: &[&str]) -> String {
        let entries: String =
            titles.iter().enumerate().map(|(n, title)| self.entry(n, title)).collect();
        let list = match self.layout {
            Layout::Table => format!("<table>{entries}</table>"),
            Layout::List => format!("<ul>{entries}</ul>"),
            Layout::Cards | Layout::Run => format!("<div>{entries}</div>"),
        };
        frame("Diary", &self.wrapped(&list))
    }

    fn entry(&self, n: usize, title: &str) -> String {
        let start = jiff::civil::date(2032, 5, 10 + 2 * n as i8).at(10 + n as i8, 30, 0, 0);
        let texts =
            [title, &start.strftime(self.date_format).to_string(), PLACES[n % 3]].map(String::from);
        let class = self.class;
        let field = |&field: &usize| {
            let tag = match (self.layout, field) {
                (Layout::Table, _) => "td",
                (Layout::List, 0) => "strong",
                (Layout::List, _) => "span",
                (_, 0) => "h3",
                _ => "p",
            };
            format!("<{tag} class=\"{class}-{field}\">{}</{tag}> ", texts[field])
        };
        let fields: String = self.order.iter().map(field).collect();
        match self.layout {
            Layout::Table => format!("<tr class=\"{class}\">{fields}</tr>"),
            Layout::Cards => format!("<div class=\"{class}\">{}</div>", self.wrapped(&fields)),
            Layout::List => format!("<li class=\"{class}\">{fields}</li>"),
            Layout::Run => fields,
        }
    }

    fn wrapped(&self, html: &str) -> String {
        let open = format!("<div class=\"{}-wrap\">", self.class);
        format!("{}{html}{}", open.repeat(self.wrappers), "</div>".repeat(self.wrappers))
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 32,
        rng_seed: RngSeed::Fixed(6),
        max_shrink_iters: 32,
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn events_keep_their_ids_through_redesigns(
        titles in subsequence(TITLES.to_vec(), 5..=9).prop_shuffle(),
        redesigns in prop::collection::vec(designs(), 3),
    ) {
        let reserve = Reserve::new("");
        let first = Design {
            layout: Layout::Cards,
            order: vec![0, 1, 2],
            class: "event",
            wrappers: 0,
            date_format: "%-d %B %Y, %H:%M",
        };
        reserve.verdict(1, &first.page(&titles));
        prop_assert_eq!(reserve.titles("listed"), titles.clone());
        let before = reserve.events();
        for (day, design) in [2, 4, 6].into_iter().zip(&redesigns) {
            let output = reserve.answer(day, Reply::ok(design.page(&titles)));
            prop_assert_eq!(output.code, Some(0), "{:?}: {}", design, output.stderr);
            prop_assert_eq!(reserve.events(), before.clone(), "{:?}", design);
            prop_assert_eq!(reserve.titles("listed"), titles.clone());
        }
    }
}
