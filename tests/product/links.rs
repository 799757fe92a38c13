//! The links between the README, the changelog and the pages of the manual.

use std::{
    fs,
    path::{Path, PathBuf},
};

use regex::Regex;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn manual() -> impl Iterator<Item = PathBuf> {
    let files = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|path| path.extension().is_some_and(|extension| extension == "md"))
}

/// A page without its blocks of code, in which `#` starts no heading and brackets make no link.
fn prose(page: &Path) -> String {
    fs::read_to_string(page).unwrap().split("```").step_by(2).collect()
}

/// The anchors of a page's headings, as GitHub spells them.
fn anchors(page: &Path) -> Vec<String> {
    let spelled = |heading: &str| {
        let heading = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        heading.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    };
    prose(page).lines().filter(|line| line.starts_with('#')).map(spelled).collect()
}

#[test]
fn every_relative_link_leads_to_a_file_and_a_heading() {
    let (code, link) = (Regex::new("`[^`]*`").unwrap(), Regex::new(r"\]\(([^):]+)\)").unwrap());
    let (mut followed, mut broken) = (0, Vec::new());
    for page in manual().chain(["README.md", "CHANGELOG.md"].map(|name| root().join(name))) {
        let text = prose(&page);
        for (_, [target]) in link.captures_iter(&code.replace_all(&text, "")).map(|c| c.extract()) {
            let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
            let file = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            if !file.exists() || !(anchor.is_empty() || anchors(&file).contains(&anchor.into())) {
                broken.push(format!("{}: {target}", page.display()));
            }
            followed += 1;
        }
    }
    assert!(followed > 0 && broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_readme_leads_to_every_page_of_the_manual() {
    let readme = prose(&root().join("README.md"));
    for page in manual() {
        let path = page.strip_prefix(root()).unwrap().display();
        assert!(readme.contains(&format!("]({path})")), "README.md has no link to {path}");
    }
}
