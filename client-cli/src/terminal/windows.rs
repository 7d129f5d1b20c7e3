//! Input from a Windows console, which delivers whole keys and has no job control.

use super::Input;
use anyhow::Context;
use crossterm::event::{Event, EventStream};
use futures::StreamExt;
use std::io;

pub struct Inputs(EventStream);

impl Inputs {
    #[expect(clippy::unnecessary_wraps, reason = "it can fail on Unix")]
    pub fn new() -> io::Result<Self> {
        Ok(Self(EventStream::new()))
    }

    pub async fn next(&mut self, _places: bool) -> anyhow::Result<Input> {
        loop {
            match self.0.next().await.context("the terminal has gone")?? {
                Event::Key(key) => return Ok(Input::Key(key, None)),
                Event::Paste(text) => return Ok(Input::Paste(text)),
                Event::Resize(..) => return Ok(Input::Redraw),
                Event::FocusGained => return Ok(Input::Focus(true)),
                Event::FocusLost => return Ok(Input::Focus(false)),
                Event::Mouse(_) => {}
            }
        }
    }
}

#[expect(clippy::unnecessary_wraps, reason = "it can fail on Unix")]
pub const fn suspend() -> io::Result<()> {
    Ok(())
}
