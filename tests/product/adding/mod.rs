//! Finding a site's listing, and adding many sites.

mod finding;
mod lists;
mod moving;

use std::fs::read_to_string;

use crate::support::{Installation, listing};

const NOW: &str = "2031-03-01";
const SHOWS: [(&str, &str); 5] = [
    ("10 March 2031, 7.30pm", "Harbour Jazz Night"),
    ("12 March 2031, 10am", "Seed Swap"),
    ("14 March 2031, 6pm", "Winter Lantern Walk"),
    ("2 April 2031, 2pm", "Repair Cafe"),
    ("9 April 2031, 8pm", "Poetry Open Mic"),
];

fn installation() -> Installation {
    let home = Installation::new();
    home.write("hedgerow.toml", "[defaults]\ndelay = '0s'");
    home
}

fn programme() -> String {
    listing(&SHOWS)
}

fn menu(links: &[(&str, &str)]) -> String {
    let link = |(href, text): &(&str, &str)| format!("<li><a href='{href}'>{text}</a>");
    format!("<nav><ul>{}</ul></nav>", links.iter().map(link).collect::<String>())
}

fn home_page(links: &[(&str, &str)]) -> String {
    format!(
        "<title>Quay Hall</title>{}<h1>Welcome</h1><p>A hall by the water.</p></html>",
        menu(links)
    )
}

fn file(home: &Installation, site: &str) -> String {
    read_to_string(home.path(format!("sites/{site}.toml"))).unwrap()
}
