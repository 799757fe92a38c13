//! Addresses that hold `{year}`, `{month}` or `{page}`.

use jiff::{ToSpan, ZonedDateTime, civil::Date};
use url::Url;

use crate::{feed::platform, source::Options};

/// The pages of one month or year, or all those of an address that names neither.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Series {
    template: String,
    /// Its month or year has not begun, so the site may have no page for it yet.
    pub is_ahead: bool,
}

impl Series {
    /// The page at an index from 0. Without `{page}` there is only the first.
    pub fn page(&self, index: usize) -> Option<Url> {
        let address = self
            .template
            .replace("{page}", &(index + 1).to_string())
            .replace("{page0}", &index.to_string());
        (index == 0 || address != self.template).then(|| Url::parse(&address).ok())?
    }
}

/// One series for each month or year from the present to the horizon.
pub fn series(template: &str, now: &ZonedDateTime, options: &Options) -> Vec<Series> {
    let template = &platform::completed(template);
    if !template.contains('{') {
        return vec![Series { template: template.to_owned(), is_ahead: false }];
    }
    let last_day = options.horizon.last_day(now);
    let months = now.date().first_of_month().series(1.month()).take_while(|day| *day <= last_day);
    let mut templates: Vec<_> = months.map(|month| filled(template, month)).collect();
    templates.dedup();
    let series = |(index, template)| Series { template, is_ahead: index > 0 };
    templates.into_iter().enumerate().map(series).collect()
}

fn filled(template: &str, month: Date) -> String {
    template
        .replace("{year}", &month.year().to_string())
        .replace("{month}", &format!("{:02}", month.month()))
        .replace("{m}", &month.month().to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pages(template: &str, index: usize) -> Vec<String> {
        let now = "2027-11-20T12:00[UTC]".parse().unwrap();
        let options = toml::from_str("horizon = '2mo'").unwrap();
        let all = series(&format!("https://example.org/{template}"), &now, &options);
        all.iter().filter_map(|series| Some(series.page(index)?.path()[1..].to_owned())).collect()
    }

    #[test]
    fn months_and_years_run_to_the_horizon() {
        assert_eq!(pages("{year}/{month}", 0), ["2027/11", "2027/12", "2028/01"]);
        assert_eq!(pages("{year}-{m}", 0), ["2027-11", "2027-12", "2028-1"]);
        assert_eq!(pages("{year}", 0), ["2027", "2028"]);
    }

    #[test]
    fn only_a_numbered_address_has_a_second_page() {
        assert_eq!(pages("all", 0), ["all"]);
        assert!(pages("all", 1).is_empty());
        assert_eq!(pages("{page}/{page0}", 1), ["2/1"]);
    }
}
