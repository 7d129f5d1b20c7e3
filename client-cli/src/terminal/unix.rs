//! Input from a Unix terminal, and job control.

use super::decoder::{Decoded, Decoder};
use super::{IS_TAKEN, Input, give_back, kitty, take};
use anyhow::Context;
use futures::future::OptionFuture;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::{read, retry_on_intr};
use rustix::process::{self, Signal};
use rustix::termios::{tcdrain, tcgetpgrp};
use std::io;
use std::sync::atomic::Ordering;
use std::time::Duration;
use tokio::signal::unix::{self, SignalKind};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};

/// `kill %1` continues a stopped job in the background so that it can end, which it must do before it stops again.
const ENDING_TIME: Duration = Duration::from_secs(1);

pub struct Inputs {
    decoder: Decoder,
    resized: unix::Signal,
    stopped: unix::Signal,
    continued: unix::Signal,
    resume_at: Option<Instant>,
    /// `None` until the terminal has been asked. One that lacks the protocol never answers.
    knows_places: Option<bool>,
}

impl Inputs {
    pub fn new() -> io::Result<Self> {
        let listen = |signal: Signal| unix::signal(SignalKind::from_raw(signal.as_raw()));
        let (sender, reads) = mpsc::channel(16);
        // A terminal shares its blocking mode with the shell, so it is read by a thread that may block.
        std::thread::Builder::new().spawn(move || read_into(&sender))?;
        Ok(Self {
            decoder: Decoder::new(reads),
            resized: listen(Signal::WINCH)?,
            stopped: listen(Signal::TSTP)?,
            continued: listen(Signal::CONT)?,
            resume_at: None,
            knows_places: None,
        })
    }

    pub async fn next(&mut self, places: bool) -> anyhow::Result<Input> {
        loop {
            if IS_TAKEN.load(Ordering::Relaxed) {
                if places && self.knows_places.is_none() {
                    self.knows_places = Some(false);
                    kitty::ask()?;
                }
                kitty::report_places(places && self.knows_places == Some(true))?;
            }
            tokio::select! {
                biased;
                _ = self.continued.recv() => {
                    let is_in_front = tcgetpgrp(io::stdout()).is_ok_and(|job| job == process::getpgrp());
                    self.resume_at = Some(Instant::now() + if is_in_front { Duration::ZERO } else { ENDING_TIME });
                }
                Some(()) = OptionFuture::from(self.resume_at.map(sleep_until)) => {
                    self.resume_at = None;
                    return resume();
                }
                _ = self.stopped.recv() => suspend()?,
                _ = self.resized.recv(), if IS_TAKEN.load(Ordering::Relaxed) => return Ok(Input::Redraw),
                decoded = self.decoder.next() => match decoded.context("the terminal has gone")? {
                    Decoded::Input(input) => return Ok(input),
                    Decoded::KnowsPlaces => self.knows_places = Some(true),
                },
            }
        }
    }
}

/// It waits before it reads, so that what is typed after the game has closed is left for the shell.
fn read_into(sender: &mpsc::Sender<Vec<u8>>) -> anyhow::Result<()> {
    let (stdin, mut buffer) = (io::stdin(), [0; 1024]);
    loop {
        retry_on_intr(|| poll(&mut [PollFd::new(&stdin, PollFlags::IN)], None))?;
        let length = if sender.is_closed() { 0 } else { retry_on_intr(|| read(&stdin, &mut buffer))? };
        if length == 0 {
            return Ok(());
        }
        sender.blocking_send(buffer[..length].to_vec())?;
    }
}

/// Stops the whole job, as Ctrl-Z does outside raw mode.
pub fn suspend() -> io::Result<()> {
    // A job that leads its session, as under `ssh -t`, has no shell to bring it back.
    if process::getpgrp() != process::getsid(None)? {
        give_back();
        process::kill_current_process_group(Signal::STOP)?;
    }
    Ok(())
}

fn resume() -> anyhow::Result<Input> {
    // After `bg` this stops the job again until `fg`, so that the shell's modes are left alone.
    retry_on_intr(|| tcdrain(io::stdout()))?;
    // SIGSTOP gives no chance to do this beforehand, and the shell has changed the modes since.
    give_back();
    take()?;
    Ok(Input::Redraw)
}
