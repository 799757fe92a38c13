//! Passwords, headers and `${VARIABLES}`: sent to the origin that they were written for, and shown
//! nowhere.
//!
//! Each secret has a name: its variable's, or one made up here if it is written out. Where a server
//! repeats a secret, `${NAME}` takes its place before anything else sees the page or the address.

use std::borrow::Cow;

use base64::{Engine, prelude::BASE64_STANDARD};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderValue};
use url::Url;

use super::{Error, Options};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Anything shorter turns up in URLs by chance.
const SHORTEST_SECRET: usize = 6;
const LONGEST_WORD: usize = 15;
const ENCODED_LOGIN: &str = "login";

/// A query parameter or a header whose name ends in one of these is taken for a secret.
const SECRET_NAMES: [&str; 11] = [
    "key",
    "token",
    "secret",
    "password",
    "pass",
    "pwd",
    "auth",
    "sig",
    "signature",
    "authorization",
    "cookie",
];

/// What goes with one URL that the operator wrote.
pub(super) struct Secrets<'a> {
    written: &'a Url,
    /// Names and values.
    variables: Vec<(String, String)>,
    headers: HeaderMap,
    body: String,
}

impl<'a> Secrets<'a> {
    pub(super) fn of(written: &'a Url, options: &Options) -> Result<Self, Error> {
        let mut secrets =
            Self { written, variables: Vec::new(), headers: HeaderMap::new(), body: String::new() };
        if written.as_str().contains('$') {
            secrets.expand(&decoded(written.as_str()))?;
        }
        if has_login(written) {
            let password = decoded(written.password().unwrap_or_default());
            let login = secrets.expand(&format!("{}:{password}", decoded(written.username())))?;
            let encoded = BASE64_STANDARD.encode(&login);
            secrets.note(ENCODED_LOGIN, encoded.trim_end_matches('='));
            secrets.note("password", &password);
            secrets.headers.insert(AUTHORIZATION, sensitive(&format!("Basic {encoded}"))?);
        }
        for (name, value) in written.query_pairs().filter(|(name, _)| is_secret_name(name)) {
            secrets.note(&name, &value);
        }
        for (name, value) in &options.headers.0 {
            // Such as "Bearer TOKEN", or "a=TOKEN; b=TOKEN".
            for part in value.split(';').filter(|_| is_secret_name(name.as_str())) {
                let token = part.trim().trim_end_matches('=').rsplit([' ', '=']).next();
                secrets.note(name.as_str(), token.unwrap_or_default());
            }
            let value = sensitive(&secrets.expand(value)?).map_err(|error| error.context(name))?;
            secrets.headers.insert(name, value);
        }
        secrets.body = secrets.expand(options.body.as_deref().unwrap_or_default())?;
        Ok(secrets)
    }

    /// Names a secret that is written out in the site's file.
    fn note(&mut self, name: &str, value: &str) {
        if value.len() >= SHORTEST_SECRET && !value.contains("${") {
            let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
            self.variables.push((format!("{name}.{}", self.variables.len()), value.to_owned()));
        }
    }

    /// Each name with each way in which a server may spell its value.
    fn spellings(&self) -> impl Iterator<Item = (&str, String)> {
        let long = self.variables.iter().filter(|(_, value)| value.len() >= SHORTEST_SECRET);
        long.flat_map(|(name, value)| {
            let in_url = utf8_percent_encode(value, RESERVED).to_string();
            let others = [in_url, value.replace('/', "\\/")].into_iter();
            let others = others.filter(move |spelling| spelling != value);
            others.chain([value.clone()]).map(move |spelling| (name.as_str(), spelling))
        })
    }

    fn expand(&mut self, text: &str) -> Result<String, Error> {
        substitute(text, |name| {
            let value = variable(name)?;
            self.variables.push((name.to_owned(), value.clone()));
            Ok(value)
        })
    }

    fn belong_to(&self, url: &Url) -> bool {
        let written = self.written;
        (url.scheme(), url.host(), url.port()) == (written.scheme(), written.host(), written.port())
    }

    pub(super) fn headers_for(&self, url: &Url) -> HeaderMap {
        if self.belong_to(url) { self.headers.clone() } else { HeaderMap::new() }
    }

    pub(super) fn body_for(&self, url: &Url) -> Option<&str> {
        self.belong_to(url).then_some(&self.body)
    }

    /// The URL to request. Only the operator's own variables are filled in, so a link cannot ask
    /// for any other.
    pub(super) fn reveal(&self, url: &Url) -> Url {
        if self.variables.is_empty() || !self.belong_to(url) {
            return without_login(url.clone());
        }
        self.rewrite(url, |text| {
            self.variables.iter().fold(text.to_owned(), |text, (name, value)| {
                let value = utf8_percent_encode(value, RESERVED).to_string();
                placeholders(name).iter().fold(text, |text, written| text.replace(written, &value))
            })
        })
    }

    /// The URL to show, given one in which a server may have repeated a secret.
    pub(super) fn conceal(&self, url: &Url) -> Url {
        self.rewrite(url, |text| {
            self.spellings().fold(text.to_owned(), |text, (name, spelling)| {
                text.replace(&spelling, &format!("${{{name}}}"))
            })
        })
    }

    /// A page that repeats a secret, as its next link or an error message may, with the secret's
    /// name in its place. A value that could be an ordinary word is looked for only in links.
    pub(super) fn conceal_page(&self, mut page: Vec<u8>) -> Vec<u8> {
        for (name, spelling) in self.spellings() {
            let is_key = name.starts_with(ENCODED_LOGIN)
                || spelling.len() > LONGEST_WORD
                || spelling.contains(char::is_numeric) && spelling.contains(char::is_alphabetic);
            let is_secret = |before: &[u8]| match before {
                [.., b'<', b'/'] => false,
                [.., b'=' | b'/'] => true,
                _ => is_key || before.ends_with(b"Bearer ") || before.ends_with(b"Basic "),
            };
            page = replace(&page, &spelling, &format!("${{{name}}}"), is_secret);
        }
        page
    }

    fn rewrite(&self, url: &Url, edit: impl Fn(&str) -> String) -> Url {
        let mut rewritten = without_login(url.clone());
        if !self.variables.is_empty() {
            rewritten.set_path(&edit(url.path()));
            rewritten.set_query(url.query().map(edit).as_deref());
        }
        rewritten
    }
}

/// A variable as it is spelled in a query, and in a path.
fn placeholders(name: &str) -> [String; 2] {
    [format!("${{{name}}}"), format!("$%7B{name}%7D")]
}

/// Fails if a variable that a site's URL or headers name is not set.
pub fn check_environment(url: &Url, options: &Options) -> Result<(), Error> {
    Secrets::of(url, options).map(drop)
}

/// Hides a site's secrets in what is stored or shown. Unlike a page that is still to be read, that
/// can lose every mention of one, even where it may be an ordinary word.
pub struct Concealer(Vec<String>);

impl Concealer {
    pub fn new<'a>(urls: impl IntoIterator<Item = &'a Url>, options: &Options) -> Self {
        let mut spellings = Vec::new();
        for known in urls.into_iter().filter_map(|url| Secrets::of(url, options).ok()) {
            spellings.extend(known.spellings().map(|(_, spelling)| spelling));
            // A link that holds a secret's name in place of its value leads nowhere.
            spellings.extend(known.variables.iter().flat_map(|(name, _)| placeholders(name)));
        }
        Self(spellings)
    }

    pub fn page<'a>(&self, page: &'a [u8]) -> Cow<'a, [u8]> {
        let conceal =
            |page: Cow<'a, [u8]>, secret: &String| replace(&page, secret, "***", |_| true).into();
        self.0.iter().fold(page.into(), conceal)
    }

    pub fn text(&self, text: &str) -> String {
        String::from_utf8_lossy(&self.page(text.as_bytes())).into_owned()
    }

    /// A link less the parameters that repeat a secret, as one to `#top` does. If the secret is
    /// anywhere else in it, there is no link to give.
    pub fn link(&self, link: String) -> Option<String> {
        let is_clean = |text: &str| !self.0.iter().any(|secret| text.contains(secret));
        if is_clean(&link) {
            return Some(link);
        }
        let mut url = without_login(link.parse().ok()?);
        let kept: Vec<_> =
            url.query()?.split('&').filter(|parameter| is_clean(parameter)).collect();
        url.set_query(Some(kept.join("&")).filter(|query| !query.is_empty()).as_deref());
        Some(String::from(url)).filter(|link| is_clean(link))
    }
}

/// Replaces each mention of a secret that `is_secret` confirms, given all that comes before it.
fn replace(page: &[u8], secret: &str, mask: &str, is_secret: impl Fn(&[u8]) -> bool) -> Vec<u8> {
    let (mut concealed, mut copied) = (Vec::with_capacity(page.len()), 0);
    for at in memchr::memmem::find_iter(page, secret).filter(|at| is_secret(&page[..*at])) {
        concealed.extend_from_slice(&page[copied..at]);
        concealed.extend_from_slice(mask.as_bytes());
        copied = at + secret.len();
    }
    concealed.extend_from_slice(&page[copied..]);
    concealed
}

/// Whether a request carries anything that is not for the public. Any posted form may.
pub fn has_secrets(url: &Url, options: &Options) -> bool {
    has_login(url)
        || options.headers.first_secret().is_some()
        || options.body.is_some()
        || decoded(url.as_str()).contains("${")
        || url.query_pairs().any(|(name, _)| is_secret_name(&name))
}

/// A URL fit for a log, the database or a web page: no login, and no value for a parameter that
/// is named like a secret.
pub fn redact(url: &Url) -> String {
    let mut shown = without_login(url.clone());
    if let Some(query) = url.query() {
        let parameters = query.split('&').map(|parameter| match parameter.split_once('=') {
            Some((name, value)) if is_secret_name(name) && !value.starts_with("${") => {
                format!("{name}=***")
            }
            _ => parameter.to_owned(),
        });
        shown.set_query(Some(&parameters.collect::<Vec<_>>().join("&")));
    }
    shown.into()
}

pub fn is_secret_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    SECRET_NAMES.iter().any(|ending| name.ends_with(ending))
}

/// Fills in each `${NAME}` from the environment.
pub fn expand(text: &str) -> Result<String, Error> {
    substitute(text, variable)
}

fn substitute(
    mut text: &str,
    mut value_of: impl FnMut(&str) -> Result<String, Error>,
) -> Result<String, Error> {
    let mut expanded = String::new();
    while let Some((before, rest)) = text.split_once("${")
        && let Some((name, after)) = rest.split_once('}')
    {
        expanded.push_str(before);
        expanded.push_str(&value_of(name)?);
        text = after;
    }
    Ok(expanded + text)
}

fn variable(name: &str) -> Result<String, Error> {
    match std::env::var(name) {
        Ok(value) if !value.trim().is_empty() => Ok(value.trim().to_owned()),
        _ => Err(Error::other(format!("the environment variable {name} is not set"))),
    }
}

fn sensitive(text: &str) -> Result<HeaderValue, Error> {
    let mut value = HeaderValue::from_str(text.trim())
        .map_err(|_| Error::other("the header holds a line break or a control character"))?;
    value.set_sensitive(true);
    Ok(value)
}

fn decoded(text: &str) -> Cow<'_, str> {
    percent_decode_str(text).decode_utf8_lossy()
}

fn has_login(url: &Url) -> bool {
    !url.username().is_empty() || url.password().is_some()
}

pub(super) fn without_login(mut url: Url) -> Url {
    if has_login(&url) {
        // These fail only for a URL that cannot have a login.
        let _ = (url.set_password(None), url.set_username(""));
    }
    url
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_is_a_secret_by_its_name_or_its_variable() {
        let url = "https://example.org/feed".parse().unwrap();
        for (name, value, is_secret) in [
            ("accept-language", "ja", false),
            ("x-api-key", "abcdef123", true),
            ("x-member", "${MEMBER}", true),
        ] {
            let mut options = Options::default();
            options.headers.0.push((name.parse().unwrap(), value.to_owned()));
            assert_eq!(has_secrets(&url, &options), is_secret, "{name}");
        }
    }

    #[test]
    fn redacts_logins_and_parameters_named_like_secrets() {
        let url = "https://ann:pw@example.org/feed?keyword=jazz&API_Key=abc&token=${TOKEN}&page=2";
        assert_eq!(
            redact(&url.parse().unwrap()),
            "https://example.org/feed?keyword=jazz&API_Key=***&token=${TOKEN}&page=2"
        );
    }
}
