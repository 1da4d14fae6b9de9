//! `judge listen`

use std::path::PathBuf;

use crate::cli::ui::{self, Terminal};
use crate::cli::{Status, catch_signals};
use crate::report::pages;
use crate::support::cancel::Cancel;
use crate::support::error::Result;
use crate::support::files;
use crate::workflow::Observer;
use crate::workflow::listen::{self, ListenObserver, ListenRequest, Port, Received};

#[derive(clap::Args)]
#[command(after_help = "\
Start this, and then press Competitive Companion's green plus on the page of a problem or a contest.
Each problem becomes a folder. Write a program in it, and judge that with `judge run FOLDER/a.cpp`.

Examples:
  judge listen
  judge listen --out round-12 --once")]
pub struct Args {
    /// The port on this machine [default: the first free one that the extension posts to]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Where the problems' folders go
    #[arg(long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
    /// Stop after one problem, or one whole contest
    #[arg(long)]
    once: bool,
}

pub(super) fn run(args: &Args, cancel: &Cancel) -> Result<Status> {
    catch_signals(cancel)?;
    files::ensure_writable(&args.out)?;
    let port = Port::open(args.port)?;
    ui::say(pages::listen::greeting(&port));
    let request = ListenRequest {
        port: &port,
        folder: args.out.strip_prefix(".").unwrap_or(&args.out),
        stops_after_one: args.once,
    };
    listen::listen(&request, &Terminal, cancel)?;
    Ok(Status::AsExpected)
}

impl ListenObserver for Terminal {
    fn received(&self, received: &Received<'_>) {
        ui::say(pages::listen::received(received));
        if received.is_new {
            for caveat in received.problem.caveats() {
                self.note(caveat);
            }
        }
    }
}
