//! The one way to run a built program, be it a submission, a reference solution or any other tool.
//!
//! ```text
//! the run's folder
//! ├── the program's data files    included by the package's rules for building
//! ├── the invocation's files
//! ├── its input file              if it names one; standard input has the same content
//! └── its output file             if it names one and the run writes it
//! ```

use std::sync::Arc;

use crate::build::Program;
use crate::model::content::Content;
use crate::model::invocation::Invocation;
use crate::sandbox::{Facts, Limits, Slot, Turn};
use crate::support::error::Result;
use crate::support::spool::Spool;

/// Where a run is stopped, and how it shares the host.
#[derive(Clone, Copy)]
pub struct RunRules<'a> {
    pub limits: Limits,
    pub turn: &'a Turn<'a>,
    /// Asked now and then. Once it holds, the run is ended and its facts mean nothing.
    pub is_unwanted: &'a dyn Fn() -> bool,
}

pub struct Run {
    pub facts: Facts,
    pub stdout: Arc<Spool>,
    pub stderr: Arc<Spool>,
    /// The invocation's output file, if the run wrote it.
    pub output_file: Option<Arc<Spool>>,
    stdin: Spool,
}

impl Run {
    /// Whether there was something on standard input, and the run read none of it.
    pub fn ignored_its_input(&self) -> bool {
        self.stdin.size() > 0 && self.stdin.is_at_start()
    }

    pub fn output(&self) -> &Arc<Spool> {
        self.output_file.as_ref().unwrap_or(&self.stdout)
    }
}

/// Runs `program` to its end in the slot's folder, where the caller may look afterwards.
pub fn run_program(
    slot: &mut Slot<'_>,
    program: &Program,
    invocation: &Invocation,
    rules: RunRules<'_>,
) -> Result<Run> {
    prepare_folder(slot, program, invocation)?;
    if let Some(name) = &invocation.input_file {
        slot.provide(name, invocation.input.reader()?)?;
    }
    let stdin = Spool::holding(invocation.input.reader()?)?;
    let launch = program.launch(&invocation.arguments, rules.limits)?;
    let captured = slot.capture(&launch, &stdin, rules.turn, rules.is_unwanted)?;
    let output_file = invocation
        .output_file
        .as_ref()
        .and_then(|name| slot.collect(name));
    Ok(Run {
        facts: captured.facts,
        stdout: Arc::new(captured.stdout),
        stderr: Arc::new(captured.stderr),
        output_file: output_file.map(Arc::new),
        stdin,
    })
}

/// Puts in the slot's folder all that the run may read there, apart from the input.
pub fn prepare_folder(
    slot: &mut Slot<'_>,
    program: &Program,
    invocation: &Invocation,
) -> Result<()> {
    for (name, path) in &program.data_files {
        slot.provide(name, Content::of_file(path).verbatim().reader()?)?;
    }
    for (name, provided) in &invocation.files {
        provided.save(&slot.folder().join(name))?;
    }
    Ok(())
}
