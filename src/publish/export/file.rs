//! An export as a file that others may be reading.

use std::{
    fs::{self, File, Permissions},
    io::{self, BufWriter, Write},
    os::unix::fs::PermissionsExt,
    path::Path,
};

use tempfile::NamedTempFile;

use crate::publish::checksum::Checksumming;

/// Replaces a file in one step, unless its content would be the same. Returns whether it did.
pub fn replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<bool> {
    // A link stays a link.
    let path = fs::canonicalize(path).unwrap_or_else(|_| Path::new(".").join(path));
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let mut out = BufWriter::new(Checksumming::new(NamedTempFile::new_in(folder)?));
    write(&mut out).and_then(|()| out.flush())?;
    let (draft, checksum) = out.into_parts().0.finish();
    if checksum_of(&path).is_ok_and(|old| old == checksum) {
        return Ok(false);
    }
    // A web server must be able to read it, unless the operator has said otherwise.
    let permissions = fs::metadata(&path).map(|old| old.permissions());
    draft.as_file().set_permissions(permissions.unwrap_or(Permissions::from_mode(0o644)))?;
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    Ok(true)
}

fn checksum_of(path: &Path) -> io::Result<u64> {
    let mut sink = Checksumming::new(io::sink());
    io::copy(&mut File::open(path)?, &mut sink)?;
    Ok(sink.finish().1)
}
