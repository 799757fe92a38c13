//! What to suggest for the usual mistakes.

pub(super) fn move_up(key: &str) -> String {
    format!("move `{key}` above the file's first [table] line")
}

/// Names the usual reasons for a line not being TOML, several of which cannot be seen.
pub(super) fn syntax_help(line: &str) -> Option<String> {
    let is_odd_space = |c: &char| (c.is_whitespace() && !c.is_ascii()) || *c == '\u{200b}';
    let outside_quotes: String = line.split('"').step_by(2).collect();
    let help = if let Some(space) = outside_quotes.chars().find(is_odd_space) {
        return Some(format!(
            "the line has a no-break or wide space (U+{:04X}): type a plain space",
            space as u32
        ));
    } else if outside_quotes.contains(['“', '”', '‘', '’', '＂', '＝']) {
        "the line has curly quotes or full-width signs: type plain \" and ="
    } else if line.contains('\\') {
        "put text that has backslashes in 'single quotes'"
    } else if !line.contains(['=', '[']) {
        "write a setting as key = \"value\", and start a comment with #"
    } else if !line.contains(['"', '\'', '[']) {
        "put text in quotes, as in schedule = \"6h\""
    } else {
        return None;
    };
    Some(help.to_owned())
}

/// serde says what it expected by the names of Rust's types.
pub(super) fn in_plain_words(message: &str) -> String {
    let Some((found, expected)) = message.rsplit_once(", expected ") else { return message.into() };
    let expected = match expected {
        "a nonzero u8" => "a whole number from 1 to 255",
        nonzero if nonzero.starts_with("a nonzero ") => "a whole number from 1 up",
        "u8" => "a whole number from 0 to 255",
        "u16" => "a whole number from 0 to 65535",
        "usize" | "u32" | "u64" => "a whole number from 0 up",
        "i32" | "i64" => "a whole number",
        "f32" | "f64" => "a number",
        "a sequence" => "a list",
        "a boolean" => "true or false",
        table if table == "a map" || table.starts_with("struct ") => "a table",
        other => other,
    };
    format!("{found}, expected {expected}")
}

pub(super) fn type_help(message: &str) -> Option<String> {
    let (found, expected) = message.strip_prefix("invalid ")?.rsplit_once(", expected ")?;
    let (_, found) = found.split_once(": ")?;
    let help = match expected {
        "a sequence" if found == "map" => "write this heading with [[double brackets]]",
        "a sequence" => "write a list, as in [\"one\", \"two\"]",
        "a string" => "put the value in quotes",
        "a boolean" => "write true or false, without quotes",
        "a nonzero usize" | "a nonzero u8" => "write a whole number from 1 up, without quotes",
        "usize" | "u8" | "u16" | "u32" | "u64" | "i32" => "write a whole number, without quotes",
        _ => return None,
    };
    Some(help.to_owned())
}
