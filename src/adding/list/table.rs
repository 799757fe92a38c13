//! Which cell of a row is the address, the name, the zone and the tags.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{
    Listed,
    addresses::{has_scheme, with_scheme},
};
use crate::{config::zone_named, document::SheetCell, folding::folded};

/// With its place in the list.
pub(super) type ListRow = (String, Vec<SheetCell>);

/// Each column's name, with the field that it is and how far down that field's names it stands.
static COLUMNS: LazyLock<FxHashMap<String, (&str, usize)>> = LazyLock::new(|| {
    let lines = include_str!("../../../data/list-columns.txt").lines();
    let lists =
        lines.filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(": "));
    let names = |(field, names): (&'static str, &'static str)| {
        names.split(", ").enumerate().map(move |(rank, name)| (folded(name), (field, rank)))
    };
    lists.flat_map(names).collect()
});

/// A note in brackets, as in "Zone (optional)", is no part of the name.
fn meaning(cell: &SheetCell) -> Option<(&'static str, usize)> {
    COLUMNS.get(&folded(cell.text.split(['(', '（', '[']).next()?)).copied()
}

pub(super) fn is_header(row: &[SheetCell]) -> bool {
    row.iter().any(|cell| meaning(cell).is_some()) && row.iter().all(|cell| address(cell).is_none())
}

/// A cell may show a name, and link to the address.
fn address(cell: &SheetCell) -> Option<&str> {
    let link = cell.link.as_deref().filter(|link| has_scheme(link));
    match has_scheme(&cell.text) {
        true => Some(&cell.text),
        false => link.or(with_scheme(&cell.text).map(|_| cell.text.as_str())),
    }
}

pub(super) fn entries(mut rows: Vec<ListRow>) -> Vec<Listed> {
    rows.retain(|(_, row)| {
        let is_comment = row.first().is_some_and(|cell| cell.text.trim_start().starts_with('#'));
        row.iter().any(|cell| cell.text.contains(char::is_alphanumeric))
            && (!is_comment || row.len() > 1 && is_header(row))
    });
    // Titles and notes may stand above the header, or above the first address.
    let has_address = |(_, row): &ListRow| row.iter().any(|cell| address(cell).is_some());
    let header = rows.iter().position(|(_, row)| {
        is_header(row) && (row.len() > 1 || meaning(&row[0]).is_some_and(|it| it.0 == "url"))
    });
    let first = rows.iter().position(|(_, row)| row.iter().any(|cell| has_scheme(&cell.text)));
    match header.filter(|header| first.is_none_or(|first| *header < first)) {
        Some(header) => {
            let names = &rows[header].1;
            let rows = rows[header + 1..].iter().filter(|(_, row)| !repeats(row, names));
            rows.map(|(place, row)| Listed { place: place.clone(), ..by_name(row, names) })
                .collect()
        }
        None => (rows.iter().skip_while(|row| !has_address(row)))
            .map(|(place, row)| Listed { place: place.clone(), ..by_content(row) })
            .collect(),
    }
}

fn repeats(row: &[SheetCell], names: &[SheetCell]) -> bool {
    row.iter().map(|cell| &cell.text).eq(names.iter().map(|cell| &cell.text))
}

fn by_name(row: &[SheetCell], names: &[SheetCell]) -> Listed {
    let cells = |field: &str| {
        let mut found: Vec<_> = (names.iter().zip(row))
            .filter_map(|(name, cell)| Some((meaning(name).filter(|it| it.0 == field)?.1, cell)))
            .collect();
        found.sort_by_key(|(rank, _)| *rank);
        found.into_iter().map(|(_, cell)| cell)
    };
    let text = |field| {
        let mut texts = cells(field).map(|cell| &cell.text);
        texts.find(|text| !text.trim().is_empty() && !has_scheme(text)).cloned()
    };
    let url = cells("url")
        .find_map(address)
        .or_else(|| row.iter().filter_map(address).find(|it| has_scheme(it)));
    let url = url.map(String::from).or_else(|| text("url"));
    // Tags that were typed with commas and no quotes spill into further cells.
    let ends_in_tags = names.last().and_then(meaning).is_some_and(|it| it.0 == "tags");
    let tags = cells("tags").chain(row.iter().skip(names.len()).filter(|_| ends_in_tags));
    Listed {
        url: url.unwrap_or_default(),
        name: text("name").unwrap_or_default(),
        zone: text("zone").unwrap_or_default(),
        language: text("language").unwrap_or_default(),
        tags: tags.map(|cell| cell.text.as_str()).collect::<Vec<_>>().join(","),
        ..Listed::default()
    }
}

/// With no header, the order is name, address, zone and tags, and the first two may be swapped.
fn by_content(row: &[SheetCell]) -> Listed {
    let column = (row.iter().position(|cell| address(cell).is_some_and(has_scheme)))
        .or_else(|| row.iter().position(|cell| address(cell).is_some()))
        .unwrap_or(0);
    let url = address(&row[column]).unwrap_or(&row[column].text).to_owned();
    let mut rest: Vec<_> = row.iter().map(|cell| cell.text.trim()).collect();
    if rest[column] == url.trim() {
        rest.remove(column);
    }
    let is_zone = |text: &&str| *text == "UTC" || text.contains('/') && zone_named(text).is_ok();
    let third = Some(1).filter(|&at| rest.get(at).is_some_and(|text| text.contains('/')));
    let zone = rest.iter().position(is_zone).or(third).map(|at| rest.remove(at));
    Listed {
        name: rest.first().copied().unwrap_or_default().to_owned(),
        zone: zone.unwrap_or_default().to_owned(),
        tags: rest.get(1..).unwrap_or_default().join(","),
        url,
        ..Listed::default()
    }
}
