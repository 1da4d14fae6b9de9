//! A backend for unit tests. It starts no process: a closure says how each run ends.
//!
//! A run ends as soon as it has started, so it cannot be cancelled or hold an interactive talk.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::BorrowedFd;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::backend::{Backend, Lifespan, Reply, Request, Runner};
use super::{Activity, Exit, Facts, Launch, Sandbox, Turn};
use crate::model::protection::Protection;
use crate::support::cancel::Cancel;
use crate::support::files;
use crate::support::quantities::MIB;
use crate::support::scratch::Scratch;

/// All that a program would have been given.
pub struct FakeRun {
    /// With the variables and the readable paths that every run gets.
    pub launch: Launch,
    /// A real folder, in which files may be read and left.
    pub folder: PathBuf,
    pub stdin: Vec<u8>,
    /// Whether the run holds [`Sandbox::turn_alone`].
    pub is_alone: bool,
}

/// How a run ends. No limit is applied to it.
pub struct FakeEnding {
    pub facts: Facts,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

impl FakeEnding {
    /// A quick and small run that prints `text` and succeeds.
    pub fn printing(text: &str) -> Self {
        Self {
            facts: Facts {
                exit: Exit::Code(0),
                stop: None,
                cpu: Duration::from_millis(1),
                wall: Duration::from_millis(1),
                waited: Some(Duration::ZERO),
                memory: MIB,
                hampered_by: None,
            },
            stdout: text.into(),
            stderr: Vec::new(),
        }
    }
}

impl Sandbox {
    /// A sandbox that calls `behaviour` for each run, on the thread that starts the run.
    pub fn fake(
        scratch: Arc<Scratch>,
        cancel: Cancel,
        behaviour: impl Fn(&FakeRun) -> FakeEnding + Send + Sync + 'static,
    ) -> Sandbox {
        let backend = Fake {
            behaviour: Arc::new(behaviour),
        };
        let mut sandbox = Self::with_backend(Box::new(backend), scratch, cancel);
        sandbox
            .learn_protections()
            .expect("the scratch folder is writable");
        sandbox
    }
}

type Behaviour = dyn Fn(&FakeRun) -> FakeEnding + Send + Sync;

struct Fake {
    behaviour: Arc<Behaviour>,
}

struct FakeRunner {
    behaviour: Arc<Behaviour>,
    reply: Option<Reply>,
}

impl Backend for Fake {
    fn start_runner(&self) -> io::Result<Box<dyn Runner>> {
        Ok(Box::new(FakeRunner {
            behaviour: Arc::clone(&self.behaviour),
            reply: None,
        }))
    }
}

impl Runner for FakeRunner {
    fn protections(&self) -> &[Protection] {
        &Protection::ALL
    }

    fn lifespan(&self) -> Lifespan {
        Lifespan::ManyRuns
    }

    fn start(
        &mut self,
        request: Request,
        [stdin, stdout, stderr]: [BorrowedFd<'_>; 3],
        turn: &Turn<'_>,
    ) -> io::Result<()> {
        let mut run = FakeRun {
            launch: request.launch,
            folder: request.folder,
            stdin: Vec::new(),
            is_alone: turn.is_alone(),
        };
        as_file(stdin)?.read_to_end(&mut run.stdin)?;
        let ending = (self.behaviour)(&run);
        as_file(stdout)?.write_all(&ending.stdout)?;
        as_file(stderr)?.write_all(&ending.stderr)?;
        self.reply = Some(Reply::Ran {
            facts: ending.facts,
            left_files: files::disk_usage(&run.folder) > 0,
        });
        Ok(())
    }

    fn ends_within(&self, _timeout: Duration) -> bool {
        true
    }

    fn cancel(&mut self) {}

    fn wait(&mut self) -> io::Result<Reply> {
        let reply = self.reply.take();
        reply.ok_or_else(|| io::Error::other("no run was started"))
    }

    fn ended(&self) -> Option<BorrowedFd<'_>> {
        None
    }

    fn activity(&self) -> Option<Activity> {
        None
    }
}

fn as_file(stream: BorrowedFd<'_>) -> io::Result<File> {
    Ok(stream.try_clone_to_owned()?.into())
}

mod tests {
    use super::*;
    use crate::sandbox::Captured;
    use crate::support::spool::Spool;

    fn sandbox(behaviour: fn(&FakeRun) -> FakeEnding) -> Sandbox {
        let scratch = Arc::new(Scratch::create().unwrap());
        Sandbox::fake(scratch, Cancel::new(), behaviour)
    }

    fn capture(sandbox: &Sandbox, input: &str, turn: &Turn<'_>) -> Captured {
        let launch = Launch {
            argv: vec!["/program".into()],
            ..Launch::default()
        };
        let stdin = Spool::holding(input.as_bytes()).unwrap();
        let mut slot = sandbox.slot().unwrap();
        slot.capture(&launch, &stdin, turn, &|| false).unwrap()
    }

    #[test]
    fn each_of_many_threads_gets_its_own_output() {
        let sandbox = sandbox(|run| FakeEnding {
            stderr: run.stdin.clone(),
            ..FakeEnding::printing(&run.launch.argv[0])
        });
        assert_eq!(sandbox.shortfall(), None);
        std::thread::scope(|scope| {
            for input in ["a", "b", "c", "d", "e", "f"] {
                let sandbox = &sandbox;
                scope.spawn(move || {
                    let run = capture(sandbox, input, &sandbox.turn());
                    assert!(run.facts.succeeded());
                    assert_eq!(run.stdout.start(MIB), b"/program");
                    assert_eq!(run.stderr.start(MIB), input.as_bytes());
                });
            }
        });
    }

    #[test]
    fn a_run_knows_whether_it_is_alone() {
        let sandbox = sandbox(|run| FakeEnding::printing(&run.is_alone.to_string()));
        let shared = capture(&sandbox, "", &sandbox.turn());
        assert_eq!(shared.stdout.start(MIB), b"false");
        let alone = capture(&sandbox, "", &sandbox.turn_alone());
        assert_eq!(alone.stdout.start(MIB), b"true");
    }

    #[test]
    fn what_a_run_leaves_is_gone_before_the_next() {
        let sandbox = sandbox(|run| {
            let note = run.folder.join("note");
            assert!(!note.exists());
            files::write(&note, "left").unwrap();
            FakeEnding::printing("")
        });
        capture(&sandbox, "", &sandbox.turn());
        capture(&sandbox, "", &sandbox.turn());
    }
}
