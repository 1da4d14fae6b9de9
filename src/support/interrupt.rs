//! Turns SIGINT, SIGTERM and SIGHUP into an error, so that everything is cleaned up on the way out.

use std::sync::LazyLock;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use super::cancel::Cancel;
use super::error::{Context, Result};

pub static SIGNALS: LazyLock<Cancel> = LazyLock::new(Cancel::new);

pub fn catch_signals() -> Result<()> {
    // A second signal does nothing more: `timeout` and CI runners send each one twice.
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        signal_hook::flag::register(signal, SIGNALS.flag()).trying_to("catch signals")?;
    }
    Ok(())
}

pub fn check() -> Result<()> {
    SIGNALS.check()
}
