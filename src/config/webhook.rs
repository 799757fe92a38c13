//! Where alerts go.

use std::fmt;

use serde::Deserialize;
use url::Url;

#[derive(Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Webhook(String);

impl Webhook {
    pub fn address(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Webhook {
    type Error = &'static str;

    fn try_from(address: String) -> Result<Self, Self::Error> {
        let is_http =
            Url::parse(&address).is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
        match is_http || address.contains("${") {
            true => Ok(Self(address)),
            false => Err("give an http or https address, or a \"${VARIABLE}\" that holds one"),
        }
    }
}

/// Hides the address, which is a secret.
impl fmt::Debug for Webhook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Webhook(..)")
    }
}
