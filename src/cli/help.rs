//! The commands, grouped by what the user wants to do.

use clap::{Command, CommandFactory};

use super::Cli;

const TASKS: [(&str, &str); 8] = [
    ("Add sites", "add find extract check import"),
    ("Crawl and query", "run crawl events status"),
    ("Mend a site", "review log accept patterns rollback rename"),
    ("Correct events", "edit new merge split hide unhide decisions undecide"),
    ("Look into an event", "sightings history why doubtful"),
    ("Keep the database", "backup prune index rebuild"),
    ("Try one part", "date convert learn match rules"),
    ("Set up tools", "schema completions manual"),
];

fn names() -> impl Iterator<Item = &'static str> {
    TASKS.iter().flat_map(|(_, names)| names.split(' '))
}

/// clap has no headings for commands, so their part of the help is written here.
pub(super) fn program() -> Command {
    let program = names().enumerate().fold(Cli::command(), |program, (place, name)| {
        program.mut_subcommand(name, |command| command.display_order(place))
    });
    let (header, literal) = (program.get_styles().get_header(), program.get_styles().get_literal());
    let mut help = "{about-with-newline}\n{usage-heading} {usage}\n".to_owned();
    for (task, names) in TASKS {
        help += &format!("\n{header}{task}:{header:#}\n");
        for command in names.split(' ').filter_map(|name| program.find_subcommand(name)) {
            let (name, about) = (command.get_name(), command.get_about().cloned());
            help += &format!("  {literal}{name:13}{literal:#}{}\n", about.unwrap_or_default());
        }
    }
    help += &format!("\n{header}Options:{header:#}\n{{options}}{{after-help}}");
    program.help_template(help)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_its_place_and_every_argument_its_help() {
        let program = program();
        let shown = || program.get_subcommands().filter(|command| !command.is_hide_set());
        assert!(shown().map(Command::get_name).eq(names()));
        for command in shown() {
            for argument in command.get_arguments() {
                assert!(argument.get_help().is_some(), "{command} {}", argument.get_id());
            }
        }
    }
}
