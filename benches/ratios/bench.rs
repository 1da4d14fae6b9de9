//! A folder to measure in, and ways to time things.
#![allow(unsafe_code)]

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

pub struct Bench(tempfile::TempDir);

pub struct Run {
    pub seconds: f64,
    /// Of the largest process, the judge or any below it.
    pub peak_mib: f64,
}

impl Bench {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    /// Cargo's library path would slow every program that inherits it, and so flatter the judge.
    fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env_remove("LD_LIBRARY_PATH")
            .env("XDG_CACHE_HOME", self.path("cache"))
            .env("LC_ALL", "C");
        command.current_dir(self.0.path()).stdout(Stdio::null());
        command
    }

    /// The command must succeed.
    pub fn run(&self, line: &str) -> Run {
        let words = shlex::split(line).unwrap();
        let mut command = self.command(if words[0] == "judge" {
            env!("CARGO_BIN_EXE_judge")
        } else {
            &words[0]
        });
        command
            .args(&words[1..])
            .stdin(Stdio::null())
            .stderr(File::create(self.path("stderr")).unwrap());
        let started = Instant::now();
        let (child, mut status) = (command.spawn().unwrap(), 0);
        // SAFETY: all zeros is a valid `rusage`, and the call only writes to it and to `status`.
        let usage = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            libc::wait4(child.id() as i32, &mut status, 0, &mut usage);
            usage
        };
        let seconds = started.elapsed().as_secs_f64();
        assert_eq!(
            status,
            0,
            "{line}: {}",
            fs::read_to_string(self.path("stderr")).unwrap()
        );
        Run {
            seconds,
            peak_mib: usage.ru_maxrss as f64 / 1024.0,
        }
    }

    /// The bare loop: start a program on an input and wait for it, and nothing else.
    pub fn spawn_loop(&self, program: &str, input: &str, times: usize) -> f64 {
        let mut command = Command::new(self.path(program));
        command.env_clear().stdout(Stdio::null());
        let started = Instant::now();
        for _ in 0..times {
            assert!(
                command
                    .stdin(File::open(self.path(input)).unwrap())
                    .status()
                    .unwrap()
                    .success()
            );
        }
        started.elapsed().as_secs_f64()
    }
}

/// Takes the measurements in turn, so that a slow spell hits all alike. A first round warms the caches.
pub fn medians<const N: usize>(rounds: usize, measurements: [&dyn Fn() -> f64; N]) -> [f64; N] {
    let all: Vec<[f64; N]> = (0..=rounds)
        .map(|_| measurements.map(|measure| measure()))
        .collect();
    std::array::from_fn(|index| {
        let mut samples: Vec<f64> = all[1..].iter().map(|round| round[index]).collect();
        samples.sort_by(f64::total_cmp);
        samples[rounds / 2]
    })
}

/// The longer of the times that the two halves report.
pub fn in_two_threads(half: impl Fn(usize) -> f64 + Sync) -> f64 {
    std::thread::scope(|scope| {
        let other = scope.spawn(|| half(1));
        half(0).max(other.join().unwrap())
    })
}
