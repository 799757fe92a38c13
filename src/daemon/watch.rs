//! Follows the site files and `hedgerow.toml`, on a thread of its own.
//!
//! The system reports edits in the folder at once. It cannot report a rules file elsewhere, the
//! target of a link or a network drive, so a slow sweep also looks over the files in turn.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    hash::BuildHasher,
    ops::Bound,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    sync::{Arc, mpsc},
    time::{Duration, Instant},
};

use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use rustc_hash::FxBuildHasher;
use tokio::sync::mpsc::{Receiver, Sender, channel};
use tracing::{error, info, warn};

use super::{queue::SiteName, roster::SiteRecipe};
use crate::config::{self, Settings, SiteFile};

const SWEEP_EVERY: Duration = Duration::from_secs(1);
const FILES_A_SWEEP: usize = 100;
/// Editors save in steps: they move the old file away, or empty it, before they write.
const SETTLING_TIME: Duration = Duration::from_millis(200);

pub(super) enum FileChange {
    Site(SiteName, SiteRecipe),
    Removed(SiteName),
    /// A site's file has this error.
    Bad(SiteName, String),
    Settings(Arc<Settings>),
    /// `hedgerow.toml` has been read, and has this error or none.
    SettingsError(Option<String>),
    /// Every file has been read, at the start or on request.
    AllRead,
}

enum Prompt {
    Touched(Vec<PathBuf>),
    ReadAll,
}

pub(super) struct FolderWatch {
    pub(super) changes: Receiver<FileChange>,
    prompts: mpsc::Sender<Prompt>,
}

impl FolderWatch {
    pub(super) fn start(folder: &Path, settings_path: &Path, settings: Arc<Settings>) -> Self {
        let (prompts, prompted) = mpsc::channel();
        let (changed, changes) = channel(256);
        let files = Files {
            watcher: watcher(prompts.clone()),
            folder: folder.to_owned(),
            folder_stamp: 0,
            settings_path: settings_path.to_owned(),
            settings_stamp: 0,
            settings,
            seen: BTreeMap::new(),
            swept_to: None,
            changed,
        };
        let watch = Self { changes, prompts };
        watch.read_all();
        std::thread::spawn(move || files.follow(&prompted));
        watch
    }

    pub(super) fn read_all(&self) {
        let _ = self.prompts.send(Prompt::ReadAll);
    }
}

fn watcher(prompts: mpsc::Sender<Prompt>) -> Option<RecommendedWatcher> {
    let report = move |event: notify::Result<notify::Event>| {
        let _ = prompts.send(match event {
            Ok(event) if !event.need_rescan() => Prompt::Touched(event.paths),
            _ => Prompt::ReadAll,
        });
    };
    let config = notify::Config::default().with_event_kinds(EventKindMask::CORE);
    RecommendedWatcher::new(report, config).inspect_err(cannot_watch).ok()
}

fn cannot_watch(error: &notify::Error) {
    warn!(%error, "cannot watch the folder of sites; edits will be noticed more slowly");
}

struct Files {
    watcher: Option<RecommendedWatcher>,
    folder: PathBuf,
    folder_stamp: u64,
    settings_path: PathBuf,
    settings_stamp: u64,
    settings: Arc<Settings>,
    /// Every site file, good or broken.
    seen: BTreeMap<Arc<Path>, FileStamp>,
    swept_to: Option<Arc<Path>>,
    changed: Sender<FileChange>,
}

struct FileStamp {
    stamp: u64,
    /// The site's rules file, and its stamp.
    rules: Option<Box<(PathBuf, u64)>>,
    /// Why the file or its rules could not be read. It is tried at each sweep, and told of once.
    unreadable: Option<Box<config::Error>>,
}

impl FileStamp {
    fn is_stale(&self, path: &Path) -> bool {
        self.unreadable.is_some()
            || stamp(path) != self.stamp
            || self.rules.as_deref().is_some_and(|(rules, was)| stamp(rules) != *was)
    }
}

impl Files {
    fn follow(mut self, prompts: &mpsc::Receiver<Prompt>) {
        let mut swept = Instant::now();
        while !self.changed.is_closed() {
            let first = prompts.recv_timeout(SWEEP_EVERY).ok();
            if matches!(first, Some(Prompt::Touched(_))) {
                std::thread::sleep(SETTLING_TIME);
            }
            let (mut touched, mut read_all) = (BTreeSet::new(), false);
            for prompt in first.into_iter().chain(prompts.try_iter()) {
                match prompt {
                    Prompt::ReadAll => read_all = true,
                    Prompt::Touched(paths) => {
                        let names = paths.iter().filter_map(|path| path.file_name());
                        touched.extend(names.map(|name| self.folder.join(name)));
                    }
                }
            }
            if read_all {
                self.read_settings();
                self.read_folder(true);
                self.send(FileChange::AllRead);
            } else {
                touched.retain(|path| config::is_site_file(path));
                touched.into_iter().for_each(|path| self.read_site(path.into()));
            }
            if swept.elapsed() >= SWEEP_EVERY {
                self.sweep();
                swept = Instant::now();
            }
        }
    }

    fn sweep(&mut self) {
        if stamp(&self.settings_path) != self.settings_stamp && self.read_settings() {
            self.read_folder(true);
        } else if stamp(&self.folder) != self.folder_stamp {
            self.read_folder(false);
        }
        let from = self.swept_to.take().map_or(Bound::Unbounded, Bound::Excluded);
        let turn: Vec<_> = self.seen.range((from, Bound::Unbounded)).take(FILES_A_SWEEP).collect();
        self.swept_to = turn.get(FILES_A_SWEEP - 1).map(|(path, _)| Arc::clone(path));
        let stale = turn.into_iter().filter(|(path, seen)| seen.is_stale(path));
        let stale: Vec<_> = stale.map(|(path, _)| path.clone()).collect();
        stale.into_iter().for_each(|path| self.read_site(path));
    }

    /// Returns whether the sites' defaults changed.
    fn read_settings(&mut self) -> bool {
        self.settings_stamp = stamp(&self.settings_path);
        let loaded = Settings::load(&self.settings_path);
        self.send(FileChange::SettingsError(loaded.as_ref().err().map(ToString::to_string)));
        match loaded {
            Ok(settings) if settings.is_same_as(&self.settings) => false,
            Ok(settings) => {
                info!(file = %self.settings_path.display(), "settings changed");
                let old = std::mem::replace(&mut self.settings, Arc::new(settings));
                self.send(FileChange::Settings(self.settings.clone()));
                !old.has_defaults_of(&self.settings)
            }
            Err(error) => {
                error!(%error, "keeping the last good settings");
                false
            }
        }
    }

    /// Reads the files that have come or gone, and with `all` the others too.
    fn read_folder(&mut self, all: bool) {
        self.folder_stamp = stamp(&self.folder);
        // The folder itself may be a new one, moved or linked into place.
        if let Some(watcher) = &mut self.watcher {
            let _ =
                watcher.watch(&self.folder, RecursiveMode::NonRecursive).inspect_err(cannot_watch);
        }
        let paths = match config::site_paths(&self.folder) {
            Ok(paths) => paths,
            Err(error) => return error!(%error, "cannot look for new sites"),
        };
        let is_gone = |seen: &&Arc<Path>| {
            paths.binary_search_by(|path| path.as_os_str().cmp(seen.as_os_str())).is_err()
        };
        let gone: Vec<_> = self.seen.keys().filter(is_gone).cloned().collect();
        gone.into_iter().for_each(|path| self.read_site(path));
        for path in paths {
            match self.seen.get_key_value(path.as_path()) {
                Some((known, _)) if all => self.read_site(known.clone()),
                Some(_) => {}
                None => self.read_site(path.into()),
            }
        }
    }

    fn read_site(&mut self, path: Arc<Path>) {
        let name = SiteName::from(config::site_name(&path));
        let mut seen = FileStamp { stamp: stamp(&path), rules: None, unreadable: None };
        if seen.stamp == MISSING && !path.is_symlink() {
            if self.seen.remove(&path).is_some() {
                self.send(FileChange::Removed(name));
            }
            return;
        }
        let file = SiteFile::read(&path);
        seen.unreadable = file.as_ref().err().cloned().map(Box::new);
        let source = file.and_then(|file| {
            seen.rules = file.rules_path().map(|rules| Box::new((rules.to_owned(), stamp(rules))));
            SiteRecipe::new(path.clone(), file, self.settings.clone())
        });
        let told = self.seen.insert(path, seen).and_then(|before| before.unreadable);
        match source {
            Ok(source) => self.send(FileChange::Site(name, source)),
            Err(error) if told.as_deref() == Some(&error) => {}
            Err(error) => {
                error!(site = %name, %error, "bad site file; its last good settings, if any, stay");
                self.send(FileChange::Bad(name, error.to_string()));
            }
        }
    }

    fn send(&self, change: FileChange) {
        // This fails only when the daemon is stopping.
        let _ = self.changed.blocking_send(change);
    }
}

const MISSING: u64 = 0;

/// Changes whenever the file does, or its permissions.
fn stamp(path: &Path) -> u64 {
    fs::metadata(path).map_or(MISSING, |file| {
        FxBuildHasher.hash_one((file.ino(), file.len(), file.ctime(), file.ctime_nsec())) | 1
    })
}
