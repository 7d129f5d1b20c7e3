//! Figures for Prometheus. None names a room or a player.

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

/// Clones share their figures.
#[derive(Clone)]
pub struct Metrics {
    pub moves: Counter,
    pub panics: Counter,
    pub store_failures: Counter,
    pub store_delay: Histogram,
    refusals: Family<[(&'static str, &'static str); 1], Counter>,
}

/// A name, its help text, and its value at this moment.
pub type Count = (&'static str, &'static str, usize);

impl Default for Metrics {
    fn default() -> Self {
        Self {
            moves: Counter::default(),
            panics: Counter::default(),
            store_failures: Counter::default(),
            store_delay: Histogram::new(exponential_buckets(0.0005, 2.0, 14)),
            refusals: Family::default(),
        }
    }
}

impl Metrics {
    pub fn count_refusal(&self, code: impl Into<&'static str>) {
        self.refusals.get_or_create(&[("code", code.into())]).inc();
    }

    pub fn render(&self, counts: impl IntoIterator<Item = Count>) -> String {
        let mut registry = Registry::with_prefix("race2048");
        for (name, help, value) in counts {
            registry.register(name, help, ConstGauge::new(value as i64));
        }
        registry.register("moves", "Inputs received for running matches", self.moves.clone());
        registry.register("refusals", "Messages and connections refused, by cause", self.refusals.clone());
        registry.register("room_panics", "Rooms ended by a bug", self.panics.clone());
        registry.register("store_failures", "Failed attempts to save", self.store_failures.clone());
        registry.register("store_delay_seconds", "Wait for a start or a result to be saved", self.store_delay.clone());
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &registry).expect("writing to a string cannot fail");
        text
    }
}
