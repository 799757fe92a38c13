use super::*;

const SECRET: &str = "open+sesame";

fn crawl_with_secret(installation: &Installation) -> Output {
    let mut command = installation.command(&["crawl", "--now", NOW]);
    let output = Output::of(command.env("HALL_KEY", SECRET).env("HEDGEROW_LOG", "hedgerow=trace"));
    let files = std::fs::read_dir(installation.path("data")).unwrap();
    let stored = files.flat_map(|file| std::fs::read(file.unwrap().path()).unwrap());
    let stored = String::from_utf8_lossy(&stored.collect::<Vec<_>>()).into_owned();
    for text in [&output.stdout, &output.stderr, &stored] {
        assert!(!text.contains("sesame"), "{}{}", output.stdout, output.stderr);
    }
    output
}

#[test]
fn secrets_go_to_their_own_origin_and_no_further() {
    let (own, other) = (Server::start(), Server::start());
    own.reply("*", Reply::redirect(&other.page("/feed", feed("Quiz"))));
    own.reply("/robots.txt", Reply::status(404));
    let url = format!("http://ann:${{HALL_KEY}}@{}/${{HALL_KEY}}?k=${{HALL_KEY}}", own.address);
    let installation = installed(&url, "headers = { X-Key = 'Key ${HALL_KEY}' }");
    crawl_with_secret(&installation).succeeds();

    let sent = own.requests().pop().unwrap();
    assert_eq!(sent.path, "/open%2Bsesame?k=open%2Bsesame");
    assert_eq!(sent.header("x-key"), Some("Key open+sesame"));
    assert_eq!(sent.header("authorization"), Some("Basic YW5uOm9wZW4rc2VzYW1l"));
    assert_eq!(other.paths(), ["/feed"]);
    for request in other.requests() {
        assert_eq!(request.header("x-key").or(request.header("authorization")), None);
    }
}

#[test]
fn a_secret_that_a_redirect_repeats_is_neither_shown_nor_stored() {
    let server = Server::start();
    server.handle("/old", |request| Reply::redirect(&request.path.replace("old", "new")));
    let installation = installed(&server.url("/old?k=${HALL_KEY}"), "");
    crawl_with_secret(&installation).exits(1).says("/new?k=${HALL_KEY}");
    server.reply("/new?k=open%2Bsesame", Reply::ok(feed("Quiz")).header("ETag", "\"1\""));
    crawl_with_secret(&installation).succeeds();
}

#[test]
fn a_key_that_a_page_repeats_in_its_text_is_hidden_and_a_plain_word_is_not() {
    let server = Server::start();
    server.page("/?k=sesame42&town=Ludlow", feed("Ludlow Quiz for sesame42"));
    let installation = installed(&server.url("/?k=${HALL_KEY}&town=${TOWN}"), "");
    let mut crawl = installation.command(&["crawl", "--now", NOW]);
    Output::of(crawl.env("HALL_KEY", "sesame42").env("TOWN", "Ludlow")).succeeds();
    assert_eq!(titles(&installation), ["Ludlow Quiz for ${HALL_KEY}"]);
}

#[test]
fn a_password_written_in_the_url_is_neither_shown_nor_stored() {
    let server = Server::start();
    let installation =
        installed(&format!("http://ann:sesame@{}/?token=sesame", server.address), "");
    crawl_with_secret(&installation).exits(1).says("404");
    server.page("/", feed("Quiz"));
    crawl_with_secret(&installation).succeeds();
}

#[test]
fn a_server_cannot_ask_for_a_variable() {
    let server = Server::start();
    server.page("/next", feed("Quiz"));
    let url = server.reply("/", Reply::redirect("/next?k=${HALL_KEY}"));
    crawl_with_secret(&installed(&url, "")).succeeds();
    assert_eq!(server.paths(), ["/", "/next?k=${HALL_KEY}"]);
}

#[test]
fn an_unset_variable_is_named_before_any_request() {
    let server = Server::start();
    refused(&server.url("/"), "headers = { X-Key = '${HALL_KEY}' }").says("HALL_KEY is not set");
    assert_eq!(server.connections(), 0);
}

#[test]
fn a_page_that_echoes_its_headers_publishes_no_login() {
    let server = Server::start();
    server.handle("/", |request| {
        let header = |name| request.header(name).unwrap_or_default();
        Reply::ok(feed(&format!("Quiz {} {}", header("authorization"), header("x-api-key"))))
    });
    for (login, settings, shown) in [
        ("ann:${HALL_KEY}@", "", "Quiz Basic ${login.2}"),
        ("ann:pw@", "", "Quiz Basic ${login.0}"),
        ("", "headers = { Authorization = 'Bearer sesame' }", "Quiz Bearer ${authorization.0}"),
        ("", "headers = { X-Api-Key = 'sesame42' }", "Quiz ${x_api_key.0}"),
    ] {
        let installation = installed(&format!("http://{login}{}/", server.address), settings);
        crawl_with_secret(&installation).succeeds();
        assert_eq!(titles(&installation), [shown]);
    }
}

#[test]
fn check_masks_the_secret_in_a_broken_line() {
    for broken in ["headers = { Authorization = 'Bearer sesame }", "headers = 'Cookie: a=sesame'"] {
        let output = installed("https://example.org/", broken).run(&["check"]).exits(2);
        assert!(output.stderr.contains("******"), "{}", output.stderr);
        assert!(!output.stderr.contains("sesame"), "{}", output.stderr);
    }
}
