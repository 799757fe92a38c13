//! What the commands about the merge print.

use std::io::{self, Write};

use anyhow::Result;
use clap::Args;

use crate::{
    cli::{Globals, output::Format},
    store::{
        Store,
        events::review::{self, SightingBrief},
    },
};

#[derive(Args)]
pub(in crate::cli) struct FormatArg {
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl FormatArg {
    pub(super) fn print_sightings(&self, store: &Store, ids: &[i64]) -> Result<()> {
        let mut sightings = store.read(|db| review::seen(db, ids))?;
        sightings.sort_by_key(|seen| (seen.event_id, seen.id));
        let header = ["EVENT", "SIGHTING", "SITE", "STARTS", "TITLE", "PLACE", "STATUS", "DECIDED"];
        Ok(self.format.print(sightings, header, |seen| {
            let [event, id, site, starts, title, place] = cells(seen);
            let edits = seen.edits.iter().map(|edit| format!("; {edit}"));
            let decided = seen.decided.join(", ") + &edits.collect::<String>();
            [event, id, site, starts, title, place, seen.status.name().into(), decided]
        })?)
    }
}

fn cells(seen: &SightingBrief) -> [String; 6] {
    [
        seen.event_id.map(|id| id.to_string()).unwrap_or_default(),
        seen.id.to_string(),
        seen.site.clone(),
        seen.starts_at.to_string(),
        seen.title.clone(),
        seen.place.clone().unwrap_or_default(),
    ]
}

pub(super) fn history(store: &Store, event: i64, output: &FormatArg) -> Result<()> {
    let changes = store.read(|db| review::history(db, event))?;
    output.format.print(changes, ["WHEN", "EVENT", "FIELD", "FROM", "TO"], |change| {
        let [old, new] =
            [&change.old_value, &change.new_value].map(|value| value.clone().unwrap_or_default());
        [change.changed_at.clone(), change.event_id.to_string(), change.field.clone(), old, new]
    })?;
    Ok(())
}

pub(super) fn why(
    globals: &Globals,
    store: &Store,
    pair: &[i64],
    output: &FormatArg,
) -> Result<()> {
    let options = globals.settings()?.merge;
    let explanation = store.read(|db| review::explain(db, pair, &options))?;
    let explanation = explanation.ok_or_else(|| {
        anyhow::anyhow!("these sightings have not been merged yet; run `hedgerow rebuild`")
    })?;
    if output.format == Format::Jsonl {
        return Ok(output.format.print([explanation], [], |_| [])?);
    }
    output.print_sightings(store, pair)?;
    let outcome = if explanation.merged { "Merged" } else { "Not merged" };
    writeln!(io::stdout(), "\n{outcome}: {}.", explanation.conclusion)?;
    if !explanation.evidence.is_empty() {
        writeln!(io::stdout())?;
        let findings = explanation.evidence.iter().map(|finding| (finding.points, finding.reason));
        let rows = findings.chain([(explanation.score, "in all; a match needs 0")]);
        Format::Table.print(rows, ["POINTS", "EVIDENCE"], |&(points, reason)| {
            [format!("{points:+6.2}"), reason.to_owned()]
        })?;
    }
    Ok(())
}

pub(super) fn doubtful(
    globals: &Globals,
    store: &Store,
    all: bool,
    output: &FormatArg,
) -> Result<()> {
    let settings = globals.settings()?;
    let from = (!all).then(|| globals.now_in(settings.default_zone()).date());
    let doubts = store.read(|db| review::doubts(db, from, &settings.merge))?;
    if output.format == Format::Jsonl {
        return Ok(output.format.print(doubts, [], |_| [])?);
    }
    let rows = doubts.iter().flat_map(|doubt| {
        let outcome = if doubt.merged { "merged" } else { "apart" };
        let labels = [format!("{:+.2} {outcome}", doubt.score), String::new()];
        labels.into_iter().zip(&doubt.sightings)
    });
    let header = ["SCORE", "EVENT", "SIGHTING", "SITE", "STARTS", "TITLE", "PLACE"];
    Ok(Format::Table.print(rows, header, |(label, seen)| {
        let [event, id, site, starts, title, place] = cells(seen);
        [label.clone(), event, id, site, starts, title, place]
    })?)
}
