//! Where a site's listing is.

use std::path::Path;

use url::Url;

const SCHEMES: [&str; 5] = ["http", "https", "webcal", "webcals", "file"];

/// One `url` of a site file, made absolute.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    template: String,
    url: Url,
}

impl Address {
    /// Reads a URL, or a path relative to `folder`.
    pub fn parse(text: &str, folder: &Path) -> Result<Self, String> {
        let text = text.trim();
        let template = match text.split_once("://") {
            Some((scheme, _)) if SCHEMES.iter().any(|known| known.eq_ignore_ascii_case(scheme)) => {
                text.to_owned()
            }
            Some((scheme, _)) => {
                return Err(format!(
                    "cannot fetch {scheme:?} addresses; use http, https or webcal"
                ));
            }
            None => file_url(text, folder)?,
        };
        let url = Url::parse(&template).map_err(|error| format!("not a valid URL: {error}"))?;
        Ok(Self { template, url })
    }

    /// The address with any `{year}`, `{month}` or `{page}` as it was written.
    pub fn template(&self) -> &str {
        &self.template
    }

    pub fn url(&self) -> &Url {
        &self.url
    }
}

fn file_url(path: &str, folder: &Path) -> Result<String, String> {
    if path.is_empty() {
        return Err("the address is empty; give the page that lists the events".into());
    }
    if path.starts_with("${") {
        return Err("write the scheme and host out, as in https://example.org/${SECRET}".into());
    }
    if let Some(host) = leading_host(path).filter(|host| !folder.join(host).exists()) {
        return Err(format!("the address has no scheme; start it with https://{host}"));
    }
    // A URL resolves `..` by its text, which is only right once links are followed.
    let folder = Path::new(".").join(folder).canonicalize().map_err(|error| error.to_string())?;
    let url = Url::from_file_path(folder.join(path)).map_err(|()| "not a valid path")?;
    Ok(url.as_str().replace("%7B", "{").replace("%7D", "}"))
}

/// The start of `example.org/events` or `www.example.org`, as copied from a browser's address bar.
fn leading_host(path: &str) -> Option<&str> {
    let first = path.split('/').next()?;
    let is_host = first.trim_matches('.').contains('.') && first != path;
    (is_host || first.starts_with("www.")).then_some(first)
}
