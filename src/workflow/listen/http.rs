//! As much HTTP as it takes to hear from a browser extension on this machine, and from nobody else.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use crate::package::companion::LARGEST;
use crate::support::text;

const LARGEST_HEAD: usize = 16 * 1024;
const MOST_HEADERS: usize = 64;
/// For a whole request. The extension itself gives up after half a second.
const PATIENCE: Duration = Duration::from_secs(2);

/// A browser sets this header itself, so no page can pass for an extension.
const EXTENSION_ORIGINS: [&str; 3] = [
    "chrome-extension://",
    "moz-extension://",
    "safari-web-extension://",
];
/// Under any other name, a page's own domain has been pointed at this machine.
const OWN_HOSTS: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

pub const BAD_REQUEST: &str = "400 Bad Request";
pub const FAILED: &str = "500 Internal Server Error";
const FORBIDDEN: &str = "403 Forbidden";

pub struct Refusal {
    pub status: &'static str,
    pub reason: String,
}

impl Refusal {
    pub fn new(status: &'static str, reason: impl Into<String>) -> Self {
        Self {
            status,
            reason: reason.into(),
        }
    }
}

pub struct Connection {
    stream: TcpStream,
    deadline: Instant,
    received: Vec<u8>,
}

impl Connection {
    pub fn new(stream: TcpStream) -> Self {
        Self {
            stream,
            deadline: Instant::now() + PATIENCE,
            received: Vec::new(),
        }
    }

    /// The JSON that is posted. Nothing if no request comes, as when a browser connects in advance.
    pub fn read_body(&mut self) -> Result<Option<Vec<u8>>, Refusal> {
        if self.read_more().is_err() {
            return Ok(None);
        }
        let (head_length, body_length) = loop {
            if let Some(lengths) = vet_head(&self.received)? {
                break lengths;
            }
            self.read_more().map_err(incomplete)?;
        };
        let end = head_length + body_length;
        while self.received.len() < end {
            self.read_more().map_err(incomplete)?;
        }
        Ok(Some(self.received[head_length..end].to_vec()))
    }

    fn read_more(&mut self) -> io::Result<()> {
        let time_left = self.deadline.saturating_duration_since(Instant::now());
        self.stream.set_read_timeout(Some(time_left))?;
        let mut chunk = [0; 8192];
        let length = self.stream.read(&mut chunk)?;
        if length == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        self.received.extend_from_slice(&chunk[..length]);
        Ok(())
    }

    /// The sender may have gone, and that changes nothing.
    pub fn answer(&mut self, status: &str, text: &str) {
        let length = text.len() + 1;
        let response = format!(
            "HTTP/1.1 {status}\r\nContent-Type: text/plain; charset=utf-8\r\n\
             X-Content-Type-Options: nosniff\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n{text}\n"
        );
        let _ = self.stream.write_all(response.as_bytes());
    }
}

fn incomplete(_: io::Error) -> Refusal {
    Refusal::new(BAD_REQUEST, "it ended early, or came too slowly")
}

/// The lengths of the head and of the body, once the head is whole.
fn vet_head(received: &[u8]) -> Result<Option<(usize, usize)>, Refusal> {
    let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
    let mut request = httparse::Request::new(&mut headers);
    let head_length = match request.parse(received) {
        Ok(httparse::Status::Complete(length)) => length,
        Ok(httparse::Status::Partial) if received.len() <= LARGEST_HEAD => return Ok(None),
        Ok(httparse::Status::Partial) => {
            return Err(Refusal::new(BAD_REQUEST, "its headers are too long"));
        }
        Err(error) => {
            return Err(Refusal::new(
                BAD_REQUEST,
                format!("it is not HTTP: {error}"),
            ));
        }
    };
    let header = |name: &str| {
        let mut headers = request.headers.iter();
        let found = headers.find(|header| header.name.eq_ignore_ascii_case(name))?;
        Some(text::quote(found.value, 100).to_lowercase())
    };
    vet_sender(header("origin"), &header("host").unwrap_or_default())?;
    if request.method != Some("POST") {
        return Err(Refusal::new(
            "405 Method Not Allowed",
            "only a POST is taken",
        ));
    }
    // An old browser names no origin for a form, but no form can send this type.
    if !header("content-type").is_some_and(|kind| kind.starts_with("application/json")) {
        return Err(Refusal::new(
            "415 Unsupported Media Type",
            "its Content-Type is not application/json",
        ));
    }
    match header("content-length").and_then(|length| length.parse::<u64>().ok()) {
        Some(length) if length <= LARGEST.0 => Ok(Some((head_length, length as usize))),
        Some(_) => Err(Refusal::new(
            "413 Content Too Large",
            format!("it is larger than {LARGEST}"),
        )),
        None => Err(Refusal::new(
            "411 Length Required",
            "it has no Content-Length",
        )),
    }
}

/// A program such as curl names no origin.
fn vet_sender(origin: Option<String>, host: &str) -> Result<(), Refusal> {
    if let Some(origin) = origin
        && !EXTENSION_ORIGINS
            .iter()
            .any(|scheme| origin.starts_with(scheme))
    {
        return Err(Refusal::new(
            FORBIDDEN,
            format!("it comes from the web page {origin}"),
        ));
    }
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    };
    if !OWN_HOSTS.contains(&name) {
        return Err(Refusal::new(
            FORBIDDEN,
            format!("it is addressed to `{host}`, and not to localhost"),
        ));
    }
    Ok(())
}
