//! Builds the Landlock ruleset of a run.

use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, BitFlags, PathBeneath, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope,
};
use rustix::fs::{FileType, OFlags};

use crate::sandbox::backend::Request;

pub const COVERS_TRUNCATION: u32 = 3;
pub const SCOPES_SIGNALS: u32 = 6;
const GET_VERSION: u32 = 1;

pub struct Rules {
    abi: u32,
    /// The paths of the last request, already opened: the next is likely to be the same.
    paths: Vec<PathBuf>,
    opened: Vec<(OwnedFd, BitFlags<AccessFs>)>,
}

impl Rules {
    pub fn new() -> Self {
        // SAFETY: with a null attribute this call only returns a number.
        let kernel = unsafe {
            libc::syscall(
                libc::SYS_landlock_create_ruleset,
                0usize,
                0usize,
                GET_VERSION,
            )
        };
        let wanted = std::env::var("JUDGE_MAX_LANDLOCK_ABI")
            .ok()
            .and_then(|text| text.parse().ok());
        let abi = u32::try_from(kernel)
            .unwrap_or(0)
            .min(wanted.unwrap_or(u32::MAX))
            .min(SCOPES_SIGNALS);
        Self {
            abi,
            paths: Vec::new(),
            opened: Vec::new(),
        }
    }

    /// The Landlock version in use, or 0.
    pub fn abi(&self) -> u32 {
        self.abi
    }

    pub fn build(&mut self, request: &Request) -> io::Result<Option<OwnedFd>> {
        if self.abi == 0 {
            return Ok(None);
        }
        let abi = ABI::from(self.abi as i32);
        let open = |path: &Path, access: BitFlags<AccessFs>| {
            let file = rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, 0.into())?;
            let is_folder = FileType::from_raw_mode(rustix::fs::fstat(&file)?.st_mode).is_dir();
            io::Result::Ok((
                file,
                if is_folder {
                    access
                } else {
                    access & AccessFs::from_file(abi)
                },
            ))
        };
        let (reading, everything) = (AccessFs::from_read(abi), AccessFs::from_all(abi));
        if self.paths != request.launch.readable {
            self.paths.clone_from(&request.launch.readable);
            self.opened = self
                .paths
                .iter()
                .filter_map(|path| open(path, reading).ok())
                .collect();
            self.opened.extend(open(Path::new("/dev/null"), everything));
        }
        let writable = request.launch.writable.iter().chain([&request.folder]);
        let writable: Vec<_> = writable
            .map(|path| open(path, everything))
            .collect::<Result<_, _>>()?;
        let build = || {
            let mut ruleset = Ruleset::default().handle_access(everything)?;
            if self.abi >= SCOPES_SIGNALS {
                ruleset = ruleset.scope(Scope::from_all(abi))?;
            }
            let mut rules = self
                .opened
                .iter()
                .chain(&writable)
                .map(|(file, access)| PathBeneath::new(file, *access));
            rules.try_fold(ruleset.create()?, |ruleset, rule| ruleset.add_rule(rule))
        };
        let ruleset: Option<OwnedFd> = build().map_err(io::Error::other)?.into();
        ruleset
            .map(Some)
            .ok_or_else(|| io::Error::other("Landlock stopped answering"))
    }
}
