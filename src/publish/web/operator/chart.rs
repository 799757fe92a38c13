//! A site's count of events, crawl by crawl, as a line.

use askama::Template;
use jiff::Timestamp;

use crate::store::crawls::LoggedCrawl;

const WIDTH: u64 = 200;
const HEIGHT: u64 = 40;

#[derive(Template)]
#[template(path = "operator/chart.html")]
pub(super) struct Chart {
    points: String,
    /// Where the crawls that were held or failed are.
    troubles: Vec<u64>,
    fewest: u32,
    most: u32,
    first: Timestamp,
    last: Timestamp,
}

impl Chart {
    pub fn of(crawls: &[LoggedCrawl]) -> Option<Self> {
        let counts = || crawls.iter().map(|crawl| crawl.listed);
        let (fewest, most) = (counts().min()?, counts().max()?);
        let x = |index: usize| index as u64 * WIDTH / crawls.len() as u64;
        let steps = counts().enumerate().map(|(index, count)| {
            let y = HEIGHT - u64::from(count) * HEIGHT / u64::from(most.max(1));
            format!("{},{y} {},{y} ", x(index), x(index + 1))
        });
        let troubled = crawls.iter().enumerate().filter(|(_, crawl)| !crawl.verdict.is_good());
        let troubles = troubled.map(|(index, _)| x(index).midpoint(x(index + 1))).collect();
        let (first, last) = (crawls.first()?.crawled_at, crawls.last()?.crawled_at);
        Some(Self { points: steps.collect(), troubles, fewest, most, first, last })
    }
}
