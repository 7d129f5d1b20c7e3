//! What a game on the device is saved under. Each size and seed keeps its own, and the names are a stored format.

use crate::engine::{Seed, Size};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SaveName {
    kind: String,
    seed: Option<String>,
}

impl SaveName {
    pub fn duel(seed: Option<&str>) -> Self {
        Self { kind: "duel".to_owned(), seed: seed.map(str::to_owned) }
    }

    pub fn solo(size: Size, seed: Option<&str>) -> Self {
        Self { kind: format!("solo{}", size.side()), ..Self::duel(seed) }
    }

    pub fn file(&self) -> String {
        let digest = self.seed.as_ref().map(|text| format!("-{:.16}", Seed::from_text(text).to_string()));
        format!("{}{}.json", self.kind, digest.unwrap_or_default())
    }

    pub fn storage_key(&self) -> String {
        self.seed.as_ref().map_or_else(|| self.kind.clone(), |text| format!("{}:{text}", self.kind))
    }
}
