//! `status` says where a listing went.

use super::{NOW, home_page, installation, programme};
use crate::support::{Reply, Server};

#[test]
fn a_listing_that_is_gone_is_looked_for_once_a_week() {
    let (home, server) = (installation(), Server::start());
    home.site("hall", &server.page("/old", programme()), "");
    home.crawl(NOW).succeeds();
    server.page("/", home_page(&[("/old", "Events"), ("/new", "What's on")]));
    let new = server.page("/new", programme());

    server.reply("/old", Reply::status(403));
    home.crawl("2031-03-02").exits(1);
    assert_eq!(server.hits("/"), 0);
    server.reply("/old", Reply::status(404));
    for day in ["2031-03-03", "2031-03-04"] {
        home.crawl(day).exits(1);
        home.run(&["status", "--now", day]).exits(1).says(&format!("{new} lists events"));
    }
    assert_eq!(server.hits("/"), 1);

    server.page("/old", programme());
    home.crawl("2031-03-05").succeeds();
    assert!(!home.run(&["status", "--now", "2031-03-05"]).succeeds().stdout.contains(&new));
}

#[test]
fn a_quiet_listing_is_found_at_next_seasons_address() {
    let (home, server) = (installation(), Server::start());
    home.site("hall", &server.page("/club/2031.html", programme()), "");
    home.crawl(NOW).succeeds();
    server.page("/club/", home_page(&[("2032.html", "Programme 2032")]));
    let new = server.page("/club/2032.html", programme().replace("2031", "2032"));
    home.crawl("2031-12-01").succeeds();
    home.run(&["status", "hall", "--now", "2031-12-01"]).succeeds().says("quiet").says(&new);
}
