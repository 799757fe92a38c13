//! Hashes that are stored in the database.

use std::hash::Hasher;

use jiff::civil::Date;
use xxhash_rust::xxh3::xxh3_64_with_seed;

pub(super) const DAY_SHIFT: u32 = 46;

/// A hash with the day in its high bits, which keeps a day's rows together on disk.
pub(super) fn on_day(day: Date, hash: u64) -> i64 {
    let days = i64::from(day.year().rem_euclid(256)) * 366 + i64::from(day.day_of_year());
    days << DAY_SHIFT | (hash >> (64 - DAY_SHIFT)).cast_signed()
}

/// A hasher whose results can be stored: it has no random seed.
pub(super) struct StableHasher(pub u64);

impl Hasher for StableHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = xxh3_64_with_seed(bytes, self.0);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
