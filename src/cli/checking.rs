//! `check`: every fault in the configuration, found without a request or a database.

use std::{collections::BTreeSet, fs, path::Path, process::ExitCode};

use serde::Serialize;

use super::{
    Globals,
    output::{Format, printable},
};
use crate::{
    config::{self, Settings, Site},
    fetch,
    when::{language_codes, reads_language},
};

#[derive(Default, Serialize)]
struct Checked {
    site: String,
    ok: bool,
    timezone: Option<String>,
    schedule: Option<String>,
    url: Option<String>,
    error: Option<String>,
}

pub(super) fn check(globals: &Globals, format: Format) -> anyhow::Result<ExitCode> {
    let mut faults = 0;
    // Bad settings must not hide the sites' faults, which are then found under the defaults.
    let settings = globals.settings().or_else(|error| {
        eprintln!("{}\n", error.downcast::<config::Error>()?.annotated());
        faults += 1;
        anyhow::Ok(Settings::default())
    })?;
    let alerts = settings.daemon.webhook.iter().map(|webhook| ("`webhook`", webhook));
    let notices = settings.daemon.notify.iter().map(|notify| ("[[notify]]", &notify.webhook));
    for (key, webhook) in alerts.chain(notices) {
        if let Err(error) = fetch::expand(webhook.address()) {
            eprintln!("error: {}: {key}: {error}\n", globals.settings_path().display());
            faults += 1;
        }
    }
    let paths = config::site_paths(&globals.sites)?;
    let sites: Vec<_> = paths.iter().map(|path| check_site(path, &settings)).collect();
    warn_of_passed_over_files(&globals.sites);
    let mut names = BTreeSet::new();
    for twin in paths.iter().filter(|path| !names.insert(config::site_name(path))) {
        let error = config::Error::new(twin, "another file gives this site's name; rename one");
        eprintln!("{}\n", error.annotated());
        faults += 1;
    }
    faults += sites.iter().filter(|site| !site.ok).count();

    let printed = format.print(sites, ["SITE", "CHECK", "TIMEZONE", "SCHEDULE", "URL"], |site| {
        let cell = |text: &Option<String>| text.clone().unwrap_or_default();
        let verdict = if site.ok { "ok" } else { "bad" }.to_owned();
        [site.site.clone(), verdict, cell(&site.timezone), cell(&site.schedule), cell(&site.url)]
    });
    if faults > 0 {
        return Ok(ExitCode::from(2));
    }
    printed?;
    Ok(ExitCode::SUCCESS)
}

fn check_site(path: &Path, settings: &Settings) -> Checked {
    let checked = Checked { site: config::site_name(path), ..Checked::default() };
    let site = Site::load(path, settings).and_then(|site| {
        for address in &site.urls {
            fetch::check_environment(address.url(), &site.fetch)
                .map_err(|error| config::Error::new(path, error))?;
        }
        Ok(site)
    });
    match site {
        Ok(site) => {
            let local = site.urls.iter().filter(|address| !address.template().contains('{'));
            let local = local.filter(|address| address.url().scheme() == "file");
            for file in local.filter_map(|address| address.url().to_file_path().ok()) {
                if !file.exists() {
                    warn(path, &format!("there is no file {}", file.display()));
                }
            }
            // `add` copies any tag that a page declares, so one that is not known is no fault.
            if let Some(tag) = site.extract.language.as_ref().filter(|tag| !reads_language(tag)) {
                let known = language_codes().collect::<Vec<_>>().join(", ");
                warn(path, &format!("`language` is {tag:?}, but dates are read only in {known}"));
            }
            Checked {
                ok: true,
                timezone: site.zone.iana_name().map(str::to_owned),
                schedule: Some(site.schedule.to_string()),
                url: Some(fetch::redact(site.url())),
                ..checked
            }
        }
        Err(error) => {
            eprintln!("{}\n", error.annotated());
            Checked { error: Some(error.to_string()), ..checked }
        }
    }
}

/// Notepad adds `.txt` to a name, and people sort files into folders.
fn warn_of_passed_over_files(folder: &Path) {
    for path in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
        if config::is_site_file(&path) || config::site_name(&path).starts_with('.') {
            continue;
        }
        if path.to_string_lossy().to_lowercase().ends_with(".toml.txt") {
            warn(&path, "not read, because its name does not end in .toml");
        } else if config::site_paths(&path).is_ok_and(|inside| !inside.is_empty()) {
            warn(&path, "the site files in this subfolder are not read");
        }
    }
}

fn warn(path: &Path, message: &str) {
    eprintln!("{}", printable(format!("warning: {}: {message}", path.display())));
}
