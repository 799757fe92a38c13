//! JSON Schemas, which give editors completion and checking.

use schemars::{JsonSchema, Schema, generate::SchemaSettings, transform::RecursiveTransform};
use serde_json::Value;

use super::{DaemonSettings, site_keys::Basics};
use crate::{extract, fetch, merge};

/// A hedgerow site file.
#[derive(JsonSchema)]
#[schemars(rename = "Site", deny_unknown_fields)]
struct SiteSchema {
    #[schemars(flatten)]
    _basics: Basics,
    #[schemars(flatten)]
    _fetch: fetch::Options,
    #[schemars(flatten)]
    _extract: extract::Options,
    #[schemars(flatten)]
    _page: crate::page::Options,
}

/// hedgerow.toml: the daemon's settings, and defaults for every site.
#[derive(JsonSchema)]
#[schemars(rename = "Settings", deny_unknown_fields)]
struct SettingsSchema {
    #[schemars(flatten)]
    _daemon: DaemonSettings,
    #[schemars(flatten)]
    _fetch: fetch::FetchSettings,
    /// Keys of a site file, for every site that leaves them out.
    #[schemars(rename = "defaults")]
    _defaults: Option<SiteSchema>,
    #[schemars(rename = "merge")]
    _merge: Option<merge::Options>,
    #[schemars(flatten)]
    _tags: merge::Tagging,
    #[schemars(rename = "web")]
    _web: Option<super::Web>,
}

pub fn site_schema() -> Schema {
    let mut schema = schema_of::<SiteSchema>();
    schema.insert("required".into(), ["url"].into());
    schema
}

pub fn settings_schema() -> Schema {
    schema_of::<SettingsSchema>()
}

/// Draft 7 is the newest that TOML editors read.
fn schema_of<T: JsonSchema>() -> Schema {
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(without_null));
    settings.into_generator().into_root_schema_for::<T>()
}

/// TOML has no null, so an editor should not offer it.
fn without_null(schema: &mut Schema) {
    if let Some(Value::Array(types)) = schema.get_mut("type") {
        types.retain(|name| name != "null");
    }
    if let Some(Value::Array(choices)) = schema.get_mut("anyOf") {
        choices.retain(|choice| choice["type"] != "null");
    }
    if schema.get("default").is_some_and(Value::is_null) {
        schema.remove("default");
    }
}
