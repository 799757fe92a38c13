//! A list of sites, as people save one: lines, CSV, a workbook or OPML.

mod addresses;
mod opml;
mod table;
mod text;

use std::{fs::File, io::Read, path::Path};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use rustc_hash::FxHashSet;
use unicode_normalization::UnicodeNormalization;

use super::{NewSite, locale};
use crate::{
    config::{Address, zone_named},
    document::{self, DocumentFormat, MOST_MEGABYTES},
    page::{self, Charset},
};

pub struct ListedSite {
    /// As it is written.
    pub address: String,
    /// The error says where in the list it is.
    pub site: Result<NewSite, String>,
}

/// What a list says of one site. A text that it leaves out is empty.
#[derive(Default)]
struct Listed {
    /// Such as "line 4".
    place: String,
    url: String,
    name: String,
    zone: String,
    language: String,
    tags: String,
}

/// Each address once. A bad entry stops no other.
pub async fn read(
    path: &Path,
    encoding: Option<Charset>,
    defaults: &NewSite,
) -> Result<Vec<ListedSite>, String> {
    let mut bytes = Vec::new();
    let most = MOST_MEGABYTES << 20;
    (File::open(path).and_then(|file| file.take(most as u64 + 1).read_to_end(&mut bytes)))
        .map_err(|error| format!("cannot read it: {error}"))?;
    if bytes.len() > most {
        return Err(format!("it is over {MOST_MEGABYTES} MB; divide it into several lists"));
    }
    let listed = match DocumentFormat::of(&bytes) {
        Some(DocumentFormat::Workbook) => {
            let page = document::process::convert(DocumentFormat::Workbook, &bytes).await?;
            let sheets = (1..).zip(document::sheets(&page).unwrap_or_default());
            let sheet = |(sheet, rows): (usize, Vec<_>)| {
                table::entries(
                    rows.into_iter().map(|row| (format!("sheet {sheet}"), row)).collect(),
                )
            };
            sheets.flat_map(sheet).collect()
        }
        Some(other) => {
            return Err(format!("it is {other}; save the list as text, CSV or a workbook"));
        }
        None => {
            let encoding = encoding.or_else(|| Charset::of_xml(&bytes)).or_else(|| guessed(&bytes));
            let options = page::Options { encoding, ..page::Options::default() };
            let text = page::decode(&bytes, None, &options)
                .map_err(|error| error.to_string().replace("set `encoding`", "set --encoding"))?;
            if text.contains("<opml") {
                opml::entries(&text)?
            } else {
                table::entries(text::rows(&text))
            }
        }
    };
    if listed.is_empty() {
        return Err(
            "it has no web addresses; give one on each line, or in a column named URL".into()
        );
    }
    let folder = path.parent().unwrap_or(path);
    let entry = |listed: Listed| ListedSite {
        site: listed.site(folder, defaults).map_err(|why| format!("{}: {why}", listed.place)),
        address: if listed.url.is_empty() { listed.name } else { listed.url },
    };
    let mut seen = FxHashSet::default();
    let is_first =
        |entry: &ListedSite| entry.site.as_ref().map_or(true, |new| seen.insert(new.url.clone()));
    Ok(listed.into_iter().map(entry).filter(is_first).collect())
}

/// A spreadsheet saves CSV in its machine's own encoding, and does not say which that is.
fn guessed(bytes: &[u8]) -> Option<Charset> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow).name().parse().ok()
}

impl Listed {
    fn site(&self, folder: &Path, defaults: &NewSite) -> Result<NewSite, String> {
        let written = addresses::cleaned(&self.url);
        let url = match addresses::with_scheme(&written) {
            _ if written.is_empty() => return Err("it has no address".into()),
            // A list may come from anyone, and must not have this machine's secrets sent to them.
            _ if written.contains("${") => {
                return Err("add an address with a ${VARIABLE} by itself".into());
            }
            _ if folder.join(&written).is_file() => written,
            Some(url) => url,
            None => return Err("it is not a web address".into()),
        };
        let tags = self.tags.split([',', ';', '|', '、', '，', '\n']).filter_map(given);
        Ok(NewSite {
            url: Address::parse(&url, folder)?.template().to_owned(),
            display_name: given(&self.name),
            timezone: given(&self.zone)
                .map(|it| locale::zone_called(&it).map_or_else(|| zone_named(&it), Ok))
                .transpose()?
                .or(defaults.timezone.clone()),
            language: given(&self.language).or(defaults.language.clone()),
            tags: tags.collect(),
            ..defaults.clone()
        })
    }
}

/// None for a blank.
fn given(text: &str) -> Option<String> {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    (!words.is_empty()).then(|| words.join(" ").nfc().collect())
}
