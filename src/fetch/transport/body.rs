//! An answer's body, within the limit on its size.

use std::{io, time::Duration};

use reqwest::{Response, Version, header::TRANSFER_ENCODING};
use tokio::time::timeout;

use super::{Call, causes, explain};
use crate::fetch::{Error, options::too_large};

/// The body of an error or a redirect is read only so that the connection can be used again.
const ERROR_BODY_BYTES: usize = 64 << 10;
const ERROR_BODY_TIME: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct Body {
    pub(super) bytes: Vec<u8>,
    /// It has no known length, and the server hung up without TLS's `close_notify`. Browsers take
    /// that for the end. But reqwest hides the length of a compressed body, so this may be one
    /// that was cut off: only an uncompressed answer can show which.
    pub(super) may_be_cut: bool,
}

impl Body {
    pub(super) async fn read(response: &mut Response, call: &Call<'_>) -> Result<Self, Error> {
        if response.status().is_success() {
            return Self::read_up_to(response, call.max_bytes, call.truncate).await;
        }
        let body = timeout(ERROR_BODY_TIME, Self::read_up_to(response, ERROR_BODY_BYTES, true));
        let body = body.await.ok().and_then(Result::ok).unwrap_or_default();
        Ok(Self { may_be_cut: false, ..body })
    }

    /// Counts bytes as they leave the decompressor, so one that swells is stopped like a long one.
    async fn read_up_to(
        response: &mut Response,
        max_bytes: usize,
        truncate: bool,
    ) -> Result<Self, Error> {
        let declared = response.content_length();
        if declared > Some(max_bytes as u64) && !truncate {
            return Err(too_large(max_bytes));
        }
        let ends_with_connection = declared.is_none()
            && response.version() <= Version::HTTP_11
            && !response.headers().contains_key(TRANSFER_ENCODING);
        let mut bytes = Vec::with_capacity(declared.unwrap_or(0).min(max_bytes as u64) as usize);
        let may_be_cut = loop {
            let chunk = match response.chunk().await {
                Ok(Some(chunk)) => chunk,
                Ok(None) => break false,
                Err(error) if ends_with_connection && lacks_close_notify(&error) => break true,
                Err(error) => return Err(explain(error)),
            };
            let room = max_bytes - bytes.len();
            bytes.extend_from_slice(&chunk[..chunk.len().min(room)]);
            match chunk.len() > room {
                true if truncate => break false,
                true => return Err(too_large(max_bytes)),
                false => {}
            }
        };
        Ok(Self { bytes, may_be_cut })
    }
}

/// A decompressor's error has the same kind as rustls's, so the message tells them apart.
fn lacks_close_notify(error: &reqwest::Error) -> bool {
    causes(error).filter_map(|cause| cause.downcast_ref::<io::Error>()).any(|cause| {
        cause.kind() == io::ErrorKind::UnexpectedEof && cause.to_string().contains("close_notify")
    })
}
