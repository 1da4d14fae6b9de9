//! `judge completions` and `judge man`

use std::io::{self, Write};

use clap::{Command, CommandFactory};

use crate::cli::{Cli, Status, ui};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge completions bash > ~/.local/share/bash-completion/completions/judge
  judge completions fish > ~/.config/fish/completions/judge.fish")]
pub struct CompletionsArgs {
    shell: clap_complete::Shell,
}

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  judge man | man -l -\n  judge man > ~/.local/share/man/man1/judge.1"
)]
pub struct ManArgs {}

pub(super) fn completions(args: &CompletionsArgs) -> Status {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "judge", &mut script);
    ui::emit(|out| out.write_all(&script));
    Status::AsExpected
}

/// One page, with a section for each command.
pub(super) fn man() -> Status {
    let mut judge = Cli::command().disable_help_subcommand(true);
    judge.build();
    ui::emit(|out| {
        let page = clap_mangen::Man::new(judge.clone());
        page.render_title(out)?;
        page.render_name_section(out)?;
        page.render_synopsis_section(out)?;
        write_section("DESCRIPTION", &judge, out)?;
        for command in judge.get_subcommands() {
            write_section(
                &format!("JUDGE {}", command.get_name().to_uppercase()),
                command,
                out,
            )?;
        }
        Ok(())
    });
    Status::AsExpected
}

/// The command's `--help` as it is, in roff's mode for unfilled text.
fn write_section(title: &str, command: &Command, out: &mut dyn Write) -> io::Result<()> {
    let help = command
        .clone()
        .term_width(72)
        .render_long_help()
        .to_string();
    writeln!(out, ".SH \"{title}\"\n.nf")?;
    for line in help.lines() {
        writeln!(out, "\\&{}", line.replace('\\', "\\e").replace('-', "\\-"))?;
    }
    writeln!(out, ".fi")
}
