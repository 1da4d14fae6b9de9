//! The other builds of a submission that some tests need.

use std::sync::Arc;

use super::language::{Toolchain, find_on_path};
use super::read::Files;
use super::shell::tools_of_toolchain;
use super::{Builder, MEMORY_REPORT, Program};
use crate::model::suite::Framework;
use crate::support::digest::Digest;
use crate::support::error::{Error, Result};

/// What is "possibly lost" is often a thread's own, and what is still reachable is no leak. The
/// stack is as large as in a plain run under the usual limit.
const VALGRIND_OPTIONS: [&str; 9] = [
    "--command-line-only=yes",
    "--vgdb=no",
    "--xml=yes",
    "--child-silent-after-fork=yes",
    "--leak-check=full",
    "--show-leak-kinds=definite",
    "--num-callers=40",
    "--main-stacksize=268435456",
    "--max-stackframe=268435456",
];

/// An optimiser removes the very leaks and accesses that are sought. Warnings are off, since the
/// plain build has ruled on those. Valgrind cannot read all of DWARF 5.
pub const MEMORY_CHECK_FLAGS: [&str; 4] = ["-g", "-gdwarf-4", "-O0", "-w"];

/// By default it is the program itself.
#[derive(Debug, Clone, Default)]
pub struct Variant {
    /// Starts the submission from these tests, in place of its own entry.
    pub suite: Option<Arc<SuiteCode>>,
    pub memory_tool: Option<MemoryTool>,
}

/// Tells one submission's variants apart.
pub(super) type VariantKey = (Option<String>, Option<MemoryTool>);

/// Unit tests that are compiled together with the submission.
#[derive(Debug)]
pub struct SuiteCode {
    pub framework: Framework,
    /// Added to the provided files, for this build alone.
    pub files: Files,
    /// The names of the sources that hold its tests. If there are none, those are all of the staff's
    /// that use the framework.
    pub sources: Vec<String>,
    pub digest: Digest,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum MemoryTool {
    /// Sees bad accesses on the stack and in globals, as well as on the heap.
    AddressSanitizer,
    /// Sees leaks and uninitialised values. LeakSanitizer would need `ptrace`, which no run has.
    Valgrind,
}

impl Variant {
    pub(super) fn key(&self) -> VariantKey {
        let suite = self.suite.as_ref().map(|suite| suite.digest.hex());
        (suite, self.memory_tool)
    }
}

impl SuiteCode {
    pub fn new(framework: Framework, files: Files, sources: Vec<String>) -> Self {
        let digest = Digest::of(framework.name()).with(&files).with(&sources);
        Self {
            framework,
            files,
            sources,
            digest,
        }
    }
}

impl MemoryTool {
    pub(super) fn flags(self) -> Vec<String> {
        let mut flags = MEMORY_CHECK_FLAGS.to_vec();
        flags.push("-fdebug-prefix-map={dir}=.");
        if self == Self::AddressSanitizer {
            flags.push("-fsanitize=address");
        }
        flags.into_iter().map(String::from).collect()
    }
}

impl Builder {
    pub fn valgrind(&self) -> Result<Toolchain> {
        match find_on_path("valgrind") {
            Some(found) => Ok(Toolchain::around(&found, &[], &self.cache)),
            None => {
                let error = Error::host("`memory_check` needs Valgrind, which is not installed");
                Err(error.with_help("install it (Debian and Ubuntu: apt install valgrind)"))
            }
        }
    }

    pub(super) fn put_under_valgrind(&self, program: &mut Program) -> Result<()> {
        let valgrind = self.valgrind()?;
        program.wrapper = vec![valgrind.tool.display().to_string()];
        program.wrapper.extend(VALGRIND_OPTIONS.map(String::from));
        program
            .wrapper
            .push(format!("--xml-file=%q{{HOME}}/{MEMORY_REPORT}.%p"));
        program
            .placeholders
            .tools
            .extend(tools_of_toolchain(&valgrind));
        Ok(())
    }
}
