//! The rules of `[tags]`.

use super::*;

const TAGS: &str = "SELECT tags FROM events ORDER BY starts_at";

#[test]
fn rules_tag_any_sites_events_and_follow_the_settings() {
    let installation = Installation::new();
    let mut records = [
        "hall | a | 10:00 | Jazz for Under 5s",
        "town | b | 12:00 | 夏のコンサート | 青葉図書館",
        "town | c | 14:00 | Garden Party",
    ]
    .map(record);
    records[0]["tags"] = json!(["Music", "Free"]);
    import_records(&installation, &records).succeeds();
    installation.write(
        "hedgerow.toml",
        r#"[tags]
        music = ["jazz", "ｺﾝｻｰﾄ"]
        art = ["art"]
        family = ['/under \d+s/']
        library = { place = ["図書館"] }"#,
    );
    installation.run(&["rebuild"]).succeeds();
    assert_eq!(
        installation.query(TAGS),
        [r#"["Free","family","music"]"#, r#"["library","music"]"#, ""]
    );

    installation.write("hedgerow.toml", "");
    import_records(&installation, &records).succeeds();
    assert_eq!(installation.query(TAGS), [r#"["Free","Music"]"#, "", ""]);
}

#[test]
fn the_shipped_rules_tag_english_and_japanese() {
    let installation = Installation::new();
    installation.write("hedgerow.toml", include_str!("../../../packaging/tags.toml"));
    import(
        &installation,
        &[
            "town | a | 10:00 | Toddler Storytime",
            "town | b | 12:00 | 吹奏楽団 定期演奏会",
            "town | c | 14:00 | Planning Commission",
            "town | d | 16:00 | Bandana Party",
        ],
    );
    assert_eq!(
        installation.query(TAGS),
        [r#"["family"]"#, r#"["music"]"#, r#"["government"]"#, ""]
    );
}
