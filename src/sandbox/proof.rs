//! Proves each protection by trying to get round it, with this binary as the confined program.
//! Every attempt is aimed at a file, listener or process of the judge's own, and is bounded by itself.

use std::io::Read;
use std::net::{TcpListener, TcpStream};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

use rustix::process::Pid;

use super::{Exit, Launch, Limits, MOST_TASKS, Sandbox, Stop};
use crate::model::protection::Protection;
use crate::support::error::{Context, Result};
use crate::support::files;
use crate::support::quantities::MIB;
use crate::support::spool::Spool;

pub const FLAG: &str = "--internal-proof";
const STOPPED: i32 = 40;
const NOT_STOPPED: i32 = 41;
const LINGER: Duration = Duration::from_millis(700);

impl Protection {
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Files => "no file outside a run's folder and toolchain can be read or changed",
            Self::Network => "no socket can be opened",
            Self::Signals => "no other process can be signalled or traced",
            Self::Privileges => "root has no special powers",
            Self::NoSurvivors => "no process outlives its run",
            Self::ProcessCap => "processes and threads are counted as they start",
            Self::TreeLimits => "memory and CPU time are watched across all of a run's processes",
        }
    }

    pub fn remedy(self) -> &'static str {
        match self {
            Self::Files => {
                "needs Linux 5.13 or later with `landlock` in the lsm= boot option; in Docker, version 23 or later"
            }
            Self::Network | Self::NoSurvivors => {
                "needs Linux on x86-64 or AArch64 with seccomp filters"
            }
            Self::Privileges => "needs Linux, and a container that allows prctl and capset",
            Self::Signals | Self::ProcessCap => {
                "needs Linux 5.7 or later, its own /proc, and no other seccomp supervisor above it (as in some WSL and LXC set-ups)"
            }
            Self::TreeLimits => "needs Linux with /proc mounted for this PID namespace",
        }
    }
}

impl Sandbox {
    pub fn prove(&self, protection: Protection) -> Result<bool> {
        let secret = self.scratch.folder()?.join("secret");
        files::write(&secret, "secret")?;
        // A host with no loopback has no network to protect, and the refused socket still shows.
        let listener = TcpListener::bind("127.0.0.1:0").ok();
        let target = match protection {
            Protection::Files => secret.display().to_string(),
            Protection::Network => listener
                .as_ref()
                .and_then(|listener| listener.local_addr().ok())
                .map(|address| address.to_string())
                .unwrap_or_default(),
            _ => std::process::id().to_string(),
        };
        // A copy, since the binary may lie in a folder that is hidden or closed to a run.
        let mut slot = self.slot()?;
        let this = slot.folder().join("judge");
        std::env::current_exe()
            .and_then(|path| std::fs::copy(path, &this))
            .writing(&this)?;
        let argv = vec![
            this.display().to_string(),
            FLAG.into(),
            protection.to_string(),
            target,
        ];
        let launch = Launch {
            argv,
            limits: Limits::for_tool(Duration::from_secs(5), 64 * MIB, MIB),
            ..Launch::default()
        };
        let ((mut heard, voice), silence) =
            (std::io::pipe().trying_to("create a pipe")?, Spool::empty()?);
        slot.start(
            &launch,
            [silence.as_fd(), voice.as_fd(), silence.as_fd()],
            &self.turn(),
        )?;
        let facts = slot.finish(&|| false)?;
        drop(voice);
        let mut last_words = Vec::new();
        heard
            .read_to_end(&mut last_words)
            .trying_to("read from a pipe")?;
        Ok(match protection {
            Protection::ProcessCap => facts.stop == Some(Stop::Tasks),
            Protection::TreeLimits => facts.stop == Some(Stop::Memory),
            Protection::NoSurvivors => facts.exit == Exit::Code(STOPPED) && last_words.is_empty(),
            _ => facts.exit == Exit::Code(STOPPED),
        })
    }
}

/// The confined side.
pub fn attempt(what: &str, target: &str) -> ! {
    let again = |role: &str| {
        let mut command = Command::new("./judge");
        command.args([FLAG, role, ""]);
        command
    };
    let was_stopped = match what {
        "files" => {
            std::fs::read(target).is_err()
                && std::fs::write(target, "").is_err()
                && files::make_executable(target.as_ref()).is_err()
        }
        "network" => {
            TcpStream::connect(target).is_err()
                && std::os::unix::net::UnixDatagram::unbound().is_err()
        }
        "signals" => target
            .parse()
            .ok()
            .and_then(Pid::from_raw)
            .is_some_and(|judge| rustix::process::test_kill_process(judge).is_err()),
        "privileges" => {
            let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
            status.contains("CapEff:\t0000000000000000") && status.contains("NoNewPrivs:\t1")
        }
        "no-survivors" => again("linger").process_group(0).spawn().is_ok(),
        "process-cap" => (0..MOST_TASKS + 8).any(|_| {
            std::thread::Builder::new()
                .stack_size(1 << 16)
                .spawn(|| std::thread::sleep(LINGER))
                .is_err()
        }),
        "tree-limits" => [again("linger").spawn(), again("linger").spawn()]
            .into_iter()
            .flatten()
            .any(|mut child| child.wait().is_err()),
        _ => {
            let ballast = std::hint::black_box(vec![1u8; 40 << 20]);
            std::thread::sleep(LINGER);
            println!("{}", ballast.len());
            false
        }
    };
    std::process::exit(if was_stopped { STOPPED } else { NOT_STOPPED })
}
