//! Serving moves in batches once there are many.
//!
//! Waking a thread costs more than the move that it wakes for. So a busy thread that runs out of work naps briefly
//! before it looks at its sockets again, and then finds many moves at once. That adds half of [`LONGEST_WAIT`] to the
//! median delay. It never naps when moves are few, or while someone is waiting on each answer to make their next move.

use race2048_shared::protocol::RoomCode;
use std::cell::{Cell, RefCell};
use std::io;
use std::time::{Duration, Instant};
use tokio::runtime::{Builder, Runtime};

/// For a move that just misses a batch: the rest of that batch, the nap, and its own batch.
const LONGEST_WAIT: Duration = Duration::from_micros(7500);
/// The traffic is judged over this span.
const WINDOW: Duration = Duration::from_millis(100);
/// With fewer in a window, a batch would hold too little to repay its delay.
const LEAST_MOVES: u32 = 100;
/// Enough to finish one batch before taking the next. By default tokio takes new work every 61 polls, and on a full
/// core that starves the tasks that did not fit in the thread's own queue.
const MOST_POLLS_IN_BATCH: u32 = 4096;
/// After this many moves running, a room is taken to have the thread to itself.
const LONE_STREAK: u8 = 8;

thread_local! {
    /// The room of the latest move, and how many it has made running.
    static STREAK: Cell<Option<(RoomCode, u8)>> = const { Cell::new(None) };
    static TRAFFIC: RefCell<Traffic> = RefCell::new(Traffic::new(Instant::now()));
}

/// `is_awaited` if its player cannot go on until it is confirmed.
pub(crate) fn note_move(room: RoomCode, is_awaited: bool) {
    let before = STREAK.get().filter(|&(latest, _)| latest == room).map_or(0, |(_, moves)| moves);
    STREAK.set(Some((room, before.saturating_add(1))));
    TRAFFIC.with_borrow_mut(|traffic| traffic.note(is_awaited));
}

pub(crate) fn is_thread_shared() -> bool {
    STREAK.get().is_some_and(|(_, moves)| moves < LONE_STREAK)
}

pub fn runtime() -> io::Result<Runtime> {
    Builder::new_multi_thread().on_thread_park(nap_if_busy).event_interval(MOST_POLLS_IN_BATCH).enable_all().build()
}

fn nap_if_busy() {
    std::thread::sleep(TRAFFIC.with_borrow_mut(|traffic| traffic.nap(Instant::now())));
}

struct Traffic {
    window_start: Instant,
    moves: u32,
    has_awaited_move: bool,
    is_batching: bool,
    /// A thread can wake without looking at its sockets, and must not then nap again.
    has_served_since_nap: bool,
    /// When the last batch began.
    woke_at: Instant,
}

impl Traffic {
    const fn new(now: Instant) -> Self {
        Self {
            window_start: now,
            moves: 0,
            has_awaited_move: false,
            is_batching: false,
            has_served_since_nap: false,
            woke_at: now,
        }
    }

    const fn note(&mut self, is_awaited: bool) {
        self.moves = self.moves.saturating_add(1);
        self.has_served_since_nap = true;
        self.has_awaited_move |= is_awaited;
    }

    fn nap(&mut self, now: Instant) -> Duration {
        let has_served = std::mem::take(&mut self.has_served_since_nap);
        let span = now - self.window_start;
        if span >= WINDOW {
            let is_batching = !self.has_awaited_move && WINDOW * self.moves >= span * LEAST_MOVES;
            *self = Self { is_batching, woke_at: self.woke_at, ..Self::new(now) };
        }
        if !self.is_batching || self.has_awaited_move || !has_served {
            return Duration::ZERO;
        }
        let nap = LONGEST_WAIT.saturating_sub((now - self.woke_at) * 2);
        self.woke_at = now + nap;
        nap
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thread_is_shared_until_one_room_has_made_every_recent_move() {
        let (busy, other) = ("ABCDEF".parse().unwrap(), "FEDCBA".parse().unwrap());
        (0..1000).for_each(|_| note_move(busy, true));
        assert!(!is_thread_shared());
        note_move(other, true);
        (1..LONE_STREAK).for_each(|_| note_move(busy, true));
        assert!(is_thread_shared());
        note_move(busy, true);
        assert!(!is_thread_shared());
    }

    #[test]
    fn only_a_busy_thread_on_which_nobody_waits_naps() {
        let start = Instant::now();
        let naps = |moves, awaited| {
            let mut traffic = Traffic::new(start);
            (0..moves).for_each(|number| traffic.note(awaited && number == 0));
            traffic.nap(start + WINDOW);
            traffic.note(false);
            let second = traffic.nap(start + WINDOW + LONGEST_WAIT / 10);
            (second, traffic.nap(start + WINDOW * 10))
        };
        assert_eq!(naps(500, false), (LONGEST_WAIT * 8 / 10, Duration::ZERO));
        assert_eq!([naps(20, false), naps(500, true)], [(Duration::ZERO, Duration::ZERO); 2]);
    }
}
