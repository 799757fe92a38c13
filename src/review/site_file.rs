//! Reads and writes a site's file as its owner saved it, and never over a newer version.

use std::{
    fs::{self, File},
    io::Write,
    os::unix::fs::{MetadataExt, fchown},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::xxh3_128;

use super::reply::Refusal;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Two tabs must not both find a file unchanged, and then both write it.
static WRITING: Mutex<()> = Mutex::new(());

pub(super) struct SiteText {
    pub path: PathBuf,
    /// With plain line ends and no byte order mark.
    pub text: String,
    bytes: Vec<u8>,
}

impl SiteText {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
        ensure!(!is_garbled, "{} is not in UTF-8; save it as UTF-8 in an editor", path.display());
        let text = text.replace("\r\n", "\n");
        Ok(Self { path: path.to_owned(), text, bytes })
    }

    pub fn version(&self) -> String {
        format!("{:x}", xxh3_128(&self.bytes))
    }

    pub fn require_version(&self, version: &str) -> Result<()> {
        if self.version() == version {
            return Ok(());
        }
        Err(Refusal::outdated(format!(
            "{} has been changed since this page was opened, so nothing was written; reload the page",
            self.path.display()
        )))
    }

    /// The whole file changes at once, so a running daemon never reads half of it.
    pub fn replace(&self, text: &str) -> Result<()> {
        let _turn = WRITING.lock().unwrap_or_else(PoisonError::into_inner);
        Self::read(&self.path)?.require_version(&self.version())?;
        if text == self.text {
            return Ok(());
        }
        self.write(text).with_context(|| format!("cannot write {}", self.path.display()))
    }

    fn write(&self, text: &str) -> Result<()> {
        let has_mark = self.bytes.starts_with(BYTE_ORDER_MARK.as_bytes());
        let line_end =
            if self.bytes.windows(2).any(|pair| pair == b"\r\n") { "\r\n" } else { "\n" };
        // A link stays a link, and a file that may not be written is not replaced either.
        let path = self.path.canonicalize()?;
        let old = File::options().append(true).open(&path)?.metadata()?;
        let mut new = NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
        let mark = if has_mark { BYTE_ORDER_MARK } else { "" };
        write!(new, "{mark}{}", text.replace('\n', line_end))?;
        // The daemon may read it by its group. Only root can give a file to another owner.
        fchown(&new, Some(old.uid()), Some(old.gid()))
            .or_else(|_| fchown(&new, None, Some(old.gid())))?;
        new.as_file().set_permissions(old.permissions())?;
        new.as_file().sync_all()?;
        new.persist(path)?;
        Ok(())
    }
}
