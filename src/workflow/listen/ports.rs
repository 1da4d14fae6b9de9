//! Listens on loopback, for IPv4 and IPv6, since a browser may take `localhost` for either.

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener, TcpStream};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec};

use crate::support::error::{Error, Result};

/// The extension posts to each of these. Editors' plug-ins may have taken some.
const USUAL_PORTS: [u16; 7] = [1327, 4244, 6174, 10042, 10043, 10045, 27121];

pub struct Port {
    pub number: u16,
    listeners: Vec<TcpListener>,
}

impl Port {
    /// The one that is wanted, or else the first of the usual ones that is free.
    pub fn open(wanted: Option<u16>) -> Result<Self> {
        if let Some(number) = wanted {
            return Self::bind(number).map_err(|cause| {
                let error = Error::host(format!("cannot listen on port {number}: {cause}"));
                error.with_help("choose another --port, or leave it out")
            });
        }
        let free = USUAL_PORTS
            .into_iter()
            .find_map(|number| Self::bind(number).ok());
        free.ok_or_else(|| {
            let error =
                Error::host("none of the ports that Competitive Companion posts to is free");
            error.with_help(
                "add one under \"Custom ports\" in its options, and give that with --port",
            )
        })
    }

    pub fn is_usual(&self) -> bool {
        USUAL_PORTS.contains(&self.number)
    }

    fn bind(number: u16) -> io::Result<Self> {
        let for_ipv4 = TcpListener::bind((Ipv4Addr::LOCALHOST, number))?;
        let number = for_ipv4.local_addr()?.port();
        let mut listeners = vec![for_ipv4];
        match TcpListener::bind((Ipv6Addr::LOCALHOST, number)) {
            Ok(for_ipv6) => listeners.push(for_ipv6),
            Err(error) if error.kind() == ErrorKind::AddrInUse => return Err(error),
            // This host has no IPv6.
            Err(_) => {}
        }
        for listener in &listeners {
            listener.set_nonblocking(true)?;
        }
        Ok(Self { number, listeners })
    }

    /// Waits for at most `timeout`.
    pub fn next_connection(&self, timeout: Duration) -> Option<TcpStream> {
        let listeners = self.listeners.iter();
        let mut watched =
            Vec::from_iter(listeners.map(|listener| PollFd::new(listener, PollFlags::IN)));
        rustix::event::poll(&mut watched, Timespec::try_from(timeout).ok().as_ref()).ok()?;
        let (stream, _) = self
            .listeners
            .iter()
            .find_map(|listener| listener.accept().ok())?;
        // On macOS it inherits the listener's mode.
        stream.set_nonblocking(false).ok()?;
        Some(stream)
    }
}
