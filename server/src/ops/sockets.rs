//! Counting TCP connections. When an address has all that it may, its oldest idle one gives way to its newest.
//!
//! Refusing the newest would let one faulty program keep everyone behind the same address from reconnecting.

use super::limits::Quantity;
use super::{Address, Full, Permit};
use dashmap::DashMap;
use parking_lot::Mutex;
use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};
use tokio::task::AbortHandle;

pub struct Sockets {
    pub count: Arc<Quantity>,
    by_age: DashMap<Address, VecDeque<Weak<OpenSocket>>>,
}

/// Counted until it is dropped.
pub struct OpenSocket {
    _permit: Permit,
    task: Mutex<Option<AbortHandle>>,
    has_greeted: AtomicBool,
}

impl Sockets {
    pub fn new(count: Arc<Quantity>) -> Self {
        Self { count, by_age: DashMap::new() }
    }

    /// With no address, it counts toward the total alone.
    pub fn admit(&self, address: Option<Address>) -> Result<Arc<OpenSocket>, Full> {
        let open = |permit| Arc::new(OpenSocket { _permit: permit, task: Mutex::default(), has_greeted: false.into() });
        let Some(address) = address else { return self.count.take(None).map(open) };
        let mut line = self.by_age.entry(address).or_default();
        let socket = open(match self.count.take(Some(address)) {
            Err(Full::Address) if std::iter::from_fn(|| line.pop_front()).any(|oldest| close(&oldest)) => {
                self.count.take_regardless(Some(address))
            }
            taken => taken?,
        });
        if line.len() == line.capacity() {
            line.retain(may_give_way);
        }
        line.push_back(Arc::downgrade(&socket));
        Ok(socket)
    }

    pub fn tidy(&self) {
        self.by_age.retain(|_, line| {
            line.retain(may_give_way);
            !line.is_empty()
        });
    }
}

impl OpenSocket {
    pub fn served_by(&self, task: AbortHandle) {
        *self.task.lock() = Some(task);
    }

    /// From here on it never gives way.
    pub fn note_greeting(&self) {
        self.has_greeted.store(true, Ordering::Relaxed);
    }
}

fn may_give_way(socket: &Weak<OpenSocket>) -> bool {
    socket.upgrade().is_some_and(|socket| !socket.has_greeted.load(Ordering::Relaxed))
}

fn close(socket: &Weak<OpenSocket>) -> bool {
    let task = socket.upgrade().filter(|_| may_give_way(socket)).and_then(|socket| socket.task.lock().take());
    task.inspect(AbortHandle::abort).is_some()
}
