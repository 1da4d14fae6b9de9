//! A folder of a test's own, and the means to run `judge` in it.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");
pub const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

/// A+B, in the cheapest language to build and start.
pub const SUM_SH: &str = "#!/bin/sh\nread a b\necho $((a + b))\n";

/// Ends the test with a note if one of these programs is absent. In CI that is a failure.
macro_rules! needs {
    ($($program:expr),+) => {
        if !($(crate::world::is_installed($program))&&+) {
            return;
        }
    };
}

pub fn is_installed(program: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path).any(|folder| folder.join(program).is_file())
        || skip(&format!("`{program}` is not installed"))
}

const NOBODY: u32 = 65534;

pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

/// A C program with the usual headers and this body.
pub fn c_main(body: &str) -> String {
    let headers =
        "fcntl pthread signal stdio stdlib string sys/mman sys/prctl sys/stat sys/wait time unistd";
    let includes: String = headers
        .split(' ')
        .map(|header| format!("#include <{header}.h>\n"))
        .collect();
    let helpers = "static void spin(double seconds) { while (clock() < seconds * CLOCKS_PER_SEC); }\n\
        static void fill(long mib) { volatile char *p = malloc(mib << 20); for (long i = 0; i < mib << 20; i += 4096) p[i] = 1; }\n\
        static void *nap(void *none) { sleep(5); return none; }\n";
    format!("#define _GNU_SOURCE\n{includes}{helpers}int main(void) {{ {body} }}\n")
}

/// The same cases on every run.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1505);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}

/// Says that the running test is skipped, and gives false.
pub fn skip(reason: &str) -> bool {
    assert!(
        std::env::var_os("CI").is_none(),
        "no test may be skipped in CI, but {reason}"
    );
    // Written directly, since the harness hides what a passing test prints.
    let note = format!(
        "skipped {}: {reason}\n",
        std::thread::current().name().unwrap_or_default()
    );
    std::io::Write::write_all(&mut std::io::stderr(), note.as_bytes()).unwrap();
    false
}

pub struct World {
    root: TempDir,
    /// Set where root runs the test, but a plain user is to run `judge`.
    is_demoted: bool,
}

impl World {
    pub fn new() -> Self {
        Self::under(&std::env::temp_dir())
    }

    pub fn under(parent: &Path) -> Self {
        Self {
            root: tempfile::Builder::new()
                .prefix("judge-test-")
                .tempdir_in(parent)
                .unwrap(),
            is_demoted: false,
        }
    }

    /// The world of `with_sum` twice: as root and as a plain user.
    pub fn of_each_user() -> Vec<Self> {
        let as_plain_user = (is_root()
            || skip("only the plain user's half ran; the other needs root"))
        .then(|| {
            let world = Self::with_sum();
            // The build folder may be closed to that user.
            Ran::of(world.command("cp").args([JUDGE, "judge"])).exits(0);
            Self {
                is_demoted: true,
                ..world
            }
        });
        [Self::with_sum()]
            .into_iter()
            .chain(as_plain_user)
            .collect()
    }

    pub fn binary(&self) -> PathBuf {
        if self.is_demoted {
            self.path("judge")
        } else {
            JUDGE.into()
        }
    }

    /// With the problem A+B in `sum/`: one test, 1 s, 256 MiB.
    pub fn with_sum() -> Self {
        let world = Self::new();
        world.file("sum/problem.toml", "time_limit = \"1s\"\n");
        world
            .file("sum/tests/1.in", "1 2\n")
            .file("sum/tests/1.ans", "3\n");
        world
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

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Any program, set up to run here. All tests share one cache.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.root.path()).stdin(Stdio::null());
        command.env(
            "XDG_CACHE_HOME",
            Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"),
        );
        for variable in [
            "GITHUB_ACTIONS",
            "GITHUB_STEP_SUMMARY",
            "CLICOLOR_FORCE",
            "NO_COLOR",
        ] {
            command.env_remove(variable);
        }
        if self.is_demoted {
            // The user owns every file, so that only the sandbox can be what denies them.
            Ran::of(
                Command::new("chown")
                    .args(["-R", &format!("{NOBODY}:{NOBODY}")])
                    .arg(self.root.path()),
            )
            .exits(0);
            command
                .uid(NOBODY)
                .gid(NOBODY)
                .env("PATH", "/usr/bin:/bin")
                .env("HOME", self.path("home"));
            command.env("XDG_CACHE_HOME", self.path("cache"));
        }
        command
    }

    /// `arguments` are split as a shell would.
    pub fn judge_command(&self, arguments: &str) -> Command {
        let mut command = self.command(self.binary());
        command.args(shlex::split(arguments).unwrap());
        command
    }

    pub fn judge(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.judge_command(arguments))
    }

    /// The first result of `judge run ARGUMENTS`.
    pub fn result(&self, arguments: &str) -> Value {
        self.judge(&format!("run {arguments} --json -")).json()["results"][0].take()
    }

    /// Writes `code` to `name`, judges it on `sum`, and checks the verdict. Gives all that was printed.
    #[track_caller]
    pub fn expect(&self, verdict: &str, name: &str, code: impl AsRef<[u8]>, options: &str) -> Ran {
        let ran = self.file(name, code).judge(&format!(
            "run sum {} {options} --json -",
            shlex::try_quote(name).unwrap()
        ));
        assert_eq!(ran.verdicts(), [verdict], "{ran}");
        ran
    }
}

pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).expect("the output is UTF-8");
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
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

    /// On either stream.
    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "`{text}` is missing from {self}"
        );
        self
    }

    #[track_caller]
    pub fn never_says(&self, text: &str) -> &Self {
        assert!(
            !self.stdout.contains(text) && !self.stderr.contains(text),
            "`{text}` is in {self}"
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self}"))
    }

    #[track_caller]
    pub fn verdicts(&self) -> Vec<String> {
        column(&self.json()["results"], "verdict")
    }
}

impl std::fmt::Display for Ran {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "exit {:?}\n--- stdout\n{:.6000}\n--- stderr\n{:.6000}",
            self.code, self.stdout, self.stderr
        )
    }
}

/// One field of each object in an array, as text.
#[track_caller]
pub fn column(rows: &Value, field: &str) -> Vec<String> {
    let text = |row: &Value| {
        row[field]
            .as_str()
            .map_or_else(|| row[field].to_string(), String::from)
    };
    rows.as_array()
        .expect("an array")
        .iter()
        .map(text)
        .collect()
}
