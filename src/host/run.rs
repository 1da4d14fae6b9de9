//! The one way to run a built program, be it a submission, a reference solution or any other tool.
//!
//! ```text
//! the run's folder
//! ├── the program's data files    for a shell line, a copy of all that was built
//! ├── the invocation's files
//! ├── its input file              if it names one; standard input has the same content
//! └── its output file             if it names one and the run writes it
//! ```

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::build::Program;
use crate::model::invocation::{Channel, Invocation};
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
    /// Those of the invocation's other files to create that the run wrote.
    created: BTreeMap<String, Arc<Spool>>,
    stdin: Arc<Spool>,
}

impl Run {
    /// Whether there was something on standard input, and the run read none of it.
    pub fn ignored_its_input(&self) -> bool {
        self.stdin.size() > 0 && self.stdin.is_at_start()
    }

    pub fn output(&self) -> &Arc<Spool> {
        self.output_file.as_ref().unwrap_or(&self.stdout)
    }

    /// None for a file that the run did not create.
    pub fn written_to(&self, channel: &Channel) -> Option<&Arc<Spool>> {
        match channel {
            Channel::Stdout => Some(self.output()),
            Channel::Stderr => Some(&self.stderr),
            Channel::File(name) => self.created.get(name),
        }
    }
}

/// Runs `program` to its end in the slot's folder, where the caller may look afterwards.
pub fn run_program(
    slot: &mut Slot<'_>,
    program: &Program,
    invocation: &Invocation,
    rules: RunRules<'_>,
) -> Result<Run> {
    prepare_for_batch(slot, program, invocation, rules.limits)?;
    run_in_place(slot, program, invocation, rules)
}

/// The same in a folder that is ready. Nothing is written there, since an earlier run may have left
/// links in it.
pub fn run_in_place(
    slot: &mut Slot<'_>,
    program: &Program,
    invocation: &Invocation,
    rules: RunRules<'_>,
) -> Result<Run> {
    let stdin = slot
        .spools
        .take()?
        .filled_with(invocation.input.reader()?)?;
    let launch = program.launch_for(invocation, rules.limits, slot.path())?;
    let captured = slot.capture(&launch, &stdin, rules.turn, rules.is_unwanted)?;
    let output_file = invocation
        .output_file
        .as_ref()
        .and_then(|name| slot.collect(name));
    let mut created = BTreeMap::new();
    for name in &invocation.creates {
        created.extend(
            slot.collect(name)
                .map(|file| (name.clone(), Arc::new(file))),
        );
    }
    Ok(Run {
        facts: captured.facts,
        stdout: Arc::new(captured.stdout),
        stderr: Arc::new(captured.stderr),
        output_file: output_file.map(Arc::new),
        created,
        stdin: Arc::new(stdin),
    })
}

/// Puts in the slot's folder all that the run may read there.
pub fn prepare_for_batch(
    slot: &mut Slot<'_>,
    program: &Program,
    invocation: &Invocation,
    limits: Limits,
) -> Result<()> {
    prepare_folder(slot, program, invocation, limits)?;
    if let Some(name) = &invocation.input_file {
        slot.provide(name, invocation.input.reader()?)?;
    }
    Ok(())
}

/// The same without the input.
pub fn prepare_folder(
    slot: &mut Slot<'_>,
    program: &Program,
    invocation: &Invocation,
    limits: Limits,
) -> Result<()> {
    // A folder that is left untouched need not be emptied afterwards.
    if program.needs_files(invocation) {
        program.fill_folder(slot.folder(), invocation, limits)?;
    }
    for (name, provided) in &invocation.files {
        provided.save(&slot.folder().join(name))?;
    }
    Ok(())
}
