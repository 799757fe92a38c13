//! The ways in which a diary is written down.

use super::diary::{Event, Remark};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Cards,
    Table,
    List,
    Japanese,
    Calendar,
    Csv,
    Json,
}

impl Layout {
    pub fn page(self, events: &[Event], venue: &str, next: Option<String>) -> String {
        let entries: String = events.iter().map(|event| self.entry(event, venue)).collect();
        let list = match self {
            Self::Calendar => {
                return format!("BEGIN:VCALENDAR\r\nVERSION:2.0\r\n{entries}END:VCALENDAR\r\n");
            }
            Self::Csv => return format!("Date,Title,Venue\n{entries}"),
            Self::Json => return format!("[{}]", entries.trim_end_matches(',')),
            _ if events.is_empty() => "<p>Nothing was found.</p>".to_owned(),
            Self::Cards => format!("<section>{entries}</section>"),
            Self::Table => format!(
                "<table><tr><th>Date</th><th>Event</th><th>Venue</th></tr>{entries}</table>"
            ),
            Self::List => format!("<ul>{entries}</ul>"),
            Self::Japanese => format!("<dl>{entries}</dl>"),
        };
        let (language, heading) =
            if self == Self::Japanese { ("ja", "イベント情報") } else { ("en", "What's on") };
        let next =
            next.map(|url| format!("<a rel=next href=\"{url}\">Next</a>")).unwrap_or_default();
        format!(
            "<!doctype html><html lang={language}><head><meta charset=utf-8><title>{heading}</title>\
             </head><body><nav><a href=/>Home</a> <a href=/visit>Visit</a></nav><h1>{heading}</h1>\
             {list}{next}<footer>A registered charity</footer></body></html>"
        )
    }

    fn entry(self, event: &Event, venue: &str) -> String {
        let Event { number, day, hour, remark, .. } = event;
        let (date, marker, cancelled, sold_out) = match self {
            Self::Japanese => (day.strftime("%Y年%-m月%-d日"), "【中止】", "中止", "完売"),
            Self::Csv | Self::Json => (day.strftime("%F"), "CANCELLED: ", "Cancelled", "Sold out"),
            _ => (day.strftime("%-d %B %Y,"), "CANCELLED: ", "Cancelled", "Sold out"),
        };
        let when = match remark {
            Remark::CancelledForDate => cancelled.to_owned(),
            Remark::SoldOutForDate => sold_out.to_owned(),
            _ => format!("{date} {hour}:00"),
        };
        let title =
            format!("{}{}", if *remark == Remark::Cancelled { marker } else { "" }, event.title);
        match self {
            Self::Cards => format!(
                "<div class=event><h2><a href=/events/{number}>{title}</a></h2>\
                 <p class=when>{when}</p><p class=where>Location: {venue}</p></div>"
            ),
            Self::Table => format!("<tr><td>{when}</td><td>{title}</td><td>{venue}</td></tr>"),
            Self::List => format!(
                "<li><span class=date>{when}</span> <b>{title}</b> <span class=venue>{venue}</span></li>"
            ),
            Self::Japanese => format!("<div><dt>{when}</dt><dd>{title}</dd></div>"),
            Self::Csv => format!("{when},{title},{venue}\n"),
            Self::Json => format!(r#"{{"id":{number},"start":"{when}","title":"{title}"}},"#),
            Self::Calendar => format!(
                "BEGIN:VEVENT\r\nUID:{number}\r\nDTSTART:{}T{hour}0000Z\r\nSUMMARY:{}\r\n\
                 LOCATION:{venue}\r\nSTATUS:{}\r\nEND:VEVENT\r\n",
                day.strftime("%Y%m%d"),
                event.title,
                if event.is_cancelled() { "CANCELLED" } else { "CONFIRMED" },
            ),
        }
    }
}

impl Event {
    pub fn is_cancelled(&self) -> bool {
        matches!(self.remark, Remark::Cancelled | Remark::CancelledForDate)
    }
}
