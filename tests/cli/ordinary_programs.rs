//! Programs that expect a usual Unix run in the sandbox, and gain nothing shared by it.

use std::path::Path;

use crate::world::{Ran, World, c_main, spawn_quietly};

const C_PROGRAMS: [&str; 4] = [
    r#"FILE *file = tmpfile(); fputs("3", file); rewind(file); putchar(fgetc(file));"#,
    r#"sem_t *gate = sem_open("/gate", O_CREAT | O_EXCL, 0600, 0);
    if (!fork()) { sem_post(sem_open("/gate", 0)); _exit(0); }
    sem_wait(gate);
    if (sem_open("/gate", O_CREAT | O_EXCL, 0600, 0) == SEM_FAILED && !sem_unlink("/gate")) puts("3");"#,
    r#"int file = shm_open("/note", O_RDWR | O_CREAT | O_EXCL, 0600);
    ftruncate(file, 4096);
    strcpy(mmap(0, 4096, PROT_WRITE, MAP_SHARED, file, 0), "3");
    puts(mmap(0, 4096, PROT_READ, MAP_SHARED, shm_open("/note", O_RDONLY, 0), 0));"#,
    r#"freopen("/dev/stdout", "w", stdout); puts("3");"#,
];

#[test]
fn c_may_use_temporary_files_semaphores_and_shared_memory() {
    needs_landlock!();
    needs!("gcc");
    for world in World::of_each_user() {
        // The second run would fail on whatever the first had left.
        world.repeat_sum_test(2);
        for body in C_PROGRAMS {
            world.expect(
                "AC",
                "a.c",
                c_main(body).replace(
                    "#include <signal.h>",
                    "#include <semaphore.h>\n#include <signal.h>",
                ),
                "-j 1",
            );
        }
    }
    assert!(!Path::new("/dev/shm/note").exists());
}

const PYTHON_PROGRAMS: [&str; 9] = [
    "from multiprocessing import Pool\nwith Pool(2) as pool: print(sum(pool.map(abs, [1, -2])))",
    "from multiprocessing.pool import ThreadPool\nprint(sum(ThreadPool(2).map(abs, [1, -2])))",
    "from concurrent.futures import ProcessPoolExecutor as Pool\nprint(Pool(2).submit(abs, -3).result())",
    "import multiprocessing as m\nif __name__ == '__main__':\n  with m.get_context('spawn').Pool(1) as pool: print(pool.apply(abs, [-3]))",
    "import multiprocessing as m\nprint(m.Value('i', 3).value)",
    "import getpass\nprint(3 if getpass.getuser() else 0)",
    "import mimetypes\nprint(3 if mimetypes.guess_type('a.html')[0] == 'text/html' else 0)",
    "import tempfile\nwith tempfile.TemporaryFile(), tempfile.TemporaryDirectory(): print(3)",
    "import asyncio, platform, uuid\nplatform.platform(), uuid.uuid4()\nprint(asyncio.run(asyncio.sleep(0, 3)))",
];

#[test]
fn pythons_usual_modules_work() {
    needs_landlock!();
    needs!("python3");
    for world in World::of_each_user() {
        for code in PYTHON_PROGRAMS {
            world.expect("AC", "a.py", code, "--time-limit 10s");
        }
    }
}

#[test]
fn opening_an_output_stream_again_keeps_what_was_written() {
    let world = World::with_sum();
    world.file("sum/tests/1.ans", "1 2 3 4 5 6\n");
    let script = "echo 1 > /dev/stdout; echo 2 > /dev/stdout; echo 3; echo 4 >> /dev/stdout
        echo 5 | tee /dev/fd/1 > /dev/null; echo 0 > /dev/stderr; echo 5 > /proc/self/fd/1
        (echo 6 > /dev/stdout) > file; cat file\n";
    world.expect("AC", "a.sh", script, "");
    let complains = "echo first > /dev/stderr; echo second > /dev/stderr; exit 1\n";
    world
        .expect("RE", "a.sh", complains, "")
        .says("first\\nsecond");
}

#[test]
fn a_temporary_file_counts_as_output() {
    needs!("gcc");
    let fills = r#"for (int i = 0; i < 8; i++) ftruncate(fileno(tmpfile()), 1 << 19); sleep(1); puts("3");"#;
    World::with_sum().expect("OLE", "a.c", c_main(fills), "--output-limit 1M");
}

#[test]
fn what_cannot_work_gets_a_hint_that_names_the_sandbox() {
    needs_landlock!();
    needs!("python3");
    let world = World::with_sum();
    for code in [
        format!("open({:?}, 'w')", world.path("new")),
        "import socket\nsocket.socket()".to_owned(),
        "import os\nos.nice(1)".to_owned(),
    ] {
        world.expect("RE", "a.py", code, "").says("the sandbox");
    }
}

#[test]
fn a_toolchain_inside_a_folder_of_other_things_opens_only_itself() {
    needs_landlock!();
    needs!("python3");
    let venv = "python3 -m venv --without-pip course";
    let wrapper = "mkdir course/bin && cd course/bin && printf '#!/bin/sh\\nexec /bin/bash \"$@\"' > bash && chmod +x bash";
    for (set_up, name, reader) in [
        (venv, "a.py", "print(open(PATH).read())"),
        (wrapper, "a.sh", "cat PATH"),
    ] {
        let world = World::with_sum();
        world.file("course/solutions/sum", "3\n");
        world.run("sh", &["-c", set_up]).exits(0);
        let solution = format!("{:?}", world.path("course/solutions/sum"));
        world.file(name, reader.replace("PATH", &solution));
        let path = format!("{}:/usr/bin:/bin", world.path("course/bin").display());
        let run = |options: &str| {
            Ran::of(
                world
                    .judge_command(&format!("run sum {name} {options}"))
                    .env("PATH", &path),
            )
        };
        run("").exits(1).says("Permission denied");
        run("--sandbox off").exits(0);
    }
}

#[test]
fn a_signal_to_a_childs_own_group_spares_the_rest_of_the_run() {
    needs_landlock!();
    needs!("python3", "timeout");
    let script = "timeout 0.1 sh -c 'sleep 9; true' | cat; echo 3\n";
    let python = "import os, subprocess
child = subprocess.Popen('sleep 9; true', shell=True, start_new_session=True)
os.killpg(os.getpgid(child.pid), 15)
print(child.wait() + 18)";
    for world in World::of_each_user() {
        world.file("a.sh", script).file("a.py", python);
        // Before version 6 of Landlock, the runner checks each signal itself.
        for version in ["5", "99"] {
            let mut command = world.judge_command("run sum a.sh a.py");
            Ran::of(command.env("JUDGE_MAX_LANDLOCK_ABI", version)).exits(0);
        }
    }
}

#[test]
fn a_signal_to_a_group_reaches_a_member_whose_parent_is_just_ending() {
    needs_landlock!();
    needs!("python3");
    // The output ends only when `sleep` does. Each round is one more chance to miss it.
    let python = "import os, signal, subprocess
for _ in range(100):
    shell = subprocess.Popen(
        'sleep 99 & echo; wait', shell=True, start_new_session=True, stdout=subprocess.PIPE)
    shell.stdout.readline()
    shell.kill()
    os.killpg(shell.pid, signal.SIGKILL)
    shell.communicate()
print(3)";
    World::with_sum().expect("AC", "a.py", python, "--time-limit 10s");
}

#[test]
fn a_run_cannot_reach_another_process_by_claiming_it_for_a_group() {
    needs_landlock!();
    needs!("gcc");
    let world = World::with_sum();
    let mut bystander = spawn_quietly(world.command("sleep").arg("30"));
    let id = bystander.id();
    let claim = format!(r#"setpgid({id}, {id}); if (kill(-{id}, SIGKILL)) puts("3");"#);
    world.expect("AC", "a.c", c_main(&claim), "");
    assert!(bystander.try_wait().unwrap().is_none());
    bystander.kill().unwrap();
    bystander.wait().unwrap();
}

#[test]
fn a_file_with_several_names_counts_once() {
    let script = "head -c 600000 /dev/zero > a; ln a b; ln a c; echo 3\n";
    World::with_sum().expect("AC", "a.sh", script, "--output-limit 1M");
}
