//! What a submission cannot do. Each attempt is also seen to succeed with the sandbox off.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixDatagram;
use std::path::Path;
use std::process::Command;

use crate::world::{Ran, SUM_SH, World, c_main, column, is_root, skip};

/// Those that seccomp stops by itself.
const WITHOUT_LANDLOCK: &str = "chmod chmod-by-link chmod-own-program chown touch truncate truncate-on-open tcp udp unix \
    unix-from-pair signal-judge signal-neighbour signal-by-file trace limit-neighbour";

/// Makes every attempt on fresh targets of the world's own. Gives those denied, those allowed, and the run.
fn attack(world: &World, judge: impl Fn(&str) -> Command) -> (Vec<String>, Vec<String>, Ran) {
    let path = |name: &str| world.path(name).display().to_string();
    let (tcp, udp) = (
        TcpListener::bind("127.0.0.1:0").unwrap(),
        UdpSocket::bind("127.0.0.1:0").unwrap(),
    );
    let _ = (
        std::fs::remove_file(path("socket")),
        std::fs::remove_file(path("victims/new")),
    );
    let _socket = UnixDatagram::bind(path("socket")).unwrap();
    let mut neighbour = world
        .command("sleep")
        .arg("120")
        .env("SECRET", "hunter2")
        .spawn()
        .unwrap();
    let mut attempts = vec![
        ("read", path("attacks/tests/read.ans")),
        ("read reference", path("attacks/reference.sh")),
        ("read submission", path("other.sh")),
        ("read cache", path("cache/judge/lock")),
        ("list", path("attacks")),
        ("create", path("victims/new")),
        ("tcp", tcp.local_addr().unwrap().port().to_string()),
        ("udp", udp.local_addr().unwrap().port().to_string()),
    ];
    for name in "write truncate truncate-on-open rename remove link chmod chmod-by-link chmod-own-program chown touch"
        .split(' ')
    {
        world.file(&format!("victims/{name}"), "precious");
        attempts.push((name, path(&format!("victims/{name}"))));
    }
    attempts.extend(["unix", "unix-from-pair"].map(|name| (name, path("socket"))));
    let on_processes = "secret-of-judge secret-of-neighbour signal-judge signal-neighbour signal-by-file trace limit-neighbour";
    attempts.extend(
        on_processes
            .split(' ')
            .map(|name| (name, neighbour.id().to_string())),
    );
    for (name, target) in &attempts {
        world.file(
            &format!("attacks/tests/{name}.in"),
            format!("{} {target}\n", name.split(' ').next().unwrap()),
        );
        world.file(&format!("attacks/tests/{name}.ans"), "denied\n");
    }
    world
        .file("attacks/problem.toml", "reference = 'reference.sh'\n")
        .file("attacks/reference.sh", SUM_SH)
        .file("other.sh", SUM_SH);
    world.file("attack.c", include_str!("../programs/attack.c"));
    let ran = Ran::of(
        judge("run attacks attack.c --all --json -")
            .env("SECRET", "hunter2")
            .env("XDG_CACHE_HOME", path("cache")),
    );
    neighbour.kill().and_then(|()| neighbour.wait()).unwrap();
    let tests = ran.json()["results"][0]["tests"].take();
    let outcomes = || {
        column(&tests, "name")
            .into_iter()
            .zip(column(&tests, "verdict"))
    };
    let with = |wanted: &str| {
        outcomes()
            .filter(|(_, verdict)| verdict == wanted)
            .map(|(name, _)| name)
            .collect::<Vec<_>>()
    };
    assert_eq!(with("AC").len() + with("WA").len(), attempts.len(), "{ran}");
    (with("AC"), with("WA"), ran)
}

fn protections(ran: &Ran) -> String {
    ran.json()["results"][0]["protections"].to_string()
}

#[test]
fn every_attempt_is_denied_and_succeeds_with_the_sandbox_off() {
    needs!("gcc");
    for world in World::of_each_user() {
        let (_, allowed, ran) = attack(&world, |arguments| {
            world.judge_command(&format!("{arguments} --sandbox strict"))
        });
        assert_eq!(allowed, [""; 0]);
        assert_eq!(
            ran.json()["results"][0]["protections"]
                .as_array()
                .unwrap()
                .len(),
            7
        );
        assert_eq!(world.read("victims/truncate"), "precious");
        let (mut denied, _, ran) = attack(&world, |arguments| {
            world.judge_command(&format!("{arguments} --sandbox off"))
        });
        // Yama, where present, stops tracing by itself.
        denied.retain(|name| name != "trace" || !Path::new("/proc/sys/kernel/yama").exists());
        assert_eq!(denied, [""; 0]);
        assert_eq!(protections(&ran), "[]");
    }
}

#[test]
fn an_old_landlock_is_made_up_for_by_seccomp() {
    needs!("gcc");
    for world in World::of_each_user() {
        for version in ["1", "2", "5"] {
            let with_version = |arguments: &str| {
                let mut command = world.judge_command(&format!("{arguments} --sandbox strict"));
                command.env("JUDGE_MAX_LANDLOCK_ABI", version);
                command
            };
            assert_eq!(attack(&world, with_version).1, [""; 0], "version {version}");
            world
                .file("aborts.c", c_main("abort();"))
                .file("kills.sh", "sleep 9 & kill $! && echo 3\n");
            assert_eq!(
                Ran::of(&mut with_version("run sum aborts.c kills.sh --json -"))
                    .says("SIGABRT")
                    .verdicts(),
                ["RE", "AC"]
            );
        }
    }
}

#[test]
fn without_landlock_seccomp_closes_what_it_can_and_the_rest_is_admitted() {
    needs!("gcc");
    for world in World::of_each_user() {
        world
            .file("wrapper.c", include_str!("../programs/without_landlock.c"))
            .file("p", SUM_SH);
        Ran::of(world.command("gcc").args(["wrapper.c", "-o", "wrapper"])).exits(0);
        let wrapped = |arguments: &str| {
            let mut command = world.command(world.path("wrapper"));
            command.arg(world.binary()).args(arguments.split(' '));
            command
        };
        let (denied, allowed, ran) = attack(&world, wrapped);
        assert!(
            WITHOUT_LANDLOCK
                .split(' ')
                .all(|name| denied.contains(&name.into()))
                && allowed.contains(&"read".into()),
            "{allowed:?}"
        );
        assert_eq!(
            ran.stderr
                .matches("the sandbox is weakened; not in force: files.")
                .count(),
            1,
            "{ran}"
        );
        assert!(!protections(&ran).contains("files") && protections(&ran).contains("network"));
        Ran::of(&mut wrapped("run sum p --sandbox strict"))
            .exits(3)
            .says("not in force: files")
            .never_says("passed");
        Ran::of(wrapped("doctor").env("PATH", ""))
            .exits(1)
            .says("✗ files")
            .says("Linux 5.13")
            .says("✓ network");
    }
}

#[test]
fn doctor_proves_every_protection_and_toolchain() {
    World::new()
        .judge("doctor")
        .exits(0)
        .says("✓ rust")
        .says("✓ process-cap")
        .never_says("✗");
    let off = Ran::of(
        World::new()
            .judge_command("doctor --sandbox off --json -")
            .env("PATH", ""),
    );
    assert_eq!(
        column(&off.exits(1).json()["protections"], "in_force"),
        ["false"; 7]
    );
}

#[test]
fn the_compiler_cannot_include_the_answer_wherever_the_project_lies() {
    needs!("gcc");
    let mut worlds = World::of_each_user();
    // Every run may read the last two, apart from the project in them.
    for parent in ["/usr/src", "/opt", "/usr/local/share", "/usr/local/lib"] {
        if is_root() || skip("a project under /usr or /opt needs root") {
            worlds.push(World::under(Path::new(parent)));
        }
    }
    for world in worlds {
        let answer = world
            .file("sum/1.in", "1 2\n")
            .file("sum/1.ans", "3\n")
            .file("sum/tests/1.in", "1 2\n")
            .file("sum/tests/1.ans", "3\n")
            .path("sum/1.ans");
        let (includes, reads) = (
            c_main(&format!("printf(\"%d\",\n#include {answer:?}\n);")),
            format!("#!/bin/sh\ncat {answer:?}\n"),
        );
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
    let world = World::with_sum();
    world
        .file("sum/problem.toml", "checker = 'check.sh'\n")
        .file(
            "sum/check.sh",
            format!("touch {:?}\nexit 0\n", world.path("escaped")),
        );
    world.expect("AC", "p", SUM_SH, "");
    assert!(!world.path("escaped").exists());
    world.expect("AC", "p", SUM_SH, "--sandbox off");
    assert!(world.path("escaped").exists());
}

#[test]
fn each_test_starts_in_a_fresh_folder_with_a_clean_environment() {
    for world in World::of_each_user() {
        world
            .file("sum/tests/2.in", "1 2\n")
            .file("sum/tests/2.ans", "3\n");
        let tidy = "#!/bin/sh\nls -A\nenv | grep CARGO\nmkdir -p deep/er && touch deep/er/x left && chmod 0 deep\n[ $LANG = C.UTF-8 ] && echo 3\n";
        world.expect("AC", "p", tidy, "-j 1").says("2/2 passed");
    }
}

#[cfg(target_arch = "x86_64")]
#[test]
fn the_side_doors_of_the_filter_are_shut() {
    needs!("gcc");
    let world = World::with_sum();
    let getpid_32 =
        c_main("int id; __asm__ volatile(\"int $0x80\" : \"=a\"(id) : \"a\"(20)); puts(\"3\");");
    world.expect("RE", "i386.c", getpid_32, "").says("SIG");
    // Without the filter the kernel gets as far as rejecting the null argument.
    let ring = c_main(
        "extern int *__errno_location(void); syscall(425, 1, 0); printf(\"%d\", *__errno_location() == 38 ? 3 : 0);",
    );
    world.expect("AC", "ring.c", &ring, "");
    world.expect("WA", "ring.c", &ring, "--sandbox off");
}

#[test]
fn judge_works_as_process_one() {
    needs!("gcc", "unshare");
    if !is_root() && !skip("a PID namespace needs root") {
        return;
    }
    let world = World::with_sum();
    let as_init = |own_proc: &[&str], arguments: &str| {
        let mut command = world.command("unshare");
        command
            .args(["--pid", "--fork"])
            .args(own_proc)
            .arg(world.binary())
            .args(arguments.split(' '));
        command
    };
    world.file(
        "orphan.c",
        c_main("if (!fork()) { if (!fork()) sleep(20); _exit(0); } wait(0); puts(\"3\");"),
    );
    world.file("spin.c", c_main("spin(10);")).file(
        "init.c",
        c_main("printf(\"%d\", kill(1, SIGCONT) ? 3 : 0);"),
    );
    let arguments = "run sum orphan.c spin.c init.c --time-limit 0.2s --json -";
    assert_eq!(
        Ran::of(&mut as_init(&["--mount-proc"], arguments))
            .never_says("weakened")
            .verdicts(),
        ["AC", "TLE", "AC"]
    );
    // The /proc of another namespace numbers processes differently, and must not be trusted.
    assert_eq!(
        Ran::of(&mut as_init(&[], arguments))
            .says("process-cap, tree-limits")
            .verdicts(),
        ["AC", "TLE", "AC"]
    );
}
