//! The engine on a fake sandbox, where a test can say exactly how each run ends.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tempfile::TempDir;

use super::{Event, Executor, Overrides, Plan, Task, judge_all, judge_each};
use crate::build::Source;
use crate::host::Host;
use crate::host::workspace::Workspace;
use crate::model::results::{FINGERPRINT_VERSION, State, SubmissionResult};
use crate::model::verdict::Verdict;
use crate::package;
use crate::sandbox::fake::{FakeEnding, FakeRun};
use crate::sandbox::{Exit, Sandbox, Stop};
use crate::support::cancel::Cancel;
use crate::support::error::ErrorKind;
use crate::support::files;

/// The start of a binary. That needs no toolchain, and the fake never starts it.
const EXECUTABLE: &str = "\x7fELF";

const TWO_GROUPS: &str = r#"
[[groups]]
name = "small"
tests = ["1", "2"]
points = 40

[[groups]]
name = "large"
tests = ["3", "4"]
points = 60
"#;

/// A problem with the tests 1 to 4 and a limit of 1 s, where the answer is the input.
struct Echo {
    folder: TempDir,
    jobs: usize,
    cancel: Cancel,
}

impl Echo {
    fn with_settings(settings: &str) -> Self {
        let echo = Self {
            folder: tempfile::tempdir().unwrap(),
            jobs: 1,
            cancel: Cancel::new(),
        };
        echo.write("problem.toml", &format!("time_limit = 1\n{settings}"));
        for number in 1..=4 {
            echo.write(&format!("tests/{number}.in"), &format!("{number}\n"));
            echo.write(&format!("tests/{number}.ans"), &format!("{number}\n"));
        }
        echo
    }

    fn new() -> Self {
        Self::with_settings("")
    }

    fn write(&self, name: &str, content: &str) {
        files::write(&self.folder.path().join(name), content).unwrap();
    }

    /// Hands `work` the task of one submission, whose runs end as `behaviour` says.
    fn with_task<T>(
        &self,
        behaviour: impl Fn(&FakeRun) -> FakeEnding + Send + Sync + 'static,
        work: impl FnOnce(Task<'_>) -> T,
    ) -> T {
        let workspace = Workspace::temporary().unwrap();
        let package = package::load(
            self.folder.path().to_str().unwrap(),
            false,
            &workspace,
            &self.cancel,
        )
        .unwrap();
        let plan =
            Plan::resolve(package, &workspace.config.settings, &Overrides::default()).unwrap();
        let sandbox = Sandbox::fake(workspace.scratch.clone(), self.cancel.clone(), behaviour);
        let host = Host::with_sandbox(&workspace, sandbox, self.jobs, &self.cancel);
        let executor = Executor::new(&host, &plan).unwrap();
        let tests = executor.maker.all_tests().unwrap();
        work(Task {
            executor: &executor,
            tests: &tests,
            name: "program".to_owned(),
            is_named_after_entry: false,
            source: Source {
                text: Some(EXECUTABLE.into()),
                ..Source::at("program")
            },
            run_all: false,
            expectation: None,
        })
    }

    fn judge(
        &self,
        behaviour: impl Fn(&FakeRun) -> FakeEnding + Send + Sync + 'static,
    ) -> SubmissionResult {
        self.with_task(behaviour, |task| {
            judge_each(&[task]).unwrap().remove(0).unwrap()
        })
    }

    fn fingerprint(&self) -> String {
        self.with_task(right, |task| {
            task.executor.fingerprint(task.tests).unwrap().hex()
        })
    }
}

fn right(run: &FakeRun) -> FakeEnding {
    FakeEnding::printing(str::from_utf8(&run.stdin).unwrap())
}

fn wrong_on(input: &'static str) -> impl Fn(&FakeRun) -> FakeEnding {
    move |run| {
        if run.stdin == input.as_bytes() {
            FakeEnding::printing("0")
        } else {
            right(run)
        }
    }
}

fn taking(millis: u64, mut ending: FakeEnding) -> FakeEnding {
    ending.facts.cpu = Duration::from_millis(millis);
    ending
}

fn test_names(result: &SubmissionResult) -> Vec<&str> {
    result.tests.iter().map(|test| test.name.as_str()).collect()
}

#[test]
fn the_facts_of_a_run_outweigh_a_right_output() {
    for (exit, stop, verdict) in [
        (Exit::Code(0), None, Verdict::Accepted),
        (Exit::Code(1), None, Verdict::RunTimeError),
        (Exit::Signal(11), None, Verdict::RunTimeError),
        (Exit::Code(0), Some(Stop::Cpu), Verdict::TimeLimit),
        (Exit::Code(0), Some(Stop::Wall), Verdict::TimeLimit),
        (Exit::Code(0), Some(Stop::Memory), Verdict::MemoryLimit),
        (Exit::Signal(11), Some(Stop::Stack), Verdict::MemoryLimit),
        (Exit::Code(0), Some(Stop::Output), Verdict::OutputLimit),
        (Exit::Code(0), Some(Stop::Tasks), Verdict::RunTimeError),
        (Exit::Code(0), Some(Stop::Starved), Verdict::JudgeError),
    ] {
        let result = Echo::new().judge(move |run| {
            let mut ending = right(run);
            ending.facts.exit = exit;
            ending.facts.stop = stop;
            ending
        });
        assert_eq!(result.verdict, verdict, "{exit:?}, {stop:?}");
        assert_eq!(result.state, State::Finished);
    }
}

#[test]
fn a_run_just_over_the_limit_is_repeated_alone_and_the_better_result_stands() {
    let result = Echo::new().judge(|run| taking(if run.is_alone { 700 } else { 1100 }, right(run)));
    assert_eq!(result.verdict, Verdict::Accepted);
    assert!(
        result
            .tests
            .iter()
            .all(|test| test.rerun && test.cpu_ms() == 700)
    );

    let result = Echo::new().judge(|run| taking(if run.is_alone { 1100 } else { 950 }, right(run)));
    assert_eq!(result.verdict, Verdict::Accepted);
    assert_eq!(result.slowest_ms(), 950);

    let result = Echo::new().judge(|run| taking(1001, right(run)));
    assert_eq!(result.verdict, Verdict::TimeLimit);
}

#[test]
fn tests_that_cannot_change_the_score_are_not_run() {
    let runs = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&runs);
    let result = Echo::with_settings(TWO_GROUPS).judge(move |run| {
        counter.fetch_add(1, Ordering::Relaxed);
        wrong_on("1\n")(run)
    });
    assert_eq!(test_names(&result), ["1", "3", "4"]);
    assert_eq!(runs.load(Ordering::Relaxed), 3);
    assert_eq!(result.score, 60.0);
    assert_eq!(result.verdict, Verdict::WrongAnswer);
}

#[test]
fn the_result_is_the_same_with_any_number_of_threads() {
    let mut echo = Echo::with_settings(TWO_GROUPS);
    let in_order = echo.judge(wrong_on("3\n"));
    echo.jobs = 4;
    for _ in 0..20 {
        assert_eq!(echo.judge(wrong_on("3\n")), in_order);
    }
}

#[test]
fn a_result_is_unfinished_until_its_last_test() {
    let states = Mutex::new(Vec::new());
    Echo::new().with_task(right, |task| {
        let listener = |_, event: Event<'_>| {
            if let Event::Tested(_, so_far) = event {
                states.lock().unwrap().push(so_far().state);
            }
            Ok(())
        };
        judge_all(&[task], &listener).unwrap();
    });
    let expected = [
        State::Unfinished,
        State::Unfinished,
        State::Unfinished,
        State::Finished,
    ];
    assert_eq!(*states.lock().unwrap(), expected);
}

#[test]
fn the_reference_is_run_exactly_as_a_submission_is() {
    let echo =
        Echo::with_settings("reference = 'reference'\ninput_file = 'a.in'\noutput_file = 'a.out'");
    echo.write("reference", &format!("{EXECUTABLE} of the reference"));
    echo.write("tests/5.in", "5\n");
    let result = echo.judge(|run| {
        std::fs::copy(run.folder.join("a.in"), run.folder.join("a.out")).unwrap();
        FakeEnding::printing("not the output")
    });
    assert_eq!(result.verdict, Verdict::Accepted);
    assert_eq!(result.passed(), 5);
}

#[test]
fn a_checker_that_crashes_gives_a_judge_error_and_ends_the_tests() {
    let echo = Echo::with_settings("checker = 'checker'");
    echo.write("checker", &format!("{EXECUTABLE} of the checker"));
    let result = echo.judge(|run| {
        let is_checker = run.launch.argv.len() > 1;
        let mut ending = right(run);
        if is_checker {
            ending.facts.exit = Exit::Signal(11);
        }
        ending
    });
    assert_eq!(result.verdict, Verdict::JudgeError);
    assert_eq!(result.state, State::Finished);
    assert_eq!(test_names(&result), ["1"]);
}

#[test]
fn a_cancelled_run_gives_no_verdict() {
    let echo = Echo::new();
    let cancel = echo.cancel.clone();
    let cancel_in_a_run = move |run: &FakeRun| {
        cancel.cancel();
        right(run)
    };
    let error = echo.with_task(cancel_in_a_run, |task| judge_each(&[task]).unwrap_err());
    assert_eq!(error.kind(), ErrorKind::Interrupted);
}

#[test]
fn the_fingerprint_follows_the_contents_and_not_the_folder() {
    let plain = Echo::new().fingerprint();
    assert_eq!(Echo::new().fingerprint(), plain);
    for settings in [
        "memory_limit = 64",
        "compare = 'lines'",
        "tolerance = 0.5",
        "input_file = 'a.in'",
        "samples = ['1']",
        TWO_GROUPS,
    ] {
        assert_ne!(
            Echo::with_settings(settings).fingerprint(),
            plain,
            "{settings}"
        );
    }
    let edited = Echo::new();
    edited.write("tests/4.ans", "5\n");
    assert_ne!(edited.fingerprint(), plain);
}

#[test]
fn a_fingerprint_changes_only_with_its_version() {
    assert_eq!(
        Echo::with_settings(TWO_GROUPS).fingerprint(),
        "1eaf6cd47eab366da57e6bee103405c0",
        "raise FINGERPRINT_VERSION from {FINGERPRINT_VERSION}, since saved shards hold the old one"
    );
}

#[test]
fn a_panic_in_one_thread_ends_the_others() {
    let mut echo = Echo::new();
    echo.jobs = 3;
    let listener = |_, event: Event<'_>| {
        if let Event::Started = event {
            // Meanwhile the other threads begin to wait for this build.
            std::thread::sleep(Duration::from_millis(50));
            panic!("a fault of the judge's own");
        }
        Ok(())
    };
    let error = echo.with_task(right, |task| judge_all(&[task], &listener).unwrap_err());
    assert_eq!(error.kind(), ErrorKind::Host);
}
