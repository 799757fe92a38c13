//! The address that the daemon serves on.

use std::{
    net::{Ipv4Addr, SocketAddr},
    str::FromStr,
};

use schemars::JsonSchema;
use serde::Deserialize;

/// An IP address and a port. A port alone, or with `localhost`, is on loopback.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "WrittenListen")]
pub struct Listen(pub SocketAddr);

impl FromStr for Listen {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let port = text.trim_start_matches("localhost").trim_start_matches(':').parse::<u16>();
        let address = port.map(|port| (Ipv4Addr::LOCALHOST, port).into()).or_else(|_| text.parse());
        address.map(Self).map_err(|_| {
            format!("{text:?} is not an IP address and port, such as \"127.0.0.1:8750\"")
        })
    }
}

/// In a file, a port alone needs no quotes.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "give a port, or an address in quotes such as \"127.0.0.1:8750\"")]
#[schemars(inline)]
pub(super) enum WrittenListen {
    Address(String),
    Port(u16),
}

impl TryFrom<WrittenListen> for Listen {
    type Error = String;

    fn try_from(written: WrittenListen) -> Result<Self, String> {
        match written {
            WrittenListen::Address(text) => text.parse(),
            WrittenListen::Port(port) => Ok(Self((Ipv4Addr::LOCALHOST, port).into())),
        }
    }
}
