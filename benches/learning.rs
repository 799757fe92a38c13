//! The cost of learning and matching, beside the cost of parsing the same pages.
//!
//! `cargo bench --bench learning` uses generated pages. Given folders, it also measures the first
//! five `.html` files of each.

use std::{
    fs,
    hint::black_box,
    path::Path,
    time::{Duration, Instant},
};

use hedgerow::{
    hedge::{CommonPattern, Hedge, Method, Node, Options, Scoring},
    page,
};

const WORDS: [&str; 16] = [
    "harbour", "choir", "spring", "market", "lantern", "workshop", "river", "quartet", "garden",
    "story", "evening", "repair", "winter", "film", "walk", "library",
];

/// A seeded source of made-up content.
struct Content(u64);

impl Content {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % limit
    }

    fn words(&mut self, count: usize) -> String {
        (0..count).map(|_| WORDS[self.below(WORDS.len())]).collect::<Vec<_>>().join(" ")
    }

    /// An event's card, with parts that come and go.
    fn card(&mut self) -> String {
        let (id, day, title) = (self.below(99_999), 1 + self.below(28), self.words(3));
        let fee = match self.below(3) {
            0 => String::new(),
            _ => format!("<p class=fee>Fee: {} yen</p>", 100 * self.below(40)),
        };
        format!(
            "<li class=card><time datetime=2027-03-{day:02}>{day} March</time>\
             <h3><a href=/events/{id}>{title}</a></h3><p class=venue>Venue: {}</p>{fee}\
             <p class=summary>{}</p></li>\n",
            self.words(2),
            self.words(20),
        )
    }

    /// A page with the site's menus around an article and a list of cards. It has no scripts or
    /// styles, which would add to the time of parsing alone.
    fn page(&mut self, menu_entries: usize, paragraphs: usize, cards: usize) -> String {
        let mut site = Content(0);
        let entry =
            |n| format!("<li class=entry><a href=/section/{n}>{}</a></li>\n", site.words(2));
        let menu: String = (0..menu_entries).map(entry).collect();
        let title = self.words(4);
        let paragraph =
            |_| format!("<p>{} <b>{}</b> {}</p>", self.words(40), self.words(2), self.words(30));
        let article: String = (0..paragraphs).map(paragraph).collect();
        let cards: String = (0..cards).map(|_| self.card()).collect();
        format!(
            "<!doctype html><title>{title}</title><nav><ul>{menu}</ul></nav><main><h1>{title}</h1>\
             <article>{article}</article><ul id=events>{cards}</ul></main>\
             <footer><ul>{menu}</ul></footer>"
        )
    }
}

fn parse(page: &[u8]) -> Hedge {
    page::read(page, None, &page::Options::default()).expect("the page should parse").hedge
}

/// The quickest of the runs that fit in a third of a second.
fn time<T>(mut work: impl FnMut() -> T) -> Duration {
    let (begun, mut quickest) = (Instant::now(), Duration::MAX);
    while begun.elapsed() < Duration::from_millis(333) {
        let start = Instant::now();
        black_box(work());
        quickest = quickest.min(start.elapsed());
    }
    quickest
}

fn measure_pages(name: &str, pages: &[Vec<u8>], options: Options) {
    let parse_all = || pages.iter().map(|page| parse(page)).collect::<Vec<_>>();
    let hedges = parse_all();
    let pattern = CommonPattern::learn(&hedges, &options);
    let parsing = time(parse_all);
    let learning = time(|| CommonPattern::learn(&hedges, &options));
    let matching = time(|| hedges.iter().map(|hedge| pattern.matches(hedge).fit).sum::<f32>());
    println!(
        "{name:<32} {} x {:>4} KB  parse {parsing:>8.2?}  learn {:>5.2} x  match {:>5.2} x",
        pages.len(),
        pages.iter().map(Vec::len).sum::<usize>() / pages.len().max(1) / 1000,
        learning.div_duration_f64(parsing),
        matching.div_duration_f64(parsing),
    );
}

fn measure_records(count: usize) {
    let hedge = parse(Content(1).page(0, 0, count).as_bytes());
    let cards: Vec<_> = hedge.nodes().filter(|node| node.name() == "li").collect();
    let records: Vec<&[Node]> = cards.chunks(1).collect();
    let learn = || CommonPattern::learn_nodes(&records, &Options::RECORDS);
    let pattern = learn();
    let matching = time(|| records.iter().map(|card| pattern.matches_nodes(card).fit).sum::<f32>());
    let each = matching / count as u32;
    println!("{count:>4} records: learn {:.2?}, match {each:.2?} each", time(learn));
}

fn saved_pages(folder: &Path) -> Vec<Vec<u8>> {
    let entries = fs::read_dir(folder).expect("each argument should be a folder");
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "html"));
    paths.sort();
    paths.iter().take(5).map(|path| fs::read(path).expect("the page should be readable")).collect()
}

fn main() {
    let kinds =
        [("articles", 500, 50, 20), ("listings", 100, 2, 240), ("listings", 1000, 20, 2400)];
    for (name, menu_entries, paragraphs, cards) in kinds {
        let mut content = Content(1);
        let page =
            |n: usize| content.page(menu_entries, paragraphs + n, cards + 3 * n).into_bytes();
        measure_pages(name, &(0..5).map(page).collect::<Vec<_>>(), Options::PAGES);
    }
    let mut content = Content(1);
    let mut table = |rows: usize| {
        let row = |_| {
            format!(
                "<tr><td>3/{}</td><td>{}</td><td>{}</td></tr>",
                content.below(28),
                content.words(8),
                content.words(3)
            )
        };
        format!("<table>{}</table>", (0..rows).map(row).collect::<String>()).into_bytes()
    };
    measure_pages("tables", &[880, 900, 850, 910, 870].map(&mut table), Options::PAGES);
    for siblings in [2000, 20_000] {
        let mut content = Content(1);
        let mut page = || (0..siblings).map(|_| format!("<p>{}</p>", content.words(2))).collect();
        let pages = [page(), page()].map(String::into_bytes);
        measure_pages(&format!("{siblings} siblings"), &pages, Options::PAGES);
        let plain = Options::plain(Method::Mch, Scoring::C);
        measure_pages(&format!("{siblings} siblings, plain"), &pages, plain);
    }
    [50, 500].into_iter().for_each(measure_records);
    for folder in std::env::args().skip(1).filter(|argument| !argument.starts_with('-')) {
        let folder = Path::new(&folder);
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        measure_pages(&name, &saved_pages(folder), Options::PAGES);
    }
}
