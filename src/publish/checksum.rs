//! Tells whether an export has changed, without keeping it.

use std::io::{self, Write};

use xxhash_rust::xxh3::Xxh3Default;

/// A writer that hashes what passes through it.
pub(super) struct Checksumming<W> {
    out: W,
    hasher: Xxh3Default,
}

impl<W> Checksumming<W> {
    pub fn new(out: W) -> Self {
        Self { out, hasher: Xxh3Default::new() }
    }

    pub fn finish(self) -> (W, u64) {
        (self.out, self.hasher.digest())
    }
}

impl<W: Write> Write for Checksumming<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.out.write(bytes)?;
        self.hasher.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
