//! The frames that wait for one socket. Adding one never blocks, and a slow reader costs a fixed amount.

use futures::task::AtomicWaker;
use parking_lot::Mutex;
use race2048_shared::protocol::ServerMessage;
use std::collections::VecDeque;
use std::task::Context;
use tokio_tungstenite::tungstenite::Utf8Bytes;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;

const MOST_FRAMES: usize = 64;

/// An encoded message, cheap to clone.
#[derive(Clone, Debug)]
pub struct Frame {
    pub text: Utf8Bytes,
    /// Every `state` is whole, so a newer one can stand in for it.
    pub is_state: bool,
}

impl From<&ServerMessage> for Frame {
    fn from(message: &ServerMessage) -> Self {
        Self { text: message.encode().into(), is_state: matches!(message, ServerMessage::State(_)) }
    }
}

#[derive(Default)]
pub struct Outbox {
    queue: Mutex<Queue>,
    writer: AtomicWaker,
}

#[derive(Default)]
struct Queue {
    frames: VecDeque<Frame>,
    closing: Option<CloseCode>,
}

impl Outbox {
    pub fn push(&self, frame: Frame) {
        let mut queue = self.queue.lock();
        if queue.closing.is_some() {
            return;
        }
        if frame.is_state && queue.frames.back().is_some_and(|last| last.is_state) {
            queue.frames.pop_back();
        }
        if queue.frames.len() < MOST_FRAMES {
            queue.frames.push_back(frame);
        } else {
            queue.closing = Some(CloseCode::Again);
        }
        drop(queue);
        self.writer.wake();
    }

    /// Ends the connection after the frames that are already here.
    pub fn close(&self, code: CloseCode) {
        self.queue.lock().closing.get_or_insert(code);
        self.writer.wake();
    }

    /// Whether frames are waiting, or why the connection is to end. The task is woken for each change.
    pub fn poll(&self, context: &Context<'_>) -> Result<bool, CloseCode> {
        self.writer.register(context.waker());
        let queue = self.queue.lock();
        queue.closing.map_or(Ok(!queue.frames.is_empty()), Err)
    }

    pub fn pop(&self) -> Option<Utf8Bytes> {
        self.queue.lock().frames.pop_front().map(|frame| frame.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::task::Waker;

    fn frame(text: &str) -> Frame {
        Frame { text: text.into(), is_state: text.starts_with("state") }
    }

    #[test]
    fn a_state_replaces_only_a_state_at_the_tail() {
        let outbox = Outbox::default();
        for text in ["match", "state 1", "state 2", "over", "match", "state 3"] {
            outbox.push(frame(text));
        }
        let sent: Vec<_> = std::iter::from_fn(|| outbox.pop()).collect();
        assert_eq!(sent, ["match", "state 2", "over", "match", "state 3"]);
    }

    #[test]
    fn a_reader_too_slow_for_other_messages_is_closed() {
        let (outbox, context) = (Outbox::default(), Context::from_waker(Waker::noop()));
        (0..1000).for_each(|_| outbox.push(frame("state")));
        assert_eq!(outbox.poll(&context), Ok(true));
        (0..1000).for_each(|_| outbox.push(frame("error")));
        assert_eq!(outbox.poll(&context), Err(CloseCode::Again));
        assert_eq!(std::iter::from_fn(|| outbox.pop()).count(), MOST_FRAMES);
    }
}
