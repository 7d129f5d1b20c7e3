//! Who has lately left a match from the queue unplayed, and how long they must wait for the next.

use parking_lot::Mutex;
use race2048_shared::Millis;
use race2048_shared::protocol::PlayerId;
use std::collections::HashMap;

/// The first is free: it may be an accident. The second costs this, and each later one twice the last.
const FIRST_PENALTY: Millis = 30_000;
const MOST_DOUBLINGS: u32 = 5;
/// After this long without another, all are forgotten.
const MEMORY: Millis = 3_600_000;

/// A player's latest dodge.
#[derive(Clone, Copy, Debug)]
pub struct Dodge {
    pub opponent: PlayerId,
    at: Millis,
    earlier: u32,
}

impl Dodge {
    pub fn penalty_ends_at(&self) -> Millis {
        self.at + self.earlier.checked_sub(1).map_or(0, |doublings| FIRST_PENALTY << doublings.min(MOST_DOUBLINGS))
    }

    const fn is_remembered(&self, now: Millis) -> bool {
        now < self.at + MEMORY
    }
}

#[derive(Default)]
pub struct Dodges(Mutex<HashMap<PlayerId, Dodge>>);

impl Dodges {
    pub fn note(&self, dodger: PlayerId, opponent: PlayerId, now: Millis) {
        let earlier = self.latest(dodger, now).map_or(0, |dodge| dodge.earlier + 1);
        self.0.lock().insert(dodger, Dodge { opponent, at: now, earlier });
    }

    pub fn latest(&self, player: PlayerId, now: Millis) -> Option<Dodge> {
        self.0.lock().get(&player).copied().filter(|dodge| dodge.is_remembered(now))
    }

    pub fn tidy(&self, now: Millis) {
        self.0.lock().retain(|_, dodge| dodge.is_remembered(now));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wait_doubles_up_to_16_minutes_and_is_forgotten_after_an_hour() {
        let (dodges, ada) = (Dodges::default(), PlayerId([1; 16]));
        let wait_s = |now| {
            dodges.note(ada, PlayerId([2; 16]), now);
            (dodges.latest(ada, now).unwrap().penalty_ends_at() - now) / 1000
        };
        assert_eq!([0; 8].map(wait_s), [0, 30, 60, 120, 240, 480, 960, 960]);
        assert_eq!([MEMORY - 1, 2 * MEMORY].map(wait_s), [960, 0]);
    }
}
