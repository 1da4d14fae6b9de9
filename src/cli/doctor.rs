//! `judge doctor`

use std::time::Duration;

use serde_json::{Value, json};

use super::options::{Running, open_workspace};
use super::outputs::JsonOutput;
use super::ui::Progress;
use super::{Status, ui};
use crate::build::language::Language;
use crate::build::{BuildError, Source};
use crate::host::workspace::Host;
use crate::model::protection::Protection;
use crate::model::results::SCHEMA;
use crate::report::terminal::{bold, dim, hanging, name, tick};
use crate::sandbox::{Limits, Mode};
use crate::support::error::Result;
use crate::support::parallel;
use crate::support::quantities::MIB;
use crate::support::spool::Spool;
use crate::support::text;

#[derive(clap::Args)]
#[command(after_help = "\
Exits with 1 if a protection is missing or an installed toolchain does not work.

Examples:
  judge doctor
  judge doctor --json -")]
pub struct Args {
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    output: JsonOutput,
}

enum Health {
    Works(String),
    Absent(String),
    Broken(String),
}

pub fn run(args: &Args) -> Result<Status> {
    let workspace = open_workspace(&[])?;
    args.output.prepare(&workspace.config)?;
    // Under `strict` it would refuse just the hosts that need it.
    let mode = if args.running.mode(&workspace) == Mode::Off {
        Mode::Off
    } else {
        Mode::Auto
    };
    let host = Host::start(&workspace, mode, args.running.jobs(&workspace, &[]))?;
    let progress = Progress::start("trying each toolchain and protection", None);
    let mut languages: Vec<&Language> = host.builder.languages.iter().collect();
    languages.sort_by_key(|language| &language.id);
    let healths = parallel::map(host.jobs, &languages, |language| {
        try_language(&host, language)
    })?;
    let holds = |protection: &Protection| {
        Ok(host.sandbox.prove(*protection)? && host.sandbox.protections().contains(protection))
    };
    let proofs = parallel::map(1, &Protection::ALL, holds)?;
    drop(progress);

    let (mut page, mut toolchains) = (format!("{}\n", bold("Toolchains")), Vec::new());
    for (language, health) in languages.iter().zip(&healths) {
        let (mark, state, detail) = match health {
            Health::Works(tool) => (tick(true), "works", tool),
            Health::Absent(help) => (dim("-"), "absent", help),
            Health::Broken(cause) => (tick(false), "broken", cause),
        };
        page += &format!(
            "  {mark} {:12}{:12}{}\n",
            name(&language.id),
            name(&language.name),
            hanging(detail, 28)
        );
        toolchains.push(
            json!({"id": language.id, "name": language.name, "state": state, "detail": detail}),
        );
    }
    page += &format!("\n{}\n", bold("Protections"));
    for (protection, &holds) in Protection::ALL.iter().zip(&proofs) {
        let remedy = if mode == Mode::Off {
            "the sandbox is off; use --sandbox auto"
        } else {
            protection.remedy()
        };
        let detail = if holds {
            protection.meaning().into()
        } else {
            format!("not in force: {remedy}")
        };
        page += &format!("  {} {protection:14}{detail}\n", tick(holds));
    }
    ui::say(
        page + &format!(
            "\nJobs by default: {}. Cache: {}\n",
            host.jobs,
            name(&host.cache.root().to_string_lossy())
        ),
    );
    let protections: Vec<Value> = Protection::ALL
        .iter()
        .zip(&proofs)
        .map(|(name, holds)| json!({"name": name, "in_force": holds}))
        .collect();
    args.output
        .write(&json!({"schema": SCHEMA, "toolchains": toolchains, "protections": protections, "jobs": host.jobs}))?;
    let is_well = proofs.iter().all(|&holds| holds)
        && !healths
            .iter()
            .any(|health| matches!(health, Health::Broken(_)));
    Ok(if is_well {
        Status::AsExpected
    } else {
        Status::Rejected
    })
}

/// Builds and runs the language's `hello` in the sandbox.
fn try_language(host: &Host, language: &Language) -> Result<Health> {
    let tool = match language.toolchain(&host.cache) {
        Ok(toolchain) => toolchain.tool.display().to_string(),
        Err(error) => {
            return Ok(Health::Absent(format!(
                "not found; {}",
                error.help().map_or(error.message(), String::from)
            )));
        }
    };
    if language.hello.is_empty() {
        return Ok(Health::Works(format!(
            "{tool} (found; give it a `hello` to have it tried)"
        )));
    }
    let program = match host.builder.build(&Source::hello(language)) {
        Ok(program) => program,
        Err(BuildError::Failed(error)) if crate::support::interrupt::check().is_err() => {
            return Err(error);
        }
        Err(error) => return Ok(Health::Broken(error.to_string())),
    };
    let launch = program.launch(
        &[],
        Limits::for_tool(Duration::from_secs(10), 256 * MIB, MIB),
    );
    Ok(
        match launch.and_then(|launch| host.sandbox.slot()?.run_tool(&launch, &Spool::empty()?)) {
            Ok(run) if run.stdout.start(64).trim_ascii() == b"hello" => Health::Works(tool),
            Ok(run) => Health::Broken(format!(
                "a trivial program {}\n{}",
                run.facts.ending(),
                text::tail(&run.stderr.end(1024), 3)
            )),
            Err(error) => Health::Broken(error.to_string()),
        },
    )
}
