//! An account's row in the index.

use rusqlite::{Connection, OptionalExtension, Result, Row};

use super::{
    execute,
    numbers::{pack, unpack},
    postings::Postings,
};
use crate::merge::{ALONE, Account, Key, KeyedAccount};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Member {
    pub site: i64,
    pub sighting: i64,
    pub event: Option<i64>,
}

#[derive(Default)]
pub struct AccountRow {
    /// Where the row is, once there is one.
    slot: Option<i64>,
    /// Sorted, so that the first, which stands for them all, is the same in any order of crawling.
    pub members: Vec<Member>,
    pub keys: Vec<Key>,
    pub group: Option<i64>,
    pub matches_all: bool,
    /// It may match accounts outside its group.
    pub must_search: bool,
    pub is_changed: bool,
}

impl AccountRow {
    /// From all the columns of `merge_accounts`.
    pub fn read(row: &Row) -> Result<Self> {
        let member = |[site, sighting, event]: [i64; 3]| Member {
            site,
            sighting,
            event: (event != 0).then_some(event),
        };
        Ok(Self {
            slot: row.get(0)?,
            group: row.get(2)?,
            matches_all: row.get(3)?,
            members: unpack(row, 4)?.into_iter().map(member).collect(),
            keys: unpack(row, 5)?.into_iter().map(|[key]| Key(key)).collect(),
            ..Self::default()
        })
    }

    /// An account's row, which is empty if there is none.
    pub fn find(connection: &Connection, postings: &mut Postings, id: i64) -> Result<Self> {
        let Some(slot) = postings.get(Key(id))?.first() else { return Ok(Self::default()) };
        let sql = "SELECT * FROM merge_accounts WHERE slot = ?";
        Ok(connection
            .prepare_cached(sql)?
            .query_row([slot], Self::read)
            .optional()?
            .unwrap_or_default())
    }

    pub fn save(&self, connection: &Connection, postings: &mut Postings, id: i64) -> Result<()> {
        let numbers = |member: &Member| [member.site, member.sighting, member.event.unwrap_or(0)];
        let members = pack(self.members.iter().flat_map(numbers));
        match self.slot {
            Some(slot) if self.members.is_empty() => {
                execute(connection, "DELETE FROM merge_accounts WHERE slot = ?", [slot])?;
                postings.change(Key(id), &[slot], &[])
            }
            Some(slot) => {
                let sql = "UPDATE merge_accounts SET group_id = ?, matches_all = ?, members = ?
                    WHERE slot = ?";
                execute(connection, sql, (self.group, self.matches_all, members, slot))
            }
            None if self.members.is_empty() => Ok(()),
            None => {
                let keys = pack(self.keys.iter().map(|key| key.0));
                let sql = "INSERT INTO merge_accounts VALUES (NULL, ?, ?, ?, ?, ?)";
                execute(connection, sql, (id, self.group, self.matches_all, members, keys))?;
                postings.change(Key(id), &[], &[connection.last_insert_rowid()])
            }
        }
    }

    pub fn is_new(&self) -> bool {
        self.slot.is_none()
    }

    pub fn sites(&self) -> Vec<i64> {
        let mut sites: Vec<_> = self.members.iter().map(|member| member.site).collect();
        sites.dedup();
        sites
    }

    pub fn candidate<'a>(&'a self, account: &'a Account) -> KeyedAccount<'a> {
        let group = self.group.filter(|&group| group != ALONE && !self.is_changed);
        KeyedAccount { account, keys: &self.keys, group, matched_all: self.matches_all }
    }

    /// The event that this account is the whole of, unless something has put that in doubt.
    pub fn own_event(&self) -> Option<i64> {
        self.members.first()?.event.filter(|_| self.group == Some(ALONE) && !self.must_search)
    }
}
