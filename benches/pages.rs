//! What reading a page costs beside lol_html's bare scan, and how rules scale with the page.
//!
//! Arguments are saved pages to read. With none, a generated listing stands in.

use std::{env, fs, hint::black_box};

use hedgerow::{
    page::{self, Options},
    rules::{Rules, Selectors},
};
use lol_html::{HtmlRewriter, Settings};

/// Each `term`'s extraction, within one range that is the whole page.
const EXTRACTIONS: [(&str, &str); 6] = [
    ("tags", "<TD CLASS=name>, @X, </TD>"),
    ("text", "<TD ^CLASS>, @X, \"日\""),
    ("heading", "<TD TITLE=名前>, @X, </TD>"),
    ("nested repeats", "(((<TR>*, <TD>*)*)+, <VIDEO>), @X, </TD>"),
    ("never closed", "<TD>, @X, (<TD>+, <TR>+, <VIDEO>)"),
    ("regex that reads ahead", "/(?s).*§|館/, @X, </TD>"),
];

fn main() -> anyhow::Result<()> {
    let paths = env::args().skip(1).filter(|argument| !argument.starts_with("--"));
    let mut pages = paths.map(fs::read).collect::<Result<Vec<_>, _>>()?;
    if pages.is_empty() {
        pages.push(listing(500).into_bytes());
    }
    let bytes: usize = pages.iter().map(Vec::len).sum();
    let each = |read: &dyn Fn(&[u8])| seconds(|| pages.iter().for_each(|page| read(page)));
    let scan = each(&|page| {
        let mut rewriter = HtmlRewriter::new(Settings::new().with_strict(false), |_: &[u8]| {});
        black_box(rewriter.write(page).and_then(|()| rewriter.end()).is_ok());
    });
    let digest = each(&|page| _ = black_box(page::Shown::of(page).digest()));
    let read = each(&|page| _ = black_box(page::read(page, None, &Options::default())));
    println!("{} pages of {} kB on average", pages.len(), bytes / pages.len() / 1000);
    for (name, time) in [("lol_html alone", scan), ("digest", digest), ("read", read)] {
        let (speed, each) = (bytes as f64 / time / 1e6, time * 1e3 / pages.len() as f64);
        println!("{name:24}{speed:7.0} MB/s{each:8.3} ms a page{:6.1}x", time / scan);
    }

    println!("\n{:24}{:>12}{:>13}{:>8}", "", "2,000 rows", "20,000 rows", "ratio");
    for (name, extraction) in EXTRACTIONS {
        let rules: Rules = format!(
            "event(<BODY>, #1, </BODY>) term(({extraction}, #1), (A, @X)) record((A), (a))"
        )
        .parse()?;
        let (mut options, now) = (Options::default(), "2027-01-01T00:00[UTC]".parse()?);
        rules.prepare(&mut options);
        scale(name, &options, |page| _ = rules.fill(&mut rules.tables(), &page.hedge, &now))?;
    }
    let selectors: Selectors =
        toml::from_str("record = 'tr:has(.name)'\ntitle = 'td:nth-child(1)'")?;
    let mut options = Options::default();
    selectors.prepare(&mut options);
    scale("selectors", &options, |page| _ = black_box(selectors.ranges(&page.hedge)))
}

fn scale(name: &str, options: &Options, run: impl Fn(&page::Page)) -> anyhow::Result<()> {
    let time = |rows| {
        let page = page::read(listing(rows).as_bytes(), None, options)?;
        anyhow::Ok(seconds(|| run(&page)) * 1e3)
    };
    let (small, large) = (time(2000)?, time(20_000)?);
    println!("{name:24}{small:9.1} ms{large:10.1} ms{:8.1}", large / small);
    Ok(())
}

/// The CPU time of one run, which other work on the machine disturbs less than the clock.
fn seconds(run: impl Fn()) -> f64 {
    let used = || {
        let statistics =
            fs::read_to_string("/proc/thread-self/schedstat").expect("this needs Linux");
        statistics.split(' ').next().and_then(|time| time.parse::<f64>().ok()).expect("a time")
            / 1e9
    };
    let (start, mut runs) = (used(), 0.0);
    while used() - start < 0.5 {
        run();
        runs += 1.0;
    }
    (used() - start) / runs
}

fn listing(rows: usize) -> String {
    let row = |row: usize| {
        format!(
            "<tr><td class=\"name\"><a href=\"/events/{row}\">第{row}回 講演会</a></td>\n\
             <td>{}日 19:00 (公民館)</td></tr>\n",
            row % 28 + 1
        )
    };
    let script = "track('view');".repeat(2000);
    let rows: String = (0..rows).map(row).collect();
    format!("<script>{script}</script><table><tr><th>名前<th>日時{rows}</table>")
}
