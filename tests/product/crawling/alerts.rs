//! The webhook.

use serde_json::Value;

use super::*;

fn watched() -> Reserve {
    let reserve = Reserve::crawled();
    let hook = reserve.server.reply("/hook/s3cret", Reply::status(200));
    reserve.home.write("hedgerow.toml", format!("webhook = {hook:?}"));
    reserve
}

fn posts(reserve: &Reserve) -> Vec<Value> {
    let posts = reserve.server.requests().into_iter().filter(|request| request.method == "POST");
    posts.map(|post| serde_json::from_str(&post.body).unwrap()).collect()
}

fn states(reserve: &Reserve) -> Vec<String> {
    posts(reserve).iter().map(|post| post["state"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn each_trouble_and_each_recovery_is_told_once() {
    let reserve = watched();
    let good = || Reply::ok(diary(&OUTINGS));
    for reply in
        [Reply::ok(diary(&[])), good(), Reply::status(404), good(), Reply::ok(table(&OUTINGS))]
    {
        reserve.server.reply("/diary", reply);
        (0..3).for_each(|_| drop(reserve.crawl_on(2)));
    }
    for now in ["2032-07-01", "2032-09-01", "2032-09-02"] {
        reserve.home.crawl(now).succeeds();
    }
    reserve.home.run(&["status"]).succeeds().says("quiet");
    assert_eq!(
        states(&reserve),
        ["held", "recovered", "failing", "recovered", "re-learned", "quiet"]
    );
}

#[test]
fn an_alert_waits_for_a_webhook_that_is_down() {
    let reserve = watched();
    reserve.server.reply("/hook/s3cret", Reply::status(500));
    let output = reserve.answer(2, Reply::ok(diary(&[]))).says("the webhook failed");
    assert!(!output.stderr.contains("s3cret"));
    reserve.server.reply("/hook/s3cret", Reply::status(200));
    reserve.verdict(3, &diary(&OUTINGS));
    reserve.crawl_on(4).succeeds();
    assert_eq!(states(&reserve), ["held", "held", "recovered"]);
}

#[test]
fn a_page_cannot_call_a_slack_channel() {
    let reserve = watched();
    reserve.verdict(2, &frame("&lt;!channel&gt; sorry", ""));
    let post = &posts(&reserve)[0];
    assert!(post["text"].as_str().unwrap().contains("&lt;!channel&gt; sorry"), "{post}");
}
