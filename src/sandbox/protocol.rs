//! What the judge and a runner say to each other: length-prefixed JSON, with open files attached.
//!
//! The runner opens with its protections, then answers each `Request` with a `Reply`.
//! Anything that arrives during a run, the end of the stream included, cancels that run.

use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Facts, Launch};

#[derive(Serialize, Deserialize)]
pub struct Request {
    pub launch: Launch,
    pub folder: PathBuf,
    /// The size of what the judge put in the folder, which does not count as output.
    pub provided: u64,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Ran { facts: Facts, left_files: bool },
    HostFault(String),
}

pub struct Channel(pub UnixStream);

impl Channel {
    pub fn from_stdin() -> io::Result<Self> {
        Ok(Self(io::stdin().as_fd().try_clone_to_owned()?.into()))
    }

    pub fn send(&self, message: &impl Serialize, files: &[BorrowedFd<'_>]) -> io::Result<()> {
        let mut frame = vec![0; 4];
        serde_json::to_writer(&mut frame, message)?;
        let length = frame.len() as u32 - 4;
        frame[..4].copy_from_slice(&length.to_le_bytes());
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
        let mut control = SendAncillaryBuffer::new(&mut space);
        if !files.is_empty() {
            control.push(SendAncillaryMessage::ScmRights(files));
        }
        let sent = rustix::io::retry_on_intr(|| {
            rustix::net::sendmsg(
                &self.0,
                &[IoSlice::new(&frame)],
                &mut control,
                SendFlags::empty(),
            )
        })?;
        (&self.0).write_all(&frame[sent..])
    }

    pub fn receive<T: DeserializeOwned>(&self) -> io::Result<(T, Vec<OwnedFd>)> {
        let mut length = [0; 4];
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let received = rustix::io::retry_on_intr(|| {
            rustix::net::recvmsg(
                &self.0,
                &mut [IoSliceMut::new(&mut length)],
                &mut control,
                RecvFlags::empty(),
            )
        })?;
        (&self.0).read_exact(&mut length[received.bytes..])?;
        let mut files = Vec::new();
        for message in control.drain() {
            if let RecvAncillaryMessage::ScmRights(attached) = message {
                files.extend(attached);
            }
        }
        files
            .iter()
            .try_for_each(|file| rustix::io::fcntl_setfd(file, rustix::io::FdFlags::CLOEXEC))?;
        let mut body = vec![0; u32::from_le_bytes(length) as usize];
        (&self.0).read_exact(&mut body)?;
        Ok((serde_json::from_slice(&body)?, files))
    }

    pub fn cancel(&self) -> io::Result<()> {
        self.send(&None::<Request>, &[])
    }

    /// The next request and its standard streams, passing over cancellations that came too late.
    pub fn next_request(&self) -> io::Result<(Request, [OwnedFd; 3])> {
        loop {
            if let (Some(request), streams) = self.receive()? {
                return Ok((
                    request,
                    streams
                        .try_into()
                        .map_err(|_| io::Error::other("streams are missing"))?,
                ));
            }
        }
    }

    pub fn has_news(&self, patience: Duration) -> bool {
        let mut watched = [PollFd::new(&self.0, PollFlags::IN)];
        rustix::event::poll(&mut watched, Timespec::try_from(patience).ok().as_ref())
            .is_ok_and(|ready| ready > 0)
    }
}
