//! Builds the Landlock ruleset of a run.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use landlock::{
    ABI, Access, AccessFs, BitFlags, PathBeneath, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetError, Scope,
};
use rustix::fs::{FileType, Mode, OFlags};

use super::guards::Guards;
use crate::model::protection::Protection;
use crate::sandbox::access::PathList;
use crate::sandbox::backend::Request;

// The first versions of Landlock that can do each of these.
pub const COVERS_FILES: u32 = 1;
pub const COVERS_TRUNCATION: u32 = 3;
pub const SCOPES_SIGNALS: u32 = 6;

/// Names the newest version that the user wants used.
pub const MAX_ABI_VARIABLE: &str = "JUDGE_MAX_LANDLOCK_ABI";

/// Each run adds a rule for its own folder in `/proc`, and every rule slows the start of a run.
const MOST_USES_OF_A_RULESET: u32 = 8;

pub struct LandlockRules {
    abi: u32,
    guards_files: bool,
    guards_signals: bool,
    /// For the readable paths of the last request. The next is likely to have the same.
    latest: Prepared,
    /// For those before that, since a submission often takes turns with a reference or a checker.
    previous: Prepared,
}

#[derive(Default)]
struct Prepared {
    readable_paths: PathList,
    /// Those paths and `/dev/null`, already opened.
    common_grants: Vec<Grant>,
    last_ruleset: Option<BuiltRuleset>,
}

/// Building a ruleset takes a tenth of a tiny test's time, and most runs need the same as the last.
struct BuiltRuleset {
    descriptor: OwnedFd,
    /// The ruleset holds on to them, so no other folder can get the same numbers.
    writable: Vec<FolderIdentity>,
    uses: u32,
}

#[derive(PartialEq, Eq)]
struct FolderIdentity {
    device: u64,
    inode: u64,
}

/// An open file or folder, and what a run may do with it and with all below it.
struct Grant {
    file: OwnedFd,
    access: BitFlags<AccessFs>,
}

impl LandlockRules {
    pub fn new(guards: &Guards) -> Self {
        let mut abi = kernel_abi().min(SCOPES_SIGNALS);
        if let Ok(text) = std::env::var(MAX_ABI_VARIABLE)
            && let Ok(wanted) = text.parse()
        {
            abi = abi.min(wanted);
        }
        let mut rules = Self {
            abi,
            guards_files: guards.has(Protection::Files),
            guards_signals: guards.has(Protection::Signals),
            latest: Prepared::default(),
            previous: Prepared::default(),
        };
        // Some distributions' kernels report a version whose features they refuse.
        while rules.is_in_use() && rules.ruleset(&[]).is_err() {
            rules.abi -= 1;
        }
        rules
    }

    fn is_in_use(&self) -> bool {
        self.abi >= COVERS_FILES && (self.guards_files || self.scopes_signals())
    }

    fn scopes_signals(&self) -> bool {
        self.guards_signals && self.abi >= SCOPES_SIGNALS
    }

    /// The Landlock version in use. Version 0 covers nothing.
    pub fn abi(&self) -> u32 {
        self.abi
    }

    /// The ruleset for a run, unless there is no Landlock.
    pub fn for_run(&mut self, request: &Request) -> io::Result<Option<BorrowedFd<'_>>> {
        if !self.is_in_use() {
            return Ok(None);
        }
        let readable = &request.readable;
        if self.latest.readable_paths != *readable {
            std::mem::swap(&mut self.latest, &mut self.previous);
            if self.latest.readable_paths != *readable {
                self.latest = self.prepare(readable);
            }
        }
        let mut writable = Vec::new();
        for path in request.writable_folders() {
            let metadata = path.metadata()?;
            writable.push(FolderIdentity {
                device: metadata.dev(),
                inode: metadata.ino(),
            });
        }
        let mut ruleset = match self.latest.last_ruleset.take() {
            Some(last) if last.writable == writable && last.uses < MOST_USES_OF_A_RULESET => last,
            _ => BuiltRuleset {
                descriptor: self.build(request)?,
                writable,
                uses: 0,
            },
        };
        ruleset.uses += 1;
        Ok(Some(
            self.latest.last_ruleset.insert(ruleset).descriptor.as_fd(),
        ))
    }

    fn build(&self, request: &Request) -> io::Result<OwnedFd> {
        let mut own_grants = Vec::new();
        for path in request.writable_folders() {
            own_grants.push(self.grant(path, self.full_access())?);
        }
        let ruleset = self.ruleset(&own_grants).map_err(io::Error::other)?;
        let descriptor: Option<OwnedFd> = ruleset.into();
        descriptor.ok_or_else(|| io::Error::other("Landlock stopped answering"))
    }

    /// A path that cannot be opened stays shut.
    fn prepare(&self, readable: &PathList) -> Prepared {
        let read_access = AccessFs::from_read(self.version());
        let mut grants = Vec::new();
        for path in readable.iter() {
            if let Ok(grant) = self.grant(path, read_access) {
                grants.push(grant);
            }
        }
        if let Ok(grant) = self.grant(Path::new("/dev/null"), self.full_access()) {
            grants.push(grant);
        }
        Prepared {
            readable_paths: readable.clone(),
            common_grants: grants,
            last_ruleset: None,
        }
    }

    fn grant(&self, path: &Path, mut access: BitFlags<AccessFs>) -> io::Result<Grant> {
        let file = rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        let kind = FileType::from_raw_mode(rustix::fs::fstat(&file)?.st_mode);
        if !kind.is_dir() {
            access &= AccessFs::from_file(self.version());
        }
        Ok(Grant { file, access })
    }

    fn ruleset(&self, own_grants: &[Grant]) -> Result<RulesetCreated, RulesetError> {
        let mut handled = Ruleset::default();
        if self.scopes_signals() {
            handled = handled.scope(Scope::from_all(self.version()))?;
        }
        if !self.guards_files {
            return handled.create();
        }
        let mut ruleset = handled.handle_access(self.full_access())?.create()?;
        for grant in self.latest.common_grants.iter().chain(own_grants) {
            ruleset = ruleset.add_rule(PathBeneath::new(&grant.file, grant.access))?;
        }
        Ok(ruleset)
    }

    fn version(&self) -> ABI {
        ABI::from(self.abi as i32)
    }

    fn full_access(&self) -> BitFlags<AccessFs> {
        AccessFs::from_all(self.version())
    }
}

fn kernel_abi() -> u32 {
    const GET_VERSION: u32 = 1;
    let call = libc::SYS_landlock_create_ruleset;
    // SAFETY: with a null attribute this call only returns a number.
    let version = unsafe { libc::syscall(call, 0usize, 0usize, GET_VERSION) };
    u32::try_from(version).unwrap_or(0)
}
