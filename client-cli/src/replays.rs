//! Getting a replay from a file or a link.

use crate::net;
use anyhow::{Context, anyhow};
use race2048_shared::protocol::{MatchId, Origin, parse_replay_link};
use race2048_shared::record::{MOST_BYTES, Replay, ReplayFault};
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// A checked replay, and the server that holds it if it came by link.
pub async fn load(link_or_file: &str) -> anyhow::Result<(Replay, Option<Origin>)> {
    let path = Path::new(link_or_file);
    if path.exists() || !link_or_file.contains("://") && parse_replay_link(link_or_file).is_err() {
        return Ok((read(path).with_context(|| format!("cannot use {link_or_file}"))?, None));
    }
    let (origin, id) = parse_replay_link(link_or_file)?;
    Ok((fetch(&origin, id).await?, Some(origin)))
}

pub async fn fetch(origin: &Origin, id: MatchId) -> anyhow::Result<Replay> {
    checked(&net::get(origin, &format!("/api/matches/{id}"), None).await?)
        .with_context(|| format!("cannot use {}", origin.replay_link(id)))
}

fn read(path: &Path) -> anyhow::Result<Replay> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    checked(&bytes)
}

fn checked(bytes: &[u8]) -> anyhow::Result<Replay> {
    anyhow::ensure!(bytes.len() <= MOST_BYTES, ReplayFault::TooLarge);
    let replay = Replay::parse(str::from_utf8(bytes).map_err(|error| anyhow!("it is not UTF-8 text ({error})"))?)?;
    replay.check()?;
    Ok(replay)
}
