use super::{extract, read};

const TABLE: &str = "title,date,place,category\nArt Club,2031-03-10,Studio,Kids\n\
    Private Party,2031-03-11,Barn,\nＪＡＺＺの夕べ,2031-03-12,Annex,Music\n";

#[test]
fn filters_match_words_in_any_case_and_width_or_expressions() {
    for (filter, titles) in [
        ("include = ['art', 'jazz']", &["Art Club", "ＪＡＺＺの夕べ"][..]),
        ("exclude = ['/^private|夕べ$/']", &["Art Club"]),
        ("include.tags = ['kids', 'music']\nexclude.place = ['annex']", &["Art Club"]),
    ] {
        assert_eq!(read(TABLE, filter, "title"), titles, "{filter}");
    }
}

#[test]
fn fixed_fields_hold_for_every_event() {
    let fixed = "include = ['club']\n[fixed]\nplace = 'Quay Hall'\ntags = ['quay']";
    assert_eq!(read(TABLE, fixed, "place tags"), [r#"Quay Hall|["Kids","quay"]"#]);
}

#[test]
fn a_wrong_filter_is_explained() {
    extract(TABLE, "exclude = ['/(/']").exits(2).says("unclosed group");
    extract(TABLE, "exclude.plaec = ['a']").exits(2).says("did you mean `place`?");
    extract(TABLE, "include = ['opera']").succeeds().says("leave out all 3");
}
