//! `doctor`: tries this host's toolchains and protections.

use std::path::PathBuf;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Judge, Observer, Stage};
use crate::build::Source;
use crate::build::language::Language;
use crate::host::Host;
use crate::model::protection::Protection;
use crate::model::results::SCHEMA;
use crate::sandbox::Mode;
use crate::support::cancel::Cancel;
use crate::support::error::Result;
use crate::support::quantities::MIB;

const HELLO_TIME: Duration = Duration::from_secs(10);
const HELLO_MEMORY: u64 = 256 * MIB;

/// What `judge doctor --json` writes.
#[derive(Serialize, JsonSchema)]
pub struct DoctorReport {
    /// The version of this format: 1.
    pub schema: u32,
    pub toolchains: Vec<ToolchainHealth>,
    pub protections: Vec<ProtectionHealth>,
    /// How many programs run at once by default.
    pub jobs: usize,
    #[serde(skip)]
    pub cache: PathBuf,
    #[serde(skip)]
    pub sandbox_is_off: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct ToolchainHealth {
    /// The language's id.
    pub id: String,
    pub name: String,
    pub state: Health,
    /// The tool's path, how to install it, or what is wrong with it.
    pub detail: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    Works,
    Absent,
    Broken,
}

#[derive(Serialize, JsonSchema)]
pub struct ProtectionHealth {
    pub name: Protection,
    pub in_force: bool,
}

impl DoctorReport {
    /// A toolchain that is absent is no fault.
    pub fn is_well(&self) -> bool {
        self.protections
            .iter()
            .all(|protection| protection.in_force)
            && self
                .toolchains
                .iter()
                .all(|toolchain| toolchain.state != Health::Broken)
    }
}

impl Judge {
    pub(crate) fn doctor(&self, observer: &dyn Observer, cancel: &Cancel) -> Result<DoctorReport> {
        // Under `strict` it would refuse just the hosts that need a doctor.
        let mode = match self.sandbox_mode() {
            Mode::Off => Mode::Off,
            Mode::Auto | Mode::Strict => Mode::Auto,
        };
        let host = Host::start(&self.workspace, mode, self.jobs_for(&[]), cancel)?;
        let _stage = Stage::begin(observer, "trying each toolchain and protection");

        let mut languages: Vec<&Language> = host.builder.languages.iter().collect();
        languages.sort_by_key(|language| &language.id);
        let toolchains = host.pool().map(&languages, |language| {
            let (state, detail) = try_toolchain(&host, language);
            Ok(ToolchainHealth {
                id: language.id.clone(),
                name: language.name.clone(),
                state,
                detail,
            })
        })?;

        let mut protections = Vec::new();
        for protection in Protection::ALL {
            let in_force =
                host.sandbox.prove(protection)? && host.sandbox.protections().contains(&protection);
            protections.push(ProtectionHealth {
                name: protection,
                in_force,
            });
        }
        cancel.check()?;
        Ok(DoctorReport {
            schema: SCHEMA,
            toolchains,
            protections,
            jobs: host.jobs,
            cache: host.cache.root().to_owned(),
            sandbox_is_off: mode == Mode::Off,
        })
    }
}

/// Builds and runs the language's `hello` in the sandbox.
fn try_toolchain(host: &Host, language: &Language) -> (Health, String) {
    let tool = match language.toolchain(&host.cache) {
        Ok(toolchain) => toolchain.tool.display().to_string(),
        Err(error) => {
            let advice = error.help().map_or_else(|| error.message(), String::from);
            return (Health::Absent, format!("not found; {advice}"));
        }
    };
    let Some(hello) = Source::hello(language) else {
        return (
            Health::Works,
            format!("{tool} (found; give it a `hello` to have it tried)"),
        );
    };
    let program = match host.builder.build(&hello) {
        Ok(program) => program,
        Err(error) => return (Health::Broken, error.to_string()),
    };
    match host.try_hello(&program, HELLO_TIME, HELLO_MEMORY) {
        Ok(()) => (Health::Works, tool),
        Err(error) => (Health::Broken, error.message()),
    }
}
