//! Answers, with the headers that every one has.

use std::io::{self, BufWriter, Seek, Write};

use askama::Template;
use axum::{
    body::Body,
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
};
use tempfile::{SpooledData, SpooledTempFile};
use tokio::io::AsyncReadExt;
use xxhash_rust::xxh3::xxh3_64;

use super::{asked::Asked, frame::Frame};
use crate::publish::checksum::Checksumming;

/// A second defence: if a site's text were ever left unescaped, it could run and load nothing.
const POLICY: &str =
    "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'";
/// A longer answer waits in a temporary file, so that a slow reader holds no snapshot open.
const LONGEST_IN_MEMORY: usize = 1 << 20;
const CHUNK: usize = 64 << 10;

pub(super) struct Reply {
    status: StatusCode,
    headers: Vec<(header::HeaderName, String)>,
    body: Body,
    checksum: u64,
}

impl Reply {
    fn new(kind: &str, body: Body, length: u64, checksum: u64) -> Self {
        let headers =
            vec![(header::CONTENT_TYPE, kind.into()), (header::CONTENT_LENGTH, length.to_string())];
        Self { status: StatusCode::OK, headers, body, checksum }
    }

    pub fn text(kind: &str, text: impl Into<String>) -> Self {
        let text = text.into();
        let (length, checksum) = (text.len() as u64, xxh3_64(text.as_bytes()));
        Self::new(kind, text.into(), length, checksum)
    }

    pub fn html(page: &impl Template) -> Result<Self, Failure> {
        let reply = Self::text("text/html; charset=utf-8", page.render()?);
        Ok(reply.with(header::VARY, "Accept-Language"))
    }

    pub fn written(
        kind: &str,
        write: impl FnOnce(&mut BufWriter<Checksumming<SpooledTempFile>>) -> io::Result<()>,
    ) -> Result<Self, Failure> {
        let mut out = BufWriter::new(Checksumming::new(SpooledTempFile::new(LONGEST_IN_MEMORY)));
        write(&mut out).and_then(|()| out.flush())?;
        let (mut spool, checksum) = out.into_parts().0.finish();
        let length = spool.stream_position()?;
        spool.rewind()?;
        let body = match spool.into_inner() {
            SpooledData::InMemory(bytes) => bytes.into_inner().into(),
            SpooledData::OnDisk(file) => streamed(file.into()),
        };
        Ok(Self::new(kind, body, length, checksum))
    }

    pub fn moved(location: String) -> Self {
        // Not a permanent redirect: a merge can be undone, and a port can change.
        Self { status: StatusCode::FOUND, ..Self::text("text/plain", "") }
            .with(header::LOCATION, location)
    }

    /// The same, as the answer to a request that could not be read.
    pub fn refusing(self) -> Self {
        Self { status: StatusCode::BAD_REQUEST, ..self }
    }

    /// Lets a script on any site read it.
    pub fn shared(self) -> Self {
        self.with(header::ACCESS_CONTROL_ALLOW_ORIGIN, "*")
            .with(header::ACCESS_CONTROL_ALLOW_HEADERS, "*")
            .with(header::ACCESS_CONTROL_EXPOSE_HEADERS, "ETag, Link")
    }

    pub fn with(mut self, name: header::HeaderName, value: impl Into<String>) -> Self {
        self.headers.push((name, value.into()));
        self
    }

    pub fn respond(mut self, request: &HeaderMap) -> Response {
        if self.status == StatusCode::OK {
            let tag = format!("\"{:016x}\"", self.checksum);
            let held = request.get_all(header::IF_NONE_MATCH).into_iter();
            if held.flat_map(|tags| tags.to_str()).any(|tags| tags == "*" || tags.contains(&tag)) {
                (self.status, self.body) = (StatusCode::NOT_MODIFIED, Body::empty());
                self.headers.retain(|(name, _)| name != header::CONTENT_LENGTH);
            }
            self.headers.push((header::ETAG, tag));
        }
        let response = Response::builder()
            .status(self.status)
            .header(header::CONTENT_SECURITY_POLICY, POLICY)
            .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
            .header(header::REFERRER_POLICY, "no-referrer")
            .header(header::CACHE_CONTROL, "no-cache");
        let headers = self.headers.into_iter();
        let response =
            headers.fold(response, |response, (name, value)| response.header(name, value));
        response.body(self.body).unwrap_or_else(|_| StatusCode::BAD_REQUEST.into_response())
    }
}

fn streamed(file: tokio::fs::File) -> Body {
    Body::from_stream(futures_util::stream::try_unfold(file, |mut file| async move {
        let mut chunk = Vec::with_capacity(CHUNK);
        let length = file.read_buf(&mut chunk).await?;
        io::Result::Ok((length > 0).then_some((chunk, file)))
    }))
}

pub(super) enum Failure {
    NotFound,
    BadRequest(String),
    /// The reason is for the log: it may name a path.
    Unavailable(String),
    /// What the daemon has found wrong with the database, for the operator.
    Database(String),
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Unavailable(error.to_string())
    }
}

#[derive(Template)]
#[template(path = "failure.html")]
struct FailurePage<'a> {
    frame: Frame<'a>,
    detail: &'a str,
}

impl Failure {
    pub fn reply(self, asked: &Asked) -> Reply {
        let words = asked.words;
        let (status, heading, detail) = match &self {
            Self::NotFound => (StatusCode::NOT_FOUND, words.not_found, ""),
            Self::BadRequest(why) => (StatusCode::BAD_REQUEST, words.bad_request, why.as_str()),
            Self::Database(why) => {
                (StatusCode::SERVICE_UNAVAILABLE, words.unavailable, why.as_str())
            }
            Self::Unavailable(error) => {
                tracing::warn!(path = asked.path, error, "cannot serve a page");
                (StatusCode::SERVICE_UNAVAILABLE, words.unavailable, "")
            }
        };
        let page = (!asked.is_export())
            .then(|| Reply::html(&FailurePage { frame: Frame::new(asked, heading), detail }).ok());
        let plain = || Reply::text("text/plain; charset=utf-8", format!("{heading}\n{detail}\n"));
        Reply { status, ..page.flatten().unwrap_or_else(plain) }
    }
}
