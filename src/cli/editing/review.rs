//! `review`.

use std::{
    io::{self, Write},
    net::{Ipv4Addr, SocketAddr},
    process::Stdio,
};

use anyhow::{Context, Result, bail};
use tokio::net::TcpListener;

use crate::{
    cli::{Globals, Usage},
    config::{self, Listen},
    review::{ReviewServer, ReviewSetup},
    store::Store,
};

const OPENER: &str = if cfg!(target_os = "macos") { "open" } else { "xdg-open" };

#[derive(clap::Args)]
pub(in crate::cli) struct Review {
    /// Begin with this site's page [default: the queue of what needs a person]
    site: Option<String>,
    /// A loopback address or a port, which `ssh -L` needs [default: any free port]
    #[arg(long, value_name = "ADDR")]
    listen: Option<Listen>,
    /// Only print the address
    #[arg(long)]
    no_open: bool,
}

impl Review {
    pub(super) fn run(self, globals: &Globals) -> Result<()> {
        let Self { site, listen, no_open } = self;
        let address = listen.map_or(SocketAddr::from((Ipv4Addr::LOCALHOST, 0)), |it| it.0);
        if !address.ip().is_loopback() {
            bail!(Usage(format!(
                "--listen {address}: these pages change your files, so they are served only on \
                 loopback; from another machine, reach them with `ssh -L`"
            )));
        }
        if let Some(name) = &site
            && config::find_site(&globals.sites, name)?.is_none()
        {
            bail!(Usage(format!("{} has no site named {name:?}", globals.sites.display())));
        }
        // Bad settings, or a database that cannot be written, are better told of here.
        globals.settings()?;
        Store::open(&globals.db)?;
        let server = ReviewServer::new(ReviewSetup {
            sites: globals.sites.clone(),
            db: globals.db.clone(),
            settings_path: globals.settings_path(),
            clock: globals.clock(),
        })?;

        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async {
            let listener = TcpListener::bind(address).await;
            let listener = listener.with_context(|| format!("cannot listen on {address}"))?;
            let [printed, for_browser] = server.addresses(listener.local_addr()?, site.as_deref());
            writeln!(io::stdout(), "{printed}")?;
            eprintln!(
                "Whoever has this address can change your sites and events. Ctrl-C stops it."
            );
            if !no_open && let Err(error) = open(&for_browser) {
                eprintln!("Open it in a browser, since `{OPENER}` could not be run: {error}");
            }
            Ok(server.serve(listener).await?)
        })
    }
}

fn open(address: &str) -> io::Result<()> {
    let mut opener = tokio::process::Command::new(OPENER);
    opener.arg(address).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // In a group of its own, a browser that it starts outlives Ctrl-C.
    opener.process_group(0).spawn().map(drop)
}
