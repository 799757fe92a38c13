//! Dates and times that are given as plain numbers.

use serde_json::Value;

use super::tables::Column;
use crate::mapping::names::KeySenses;

const TIMES: KeySenses = KeySenses::DATE.or(KeySenses::START).or(KeySenses::END);

/// `{"year": 2027, "month": 3, "day": 14, "hour": 19}`, or Java's `[2027, 3, 14]` and `[19, 30]`.
pub(super) fn in_parts(key: &str, value: &Value) -> Option<String> {
    let parts: Vec<u64> = match value {
        Value::Object(members) if members.values().all(Value::is_number) => {
            let names = ["year", "month", "day", "hour", "minute"].into_iter();
            names.map_while(|name| members.get(name)?.as_u64()).collect()
        }
        Value::Array(items) if items.len() < 8 => {
            let parts = items.iter().map(Value::as_u64).collect::<Option<_>>()?;
            KeySenses::of(key).has(TIMES).then_some(parts)?
        }
        _ => return None,
    };
    match parts[..] {
        [year @ 1900..2200, month @ 1..=12, day, ref time @ ..] => {
            let time =
                time.first().map(|hour| format!("T{hour:02}:{:02}", time.get(1).unwrap_or(&0)));
            Some(format!("{year}-{month:02}-{day:02}{}", time.unwrap_or_default()))
        }
        [hour @ 0..24, minute @ 0..60] if key.to_lowercase().ends_with("time") => {
            Some(format!("{hour:02}:{minute:02}"))
        }
        _ => None,
    }
}

/// 1930 is 19:30, if the column's values cannot all be years, or minutes since midnight.
pub(super) fn spell_out_hours(column: &mut Column<'_>) {
    let number = |text: &str| {
        text.parse::<u16>()
            .ok()
            .filter(|n| text.len() > 2 && *n < 2400 && n % 100 < 60 && n % 5 == 0)
    };
    let texts = || column.cells.iter().map(|(_, text)| text);
    let is_only_hour =
        |text: &str| text.starts_with('0') || matches!(number(text), Some(1440..1970 | 2100..));
    if texts().all(|text| number(text).is_some())
        && texts().any(|text| is_only_hour(text))
        && column.keys.last().is_some_and(|key| KeySenses::of(key).has(TIMES))
    {
        for (_, text) in &mut column.cells {
            let hour = number(text).unwrap_or_default();
            *text = format!("{:02}:{:02}", hour / 100, hour % 100).into();
        }
    }
}
