//! `listen`: receives problems from the browser extension Competitive Companion.

mod http;
mod ports;

use std::collections::HashMap;
use std::fs;
use std::io::ErrorKind;
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use self::http::{Connection, Refusal};
pub use self::ports::Port;
use super::Observer;
use crate::package::companion::SentProblem;
use crate::support::cancel::Cancel;
use crate::support::error::{Context, Result};
use crate::support::parallel::lock;
use crate::support::{files, text};

const CANCEL_CHECK_INTERVAL: Duration = Duration::from_millis(50);
/// Further ones wait their turn.
const MOST_CONNECTIONS: usize = 8;

pub struct ListenRequest<'a> {
    pub port: &'a Port,
    /// Each problem gets a folder in this one.
    pub folder: &'a Path,
    /// Whether to stop after one problem, or one whole contest.
    pub stops_after_one: bool,
}

pub struct Received<'a> {
    pub problem: &'a SentProblem,
    pub folder: PathBuf,
    /// If not, it was there already, and has been left alone.
    pub is_new: bool,
    /// Its place among the problems of its contest, from 1.
    pub number: usize,
    pub contest_size: usize,
}

pub trait ListenObserver: Observer {
    fn received(&self, received: &Received<'_>);
}

struct Inbox<'a> {
    request: &'a ListenRequest<'a>,
    observer: &'a dyn ListenObserver,
    /// How many problems of each contest have come, by its batch's id.
    contests: Mutex<HashMap<String, usize>>,
    has_whole_contest: AtomicBool,
}

/// A request that is refused or cannot be saved costs a warning, and the next is waited for.
pub fn listen(
    request: &ListenRequest<'_>,
    observer: &dyn ListenObserver,
    cancel: &Cancel,
) -> Result<()> {
    let inbox = Inbox {
        request,
        observer,
        contests: Mutex::default(),
        has_whole_contest: AtomicBool::new(false),
    };
    let is_done = || request.stops_after_one && inbox.has_whole_contest.load(Ordering::Relaxed);
    thread::scope(|scope| {
        let mut serving = Vec::new();
        while !is_done() {
            cancel.check()?;
            if serving.len() == MOST_CONNECTIONS {
                thread::sleep(CANCEL_CHECK_INTERVAL);
            } else if let Some(stream) = request.port.next_connection(CANCEL_CHECK_INTERVAL) {
                serving.push(scope.spawn(|| inbox.serve(stream)));
            }
            serving.retain(|thread| !thread.is_finished());
        }
        Ok(())
    })
}

impl Inbox<'_> {
    fn serve(&self, stream: TcpStream) {
        let mut connection = Connection::new(stream);
        let outcome = match connection.read_body() {
            Ok(Some(body)) => self.take(&body),
            Ok(None) => return,
            Err(refusal) => Err(refusal),
        };
        match outcome {
            Ok(()) => connection.answer("200 OK", "saved"),
            Err(Refusal { status, reason }) => {
                self.observer
                    .warning(&format!("a request was not taken: {reason}"));
                connection.answer(status, &reason);
            }
        }
    }

    fn take(&self, body: &[u8]) -> Result<(), Refusal> {
        let problem = SentProblem::parse(&text::decode(body).text).map_err(|cause| {
            let reason = format!("it is not a problem as Competitive Companion sends it: {cause}");
            Refusal::new(http::BAD_REQUEST, reason)
        })?;
        // The lock also keeps a problem that is sent twice at once from being saved twice.
        let mut contests = lock(&self.contests);
        let (folder, is_new) = save(&problem, self.request.folder)
            .map_err(|error| Refusal::new(http::FAILED, error.message()))?;
        let mut received = Received {
            problem: &problem,
            folder,
            is_new,
            number: 1,
            contest_size: 1,
        };
        if let Some(batch) = problem.batch.as_ref().filter(|batch| batch.size > 1) {
            let so_far = contests.entry(batch.id.clone()).or_default();
            *so_far += 1;
            received.number = *so_far;
            received.contest_size = batch.size;
        }
        self.observer.received(&received);
        if received.number >= received.contest_size {
            self.has_whole_contest.store(true, Ordering::Relaxed);
        }
        Ok(())
    }
}

/// Gives the problem's folder, and whether that is new. Only a folder that is made here is written in.
fn save(problem: &SentProblem, parent: &Path) -> Result<(PathBuf, bool)> {
    let name = problem.folder_name();
    let mut folder = parent.join(&name);
    let mut namesakes = 1;
    while let Err(error) = fs::create_dir(&folder) {
        if error.kind() != ErrorKind::AlreadyExists {
            return Err(error).writing(&folder);
        }
        if problem.lies_in(&folder) {
            return Ok((folder, false));
        }
        namesakes += 1;
        folder = parent.join(format!("{name}-{namesakes}"));
    }
    if let Err(error) = problem.write_to(&folder) {
        let _ = files::remove_tree(&folder);
        return Err(error);
    }
    Ok((folder, true))
}
