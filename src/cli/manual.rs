//! The man page: one page, made from the same text as `--help`.

use std::io::{self, Write};

use clap::{Arg, Command};
use clap_mangen::{
    Man,
    roff::{Roff, bold, italic, roman},
};

const SECTIONS: [(&str, &[(&str, &str)]); 5] = [
    (
        "EXIT STATUS",
        &[
            ("0", "Done."),
            ("1", "A site or an input failed, or was held."),
            ("2", "Bad usage or configuration."),
        ],
    ),
    (
        "SIGNALS",
        &[
            ("SIGHUP", "The daemon reads every file again. It also notices edits by itself."),
            ("SIGTERM, SIGINT", "The daemon stops. A crawl that is cut short is made again later."),
        ],
    ),
    (
        "ENVIRONMENT",
        &[
            (
                "HEDGEROW_SITES, HEDGEROW_DB, HEDGEROW_CONFIG, HEDGEROW_LISTEN, HEDGEROW_LOG_FORMAT",
                "Defaults for the options of the same names.",
            ),
            ("HEDGEROW_LOG", "What to log, such as warn or hedgerow=debug."),
            ("HEDGEROW_MODEL", "A fitted model to use in place of the one that is built in."),
            (
                "HEDGEROW_IPADIC",
                "The folder of the dictionary that rules find Japanese nouns with.",
            ),
        ],
    ),
    (
        "FILES",
        &[
            ("/etc/hedgerow/sites/NAME.toml", "A site of the service. Only url is required."),
            ("/etc/hedgerow/hedgerow.toml", "The service's settings, and defaults for its sites."),
            ("/var/lib/hedgerow/hedgerow.db", "The service's database."),
            ("/run/hedgerow/hedgerow.db", "The same, read-only, for ordinary users."),
        ],
    ),
    ("SEE ALSO", &[("/usr/share/doc/hedgerow/", "The manual.")]),
];

pub(super) fn write(mut program: Command, out: &mut impl Write) -> io::Result<()> {
    program = program.disable_help_subcommand(true);
    program.build();
    let man = Man::new(program.clone());
    man.render_title(out)?;
    man.render_name_section(out)?;
    man.render_synopsis_section(out)?;
    man.render_options_section(out)?;

    let mut page = Roff::new();
    page.control("SH", ["COMMANDS"]);
    for command in program.get_subcommands().filter(|command| !command.is_hide_set()) {
        describe(command, &mut page);
    }
    for (title, entries) in SECTIONS {
        page.control("SH", [title]);
        for (term, meaning) in entries {
            page.control("TP", []).text([bold(*term)]).text([roman(*meaning)]);
        }
    }
    page.to_writer(out)
}

fn describe(command: &Command, page: &mut Roff) {
    let usage = command.clone().render_usage().to_string();
    page.control("SS", [usage.trim_start_matches("Usage: ").lines().next().unwrap_or_default()]);
    let about = command.get_long_about().or(command.get_about());
    page.text([roman(about.map(ToString::to_string).unwrap_or_default())]);
    let is_own = |arg: &&Arg| !arg.is_global_set() && !arg.is_hide_set() && arg.get_id() != "help";
    for arg in command.get_arguments().filter(is_own) {
        let help = arg.get_long_help().or(arg.get_help()).map(ToString::to_string);
        let mut text = vec![roman(help.unwrap_or_default())];
        let values = arg.get_possible_values();
        if arg.get_action().takes_values() && !values.is_empty() {
            let names: Vec<_> = values.iter().map(|value| value.get_name()).collect();
            text.extend([roman(": "), italic(names.join(", "))]);
        }
        page.control("TP", []).text([bold(arg.to_string())]).text(text);
    }
    command.get_subcommands().for_each(|command| describe(command, page));
}
