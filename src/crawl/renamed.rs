//! Knows a site's file under a new name, by its `url`.

use std::sync::Arc;

use super::{context::settings_of, crawler::Crawler, stop::key_of};
use crate::{
    config::{self, Site},
    store::{self, renaming, sites},
};

impl Crawler {
    pub(super) fn has_lost_its_file(&self, site: &str) -> bool {
        self.folder
            .as_ref()
            .is_some_and(|folder| matches!(config::find_site(folder, site), Ok(None)))
    }

    /// Gives a new site all that is stored of the one with the same `url` whose file has gone.
    pub(super) async fn follow_rename(&self, site: &Site) -> Result<bool, store::Error> {
        let mut earlier = self.query(|db| renaming::with_url(db, key_of(site.url())))?;
        earlier.retain(|name| self.has_lost_its_file(name));
        if earlier.len() > 1 {
            // Sites that share a `url` differ in their other settings.
            let settings = |name: &str| self.query(|db| sites::load(db, name)).ok().flatten();
            earlier.retain(|name| {
                settings(name).is_some_and(|old| old.memory.settings == settings_of(site))
            });
        }
        let [old] = &earlier[..] else { return Ok(false) };
        let (names, merge, now) =
            ((old.clone(), site.name.clone()), Arc::clone(&self.merge), self.clock.now());
        let renamed = self.writer().write(move |batch| {
            let (old, new) = &names;
            let is_free = sites::load(batch, old)?.is_some() && sites::load(batch, new)?.is_none();
            if is_free {
                let sightings = renaming::rename(batch, old, new)?;
                batch.merge(sightings, &merge, now);
            }
            Ok(is_free)
        });
        let renamed = renamed.await?;
        if renamed {
            tracing::info!(site = site.name, was = old, "the site's file was renamed");
        }
        Ok(renamed)
    }
}
