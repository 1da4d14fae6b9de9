//! Lays out `judge --help`, with the commands under those who use them.

use clap::builder::Styles;

const GROUPS: [(&str, &[&str]); 4] = [
    (
        "To test a program",
        &["run", "stress", "listen", "list", "show", "solve"],
    ),
    (
        "To make a problem",
        &["init", "check", "gen", "harden", "export"],
    ),
    ("To grade a course", &["grade", "report", "clean"]),
    (
        "To set judge up",
        &["doctor", "completions", "man", "schema"],
    ),
];

/// clap itself has only one heading for all commands.
pub fn with_grouped_commands(root: clap::Command) -> clap::Command {
    let styles = Styles::default();
    let (heading_style, name_style) = (styles.get_header(), styles.get_literal());
    let widths = root
        .get_subcommands()
        .map(|command| command.get_name().len());
    let width = widths.max().unwrap_or_default();

    let mut template = "{about}\n\n{usage-heading} {usage}\n".to_owned();
    for (heading, names) in GROUPS {
        template += &format!("\n{heading_style}{heading}:{heading_style:#}\n");
        for command in names.iter().filter_map(|name| root.find_subcommand(name)) {
            let (name, about) = (
                command.get_name(),
                command.get_about().cloned().unwrap_or_default(),
            );
            template += &format!("  {name_style}{name:width$}{name_style:#}  {about}\n");
        }
    }
    template += &format!("\n{heading_style}Options:{heading_style:#}\n{{options}}{{after-help}}");
    root.help_template(template)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::cli::Cli;

    #[test]
    fn every_command_is_in_one_group() {
        let root = Cli::command();
        let mut commands = Vec::from_iter(root.get_subcommands().map(clap::Command::get_name));
        let mut grouped = GROUPS.map(|(_, names)| names).concat();
        commands.sort_unstable();
        grouped.sort_unstable();
        assert_eq!(grouped, commands);
    }
}
