//! What the server keeps between requests, by number. The oldest gives way to the newest.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, PoisonError},
};

pub(super) struct Shelf<T> {
    items: Mutex<BTreeMap<i64, Arc<T>>>,
    room: usize,
}

impl<T> Shelf<T> {
    pub fn new(room: usize) -> Self {
        Self { items: Mutex::default(), room }
    }

    pub fn put(&self, item: impl Into<Arc<T>>) -> i64 {
        let mut items = self.items.lock().unwrap_or_else(PoisonError::into_inner);
        let number = items.last_key_value().map_or(1, |(last, _)| last + 1);
        items.insert(number, item.into());
        if items.len() > self.room {
            items.pop_first();
        }
        number
    }

    pub fn get(&self, number: i64) -> Option<Arc<T>> {
        self.items.lock().unwrap_or_else(PoisonError::into_inner).get(&number).cloned()
    }
}
