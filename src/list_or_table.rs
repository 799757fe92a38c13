//! A setting that is written as a list, or as a table where there is more to say.

use std::{fmt, marker::PhantomData};

use schemars::JsonSchema;
use serde::{
    Deserialize, Deserializer,
    de::{
        self,
        value::{MapAccessDeserializer, SeqAccessDeserializer},
    },
};

#[derive(JsonSchema)]
#[schemars(untagged, inline)]
pub enum ListOrTable<Item, Table> {
    List(Vec<Item>),
    Table(Table),
}

/// serde's own `untagged` would not say what is wrong inside the value, or on which line.
impl<'de, I: Deserialize<'de>, T: Deserialize<'de>> Deserialize<'de> for ListOrTable<I, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Visitor(PhantomData))
    }
}

struct Visitor<I, T>(PhantomData<(I, T)>);

impl<'de, I: Deserialize<'de>, T: Deserialize<'de>> de::Visitor<'de> for Visitor<I, T> {
    type Value = ListOrTable<I, T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a sequence")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(list)).map(ListOrTable::List)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, table: A) -> Result<Self::Value, A::Error> {
        T::deserialize(MapAccessDeserializer::new(table)).map(ListOrTable::Table)
    }
}
