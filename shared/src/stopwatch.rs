//! A clock that can be stopped.

use crate::Millis;

#[derive(Clone, Copy, Debug, Default)]
pub struct Stopwatch {
    /// At `running_since`, or ever since it stopped.
    reading: Millis,
    running_since: Option<Millis>,
}

impl Stopwatch {
    pub const fn stopped_at(reading: Millis) -> Self {
        Self { reading, running_since: None }
    }

    pub const fn is_running(&self) -> bool {
        self.running_since.is_some()
    }

    pub fn read(&self, now: Millis) -> Millis {
        self.reading.saturating_add(self.running_since.map_or(0, |since| now.saturating_sub(since)))
    }

    /// When it will show `reading`, if it is running.
    pub fn time_of(&self, reading: Millis) -> Option<Millis> {
        Some(self.running_since? + reading.saturating_sub(self.reading))
    }

    pub fn start(&mut self, now: Millis) {
        self.running_since.get_or_insert(now);
    }

    pub fn stop(&mut self, now: Millis) {
        *self = Self::stopped_at(self.read(now));
    }

    /// It goes on from there if it is running.
    pub fn set(&mut self, reading: Millis, now: Millis) {
        *self = Self { reading, running_since: self.running_since.and(Some(now)) };
    }
}
