//! Turns SIGINT, SIGTERM and SIGHUP into an error, so that everything is cleaned up on the way out.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use crate::error::{Context, Error, Result};

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

pub fn catch_signals() -> Result<()> {
    // A second signal does nothing more: `timeout` and CI runners send each one twice.
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        signal_hook::flag::register(signal, REQUESTED.clone()).trying_to("catch signals")?;
    }
    Ok(())
}

pub fn check() -> Result<()> {
    if REQUESTED.load(Ordering::Relaxed) { Err(Error::interrupted()) } else { Ok(()) }
}
