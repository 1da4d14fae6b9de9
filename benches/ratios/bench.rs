//! A folder to measure in, and the means to time commands in it.
#![allow(unsafe_code)]

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use tempfile::TempDir;

use crate::table::Table;

/// What one command took.
#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    /// Of the largest process, the judge or any below it. It is known only for whole commands.
    pub peak_mib: Option<f64>,
}

impl Cost {
    pub fn of_time(seconds: f64) -> Self {
        Self {
            seconds,
            peak_mib: None,
        }
    }

    pub fn peak_mib(&self) -> f64 {
        self.peak_mib.expect("the memory was measured")
    }
}

/// A `judge` binary to measure.
pub struct Judge {
    binary: PathBuf,
    /// Each binary has a cache of its own, so that none gains from another's work.
    cache_folder: &'static str,
}

pub struct Judges {
    pub this_build: Judge,
    /// The binary that `JUDGE_BASELINE` names.
    pub other_build: Option<Judge>,
    _copies: TempDir,
}

impl Judges {
    pub fn from_environment() -> Self {
        // How a binary lies in the page cache changes its resident size, so both are fresh copies.
        let copies = tempfile::tempdir().unwrap();
        let copy_of = |binary: &OsStr, name: &str| {
            let copy = copies.path().join(name);
            fs::copy(binary, &copy).unwrap_or_else(|error| panic!("{binary:?}: {error}"));
            copy
        };
        let this_build = Judge {
            binary: copy_of(env!("CARGO_BIN_EXE_judge").as_ref(), "judge"),
            cache_folder: "cache",
        };
        let other_path = std::env::var_os("JUDGE_BASELINE").filter(|path| !path.is_empty());
        let other_build = other_path.map(|path| Judge {
            binary: copy_of(&path, "other-judge"),
            cache_folder: "other-cache",
        });
        Self {
            this_build,
            other_build,
            _copies: copies,
        }
    }
}

/// What a row of the benchmark works with.
pub struct Bench<'a> {
    folder: TempDir,
    pub judges: &'a Judges,
    pub table: &'a Table,
}

impl<'a> Bench<'a> {
    pub fn new(judges: &'a Judges, table: &'a Table) -> Self {
        Self {
            folder: tempfile::tempdir().unwrap(),
            judges,
            table,
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn command(&self, program: impl AsRef<OsStr>, cache_folder: &str) -> Command {
        let mut command = Command::new(program);
        // Cargo's library path would slow every program that inherits it, and so flatter the judge.
        command.env_remove("LD_LIBRARY_PATH");
        command.env("XDG_CACHE_HOME", self.path(cache_folder));
        command.env("LC_ALL", "C");
        command.current_dir(self.folder.path());
        command
    }

    /// Runs a program other than `judge`. The line is split as a shell would.
    pub fn run(&self, line: &str) -> Cost {
        let words = shlex::split(line).unwrap();
        let mut command = self.command(&words[0], "cache");
        self.measure(command.args(&words[1..]))
    }

    pub fn judge_command(&self, judge: &Judge, arguments: &str) -> Command {
        let mut command = self.command(&judge.binary, judge.cache_folder);
        command.args(shlex::split(arguments).unwrap());
        command
    }

    pub fn judge(&self, judge: &Judge, arguments: &str) -> Cost {
        self.measure(&mut self.judge_command(judge, arguments))
    }

    /// Writes a built-in problem's tests with `judge gen`.
    pub fn generate(&self, arguments: &str) {
        self.judge(&self.judges.this_build, &format!("gen {arguments}"));
    }

    /// The command must succeed.
    fn measure(&self, command: &mut Command) -> Cost {
        command.stdin(Stdio::null()).stdout(Stdio::null());
        command.stderr(File::create(self.path("stderr")).unwrap());
        let started = Instant::now();
        let ending = wait_for(command.spawn().unwrap());
        let seconds = started.elapsed().as_secs_f64();
        if ending.status != 0 {
            let stderr = fs::read_to_string(self.path("stderr")).unwrap();
            panic!("{command:?} failed: {stderr}");
        }
        Cost {
            seconds,
            peak_mib: Some(ending.peak_kib as f64 / 1024.0),
        }
    }

    /// The bare loop: start a program on an input and wait for it, and nothing else.
    pub fn spawn_loop(&self, program: &str, input: &str, times: usize) -> Cost {
        self.spawn_loop_with(program, None, input, times)
    }

    /// The same for an interpreter, which is given a script.
    pub fn spawn_loop_with(
        &self,
        program: &str,
        script: Option<&str>,
        input: &str,
        times: usize,
    ) -> Cost {
        let mut command = Command::new(self.path(program));
        command.args(script.map(|name| self.path(name)));
        command.env_clear().stdout(Stdio::null());
        let started = Instant::now();
        for _ in 0..times {
            command.stdin(File::open(self.path(input)).unwrap());
            assert!(command.status().unwrap().success());
        }
        Cost::of_time(started.elapsed().as_secs_f64())
    }
}

struct Ending {
    status: i32,
    peak_kib: libc::c_long,
}

/// `Child::wait` would drop the memory that the child used.
fn wait_for(child: Child) -> Ending {
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`, and the call only writes to it and to `status`.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::wait4(child.id() as i32, &mut status, 0, &mut usage);
        usage
    };
    Ending {
        status,
        peak_kib: usage.ru_maxrss,
    }
}

/// Does half 0 and half 1 of some work at once, and gives the longer of their times.
pub fn in_two_threads(seconds_of_half: impl Fn(usize) -> f64 + Sync) -> Cost {
    std::thread::scope(|scope| {
        let other_thread = scope.spawn(|| seconds_of_half(1));
        let first = seconds_of_half(0);
        let second = other_thread.join().unwrap();
        Cost::of_time(first.max(second))
    })
}
