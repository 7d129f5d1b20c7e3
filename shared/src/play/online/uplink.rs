//! When to connect, ping and give up on a socket.

use crate::Millis;

const FIRST_RETRY: Millis = 250;
/// Short, so that little of the grace time passes between a link's return and the player's.
const SLOWEST_RETRY: Millis = 3000;
/// For the socket to open and `welcome` to arrive, or for any sign of life after a ping.
const PATIENCE: Millis = 8000;
/// A longer one is a stall, and says nothing of the link.
const LONGEST_ROUND_TRIP: Millis = 700;
const PING_WHEN_PRESSING: Millis = 2000;
/// Well under the minute after which proxies cut a quiet socket.
const PING_AT_REST: Millis = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Connecting { since: Millis },
    Online { pinged_at: Option<Millis>, awaited_since: Option<Millis> },
    Waiting { until: Millis },
    Stopped,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Due {
    Connect,
    Ping,
    /// The socket has gone silent.
    Drop,
}

#[derive(Debug)]
pub struct Uplink {
    status: Status,
    failures: u32,
    round_trip: Option<Millis>,
    /// From 0 to 255 and different in each client, so that they do not all return to a restarted server at once.
    jitter: u8,
}

impl Uplink {
    pub const fn new(now: Millis) -> Self {
        Self { status: Status::Connecting { since: now }, failures: 0, round_trip: None, jitter: 0 }
    }

    pub const fn is_online(&self) -> bool {
        matches!(self.status, Status::Online { .. })
    }

    /// Whether a socket is open or opening.
    pub const fn has_socket(&self) -> bool {
        matches!(self.status, Status::Online { .. } | Status::Connecting { .. })
    }

    pub const fn is_retrying(&self) -> bool {
        matches!(self.status, Status::Connecting { .. } | Status::Waiting { .. })
    }

    pub const fn has_failed_often(&self) -> bool {
        self.failures > 5
    }

    pub fn round_trip(&self) -> Option<Millis> {
        self.round_trip.filter(|_| self.is_online())
    }

    /// How long an answer can take before something is wrong. The server may itself hold one for 250 ms.
    pub fn usual_wait(&self) -> Millis {
        2 * self.round_trip.unwrap_or(LONGEST_ROUND_TRIP).min(LONGEST_ROUND_TRIP) + 600
    }

    pub const fn welcomed(&mut self, jitter: u8) {
        self.status = Status::Online { pinged_at: None, awaited_since: None };
        self.jitter = jitter;
    }

    /// Only now has the attempt worked: a server may welcome a client and then have no place for it.
    pub const fn admitted(&mut self) {
        self.failures = 0;
    }

    pub const fn heard(&mut self) {
        if let Status::Online { awaited_since, .. } = &mut self.status {
            *awaited_since = None;
        }
    }

    pub const fn ponged(&mut self, sent_at: Millis, now: Millis) {
        self.round_trip = Some(now.saturating_sub(sent_at));
    }

    pub fn lost(&mut self, now: Millis) {
        let longest = (FIRST_RETRY << self.failures.min(8)).min(SLOWEST_RETRY);
        self.status = Status::Waiting { until: now + longest - longest * Millis::from(self.jitter) / 512 };
        self.failures += 1;
    }

    pub const fn stop(&mut self) {
        self.status = Status::Stopped;
    }

    pub fn next(&self, is_pressing: bool) -> Option<(Millis, Due)> {
        let interval = if is_pressing { PING_WHEN_PRESSING } else { PING_AT_REST };
        match self.status {
            Status::Connecting { since } | Status::Online { awaited_since: Some(since), .. } => {
                Some((since + PATIENCE, Due::Drop))
            }
            Status::Online { pinged_at, .. } => Some((pinged_at.map_or(0, |at| at + interval), Due::Ping)),
            Status::Waiting { until } => Some((until, Due::Connect)),
            Status::Stopped => None,
        }
    }

    /// What is due by `now`. The caller must do it.
    pub fn take_due(&mut self, is_pressing: bool, now: Millis) -> Option<Due> {
        let (_, due) = self.next(is_pressing).filter(|&(at, _)| at <= now)?;
        match due {
            Due::Connect => self.status = Status::Connecting { since: now },
            Due::Ping => self.status = Status::Online { pinged_at: Some(now), awaited_since: Some(now) },
            Due::Drop => {}
        }
        Some(due)
    }
}
