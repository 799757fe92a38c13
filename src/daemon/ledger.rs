//! Saves plans in the background, so that a locked or full database never stops the schedule.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tokio::task::JoinHandle;

use super::queue::SiteName;
use crate::store::{
    self, Writer,
    schedule::{self, NextCrawl},
};

/// `None` forgets a site's plan.
pub(super) type Plans = FxHashMap<SiteName, Option<NextCrawl>>;
type Saving = JoinHandle<Result<(), store::Error>>;

pub(super) struct Ledger {
    writer: Writer,
    saving: Option<(Arc<Plans>, Saving)>,
    /// Why the last save failed.
    fault: Option<store::Error>,
}

impl Ledger {
    pub(super) fn new(writer: Writer) -> Self {
        Self { writer, saving: None, fault: None }
    }

    pub(super) fn fault(&self) -> Option<store::Error> {
        self.fault.clone()
    }

    /// Starts to save these plans, unless the last ones are still being saved.
    pub(super) async fn save(&mut self, unsaved: &mut Plans) {
        if self.saving.as_ref().is_some_and(|(_, task)| !task.is_finished()) {
            return;
        }
        self.settle(unsaved).await;
        if unsaved.is_empty() {
            return;
        }
        let (writer, plans) = (self.writer.clone(), Arc::new(std::mem::take(unsaved)));
        let shared = plans.clone();
        let task = tokio::spawn(async move {
            let written = writer.write(move |batch| {
                shared.iter().try_for_each(|(site, plan)| schedule::save(batch, site, *plan))
            });
            written.await
        });
        self.saving = Some((plans, task));
    }

    pub(super) async fn close(mut self, mut unsaved: Plans) {
        self.settle(&mut unsaved).await;
        self.save(&mut unsaved).await;
        self.settle(&mut unsaved).await;
    }

    /// Waits for the save in progress. If it failed, its plans are unsaved again.
    async fn settle(&mut self, unsaved: &mut Plans) {
        let Some((plans, task)) = self.saving.take() else { return };
        let Ok(saved) = task.await else { return };
        self.fault = saved.err();
        if self.fault.is_some() {
            for (site, plan) in plans.iter() {
                unsaved.entry(site.clone()).or_insert(*plan);
            }
        }
    }
}
