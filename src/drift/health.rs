//! How a crawl ended, how its site is doing, and when to tell the operator.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Single failures are common and pass, so the alert waits for a second in a row.
const FAILURES_BEFORE_ALERT: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Unchanged,
    Accepted,
    #[serde(rename = "re-learned")]
    Relearned,
    Held,
    Failed,
}

impl Verdict {
    /// Whether the crawl confirms the site's sightings.
    pub fn is_good(self) -> bool {
        !matches!(self, Self::Held | Self::Failed)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Health {
    Ok,
    /// It has listed nothing new for a long time, and nothing is to come.
    Quiet,
    /// A learned pattern is standing in for the site's rules.
    RulesBroken,
    Held,
    Failing,
}

impl Health {
    pub fn needs_attention(self) -> bool {
        !matches!(self, Self::Ok | Self::Quiet)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Alert {
    #[serde(rename = "re-learned")]
    Relearned,
    Recovered,
    BadFile,
    #[serde(untagged)]
    Became(Health),
}

macro_rules! display_by_name {
    ($($type:ty),*) => {$(
        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.serialize(f)
            }
        }
    )*};
}
display_by_name!(Verdict, Health, Alert);

/// The troubles that the operator has been told of since the site was last well.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Alerted(Vec<Health>);

impl Alerted {
    /// What to say after a crawl. Each trouble is told once, however long it lasts.
    pub fn alerts(&mut self, verdict: Verdict, health: Health, failures: u32) -> Vec<Alert> {
        let mut alerts =
            Vec::from_iter((verdict == Verdict::Relearned).then_some(Alert::Relearned));
        if verdict.is_good() && self.0.iter().any(|told| *told != health) {
            // A quiet site that was unreachable for a while is not news a second time.
            self.0.retain(|told| *told == health);
            alerts.push(Alert::Recovered);
        }
        let is_passing = health == Health::Failing && failures < FAILURES_BEFORE_ALERT;
        if health != Health::Ok && !is_passing && !self.0.contains(&health) {
            self.0.push(health);
            alerts.push(Alert::Became(health));
        }
        alerts
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flapping_outage_is_told_once_for_each_kind_and_once_at_its_end() {
        let mut watch = Alerted::default();
        let (failed, held) = ((Verdict::Failed, Health::Failing), (Verdict::Held, Health::Held));
        let well = (Verdict::Unchanged, Health::Ok);
        let crawls =
            [(failed, 1), (well, 0), (failed, 1), (failed, 2), (held, 0), (failed, 2), (held, 0)];
        let told: Vec<_> = (crawls.into_iter().chain([(well, 0); 2]))
            .flat_map(|((verdict, health), failures)| watch.alerts(verdict, health, failures))
            .map(|alert| alert.to_string())
            .collect();
        assert_eq!(told, ["failing", "held", "recovered"]);
    }
}
