//! Site and daemon files.
//!
//! Each module owns its options. This one finds the files, hands each key to its owner,
//! and says where a file is wrong.

mod address;
mod document;
mod error;
mod example;
mod fields;
mod folder;
mod help;
mod listen;
mod masking;
mod publishing;
mod rules;
mod schedule;
mod schema;
mod settings;
mod site;
mod site_keys;
mod webhook;
mod zone;

pub use address::Address;
pub use error::Error;
pub use folder::{find_site, is_site_file, site_name, site_path, site_paths};
pub use listen::Listen;
pub use publishing::{ClockStyle, Export, ExportFormat, Language, Notify, Web};
pub use rules::load_rules;
pub use schedule::Schedule;
pub use schema::{settings_schema, site_schema};
pub use settings::{DaemonSettings, Settings};
pub use site::{Site, SiteFile};
pub use webhook::Webhook;
pub use zone::zone_named;
