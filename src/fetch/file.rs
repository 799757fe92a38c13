//! Pages on disk.

use std::{
    io,
    path::{Path, PathBuf},
};

use tokio::{fs, io::AsyncReadExt};
use url::Url;

use super::{Error, ErrorKind, Origin, Request, Response, guard::Network, options::too_large};

pub(super) async fn read(request: Request<'_>) -> Result<Response, Error> {
    let Request { url, options, origin, .. } = request;
    origin.check(url, options)?;
    let path = path_of(url)?;
    if let Origin::Page(_) = origin {
        confine(&path, &path_of(origin.written(url))?).await?;
    }
    let mut body = Vec::new();
    let file = fs::File::open(path).await.map_err(unreadable)?;
    file.take(options.max_bytes() as u64 + 1).read_to_end(&mut body).await.map_err(unreadable)?;
    if body.len() > options.max_bytes() {
        return Err(too_large(options.max_bytes()));
    }
    Ok(Response {
        url: url.clone(),
        has_moved: false,
        not_modified: false,
        body,
        charset: None,
        validators: None,
        headers: None,
        links: origin.onward(url, url, Network::Private),
    })
}

/// A URL can be inside the folder while its path is not, through `..%2F` or a symbolic link.
async fn confine(path: &Path, written: &Path) -> Result<(), Error> {
    let folder = fs::canonicalize(written.parent().unwrap_or(written)).await.map_err(unreadable)?;
    let path = fs::canonicalize(path).await.map_err(unreadable)?;
    if path.starts_with(folder) && fs::metadata(path).await.map_err(unreadable)?.is_file() {
        return Ok(());
    }
    Err(Error::forbidden("it is not a file in the folder of the page that links to it"))
}

fn path_of(url: &Url) -> Result<PathBuf, Error> {
    url.to_file_path().map_err(|()| Error::other("it is not a path on this machine"))
}

fn unreadable(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::NotFound => Error::new(ErrorKind::NoFile, "there is no such file"),
        _ => Error::other(format!("cannot read the file: {error}")),
    }
}
