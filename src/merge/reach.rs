//! Finds the accounts that must be merged afresh after a change.

use rustc_hash::FxHashSet;

use super::{Account, CROWD, Key, group::relate};

/// The group of an account that matches no other.
pub const ALONE: i64 = 0;

/// The accounts that were merged before, as the database keeps them.
pub trait AccountStore {
    type Error;

    /// None for an account that is new, and for all of them during a rebuild.
    fn group_of(&mut self, account: i64) -> Result<Option<i64>, Self::Error>;
    fn in_group(&mut self, group: i64) -> Result<Vec<i64>, Self::Error>;
    /// The accounts that are in an event with this one.
    fn in_events_of(&mut self, account: i64) -> Result<Vec<i64>, Self::Error>;
    /// Its keys, if a change may have made it match accounts outside its group.
    fn keys_to_search(&mut self, account: i64) -> Result<Vec<Key>, Self::Error>;
    fn with_key(&mut self, key: Key) -> Result<&[i64], Self::Error>;
    /// Two accounts, unless no sighting gives one of them any more.
    fn pair(&mut self, accounts: [i64; 2]) -> Result<Option<[&Account; 2]>, Self::Error>;
}

/// The accounts that a change touched, and all that are or were linked to them.
#[derive(Default)]
pub struct Reach {
    pub accounts: FxHashSet<i64>,
    /// The groups that they were in.
    pub groups: FxHashSet<i64>,
    unvisited: Vec<i64>,
    binding_keys: FxHashSet<Key>,
}

impl Reach {
    pub fn of<S: AccountStore>(
        stored: &mut S,
        touched: &[i64],
        groups: &[i64],
    ) -> Result<Self, S::Error> {
        let mut reach = Self::default();
        groups.iter().try_for_each(|&group| reach.include_group(stored, group))?;
        reach.include(touched);
        // With the old groups in first, a search has fewer accounts to compare.
        for &id in touched {
            let group = stored.group_of(id)?;
            reach.include_group(stored, group.unwrap_or(ALONE))?;
        }
        while let Some(id) = reach.unvisited.pop() {
            match stored.group_of(id)? {
                Some(group) => reach.include_group(stored, group)?,
                // A rebuild has forgotten the groups, but an event's id must go to only one part.
                None => reach.include(&stored.in_events_of(id)?),
            }
            reach.search(stored, id)?;
        }
        Ok(reach)
    }

    fn include(&mut self, accounts: &[i64]) {
        self.unvisited.extend(accounts.iter().filter(|&&id| self.accounts.insert(id)));
    }

    fn include_group<S: AccountStore>(
        &mut self,
        stored: &mut S,
        group: i64,
    ) -> Result<(), S::Error> {
        if group != ALONE && self.groups.insert(group) {
            self.include(&stored.in_group(group)?);
        }
        Ok(())
    }

    /// Includes the accounts that share a key with this one and match it.
    fn search<S: AccountStore>(&mut self, stored: &mut S, id: i64) -> Result<(), S::Error> {
        let mut candidates: Vec<i64> = Vec::new();
        for key in stored.keys_to_search(id)? {
            let others = stored.with_key(key)?;
            if key.is_binding() {
                if others.len() > 1 && self.binding_keys.insert(key) {
                    self.include(others);
                }
            } else if others.len() <= CROWD {
                candidates.extend(others.iter().filter(|other| !self.accounts.contains(other)));
            }
        }
        candidates.sort_unstable();
        candidates.dedup();
        for other in candidates {
            if stored.pair([id, other])?.is_some_and(|[this, that]| relate(this, that).is_some()) {
                self.include(&[other]);
            }
        }
        Ok(())
    }
}
