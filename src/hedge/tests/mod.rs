mod extended;
mod paper;
mod properties;
mod substitute;

use super::{tree::Siblings, *};

/// Reads the paper's notation: `p.class[href=x](one_text b(more))`, where `_` is a space.
fn hedge(notation: &str) -> Hedge {
    let mut builder = Builder::default();
    for token in notation.split_inclusive([' ', '(', ')']) {
        if let Some(tag) = token.strip_suffix('(') {
            let (tag, attribute) = tag.split_once('[').unwrap_or((tag, ""));
            let (name, class) = tag.split_once('.').unwrap_or((tag, ""));
            let class = Some(("class", class)).filter(|_| !class.is_empty());
            builder.open(
                name,
                attribute.trim_end_matches(']').split_once('=').into_iter().chain(class),
            );
        } else {
            builder.text(&token.trim_end_matches([' ', ')', '\n']).replace('_', " "));
            if token.ends_with(')') {
                builder.close();
            }
        }
    }
    builder.finish()
}

fn learn(samples: &[&str], options: Options) -> CommonPattern {
    CommonPattern::learn(&samples.iter().map(|sample| hedge(sample)).collect::<Vec<_>>(), &options)
}

/// The bindings of a match, as in `X1=one X2.1=two`.
fn values(pattern: &CommonPattern, notation: &str) -> String {
    let hedge = hedge(notation);
    let bindings = pattern.matches(&hedge).bindings;
    let values: Vec<_> =
        bindings.iter().map(|one| format!("{}={}", one.name(), one.text)).collect();
    values.join(" ")
}
