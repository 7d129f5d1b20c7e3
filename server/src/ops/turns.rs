//! Reading for strangers: each address has one query at a time, and a share of the time that queries take.

use super::Address;
use dashmap::DashMap;
use governor::Quota;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{Mutex, OwnedMutexGuard};
use tokio::time::{Instant, sleep_until, timeout};

const LONGEST_WAIT: Duration = Duration::from_secs(4);

pub struct Turns {
    /// In milliseconds of work.
    quota: Quota,
    /// When each address will have paid for what it has used.
    lines: DashMap<Address, Arc<Mutex<Instant>>>,
}

pub struct Turn {
    paid_at: OwnedMutexGuard<Instant>,
    price_of_ms: Duration,
}

impl Turns {
    pub fn new(quota: Quota) -> Self {
        Self { quota, lines: DashMap::new() }
    }

    /// `None` if the address has asked for so much that the wait is too long.
    pub async fn take(&self, address: Address) -> Option<Turn> {
        let line = self.lines.entry(address).or_insert_with(|| Arc::new(Mutex::new(Instant::now()))).clone();
        let wait = async {
            let paid_at = line.lock_owned().await;
            let credit = self.quota.burst_size_replenished_in();
            if *paid_at > Instant::now() + credit {
                sleep_until(*paid_at - credit).await;
            }
            Turn { paid_at, price_of_ms: self.quota.replenish_interval() }
        };
        timeout(LONGEST_WAIT, wait).await.ok()
    }

    pub fn tidy(&self) {
        let is_owing = |line: &Mutex<Instant>| line.try_lock().is_ok_and(|paid_at| *paid_at > Instant::now());
        self.lines.retain(|_, line| Arc::strong_count(line) > 1 || is_owing(line));
    }
}

impl Turn {
    pub fn spend<T>(mut self, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let done = work();
        *self.paid_at = start.max(*self.paid_at) + self.price_of_ms.mul_f64(start.elapsed().as_secs_f64() * 1000.0);
        done
    }
}
