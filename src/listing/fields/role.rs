//! The two fields that the model chooses among a record's pieces.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::listing) enum Role {
    Title,
    Place,
}

/// One value for the title, and one for the place.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::listing) struct ByRole<T>([T; 2]);

/// The log-odds that something is each field.
pub(in crate::listing) type Scores = ByRole<f32>;

impl Role {
    pub const ALL: [Self; 2] = [Self::Title, Self::Place];

    pub fn name(self) -> &'static str {
        match self {
            Self::Title => "title",
            Self::Place => "place",
        }
    }
}

impl<T> ByRole<T> {
    pub fn of(value: impl FnMut(Role) -> T) -> Self {
        Self(Role::ALL.map(value))
    }
}

impl<T> Index<Role> for ByRole<T> {
    type Output = T;

    fn index(&self, role: Role) -> &T {
        &self.0[role as usize]
    }
}

impl<T> IndexMut<Role> for ByRole<T> {
    fn index_mut(&mut self, role: Role) -> &mut T {
        &mut self.0[role as usize]
    }
}
