//! What judge does, and admits, on a host that lacks a protection or is unusual.

use super::{Attack, PROTECTIONS, RUN_ATTACKS, STOPPED_BY_SECCOMP_ALONE, has};
use crate::world::{Ran, SUM_SH, World, c_main, column, is_root_or_skip};

#[test]
fn doctor_misses_just_the_protection_that_is_left_out() {
    needs_landlock!();
    let world = World::new();
    for protection in PROTECTIONS {
        let mut doctor = world.judge_command("doctor --json -");
        doctor
            .env("PATH", "")
            .env("JUDGE_WITHOUT_PROTECTION", protection);
        let report = Ran::of(&mut doctor).exits(1).json();
        let expected = PROTECTIONS.map(|other| (other != protection).to_string());
        assert_eq!(
            column(&report["protections"], "in_force"),
            expected,
            "without {protection}"
        );
    }
}

#[test]
fn a_class_is_not_graded_with_a_protection_left_out() {
    let world = World::with_sum();
    world.file("class/ann.sh", SUM_SH);
    world
        .judge_without("network", "grade sum class")
        .exits(3)
        .says("network");
}

#[cfg(target_arch = "x86_64")]
#[test]
fn a_kernel_that_refuses_what_its_landlock_version_promises_is_stepped_down() {
    needs_landlock!();
    needs!("gcc");
    if !is_root_or_skip("tracing the runner needs root") {
        return;
    }
    let world = World::with_sum();
    world.file("wrapper.c", include_str!("../../programs/without_scopes.c"));
    world.run("gcc", &["wrapper.c", "-o", "wrapper"]).exits(0);
    let wrapper = world.path("wrapper").display().to_string();
    let wrapped = |arguments: &str| world.judge_command_under(&[&wrapper], arguments);

    let attack = Attack::make(&world, || wrapped(RUN_ATTACKS));
    attack.ran.says("refused a ruleset");
    assert!(attack.allowed.is_empty(), "{:?}", attack.allowed);
    assert_eq!(attack.protections(), PROTECTIONS);
    Ran::of(wrapped("doctor").env("PATH", "")).exits(0);
}

#[test]
fn an_old_landlock_is_made_up_for_by_seccomp() {
    needs_landlock!();
    needs!("gcc");
    for world in World::of_each_user() {
        for version in ["1", "2", "5"] {
            let with_version = |arguments: &str| {
                let mut command = world.judge_command(&format!("{arguments} --sandbox strict"));
                command.env("JUDGE_MAX_LANDLOCK_ABI", version);
                command
            };
            let allowed = Attack::make(&world, || with_version(RUN_ATTACKS)).allowed;
            assert!(allowed.is_empty(), "version {version}: {allowed:?}");

            world.file("aborts.c", c_main("abort();"));
            world.file("kills.sh", "sleep 9 & kill $! && echo 3\n");
            let ran = Ran::of(&mut with_version("run sum aborts.c kills.sh --json -"));
            ran.says("SIGABRT");
            assert_eq!(ran.verdicts(), ["RE", "AC"]);
        }
    }
}

#[test]
fn without_landlock_seccomp_closes_what_it_can_and_the_rest_is_admitted() {
    needs!("gcc");
    for world in World::of_each_user() {
        world.file(
            "wrapper.c",
            include_str!("../../programs/without_landlock.c"),
        );
        world.file("p", SUM_SH);
        world.run("gcc", &["wrapper.c", "-o", "wrapper"]).exits(0);
        let wrapper = world.path("wrapper").display().to_string();
        let wrapped = |arguments: &str| world.judge_command_under(&[&wrapper], arguments);

        let attack = Attack::make(&world, || wrapped(RUN_ATTACKS));
        for name in STOPPED_BY_SECCOMP_ALONE {
            assert!(has(&attack.denied, name), "{:?}", attack.allowed);
        }
        assert!(has(&attack.allowed, "read"), "{:?}", attack.allowed);
        let warning = "the sandbox is weakened; not in force: files.";
        let warning_count = attack.ran.stderr.matches(warning).count();
        assert_eq!(warning_count, 1, "{}", attack.ran);
        assert!(!has(&attack.protections(), "files"));
        assert!(has(&attack.protections(), "network"));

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
    needs_landlock!();
    let world = World::new();
    world
        .judge("doctor")
        .exits(0)
        .says("✓ rust")
        .says("✓ process-cap")
        .never_says("✗");

    let mut unconfined = world.judge_command("doctor --sandbox off --json -");
    unconfined.env("PATH", "");
    let report = Ran::of(&mut unconfined).exits(1).json();
    assert_eq!(column(&report["protections"], "in_force"), ["false"; 7]);
}

#[test]
fn judge_works_as_process_one() {
    needs_landlock!();
    needs!("gcc", "unshare");
    if !is_root_or_skip("a PID namespace needs root") {
        return;
    }
    let leaves_an_orphan = c_main(
        r#"if (!fork()) {
            if (!fork()) sleep(20);
            _exit(0);
        }
        wait(0);
        puts("3");"#,
    );
    let world = World::with_sum();
    world.file("orphan.c", leaves_an_orphan);
    world.file("spin.c", c_main("spin(10);"));
    world.file(
        "init.c",
        c_main(r#"printf("%d", kill(1, SIGCONT) ? 3 : 0);"#),
    );
    let arguments = "run sum orphan.c spin.c init.c --time-limit 0.2s --json -";

    let with_own_proc = ["unshare", "--pid", "--fork", "--mount-proc"];
    let ran = Ran::of(&mut world.judge_command_under(&with_own_proc, arguments));
    ran.never_says("weakened");
    assert_eq!(ran.verdicts(), ["AC", "TLE", "AC"]);

    // The /proc of another namespace numbers processes differently, and must not be trusted.
    let with_outer_proc = ["unshare", "--pid", "--fork"];
    let ran = Ran::of(&mut world.judge_command_under(&with_outer_proc, arguments));
    ran.says("process-cap, tree-limits");
    assert_eq!(ran.verdicts(), ["AC", "TLE", "AC"]);
}
