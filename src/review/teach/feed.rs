//! Lays a feed out as names and values, so that it can be shown and clicked like a page.

use serde_json::Value;

use crate::{
    extract::Kind,
    feed,
    hedge::{Builder, Gap, Hedge},
};

const DEEPEST: usize = 32;

/// What cannot be parsed is laid out line by line.
pub(super) fn hedge_of(text: &str, kind: Kind) -> Hedge {
    let mut out = Builder::default();
    let xml = || {
        let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
        roxmltree::Document::parse_with_options(text.trim_start(), options)
    };
    match kind {
        Kind::Csv => table(&mut out, text),
        Kind::Icalendar => calendar(&mut out, text),
        _ if let Ok(value) = serde_json::from_str(text) => json(&mut out, &value),
        _ if let Ok(document) = xml() => element(&mut out, document.root_element(), 0),
        _ => text.lines().for_each(|line| block(&mut out, "p", |out| words(out, line))),
    }
    out.finish()
}

fn block(out: &mut Builder, name: &str, fill: impl FnOnce(&mut Builder)) {
    out.gap(Gap::Line);
    out.open(name, []);
    fill(out);
    out.close();
    out.gap(Gap::Line);
}

fn words(out: &mut Builder, text: &str) {
    out.text(&text.split_whitespace().collect::<Vec<_>>().join(" "));
}

fn pair(out: &mut Builder, name: &str, fill: impl FnOnce(&mut Builder)) {
    block(out, "dl", |out| {
        block(out, "dt", |out| words(out, name));
        block(out, "dd", fill);
    });
}

fn json(out: &mut Builder, value: &Value) {
    match value {
        Value::Object(fields) => {
            for (name, value) in
                fields.iter().filter(|(_, value)| !value.is_null() && **value != "")
            {
                pair(out, name, |out| json(out, value));
            }
        }
        Value::Array(items) => items.iter().for_each(|it| block(out, "li", |out| json(out, it))),
        Value::String(text) => words(out, text),
        other => words(out, &other.to_string()),
    }
}

fn element(out: &mut Builder, node: roxmltree::Node, depth: usize) {
    for attribute in node.attributes() {
        pair(out, attribute.name(), |out| words(out, attribute.value()));
    }
    for child in node.children().filter(|_| depth < DEEPEST) {
        let fill = |out: &mut Builder| element(out, child, depth + 1);
        match child.tag_name().name() {
            _ if child.is_text() => words(out, child.text().unwrap_or_default()),
            "" => {}
            "item" | "entry" => block(out, "li", fill),
            name => pair(out, name, fill),
        }
    }
}

fn table(out: &mut Builder, text: &str) {
    block(out, "table", |out| {
        for row in feed::csv_rows(text) {
            block(out, "tr", |out| {
                row.iter().for_each(|cell| block(out, "td", |out| words(out, cell)));
            });
        }
    });
}

fn calendar(out: &mut Builder, text: &str) {
    let unfolded = feed::unfolded(text.as_bytes());
    for event in String::from_utf8_lossy(&unfolded).split("BEGIN:VEVENT").skip(1) {
        let lines = event.lines().take_while(|line| !line.starts_with("END:VEVENT"));
        block(out, "li", |out| {
            for (name, value) in lines.filter_map(|line| line.split_once(':')) {
                let name = name.split(';').next().unwrap_or(name);
                pair(out, name, |out| words(out, &value.replace("\\n", " ").replace('\\', "")));
            }
        });
    }
}
