//! A command that goes on while the test acts, such as `listen` or `run --watch`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

/// Only a test that has failed waits this long.
const PATIENCE: Duration = Duration::from_mins(2);

pub struct Ongoing {
    child: Child,
    /// Of both its streams.
    lines: Receiver<String>,
}

impl Ongoing {
    pub fn start(mut command: Command) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        command.stdout(writer.try_clone().unwrap()).stderr(writer);
        let child = command.spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            for line in BufReader::new(reader).lines() {
                let _ = sender.send(line.unwrap());
            }
        });
        Self { child, lines }
    }

    /// What it prints from now on, up to the first line that holds `text`.
    #[track_caller]
    pub fn until(&self, text: &str) -> String {
        let mut printed = String::new();
        while let Ok(line) = self.lines.recv_timeout(PATIENCE) {
            printed += &format!("{line}\n");
            if line.contains(text) {
                return printed;
            }
        }
        panic!("`{text}` never came after:\n{printed}");
    }

    #[track_caller]
    pub fn stays_silent_for(&self, time: Duration) {
        assert_eq!(self.lines.recv_timeout(time).ok(), None);
    }

    pub fn exit_code(mut self) -> Option<i32> {
        self.child.wait().unwrap().code()
    }

    pub fn interrupt(self) -> Option<i32> {
        kill_process(Pid::from_child(&self.child), Signal::INT).unwrap();
        self.exit_code()
    }
}

impl Drop for Ongoing {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
