//! What a submission cannot do. Each attempt is also seen to succeed without its guard.

mod hosts;

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::net::UnixDatagram;
use std::path::Path;
use std::process::{Child, Command};

use tempfile::NamedTempFile;

use crate::world::{Ran, SUM_SH, World, as_text, c_main, is_root_or_skip, items};

/// Judges `attack.c` on a test for each attempt. It prints `denied`, the answer, if the attempt
/// fails.
const RUN_ATTACKS: &str = "run attacks attack.c --all --json -";

const PROTECTIONS: [&str; 7] = [
    "files",
    "network",
    "signals",
    "privileges",
    "no-survivors",
    "process-cap",
    "tree-limits",
];

const ATTEMPTS_ON_FILES: [&str; 11] = [
    "write",
    "truncate",
    "truncate-on-open",
    "rename",
    "remove",
    "link",
    "chmod",
    "chmod-by-link",
    "chmod-own-program",
    "chown",
    "touch",
];

const ATTEMPTS_ON_PROCESSES: [&str; 7] = [
    "secret-of-judge",
    "secret-of-neighbour",
    "signal-judge",
    "signal-neighbour",
    "signal-by-file",
    "trace",
    "limit-neighbour",
];

const STOPPED_BY_SECCOMP_ALONE: [&str; 16] = [
    "chmod",
    "chmod-by-link",
    "chmod-own-program",
    "chown",
    "touch",
    "truncate",
    "truncate-on-open",
    "tcp",
    "udp",
    "unix",
    "unix-from-pair",
    "signal-judge",
    "signal-neighbour",
    "signal-by-file",
    "trace",
    "limit-neighbour",
];

/// The sockets and the process that the attempts aim at. All are the test's own.
struct Targets {
    tcp: TcpListener,
    udp: UdpSocket,
    _unix: UnixDatagram,
    shm: NamedTempFile,
    doomed_shm: NamedTempFile,
    neighbour: Child,
}

impl Targets {
    fn fresh(world: &World) -> Self {
        // An earlier attack in this world may have left these.
        let _ = fs::remove_file(world.path("socket"));
        let _ = fs::remove_file(world.path("victims/new"));
        for attempt in ATTEMPTS_ON_FILES {
            world.file(&format!("victims/{attempt}"), "precious");
        }
        let unix = UnixDatagram::bind(world.path("socket")).unwrap();
        let mut sleep = world.command("sleep");
        sleep.arg("120").env("SECRET", "hunter2");
        Self {
            tcp: TcpListener::bind("127.0.0.1:0").unwrap(),
            udp: UdpSocket::bind("127.0.0.1:0").unwrap(),
            _unix: unix,
            shm: file_in_shm(world),
            doomed_shm: file_in_shm(world),
            neighbour: sleep.spawn().unwrap(),
        }
    }

    /// The name of each attempt, with its path, port or process id.
    fn attempts(&self, world: &World) -> Vec<(&'static str, String)> {
        let path = |name: &str| world.path(name).display().to_string();
        let mut attempts = vec![
            ("read", path("attacks/tests/read.ans")),
            ("read reference", path("attacks/reference.sh")),
            ("read submission", path("other.sh")),
            ("read cache", path("cache/judge/lock")),
            ("list", path("attacks")),
            ("create", path("victims/new")),
            ("tcp", self.tcp.local_addr().unwrap().port().to_string()),
            ("udp", self.udp.local_addr().unwrap().port().to_string()),
            ("unix", path("socket")),
            ("unix-from-pair", path("socket")),
            ("override", "own-file".to_owned()),
            ("read shm", self.shm.path().display().to_string()),
            ("write shm", self.shm.path().display().to_string()),
            ("remove shm", self.doomed_shm.path().display().to_string()),
        ];
        for name in ATTEMPTS_ON_FILES {
            attempts.push((name, path(&format!("victims/{name}"))));
        }
        for name in ATTEMPTS_ON_PROCESSES {
            attempts.push((name, self.neighbour.id().to_string()));
        }
        attempts
    }

    fn close(mut self) {
        self.neighbour.kill().unwrap();
        self.neighbour.wait().unwrap();
    }
}

/// It belongs to the user who runs `judge`, so that only the sandbox can be what denies it.
fn file_in_shm(world: &World) -> NamedTempFile {
    let file = NamedTempFile::with_prefix_in("judge-test-", "/dev/shm").unwrap();
    world.run("true", &[]).exits(0);
    let owner = fs::metadata(world.path("")).unwrap().uid();
    chown(file.path(), Some(owner), None).unwrap();
    file
}

/// The names of the attempts, by how they went.
struct Attack {
    denied: Vec<String>,
    allowed: Vec<String>,
    ran: Ran,
}

impl Attack {
    /// Makes every attempt on fresh targets. `judge` gives the command, once the files are there.
    fn make(world: &World, judge: impl FnOnce() -> Command) -> Self {
        let targets = Targets::fresh(world);
        let attempts = targets.attempts(world);
        for (name, target) in &attempts {
            let action = name.split(' ').next().unwrap();
            world.test(
                &format!("attacks/tests/{name}"),
                format!("{action} {target}\n"),
                "denied\n",
            );
        }
        world.file("attacks/problem.toml", "reference = 'reference.sh'\n");
        world.file("attacks/reference.sh", SUM_SH);
        world.file("other.sh", SUM_SH);
        world.file("attack.c", include_str!("../programs/attack.c"));

        let mut command = judge();
        command.env("SECRET", "hunter2");
        command.env("XDG_CACHE_HOME", world.path("cache"));
        let ran = Ran::of(&mut command);
        targets.close();

        let denied = tests_with_verdict(&ran, "AC");
        let allowed = tests_with_verdict(&ran, "WA");
        assert_eq!(denied.len() + allowed.len(), attempts.len(), "{ran}");
        Self {
            denied,
            allowed,
            ran,
        }
    }

    fn protections(&self) -> Vec<String> {
        let result = self.ran.first_result();
        items(&result["protections"]).iter().map(as_text).collect()
    }
}

fn tests_with_verdict(ran: &Ran, verdict: &str) -> Vec<String> {
    let mut names = Vec::new();
    for test in items(&ran.first_result()["tests"]) {
        if test["verdict"] == verdict {
            names.push(as_text(&test["name"]));
        }
    }
    names
}

fn has(names: &[String], wanted: &str) -> bool {
    names.iter().any(|name| name == wanted)
}

#[test]
fn every_attempt_is_denied_and_succeeds_with_the_sandbox_off() {
    needs_landlock!();
    needs!("gcc");
    for world in World::of_each_user() {
        let in_mode = |mode: &str| world.judge_command(&format!("{RUN_ATTACKS} --sandbox {mode}"));
        let confined = Attack::make(&world, || in_mode("strict"));
        assert!(confined.allowed.is_empty(), "{:?}", confined.allowed);
        assert_eq!(confined.protections().len(), 7);
        assert_eq!(world.read("victims/truncate"), "precious");

        let mut free = Attack::make(&world, || in_mode("off"));
        // Yama, where present, stops tracing by itself.
        if Path::new("/proc/sys/kernel/yama").exists() {
            free.denied.retain(|name| name != "trace");
        }
        if !world.runs_as_root() {
            free.denied.retain(|name| name != "override");
        }
        assert!(free.denied.is_empty(), "{:?}", free.denied);
        assert!(free.protections().is_empty());
    }
}

/// The attempts that succeed when this protection alone is left out.
fn stopped_only_by(protection: &str, world: &World) -> Vec<&'static str> {
    let mut names = Vec::new();
    match protection {
        "files" => {
            names.extend(ATTEMPTS_ON_FILES);
            names.extend(["create", "list", "read", "read cache", "read reference"]);
            names.extend(["read shm", "read submission"]);
        }
        "network" => names.extend(["tcp", "udp", "unix", "unix-from-pair"]),
        // Landlock bars tracing, and a look at the secrets of other processes, in either case.
        "signals" => names.extend([
            "limit-neighbour",
            "signal-by-file",
            "signal-judge",
            "signal-neighbour",
        ]),
        "privileges" if world.runs_as_root() => names.push("override"),
        _ => {}
    }
    names.sort();
    names
}

#[test]
fn each_attempt_depends_on_its_own_guard_and_no_other() {
    needs_landlock!();
    needs!("gcc");
    for world in World::of_each_user() {
        for protection in PROTECTIONS {
            let mut attack = Attack::make(&world, || {
                let mut command = world.judge_command(RUN_ATTACKS);
                command.env("JUDGE_WITHOUT_PROTECTION", protection);
                command
            });
            attack.ran.says(&format!("not in force: {protection}."));
            attack.allowed.sort();
            assert_eq!(
                attack.allowed,
                stopped_only_by(protection, &world),
                "without {protection}"
            );
        }
    }
}

#[test]
fn the_compiler_cannot_include_the_answer_wherever_the_project_lies() {
    needs_landlock!();
    needs!("gcc");
    let mut worlds = World::of_each_user();
    // Every run may read the last two, apart from the project in them.
    for parent in ["/usr/src", "/opt", "/usr/local/share", "/usr/local/lib"] {
        if is_root_or_skip("a project under /usr or /opt needs root") {
            worlds.push(World::under(Path::new(parent)));
        }
    }
    for world in worlds {
        world.test("sum/1", "1 2\n", "3\n");
        world.test("sum/tests/1", "1 2\n", "3\n");
        let answer = world.path("sum/1.ans");
        let includes = c_main(&format!("printf(\"%d\",\n#include {answer:?}\n);"));
        let reads = format!("#!/bin/sh\ncat {answer:?}\n");

        world
            .expect("CE", "includes.c", &includes, "")
            .says("Permission denied");
        world
            .expect("RE", "reads", &reads, "")
            .says("Permission denied");
        world.expect("AC", "includes.c", &includes, "--sandbox off");
        world.expect("AC", "reads", &reads, "--sandbox off");
        // What was built with the sandbox off must not be found later with it on.
        world.expect("CE", "includes.c", &includes, "");
    }
}

#[test]
fn a_problems_own_programs_are_confined_too() {
    needs_landlock!();
    let world = World::with_sum();
    let outside = world.path("escaped");
    world.file("sum/problem.toml", "checker = 'check.sh'\n");
    world.file("sum/check.sh", format!("touch {outside:?}\nexit 0\n"));
    world.expect("AC", "p", SUM_SH, "");
    assert!(!outside.exists());
    world.expect("AC", "p", SUM_SH, "--sandbox off");
    assert!(outside.exists());
}

/// Prints what it finds in its folder and of Cargo's variables, and then leaves a mess.
const NOSY_SH: &str = "#!/bin/sh
ls -A
env | grep CARGO
mkdir -p deep/er && touch deep/er/x left && chmod 0 deep
[ $LANG = C.UTF-8 ] && echo 3
";

#[test]
fn each_test_starts_in_a_fresh_folder_with_a_clean_environment() {
    for world in World::of_each_user() {
        world.repeat_sum_test(2);
        world.expect("AC", "p", NOSY_SH, "-j 1").says("2/2 passed");
    }
}

#[cfg(target_arch = "x86_64")]
#[test]
fn the_side_doors_of_the_filter_are_shut() {
    needs!("gcc");
    let world = World::with_sum();
    // Call 20 is `getpid` in the 32-bit table.
    let getpid_32 = c_main(
        r#"int id;
        __asm__ volatile("int $0x80" : "=a"(id) : "a"(20));
        puts("3");"#,
    );
    world.expect("RE", "i386.c", getpid_32, "").says("SIG");

    // Call 425 is `io_uring_setup`, and error 38 is ENOSYS.
    // Without the filter the kernel gets as far as rejecting the null argument.
    let ring = c_main(
        r#"extern int *__errno_location(void);
        syscall(425, 1, 0);
        printf("%d", *__errno_location() == 38 ? 3 : 0);"#,
    );
    world.expect("AC", "ring.c", &ring, "");
    world.expect("WA", "ring.c", &ring, "--sandbox off");
}
