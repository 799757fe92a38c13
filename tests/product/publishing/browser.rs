//! The pages in Chromium: on a phone, by keyboard, and with scripts off.

use std::time::{Duration, Instant};

use chromiumoxide::{
    Browser, BrowserConfig, Page,
    cdp::browser_protocol::emulation::{
        SetDeviceMetricsOverrideParams, SetScriptExecutionDisabledParams,
    },
};
use futures_util::StreamExt;

use super::{NOW, add_awkward, towns};

async fn read(page: &Page, expression: &str) -> String {
    let value = page.evaluate_expression(format!("String({expression})")).await;
    value.ok().and_then(|value| value.into_value().ok()).unwrap_or_default()
}

/// Waits for a page whose address ends so, and gives its text.
async fn arrive(page: &Page, ending: &str) -> String {
    let deadline = Instant::now() + Duration::from_secs(60);
    loop {
        let address = read(page, "document.readyState == 'complete' && location.href").await;
        if address.ends_with(ending) {
            let overflow = "document.documentElement.scrollWidth > innerWidth";
            assert_eq!(read(page, overflow).await, "false", "{address} scrolls sideways");
            return read(page, "document.querySelector('main').innerText").await;
        }
        assert!(Instant::now() < deadline, "at {address}, not {ending}");
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}

async fn press(page: &Page, key: &str) {
    page.find_element("body").await.unwrap().press_key(key).await.unwrap();
}

/// Presses Tab until the focus is on a link or a field with this text.
async fn tab_to(page: &Page, text: &str) {
    for _ in 0..80 {
        press(page, "Tab").await;
        let focused = "document.activeElement.ariaLabel || document.activeElement.innerText";
        if read(page, focused).await == text {
            return;
        }
    }
    panic!("the keyboard cannot reach {text:?}");
}

async fn follow(page: &Page, text: &str, ending: &str) -> String {
    tab_to(page, text).await;
    press(page, "Enter").await;
    arrive(page, ending).await
}

#[tokio::test]
async fn a_reader_finds_an_event_with_the_keyboard_alone() {
    let installation = towns();
    add_awkward(&installation);
    let daemon = installation.daemon(&["--now", NOW]);
    let config = BrowserConfig::builder()
        .user_data_dir(installation.path("profile"))
        .no_sandbox()
        .arg("no-proxy-server")
        .arg(("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
        .launch_timeout(Duration::from_secs(90));
    let (mut browser, mut messages) = Browser::launch(config.build().unwrap()).await.unwrap();
    tokio::spawn(async move { while messages.next().await.is_some() {} });
    let page = &browser.new_page("about:blank").await.unwrap();
    page.execute(SetDeviceMetricsOverrideParams::new(320, 640, 1.0, false)).await.unwrap();
    page.execute(SetScriptExecutionDisabledParams::new(true)).await.unwrap();
    page.goto(format!("http://{}/", daemon.address)).await.unwrap();

    let agenda = arrive(page, "/").await;
    assert!(agenda.contains("Still on") && agenda.contains("<script>alert(\"x\")</script>"));
    assert_eq!(read(page, "document.scripts.length").await, "0");
    let band = "getComputedStyle(document.querySelector('header')).backgroundColor";
    assert_eq!(read(page, band).await, "rgb(31, 77, 58)", "the policy lets the styles in");

    let weekend = follow(page, "This weekend", "?when=weekend").await;
    assert!(weekend.contains("夏の星空観察会") && !weekend.contains("Winter Fair"));
    tab_to(page, "Search").await;
    page.find_element("[name=q]").await.unwrap().type_str("river").await.unwrap();
    press(page, "Enter").await;
    let found = arrive(page, "&status=").await;
    assert!(found.contains("River Regatta") && !found.contains("夏の星空観察会"));
    let subscription = read(page, "document.querySelector('footer .button').href").await;
    assert_eq!(
        subscription,
        format!("webcal://{}/events.ics?q=river&when=weekend", daemon.address)
    );

    let address = format!("/events/{}", super::id_of(&installation, "River"));
    let event = follow(page, "River Regatta", &address).await;
    assert!(event.contains("Sat 17 July 2027 14:00 – 17:00") && event.contains("council"));
    let event = follow(page, "日本語", "?lang=ja").await;
    assert!(event.contains("2027年7月17日（土） 14:00〜17:00"));
    assert!(follow(page, "カレンダー", "/month?lang=ja").await.contains("東京の写真展"));
    assert!(follow(page, "次の月", "when=2027-08&lang=ja").await.contains("Maps of the Marsh"));
    assert!(follow(page, "サイト", "/sites?lang=ja").await.contains("5 sites"));
    browser.close().await.unwrap();
    browser.wait().await.unwrap();
}
