//! Blobs that are lists of 64-bit integers.

use rusqlite::{Result, Row};

pub fn pack(numbers: impl IntoIterator<Item = i64>) -> Vec<u8> {
    numbers.into_iter().map(i64::to_le_bytes).collect::<Vec<_>>().into_flattened()
}

/// The numbers, so many at a time.
pub fn unpack<const N: usize>(row: &Row, column: usize) -> Result<Vec<[i64; N]>> {
    let (items, _) = in_place(row, column)?.as_chunks();
    Ok(items.iter().map(|item| item.map(i64::from_le_bytes)).collect())
}

pub fn in_place<'a>(row: &'a Row, column: usize) -> Result<&'a [[u8; 8]]> {
    Ok(row.get_ref(column)?.as_blob()?.as_chunks().0)
}
