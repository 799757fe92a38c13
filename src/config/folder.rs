//! Which files in the folder are sites.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::Error;

/// The site files of a folder, in order of name.
pub fn site_paths(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let unreadable = |error| {
        Error::new(folder, format!("cannot read the folder of sites: {error}"))
            .help("`hedgerow add URL` creates it, or name another with --sites".to_owned())
    };
    let mut names = Vec::new();
    for entry in fs::read_dir(folder).map_err(unreadable)? {
        let name = entry.map_err(unreadable)?.file_name();
        if is_site_file(Path::new(&name)) {
            names.push(name);
        }
    }
    names.sort_unstable();
    Ok(names.into_iter().map(|name| folder.join(name)).collect())
}

/// Editors and file managers leave hidden locks and copies, such as `.#town.toml`, beside a file.
pub fn is_site_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
        && !site_name(path).starts_with(['.', '#', '~'])
}

pub fn site_name(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// A site's file, if it has one.
pub fn find_site(folder: &Path, name: &str) -> Result<Option<PathBuf>, Error> {
    let path = site_path(folder, name);
    if path.is_file() && site_name(&path) == name {
        return Ok(Some(path));
    }
    // The extension may be in capitals.
    Ok(site_paths(folder)?.into_iter().find(|path| site_name(path) == name))
}

pub fn site_path(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}.toml"))
}
