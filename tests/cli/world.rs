//! A folder of a test's own, and the means to run `judge` in it.

use std::ffi::OsStr;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::{env, fmt, fs};

use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;
use tempfile::TempDir;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");
pub const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

/// A+B, in the cheapest language to build and start.
pub const SUM_SH: &str = "#!/bin/sh\nread a b\necho $((a + b))\n";

/// The user and group id of `nobody`.
const NOBODY: u32 = 65534;

/// These change what `judge` prints, so no test inherits them.
const OUTPUT_VARIABLES: [&str; 4] = [
    "GITHUB_ACTIONS",
    "GITHUB_STEP_SUMMARY",
    "CLICOLOR_FORCE",
    "NO_COLOR",
];

const C_PRELUDE: &str = r"#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static void spin(double seconds) {
    while (clock() < seconds * CLOCKS_PER_SEC);
}

static void fill(long mib) {
    volatile char *p = malloc(mib << 20);
    for (long i = 0; i < mib << 20; i += 4096) p[i] = 1;
}

static void *nap(void *none) {
    sleep(5);
    return none;
}
";

/// Ends the test with a note if one of these programs is absent. In CI that is a failure.
macro_rules! needs {
    ($($program:expr),+) => {
        if !($(crate::world::is_installed($program))&&+) {
            return;
        }
    };
}

/// Whether the program is on the PATH. If it is not, the test is noted as skipped.
pub fn is_installed(program: &str) -> bool {
    let path = env::var_os("PATH").unwrap_or_default();
    if env::split_paths(&path).any(|folder| folder.join(program).is_file()) {
        return true;
    }
    skip(&format!("`{program}` is not installed"))
}

/// Ends the test with a note on a host where the sandbox cannot keep a run from files.
macro_rules! needs_landlock {
    () => {
        if !crate::world::has_landlock() {
            return;
        }
    };
}

/// If the kernel has none, the test is noted as skipped.
pub fn has_landlock() -> bool {
    #[cfg(target_os = "linux")]
    {
        use landlock::{AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr};
        let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
        if strict.handle_access(AccessFs::ReadFile).is_ok() {
            return true;
        }
    }
    skip("this host has no Landlock")
}

pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

/// Whether root runs the test. If not, the test is noted as skipped for this reason.
pub fn is_root_or_skip(reason: &str) -> bool {
    if is_root() {
        return true;
    }
    skip(reason)
}

/// Says that the running test is skipped, and gives false.
pub fn skip(reason: &str) -> bool {
    assert!(
        env::var_os("CI").is_none(),
        "no test may be skipped in CI, but {reason}"
    );
    let thread = std::thread::current();
    let note = format!("skipped {}: {reason}\n", thread.name().unwrap_or_default());
    // The harness hides what a passing test prints with `eprintln!`.
    std::io::stderr().write_all(note.as_bytes()).unwrap();
    false
}

/// A C program with this body, which may call `spin(seconds)`, `fill(mib)` and `nap`.
pub fn c_main(body: &str) -> String {
    format!("{C_PRELUDE}\nint main(void) {{ {body} }}\n")
}

/// Makes a property test try the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1505),
        failure_persistence: None,
        ..Config::default()
    }
}

/// The text of a file of this repository.
#[track_caller]
pub fn project_file(name: &str) -> String {
    match fs::read_to_string(Path::new(PROJECT).join(name)) {
        Ok(text) => text,
        Err(error) => panic!("{name}: {error}"),
    }
}

/// Starts a command and throws away what it prints.
pub fn spawn_quietly(command: &mut Command) -> Child {
    command.stdout(Stdio::null()).stderr(Stdio::null());
    command.spawn().unwrap()
}

pub struct World {
    root: TempDir,
    /// Set where root runs the test, but a plain user is to run `judge`.
    is_demoted: bool,
}

impl World {
    pub fn new() -> Self {
        Self::under(&env::temp_dir())
    }

    pub fn under(parent: &Path) -> Self {
        let root = TempDir::with_prefix_in("judge-test-", parent).unwrap();
        Self {
            root,
            is_demoted: false,
        }
    }

    /// With the problem A+B in `sum/`: one test, 1 s, 256 MiB.
    pub fn with_sum() -> Self {
        let world = Self::new();
        world.file("sum/problem.toml", "time_limit = \"1s\"\n");
        world.test("sum/tests/1", "1 2\n", "3\n");
        world
    }

    /// The world of `with_sum` twice: as root and as a plain user.
    pub fn of_each_user() -> Vec<Self> {
        let mut worlds = vec![Self::with_sum()];
        if is_root_or_skip("only the plain user's half ran; the other needs root") {
            let mut world = Self::with_sum();
            // The build folder may be closed to that user.
            world.run("cp", &[JUDGE, "judge"]).exits(0);
            world.is_demoted = true;
            worlds.push(world);
        }
        worlds
    }

    pub fn runs_as_root(&self) -> bool {
        is_root() && !self.is_demoted
    }

    pub fn binary(&self) -> PathBuf {
        if self.is_demoted {
            self.path("judge")
        } else {
            JUDGE.into()
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    /// Writes a file and the folders above it. One that starts with `#!` is made executable.
    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, &content).unwrap();
        if content.as_ref().starts_with(b"#!") {
            fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
        }
        self
    }

    /// Writes `NAME.in` and `NAME.ans`.
    pub fn test(&self, name: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) {
        self.file(&format!("{name}.in"), input);
        self.file(&format!("{name}.ans"), answer);
    }

    /// Gives the problem of `with_sum` this many tests, all alike.
    pub fn repeat_sum_test(&self, count: usize) {
        for number in 2..=count {
            self.test(&format!("sum/tests/{number}"), "1 2\n", "3\n");
        }
    }

    /// Copies a folder of this repository here.
    pub fn copy_from_project(&self, folder: &str, destination: &str) {
        let source = format!("{PROJECT}/{folder}");
        self.run("cp", &["-R", &source, destination]).exits(0);
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn read_bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn read_json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// The files and folders directly in a folder.
    pub fn entries(&self, folder: &str) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        entries.map(|entry| entry.unwrap().path()).collect()
    }

    /// Any program, set up to run here. All tests share one cache.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let shared_cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache");
        let mut command = Command::new(program);
        command.current_dir(self.root.path());
        command.stdin(Stdio::null());
        command.env("XDG_CACHE_HOME", shared_cache);
        for variable in OUTPUT_VARIABLES {
            command.env_remove(variable);
        }
        if self.is_demoted {
            self.demote(&mut command);
        }
        command
    }

    fn demote(&self, command: &mut Command) {
        // The user owns every file, so that only the sandbox can be what denies them.
        let mut chown = Command::new("chown");
        chown.args(["-R", &format!("{NOBODY}:{NOBODY}")]);
        chown.arg(self.root.path());
        Ran::of(&mut chown).exits(0);

        command.uid(NOBODY).gid(NOBODY);
        command.env("PATH", "/usr/bin:/bin");
        command.env("HOME", self.path("home"));
        command.env("XDG_CACHE_HOME", self.path("cache"));
    }

    /// Runs any program here.
    pub fn run(&self, program: &str, arguments: &[&str]) -> Ran {
        Ran::of(self.command(program).args(arguments))
    }

    /// `arguments` are split as a shell would.
    pub fn judge_command(&self, arguments: &str) -> Command {
        let mut command = self.command(self.binary());
        command.args(shlex::split(arguments).unwrap());
        command
    }

    /// Like `judge_command`, but the cache is this world's `cache/`.
    pub fn judge_command_with_own_cache(&self, arguments: &str) -> Command {
        let mut command = self.judge_command(arguments);
        command.env("XDG_CACHE_HOME", self.path("cache"));
        command
    }

    /// Runs `judge` with one protection of the sandbox left out.
    pub fn judge_without(&self, protection: &str, arguments: &str) -> Ran {
        Ran::of(
            self.judge_command(arguments)
                .env("JUDGE_WITHOUT_PROTECTION", protection),
        )
    }

    /// Like `judge_command`, but started by another command, such as `taskset -c 0`.
    pub fn judge_command_under(&self, wrapper: &[&str], arguments: &str) -> Command {
        let mut command = self.command(wrapper[0]);
        command.args(&wrapper[1..]);
        command.arg(self.binary());
        command.args(shlex::split(arguments).unwrap());
        command
    }

    pub fn judge(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.judge_command(arguments))
    }

    pub fn judge_with_own_cache(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.judge_command_with_own_cache(arguments))
    }

    /// Runs `judge` from another folder: one of this world's, or an absolute path.
    pub fn judge_from(&self, folder: &str, arguments: &str) -> Ran {
        Ran::of(self.judge_command(arguments).current_dir(self.path(folder)))
    }

    /// The first result of `judge run ARGUMENTS`.
    pub fn result(&self, arguments: &str) -> Value {
        let ran = self.judge(&format!("run {arguments} --json -"));
        ran.first_result()
    }

    /// Writes `code` to `name`, judges it on `sum`, and checks the verdict.
    #[track_caller]
    pub fn expect(&self, verdict: &str, name: &str, code: impl AsRef<[u8]>, options: &str) -> Ran {
        self.file(name, code);
        let quoted_name = shlex::try_quote(name).unwrap();
        let ran = self.judge(&format!("run sum {quoted_name} {options} --json -"));
        assert_eq!(ran.verdicts(), [verdict], "{ran}");
        ran
    }
}

/// How a command ended, and all that it printed.
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        Self {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).expect("the output is UTF-8"),
            stderr: String::from_utf8(output.stderr).expect("the output is UTF-8"),
        }
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, Some(code), "{self}");
        self
    }

    /// Asserts that the text is on either stream.
    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(self.has_said(text), "`{text}` is missing from {self}");
        self
    }

    #[track_caller]
    pub fn never_says(&self, text: &str) -> &Self {
        assert!(!self.has_said(text), "`{text}` is in {self}");
        self
    }

    fn has_said(&self, text: &str) -> bool {
        self.stdout.contains(text) || self.stderr.contains(text)
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self}"))
    }

    #[track_caller]
    pub fn first_result(&self) -> Value {
        self.json()["results"][0].take()
    }

    #[track_caller]
    pub fn verdicts(&self) -> Vec<String> {
        column(&self.json()["results"], "verdict")
    }
}

impl fmt::Display for Ran {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "exit {:?}", self.code)?;
        writeln!(f, "--- stdout\n{:.6000}", self.stdout)?;
        write!(f, "--- stderr\n{:.6000}", self.stderr)
    }
}

/// The items of a JSON array.
#[track_caller]
pub fn items(array: &Value) -> &[Value] {
    array.as_array().expect("an array")
}

/// One field of each object in an array, as text.
#[track_caller]
pub fn column(rows: &Value, field: &str) -> Vec<String> {
    items(rows).iter().map(|row| as_text(&row[field])).collect()
}

/// A JSON string without its quotes, or any other value as JSON.
pub fn as_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// The text as Windows saves "Unicode": little-endian UTF-16, after a byte order mark.
pub fn utf16(text: &str) -> Vec<u8> {
    let marked = format!("\u{feff}{text}");
    marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
}
