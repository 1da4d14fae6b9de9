//! How the judge and a runner process talk: length-prefixed JSON, with open files attached.
//!
//! The runner opens with its protections, then answers each `Request` with a `Reply`.
//! Anything that arrives during a run, the end of the stream included, cancels that run.

use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::io::{FdFlags, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::backend::Request;

/// A message starts with the length of its JSON, as a little-endian `u32`.
const HEADER_SIZE: usize = size_of::<u32>();
/// Room to attach the three standard streams.
const ATTACHMENT_SPACE: usize = rustix::cmsg_space!(ScmRights(3));

pub struct Channel {
    socket: UnixStream,
}

/// The standard streams of a run, as its runner holds them.
pub struct Streams {
    pub stdin: OwnedFd,
    pub stdout: OwnedFd,
    pub stderr: OwnedFd,
}

impl Channel {
    /// The judge's end, and the file to give a runner as its standard input.
    pub fn open() -> io::Result<(Self, OwnedFd)> {
        let (socket, runner_end) = UnixStream::pair()?;
        Ok((Self { socket }, runner_end.into()))
    }

    /// The runner's end.
    pub fn from_stdin() -> io::Result<Self> {
        let socket = io::stdin().as_fd().try_clone_to_owned()?.into();
        Ok(Self { socket })
    }

    pub fn send(&self, message: &impl Serialize) -> io::Result<()> {
        self.send_with_files(message, &[])
    }

    pub fn send_with_files(
        &self,
        message: &impl Serialize,
        files: &[BorrowedFd<'_>],
    ) -> io::Result<()> {
        let mut frame = vec![0; HEADER_SIZE];
        serde_json::to_writer(&mut frame, message)?;
        let length = (frame.len() - HEADER_SIZE) as u32;
        frame[..HEADER_SIZE].copy_from_slice(&length.to_le_bytes());

        let mut space = [MaybeUninit::uninit(); ATTACHMENT_SPACE];
        let mut attachments = SendAncillaryBuffer::new(&mut space);
        if !files.is_empty() {
            attachments.push(SendAncillaryMessage::ScmRights(files));
        }
        let data = [IoSlice::new(&frame)];
        let sent = retry_on_intr(|| {
            rustix::net::sendmsg(&self.socket, &data, &mut attachments, SendFlags::empty())
        })?;
        (&self.socket).write_all(&frame[sent..])
    }

    pub fn receive<T: DeserializeOwned>(&self) -> io::Result<T> {
        let (message, _) = self.receive_with_files()?;
        Ok(message)
    }

    fn receive_with_files<T: DeserializeOwned>(&self) -> io::Result<(T, Vec<OwnedFd>)> {
        let mut header = [0; HEADER_SIZE];
        let mut space = [MaybeUninit::uninit(); ATTACHMENT_SPACE];
        let mut attachments = RecvAncillaryBuffer::new(&mut space);
        let received = retry_on_intr(|| {
            let data = &mut [IoSliceMut::new(&mut header)];
            rustix::net::recvmsg(&self.socket, data, &mut attachments, RecvFlags::empty())
        })?;
        (&self.socket).read_exact(&mut header[received.bytes..])?;

        let mut files = Vec::new();
        for attachment in attachments.drain() {
            if let RecvAncillaryMessage::ScmRights(attached) = attachment {
                files.extend(attached);
            }
        }
        for file in &files {
            rustix::io::fcntl_setfd(file, FdFlags::CLOEXEC)?;
        }

        let mut body = vec![0; u32::from_le_bytes(header) as usize];
        (&self.socket).read_exact(&mut body)?;
        Ok((serde_json::from_slice(&body)?, files))
    }

    pub fn cancel(&self) -> io::Result<()> {
        self.send(&None::<Request>)
    }

    pub fn close(&self) -> io::Result<()> {
        self.socket.shutdown(Shutdown::Both)
    }

    /// The next request and its standard streams, passing over cancellations that came too late.
    pub fn next_request(&self) -> io::Result<(Request, Streams)> {
        loop {
            let (Some(request), files) = self.receive_with_files()? else {
                continue;
            };
            let Ok([stdin, stdout, stderr]) = <[OwnedFd; 3]>::try_from(files) else {
                return Err(io::Error::other("streams are missing"));
            };
            let streams = Streams {
                stdin,
                stdout,
                stderr,
            };
            return Ok((request, streams));
        }
    }

    /// Waits for at most `timeout`, and says whether a message or the end of the stream has come.
    pub fn is_readable_within(&self, timeout: Duration) -> bool {
        let mut watched = [PollFd::new(&self.socket, PollFlags::IN)];
        let timeout = Timespec::try_from(timeout).ok();
        rustix::event::poll(&mut watched, timeout.as_ref()).is_ok_and(|ready| ready > 0)
    }
}

impl AsFd for Channel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}
