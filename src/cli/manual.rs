//! `judge completions` and `judge man`

use clap::CommandFactory;

use super::{Cli, Status, ui};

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

pub fn completions(args: &CompletionsArgs) -> Status {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "judge", &mut script);
    ui::emit(|out| out.write_all(&script));
    Status::AsExpected
}

/// One page, with a section for each command.
pub fn man() -> Status {
    let mut judge = Cli::command().disable_help_subcommand(true);
    judge.build();
    ui::emit(|out| {
        let page = clap_mangen::Man::new(judge.clone());
        page.render_title(out)?;
        page.render_name_section(out)?;
        page.render_synopsis_section(out)?;
        let mut sections = [&judge].into_iter().chain(judge.get_subcommands());
        sections.try_for_each(|command| {
            let help = command
                .clone()
                .term_width(72)
                .render_long_help()
                .to_string()
                .replace('\\', "\\e");
            let title = if command.get_name() == "judge" {
                "DESCRIPTION".into()
            } else {
                format!("JUDGE {}", command.get_name().to_uppercase())
            };
            writeln!(out, ".SH \"{title}\"\n.nf")?;
            help.lines()
                .try_for_each(|line| writeln!(out, "\\&{}", line.replace('-', "\\-")))?;
            writeln!(out, ".fi")
        })
    });
    Status::AsExpected
}
