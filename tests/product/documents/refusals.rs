//! A document that cannot be read has its cause named, and harms nothing else.

use std::io::Write;

use flate2::{Compression, write::ZlibEncoder};

use super::{
    NOW,
    files::{Sheet, docx, pdf, raw_pdf, xlsx},
    run,
};
use crate::support::{Installation, Server, listing};

#[track_caller]
fn is_refused(document: &[u8], cause: &str) {
    run(&["extract"], document).exits(1).says(cause);
}

fn page() -> Sheet {
    Sheet::default().text(50, 100, "4 March 2031: Seed Swap")
}

#[test]
fn a_scan_and_a_font_with_no_letters() {
    let picture = "595 0 0 842 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 ID x EI";
    is_refused(&pdf(&[Sheet(picture.into())]), "such as a scan");
    is_refused(
        &pdf(&[Sheet::default().in_font("Unmapped", 10, 50, 100, "abcdef")]),
        "which letters",
    );
}

#[test]
fn a_password() {
    let (key, id) = ("ab".repeat(32), "cd".repeat(16));
    let trailer =
        format!("/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{key}>/U<{key}>>>/ID[<{id}><{id}>]");
    is_refused(&raw_pdf(&[("", page().0.as_bytes())], &trailer), "opens only with a password");
}

#[test]
fn an_old_word_file_and_an_office_file_with_a_password() {
    // Both are compound files, whose directory names their streams in UTF-16.
    let with_stream = |name: &str| {
        let name = name.encode_utf16().flat_map(u16::to_le_bytes);
        b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
            .iter()
            .copied()
            .chain([0; 1016])
            .chain(name)
            .collect::<Vec<_>>()
    };
    is_refused(&with_stream("WordDocument"), "save it as .docx or PDF");
    is_refused(&with_stream("EncryptedPackage"), "opens only with a password");
}

#[test]
fn half_a_file() {
    let whole = [pdf(&[page(), page()]), docx("<p/>"), xlsx(&[("Events", &["Title|Date"])])];
    for (bytes, format) in whole.iter().zip(["a PDF", "a Word file", "a workbook"]) {
        is_refused(
            &bytes[..bytes.len() * 3 / 4],
            &format!("it is {format} that is damaged or cut off"),
        );
    }
}

#[test]
fn a_page_that_cannot_be_unpacked() {
    let pages = [("", page().0.into_bytes()), ("/Filter/ASCIIHexDecode", b"not hex".to_vec())];
    is_refused(&raw_pdf(&pages.each_ref().map(|(filter, it)| (*filter, &it[..])), ""), "damaged");
}

#[test]
fn too_many_pages() {
    is_refused(&pdf(&vec![page(); 201]), "more than 200 pages");
    run(&["convert"], &pdf(&vec![page(); 200])).succeeds();
}

#[test]
fn a_file_that_unpacks_without_end_or_crashes_the_reader_fails_its_site_alone() {
    let packed = |bytes: &[u8], times| {
        let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
        (0..times).for_each(|_| encoder.write_all(bytes).unwrap());
        encoder.finish().unwrap()
    };
    // Each pair of bytes stands for 128 spaces, and there are five million pairs.
    let stream = packed(&[129, b' '].repeat(1000), 5000);
    let (home, server) = (Installation::new(), Server::start());
    let huge = raw_pdf(&[("/Filter[/FlateDecode/RunLengthDecode]", &stream)], "");
    home.site("huge", &server.page("/huge", huge), "");
    let deep = docx(&["<sdt>".repeat(200_000), "</sdt>".repeat(200_000)].concat());
    home.site("deep", &server.page("/deep", deep), "");
    let shows = [("4 March 2031", "Seed Swap"), ("9 March 2031", "Film"), ("2 April 2031", "Fair")];
    home.site("well", &server.page("/well", listing(&shows)), "");
    home.crawl(NOW).exits(1).says("takes more than 512 MB").says("a Word file that is damaged");
    assert_eq!(home.query("SELECT count(*) FROM events"), ["3"]);
}
