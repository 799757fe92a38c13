use super::*;

const MONDAY: &str = "Mon, 06 Jan 2025 10:00:00 GMT";

/// Answers 304 to any conditional request.
fn unchanging(server: &Server, path: &str, page: Reply) -> String {
    server.handle(path, move |request| {
        match request.header("if-none-match").or(request.header("if-modified-since")) {
            Some(_) => Reply::status(304),
            None => page.clone(),
        }
    })
}

#[test]
fn validators_are_sent_back_for_as_long_as_they_hold() {
    let server = Server::start();
    let page = Reply::ok(feed("Quiz")).header("ETag", "W/\"1\"").header("Last-Modified", MONDAY);
    let installation = installed(&unchanging(&server, "/", page), "");
    for _ in 0..3 {
        installation.crawl(NOW).succeeds();
    }
    let last = server.requests().pop().unwrap();
    assert_eq!(last.header("if-none-match"), Some("W/\"1\""));
    assert_eq!(last.header("if-modified-since"), Some(MONDAY));
    assert_eq!(titles(&installation), ["Quiz"]);
}

#[test]
fn one_pages_date_is_not_offered_to_another() {
    let server = Server::start();
    let installation = installed(&server.url("/"), "");
    for title in ["Spring", "Summer"] {
        let page = Reply::ok(feed(title)).header("Last-Modified", MONDAY);
        server.reply("/", Reply::redirect(&unchanging(&server, &format!("/{title}"), page)));
        installation.crawl(NOW).succeeds();
        assert!(titles(&installation).contains(&title.to_owned()));
    }
}

#[test]
fn a_date_in_the_second_of_sending_or_after_it_is_not_relied_on() {
    for modified in [MONDAY, "Fri, 01 Jan 2100 00:00:00 GMT"] {
        let server = Server::start();
        let page = Reply::ok(feed("Quiz")).header("Last-Modified", modified).header("Date", MONDAY);
        let installation = installed(&server.reply("/", page), "");
        installation.crawl(NOW).succeeds();
        installation.crawl(NOW).succeeds();
        assert!(
            server.requests().iter().all(|request| request.header("if-modified-since").is_none())
        );
    }
}

#[test]
fn a_page_that_may_not_be_stored_is_fetched_whole_each_time() {
    let server = Server::start();
    let installation = installed(&server.url("/"), "");
    for title in ["Spring", "Summer"] {
        let page = Reply::ok(feed(title)).header("Last-Modified", MONDAY);
        unchanging(&server, "/", page.header("Cache-Control", "private, No-Store"));
        installation.crawl(NOW).succeeds();
        assert!(titles(&installation).contains(&title.to_owned()));
    }
}

#[test]
fn an_answer_that_was_not_asked_for_is_not_a_page() {
    let server = Server::start();
    refused(&server.reply("/", Reply::status(304)), "").says("304 Not Modified");
    refused(&server.reply("/", Reply::status(202).body(feed("Quiz"))), "").says("202 Accepted");
    refused(&server.reply("/", Reply::status(206).body(feed("Quiz"))), "").says("206 Partial");
}
