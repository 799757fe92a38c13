use super::*;
use crate::support::listing;

fn first_page(next: &str) -> String {
    let page =
        listing(&[("4 April 2031", "Quiz"), ("5 April 2031", "Choir"), ("6 April 2031", "Fair")]);
    page.replace("</body>", &format!("<a rel=\"next\" href=\"{next}\">Next</a></body>"))
}

fn second_page() -> String {
    listing(&[("4 May 2031", "Talk"), ("5 May 2031", "Walk"), ("6 May 2031", "Dance")])
}

#[test]
fn a_link_to_another_host_is_followed_only_if_allowed() {
    let (own, other) = (Server::start(), Server::start());
    let elsewhere = other.page("/2", second_page());
    own.reply("/out", Reply::redirect(&elsewhere));
    own.page("/forward", format!("<meta http-equiv=refresh content='0; url={elsewhere}'>"));
    for next in [&*elsewhere, "/out", "/forward"] {
        assert_eq!(crawled(&own.page("/", first_page(next)), "").len(), 3);
    }
    assert_eq!(other.connections(), 0);
    let allowed = format!("allow_hosts = ['{}']", other.address);
    assert_eq!(crawled(&own.page("/", first_page(&elsewhere)), &allowed).len(), 6);
}

#[test]
fn links_obey_robots_txt_whatever_the_operator_says() {
    let server = Server::start();
    server.page("/robots.txt", "User-agent: *\nDisallow: /");
    server.page("/2", second_page());
    assert_eq!(crawled(&server.page("/", first_page("/2")), "ignore_robots = true").len(), 3);
    assert_eq!(server.paths(), ["/"]);
}

#[test]
fn a_redirect_cannot_lead_to_a_file() {
    let (server, installation) = (Server::start(), Installation::new());
    let file = format!("file://{}", installation.write("feed.ics", feed("Quiz")).display());
    refused(&server.reply("/", Reply::redirect(&file)), "").says("not a web address");
}

#[test]
fn a_local_page_leads_only_to_files_in_its_own_folder() {
    for (next, events) in [("2.html", 6), ("../2.html", 3), ("..%2F2.html", 3), ("link.html", 3)] {
        let installation = installed("../pages/1.html", "");
        installation.write("pages/1.html", first_page(next));
        installation.write("pages/2.html", second_page());
        let outside = installation.write("2.html", second_page());
        std::os::unix::fs::symlink(outside, installation.path("pages/link.html")).unwrap();
        installation.crawl(NOW).succeeds();
        assert_eq!(titles(&installation).len(), events, "{next}");
    }
}

#[test]
fn a_proxy_in_the_environment_is_used() {
    let (proxy, site) = (Server::start(), Server::start());
    proxy.page(&site.url("/"), feed("Quiz"));
    let installation = installed(&site.url("/"), "");
    let mut command = installation.command(&["crawl", "--now", NOW]);
    Output::of(command.env("HTTP_PROXY", proxy.url(""))).succeeds();
    assert_eq!((titles(&installation).len(), site.connections()), (1, 0));
}
