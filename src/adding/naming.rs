//! What a new site's file is called.

use std::path::{Path, PathBuf};

use anyhow::bail;
use url::Url;

use crate::config::{self, Address, Settings, Site};

/// A file that is not there yet. The name, which is by default the host's, is lengthened until it is
/// free: by the end of the address's path, and then by a number.
pub fn free_path(
    name: Option<&str>,
    address: &Address,
    folder: &Path,
    settings: &Settings,
) -> anyhow::Result<PathBuf> {
    let name = name.map_or_else(|| name_of(address.url()), String::from);
    let mut path = config::site_path(folder, &name);
    let numbers = (2_u32..).map(|number| number.to_string());
    for suffix in last_words(address.url()).into_iter().chain(numbers) {
        if path.symlink_metadata().is_err() {
            break;
        }
        if Site::load(&path, settings).is_ok_and(|site| site.urls.contains(address)) {
            bail!("{} already has this URL, and was left as it is", path.display());
        }
        path = config::site_path(folder, &format!("{name}-{suffix}"));
    }
    Ok(path)
}

pub fn name_of(url: &Url) -> String {
    let file =
        url.to_file_path().ok().and_then(|path| Some(path.file_stem()?.to_str()?.to_owned()));
    let host = url.host_str().map(|host| host.trim_start_matches("www.").to_owned());
    Some(slug(&host.or(file).unwrap_or_default()))
        .filter(|name| !name.is_empty())
        .unwrap_or("site".into())
}

/// What tells a page from others of its host: `library` in `/library/index.html`. A name is
/// public, so nothing that could be a private feed's key is taken.
fn last_words(url: &Url) -> Option<String> {
    let stems = url.path_segments()?.filter_map(|segment| segment.split('.').next());
    let last = stems.rev().find(|stem| !["", "index"].contains(stem))?;
    let is_word = |word: &str| word.len() <= 12 && word.bytes().all(|c| c.is_ascii_lowercase());
    (url.has_host() && last.len() <= 30 && last.split(['-', '_']).all(is_word)).then(|| slug(last))
}

pub fn slug(text: &str) -> String {
    let words =
        text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase()
}
