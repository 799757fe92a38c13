//! `render = true`, with the Chromium on PATH.

mod browsers;

use crate::support::{Installation, Output, Reply, Server};

const NOW: &str = "2031-03-01";

const BATCHES: [[&str; 3]; 3] = [
    ["Seed Swap", "Village Quiz", "Choir Practice"],
    ["Spring Fair", "River Walk", "Poetry Night"],
    ["Barn Dance", "Chess Club", "Film Evening"],
];

/// A page whose script has `more()`, which adds the next batch of events from `/events`.
fn shell(body: &str, script: &str) -> String {
    format!(
        r#"<!doctype html><html lang="en"><title>What's on</title><style>li {{ height: 900px }}</style>
        <body><h1>What's on</h1><ul></ul>{body}<script>
        let batch = 0;
        async function more() {{
            const answer = await fetch('/events', {{ method: 'POST', body: batch++ }});
            for (const [title, date] of await answer.json())
                document.querySelector('ul').innerHTML += `<li><h3>${{title}}</h3><p>${{date}}</p></li>`;
        }}
        {script}</script></body></html>"#
    )
}

fn batch(number: &str) -> Reply {
    let number: usize = number.parse().unwrap();
    let titles = BATCHES.get(number).into_iter().flatten().zip(number * 3 + 10..);
    let events: Vec<_> = titles.map(|(title, day)| (title, format!("{day} April 2031"))).collect();
    Reply::ok(serde_json::to_string(&events).unwrap()).header("Content-Type", "application/json")
}

fn serving(body: &str, script: &str) -> Server {
    let server = Server::start();
    server.page("/", shell(body, script));
    server.handle("/events", |request| batch(&request.body));
    server
}

fn installed(url: &str, settings: &str) -> Installation {
    let installation = Installation::new();
    installation.site("hall", url, &format!("render = true\n{settings}"));
    installation
}

fn titles(installation: &Installation) -> Vec<String> {
    installation.query("select title from sightings where listed order by starts_at")
}

#[track_caller]
fn crawled(server: &Server, settings: &str) -> Vec<String> {
    let installation = installed(&server.url("/"), settings);
    installation.crawl(NOW).succeeds();
    titles(&installation)
}

#[track_caller]
fn refused(server: &Server, settings: &str) -> Output {
    installed(&server.url("/"), settings).crawl(NOW).exits(1)
}

#[test]
fn a_cookie_from_a_redirect_goes_with_the_pages_requests() {
    let server = serving("", "more()");
    server.handle("/events", |request| match request.header("cookie") {
        Some("pass=1") => batch("0"),
        _ => Reply::status(500),
    });
    let gate = server.reply("/gate", Reply::redirect("/").header("Set-Cookie", "pass=1; HttpOnly"));
    let installation = installed(&gate, "");
    installation.crawl(NOW).succeeds();
    assert_eq!(titles(&installation), BATCHES[0]);
}

#[test]
fn events_that_a_script_fetches_are_read_without_images_or_dialogs() {
    let server = serving("<img src=/logo.png>", "alert('Welcome'); more()");
    assert_eq!(crawled(&server, ""), BATCHES[0]);
    assert_eq!(server.paths(), ["/", "/events"]);
    assert_eq!(server.requests().pop().unwrap().method, "POST");
    let is_ours = |agent: &str| agent.starts_with("hedgerow/");
    assert!(server.requests().iter().all(|sent| sent.header("user-agent").is_some_and(is_ours)));
}

#[test]
fn a_late_listing_is_waited_for() {
    let server = serving("", "setTimeout(more, 1500)");
    assert_eq!(crawled(&server, "wait_for = 'ul > li'"), BATCHES[0]);
    assert_eq!(crawled(&server, "wait = '2s'"), BATCHES[0]);
}

#[test]
fn a_selector_that_is_wrong_or_never_matches_is_named() {
    let server = serving("", "more()");
    refused(&server, "wait_for = 'table'\ntimeout = '5s'").says("match `wait_for` (table)");
    refused(&server, "load_more = '\"]); ('").says("`load_more` is not a valid CSS selector");
}

#[test]
fn load_more_is_clicked_until_it_adds_nothing_or_the_limit() {
    let server = serving("<button onclick=more()>Load more</button>", "more()");
    assert_eq!(crawled(&server, "load_more = 'button'"), BATCHES.concat());
    assert_eq!(crawled(&server, "load_more = 'button'\nmax_loads = 1"), BATCHES[..2].concat());
}

#[test]
fn a_button_that_leaves_the_page_loses_nothing() {
    let server = serving("<button onclick=\"location = '/shop'\">Load more</button>", "more()");
    assert_eq!(crawled(&server, "load_more = 'button'"), BATCHES[0]);
}

#[test]
fn an_endless_scroll_is_scrolled() {
    let script =
        "more(); onscroll = () => innerHeight + scrollY >= document.body.offsetHeight && more()";
    assert_eq!(crawled(&serving("", script), "scroll = true"), BATCHES.concat());
}

#[test]
fn a_listing_that_fails_half_way_is_not_taken_for_the_whole() {
    let server = serving("<button onclick=more()>Load more</button>", "more()");
    server.handle(
        "/events",
        |request| if request.body == "0" { batch("0") } else { Reply::status(500) },
    );
    refused(&server, "load_more = 'button'").says("/events: the server answered 500");
}

#[test]
fn a_scripts_redirect_is_followed_as_a_link() {
    let server = serving("", "location = '/new'");
    server.page("/new", shell("", "more()"));
    assert_eq!(crawled(&server, ""), BATCHES[0]);
    server.page("/robots.txt", "User-agent: *\nDisallow: /new");
    refused(&server, "").says("robots.txt forbids");
}

#[test]
fn a_redirect_keeps_the_fragment_that_chooses_the_view() {
    let server = serving("", "if (location.hash == '#events') more()");
    let url = server.reply("/old", Reply::redirect("/"));
    let installation = installed(&format!("{url}#events"), "");
    installation.crawl(NOW).succeeds();
    assert_eq!(titles(&installation), BATCHES[0]);
}

#[test]
fn a_form_that_the_page_posts_is_not_posted_again() {
    let server = serving("<form method=post action=/search></form>", "document.forms[0].submit()");
    server.reply("/search", Reply::status(502));
    refused(&server, "").says("502");
    assert_eq!(server.hits("/search"), 1);
}

#[test]
fn cookies_and_headers_go_to_the_site_alone() {
    let (server, allowed, unnamed) = (serving("", ""), Server::start(), Server::start());
    let scripts =
        [&allowed, &unnamed].map(|other| format!("<script src={}></script>", other.url("/a.js")));
    let page = Reply::ok(shell(&scripts.concat(), "more()")).header("Set-Cookie", "visit=1");
    server.reply("/", page);
    let settings =
        format!("headers = {{ X-Key = 'sesame' }}\nallow_hosts = ['{}']", allowed.address);
    assert_eq!(crawled(&server, &settings), BATCHES[0]);
    let own = server.requests().pop().unwrap();
    assert_eq!((own.header("x-key"), own.header("cookie")), (Some("sesame"), Some("visit=1")));
    assert_eq!(allowed.requests()[0].header("x-key"), None);
    assert_eq!(unnamed.connections(), 0);
}

#[test]
fn a_local_page_in_shift_jis_is_rendered_with_its_local_script() {
    let installation = installed("../pages/hall.html", "");
    let page = "<html lang=ja><meta charset=Shift_JIS><ul></ul><script>const titles = \
        ['星空観察会', '春の朝市', '絵本の会']</script><script src=list.js></script></html>";
    installation.write("pages/hall.html", encoding_rs::SHIFT_JIS.encode(page).0);
    let script = "document.querySelector('ul').innerHTML = \
        titles.map((title, n) => `<li><h3>${title}</h3><p>2031/4/1${n}</p></li>`).join('')";
    installation.write("pages/list.js", script);
    installation.crawl(NOW).succeeds();
    assert_eq!(titles(&installation), ["星空観察会", "春の朝市", "絵本の会"]);
}
