//! An account's row in the index.

use rusqlite::{Connection, Result, Row};

use super::execute;
use crate::merge::{Account, Candidate, Key};

/// The group of an account that matches no other.
pub const ALONE: i64 = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Member {
    pub site: i64,
    pub sighting: i64,
    pub event: Option<i64>,
}

#[derive(Default)]
pub struct Entry {
    /// Sorted, so that the first, which stands for them all, is the same in any order of crawling.
    pub members: Vec<Member>,
    pub keys: Vec<Key>,
    pub group: Option<i64>,
    pub matches_all: bool,
    /// It may match accounts outside its group.
    pub must_search: bool,
    pub is_changed: bool,
    pub is_new: bool,
}

impl Entry {
    /// From all the columns of `merge_accounts`.
    pub fn read(row: &Row) -> Result<Self> {
        let member = |&[site, sighting, event]: &[i64; 3]| Member {
            site,
            sighting,
            event: (event != 0).then_some(event),
        };
        Ok(Self {
            group: row.get(1)?,
            matches_all: row.get(2)?,
            members: unpack(row, 3)?.as_chunks().0.iter().map(member).collect(),
            keys: unpack(row, 4)?.into_iter().map(Key).collect(),
            ..Self::default()
        })
    }

    pub fn save(&self, connection: &Connection, id: i64) -> Result<()> {
        if self.members.is_empty() {
            return execute(connection, "DELETE FROM merge_accounts WHERE id = ?", [id]);
        }
        let numbers = |member: &Member| [member.site, member.sighting, member.event.unwrap_or(0)];
        let members = pack(self.members.iter().flat_map(numbers));
        let keys = pack(self.keys.iter().map(|key| key.0));
        // REPLACE would rewrite the index by group, changed or not.
        let sql = "INSERT INTO merge_accounts VALUES (?1, ?2, ?3, ?4, ?5)
            ON CONFLICT DO UPDATE SET group_id = ?2, matches_all = ?3, members = ?4";
        execute(connection, sql, (id, self.group, self.matches_all, members, keys))
    }

    pub fn sites(&self) -> Vec<i64> {
        let mut sites: Vec<_> = self.members.iter().map(|member| member.site).collect();
        sites.dedup();
        sites
    }

    pub fn candidate<'a>(&'a self, account: &'a Account) -> Candidate<'a> {
        let group = self.group.filter(|&group| group != ALONE && !self.is_changed);
        Candidate { account, keys: &self.keys, group, matched_all: self.matches_all }
    }

    /// The event that this account is the whole of, unless something has put that in doubt.
    pub fn own_event(&self) -> Option<i64> {
        self.members.first()?.event.filter(|_| self.group == Some(ALONE) && !self.must_search)
    }
}

pub fn pack(numbers: impl IntoIterator<Item = i64>) -> Vec<u8> {
    numbers.into_iter().map(i64::to_le_bytes).collect::<Vec<_>>().into_flattened()
}

pub fn unpack(row: &Row, column: usize) -> Result<Vec<i64>> {
    let (numbers, _) = row.get_ref(column)?.as_blob()?.as_chunks();
    Ok(numbers.iter().copied().map(i64::from_le_bytes).collect())
}
