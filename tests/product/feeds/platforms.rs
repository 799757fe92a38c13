//! The platforms of data/platforms.toml, each with the trap that its description is for.

use serde_json::{Value, json};

use super::{LONDON, NOW, read};
use crate::support::{Installation, Server};

pub const QUIZ: &str = r#"{"events": [{"title": "Quiz", "start": "2031-03-10T19:00"}]}"#;
const CHICAGO: &str = "timezone = 'America/Chicago'\ndetails = false";

/// Some fields of each event, with the loopback server's address left out of its links.
#[track_caller]
fn events(feed: Value, names: &str) -> Vec<String> {
    let origin = regex::Regex::new(r"http://127\.0\.0\.1:\d+").unwrap();
    let rows = read(feed.to_string(), CHICAGO, names);
    rows.iter().map(|row| origin.replace_all(row, "").replace(":00-05:00", "")).collect()
}

#[test]
fn the_events_calendar_says_only_on_an_events_page_that_it_is_cancelled() {
    let (home, server) = (Installation::new(), Server::start());
    let event = |title, start| {
        json!({"title": title, "url": format!("/{title}"), "all_day": false, "start_date": start,
            "venue": {"venue": "Quay Hall", "address": "3 Dock Road", "city": "Moss", "geo_lat": 51.5, "geo_lng": -0.12}})
    };
    let markup = json!({"@type": "Event", "name": "Ceilidh", "startDate": "2031-03-14T19:00:00Z", "eventStatus": "https://schema.org/EventCancelled"});
    server.page("/Ceilidh", format!("<script type=application/ld+json>{markup}</script><h1>Ceilidh</h1><p>14 March 2031, 7pm"));
    let feed = json!({"events": [event("Fair", "2031-02-01 10:00:00"), event("Ceilidh", "2031-03-14 19:00:00")]});
    home.site("hall", &server.page("/api", feed.to_string()), LONDON);
    for day in [NOW, "2031-03-02", "2031-03-10"] {
        home.crawl(day).succeeds();
        assert_eq!(
            home.query("SELECT status, address, latitude FROM sightings WHERE title = 'Ceilidh'"),
            ["cancelled|3 Dock Road, Moss|51.5"]
        );
    }
    assert_eq!((server.hits("/Fair"), server.hits("/Ceilidh")), (0, 2));
}

#[test]
fn a_google_series_repeats_on_its_own_clock_without_its_exceptions() {
    let at = |time: &str| json!({"dateTime": time, "timeZone": "Europe/London"});
    let kind = "calendar#event";
    let feed = json!({"items": [
        {"kind": kind, "id": "c", "summary": "Choir", "start": at("2031-03-18T19:00:00Z"),
            "recurrence": ["EXDATE;TZID=Europe/London:20310325T190000", "RRULE:FREQ=WEEKLY;COUNT=5"]},
        {"kind": kind, "id": "c_1", "status": "cancelled", "recurringEventId": "c", "originalStartTime": at("2031-04-01T19:00:00+01:00")},
        {"kind": kind, "id": "c_2", "summary": "Choir, late", "recurringEventId": "c",
            "originalStartTime": at("2031-04-08T19:00:00+01:00"), "start": at("2031-04-09T20:00:00+01:00")},
        {"kind": kind, "id": "p", "summary": "Dentist", "visibility": "private", "start": at("2031-04-09T09:00:00+01:00")},
    ]});
    assert_eq!(
        events(feed, "starts_at title"),
        ["2031-03-18T14:00|Choir", "2031-04-15T13:00|Choir", "2031-04-09T14:00|Choir, late"]
    );
}

#[test]
fn an_empty_page_with_a_token_is_not_the_last() {
    let (home, server) = (Installation::new(), Server::start());
    let quiz =
        json!({"kind": "calendar#event", "summary": "Quiz", "start": {"date": "2031-03-10"}});
    server.page("/?pageToken=b", json!({"items": [quiz]}).to_string());
    home.site(
        "hall",
        &server.page("/", json!({"items": [], "nextPageToken": "b"}).to_string()),
        LONDON,
    );
    home.crawl(NOW).succeeds();
    assert_eq!(home.query("SELECT title FROM events"), ["Quiz"]);
}

#[test]
fn an_address_gets_the_query_without_which_events_are_left_out() {
    let google = "/calendar/v3/calendars/hall/events?key=k";
    let whole = "&singleEvents=true&orderBy=startTime&maxResults=2500&timeMin=2030-03-01T00:00:00Z";
    for (written, added) in [
        ("/api/2/events", "?days=365&pp=100"),
        ("/api/2/events?pp=5", "&days=365"),
        ("/api/2/events?end=2031-06-01", ""),
        (google, whole),
    ] {
        let (home, server) = (Installation::new(), Server::start());
        server.page(&format!("{written}{added}"), QUIZ);
        home.site("hall", &server.url(written), LONDON);
        home.crawl(NOW).succeeds();
        assert_eq!(home.query("SELECT title FROM events"), ["Quiz"], "{written}");
    }
}

#[test]
fn squarespace_gives_its_own_coordinates_to_an_event_with_no_place() {
    let event = |title, latitude| json!({"title": title, "fullUrl": "/e", "startDate": 1_930_935_600_000_i64, "location": {"mapLat": latitude, "mapLng": -74.0}});
    assert_eq!(
        events(
            json!({"upcoming": [event("Here", 41.5), event("Nowhere", 40.720_755_9)]}),
            "coordinates"
        ),
        [r#"{"latitude":41.5,"longitude":-74.0}"#, ""]
    );
}

#[test]
fn wix_is_read_from_its_page_without_events_that_have_no_date_yet() {
    let event = |title, status, is_undecided| {
        json!({"title": title, "status": status, "scheduling": {"config": {"scheduleTbd": is_undecided,
            "startDate": "2031-03-14T19:00:00.000Z", "endDate": "2031-03-14T23:00:00.000Z", "endDateHidden": true}}})
    };
    let data = json!({"apps": {"widget-1": {"events": {"events": [event("Quiz", 0, false), event("Gig", 3, false), event("Fair", 0, true)]}}}});
    let page = format!("<div id=app></div><script type=application/json>{data}</script>");
    assert_eq!(read(page, "", "title ends_at status"), ["Quiz||scheduled", "Gig||cancelled"]);
}

#[test]
fn fullcalendar_ends_on_the_day_after() {
    let feed = json!([
        {"title": "Fair", "start": "2031-04-07", "end": "2031-04-10", "allDay": true},
        {"title": "Open Day", "start": "2031-04-12T00:00:00", "end": "2031-04-13T00:00:00", "allDay": true},
        {"title": "Sale", "start": "2031-04-14", "end": "2031-04-14"},
    ]);
    assert_eq!(
        events(feed, "starts_at ends_at"),
        ["2031-04-07|2031-04-09", "2031-04-12|2031-04-12", "2031-04-14|2031-04-14"]
    );
}

#[test]
fn fullcalendar_repeats_by_weekdays_or_by_a_rule_in_any_form() {
    let rule = json!({"freq": "weekly", "interval": 2, "byweekday": ["tu", 4], "dtstart": "2031-04-02T10:30:00", "until": "2031-04-19"});
    let feed = json!([
        {"title": "Yoga", "daysOfWeek": [0, "3"], "startTime": "09:00", "endTime": "10:00", "startRecur": "2031-04-01", "endRecur": "2031-04-09"},
        {"title": "Choir", "rrule": rule, "duration": "01:30", "exdate": ["2031-04-15T10:30:00"]},
        {"title": "Quiz", "rrule": "DTSTART:20310401T190000\nRRULE:FREQ=MONTHLY;BYDAY=1TH;COUNT=1"},
        {"title": "Fair", "start": "2031-04-07", "allDay": true},
    ]);
    assert_eq!(
        events(feed, "starts_at ends_at title"),
        [
            "2031-04-02T09:00|2031-04-02T10:00|Yoga",
            "2031-04-06T09:00|2031-04-06T10:00|Yoga",
            "2031-04-04T10:30|2031-04-04T12:00|Choir",
            "2031-04-18T10:30|2031-04-18T12:00|Choir",
            "2031-04-03T19:00||Quiz",
            "2031-04-07||Fair",
        ]
    );
}

#[test]
fn eventon_wrote_local_time_as_unix_time_until_it_gave_the_true_one_too() {
    let old = json!([{"event_id": 4, "event_title": "Board", "event_start_unix": "1932804000"}]);
    let new = json!([{"event_id": 4, "event_title": "Board", "event_start_unix": 1_932_804_000, "unix_start": 1_932_822_000}]);
    for feed in
        [json!({"eventList": old}), json!({"json": old}), json!({"cals": {"a": {"json": new}}})]
    {
        assert_eq!(events(feed, "starts_at url"), ["2031-04-01T10:00|/?p=4"]);
    }
}

#[test]
fn drupal_includes_its_venues_apart() {
    let venue = json!({"type": "node--venue", "id": "0b6e-41f2-9c"});
    let node = json!({"attributes": {"drupal_internal__nid": 4, "title": "Story Time", "field_date": "2031-04-01T23:00:00+00:00"},
        "relationships": {"field_venue": {"data": venue}}});
    let included = json!({"id": venue["id"], "attributes": {"title": "Annex", "field_address": {"address_line1": "1 Mill St", "locality": "Moss"}}});
    let feed = json!({"data": [node], "included": [included]});
    assert_eq!(events(feed, "title place address"), ["Story Time|Annex|1 Mill St, Moss"]);
}

#[test]
fn drupal_has_its_dates_in_a_field_of_any_name() {
    let dates = json!([{"value": "2031-04-01T23:00:00+00:00", "end_value": "2031-04-02T00:00:00+00:00"}, {"value": "2031-04-08T23:00:00+00:00"}]);
    let node = json!({"type": "node--event", "attributes": {"drupal_internal__nid": 4, "status": true, "title": "Story Time",
        "created": "2031-01-05T09:00:00+00:00", "path": {"alias": "/story"}, "field_when": dates, "field_room": "Annex"}});
    assert_eq!(
        events(json!({"data": [node], "included": []}), "starts_at ends_at title place url"),
        [
            "2031-04-01T18:00|2031-04-01T19:00|Story Time|Annex|/story",
            "2031-04-08T18:00||Story Time|Annex|/story"
        ]
    );
}

#[test]
fn meeting_portals_give_their_hours_places_and_papers() {
    for (feed, link) in [
        (
            json!([{"EventBodyName": "Council", "EventDate": "2031-04-01T00:00:00", "EventTime": "6:00 PM", "EventLocation": "Annex", "EventAgendaFile": "/a.pdf"}]),
            r#"|[{"label":"Agenda","url":"/a.pdf"}]"#,
        ),
        (
            json!({"value": [{"eventName": "Council", "eventDate": "2031-04-01T18:00:00Z", "startDateTime": "2031-04-01T18:00:00Z",
            "eventLocation": {"address1": "Annex"}, "publishedFiles": [{"fileId": 9, "type": "Agenda"}]}]}),
            r#"|[{"label":"Agenda","url":"/v1/Meetings/GetMeetingFileStream(fileId=9,plainText=false)"}]"#,
        ),
        (
            json!([{"Id": 5, "Name": "Council", "MeetingDateTime": "2031-04-01 18:00", "MeetingLocation": "Annex"}]),
            "/Portal/MeetingInformation.aspx?Id=5|[]",
        ),
        (
            json!([{"title": "Council", "meetingTypeId": 1, "dateTime": "2031-04-01T18:00:00", "location": "Annex",
            "documentList": [{"compileOutputType": 3, "templateId": 8, "templateName": "Agenda"}]}]),
            r#"|[{"label":"Agenda","url":"/Portal/Meeting?meetingTemplateId=8"}]"#,
        ),
        (
            json!({"d": [{"MeetingName": "Council", "StartDate": "2031/04/01 18:00:00", "Location": "Annex",
            "MeetingDocumentLink": [{"Title": "Agenda", "Url": "FileStream.ashx?DocumentId=3"}]}]}),
            r#"|[{"label":"Agenda","url":"/FileStream.ashx?DocumentId=3"}]"#,
        ),
        (
            json!([{"Master_MeetingID": 2, "MM_DistrictID": 1, "MM_MeetingTitle": "Council", "MM_DateTime": "2031-04-01T18:00:00", "MM_Address1": "Annex"}]),
            "/SB_Meetings/ViewMeeting.aspx?S=1&MID=2|[]",
        ),
    ] {
        assert_eq!(
            events(feed, "starts_at title place url links"),
            [format!("2031-04-01T18:00|Council|Annex|{link}")]
        );
    }
}

#[test]
fn boarddocs_gives_only_days() {
    let xml = "<meetings><meeting bodyname='Trustees'><name>Audit</name><start><date format='yyyy-mm-dd'>2031-04-01</date>\
        <english><date>April 1, 2031</date></english></start><category><name>1. Roll Call</name></category></meeting></meetings>";
    assert_eq!(read(xml, CHICAGO, "starts_at title tags"), [r#"2031-04-01|Audit|["Trustees"]"#]);
    for feed in [
        json!([{"Name": "Audit", "Unique": "B5", "Date": "2031-04-01T00:00:00Z"}]),
        json!([{"name": "Audit", "unique": "B5", "numberdate": "20310401"}, {}]),
    ] {
        assert_eq!(events(feed, "starts_at title url"), ["2031-04-01|Audit|/goto?open&id=B5"]);
    }
}

#[test]
fn community_calendars_give_their_venues() {
    let start = "2031-04-01T23:00:00Z";
    for feed in [
        json!({"results_available": 1, "events": [{"title": "Quiz", "started_at": start, "place": "Barn", "address": "1 Mill St", "lat": "41.5", "lon": "-87.5"}]}),
        json!([{"event": {"title": "Quiz", "public_url": "/q", "starts_at": start, "venue_name": "Barn", "address": "1 Mill St", "lat": 41.5, "long": -87.5}}]),
        json!({"data": {"searchEvents": {"elements": [{"title": "Quiz", "beginsOn": start, "physicalAddress": {"description": "Barn", "street": "1 Mill St", "geom": "-87.5;41.5"}}]}}}),
        json!([{"title": "Quiz", "slug": "quiz", "start_datetime": 1_932_850_800, "place": {"name": "Barn", "address": "1 Mill St", "latitude": 41.5, "longitude": -87.5}}]),
    ] {
        assert_eq!(
            events(feed, "starts_at title place address coordinates"),
            [r#"2031-04-01T18:00|Quiz|Barn|1 Mill St|{"latitude":41.5,"longitude":-87.5}"#]
        );
    }
}

#[test]
fn libcal_is_paged_for_as_long_as_its_pages_are_full() {
    let (home, server) = (Installation::new(), Server::start());
    let page = |days: &[u8]| {
        let event = |day| json!({"title": "Story Time", "startdt": format!("2031-03-{day} 10:00:00"), "enddt": format!("2031-03-{day} 11:00:00"), "location": "Annex", "campus": "Central"});
        json!({"results": days.iter().map(event).collect::<Vec<_>>()}).to_string()
    };
    server.page("/list?perpage=2&page=2", page(&[12]));
    home.site("library", &server.page("/list?perpage=2", page(&[10, 11])), LONDON);
    home.crawl(NOW).succeeds();
    assert_eq!(home.query("SELECT count(*), place FROM events"), ["3|Annex, Central"]);
    assert_eq!(server.paths().len(), 2);
}
