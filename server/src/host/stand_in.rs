//! Bots and ghosts: players inside the server that send ordinary room events.

use crate::host::{RoomHost, Services};
use crate::room::{Event, Room};
use race2048_bot::Bot;
use race2048_shared::Millis;
use race2048_shared::engine::{Board, Dir, TimedMove};
use race2048_shared::protocol::{Opponent, Player, PlayerId};
use race2048_shared::rules::{Level, Seat};
use std::sync::Arc;

pub fn bot_player(level: Level) -> Player {
    let name = format!("Level {level}").parse().expect("it is a valid name");
    Player { bot: true, ..Player::person(PlayerId(u128::from(u8::from(level)).to_be_bytes()), name) }
}

/// Ghosts have an id of their own, so that their matches are not in the history of the player whom they recall.
pub const GHOST_ID: PlayerId = PlayerId([0; 16]);

pub fn ghost_player(original: &Player) -> Player {
    Player { bot: true, ghost: true, ..Player::person(GHOST_ID, original.name.clone()) }
}

enum Mind {
    Bot(Box<Bot>),
    Ghost(Vec<TimedMove>),
}

/// Plays seat 1 for as long as it is awaited.
pub async fn play(host: &Arc<RoomHost>, opponent: Opponent, services: &Services) -> anyhow::Result<()> {
    let mut mind = match opponent {
        Opponent::Bot { bot } => Mind::Bot(Box::new(Bot::new(bot, u64::from_ne_bytes(services.chance.bytes())))),
        Opponent::Ghost { ghost, seat } => {
            let finished = services.store.read(move |database| database.finished(ghost)).await?;
            Mind::Ghost(
                finished
                    .map(|(mut finished, _)| std::mem::take(&mut finished.progress.moves[seat]))
                    .unwrap_or_default(),
            )
        }
    };
    loop {
        let now = services.clock.now();
        let Some((id, run, elapsed)) = host.read(|room| room.stand_in_turn(now)).filter(|_| !host.is_halted()) else {
            host.changed().await;
            continue;
        };
        let planned;
        (mind, planned) = match mind {
            Mind::Bot(mut bot) => {
                let pause = bot.pause();
                let (bot, dir) = think(bot, run.board, services).await?;
                (Mind::Bot(bot), dir.map(|dir| (dir, pause)))
            }
            Mind::Ghost(moves) => {
                let next = moves
                    .get(run.moves as usize)
                    .map(|next| (next.dir, Millis::from(next.at_ms).saturating_sub(elapsed)));
                (Mind::Ghost(moves), next)
            }
        };
        match planned {
            Some((dir, wait)) => {
                let due = services.clock.instant(now + wait);
                // A rematch may begin before a slow move of the last match is due.
                while host.read(|room| room.live_match() == Some(id) && !room.is_left_to_stand_in())
                    && tokio::time::timeout_at(due, host.changed()).await.is_ok()
                {}
                if host.read(Room::is_left_to_stand_in) {
                    host.act_for_stand_in(id, Event::SkipTo(elapsed + wait));
                    // A ghost has nothing else to wait for, and must not keep the thread.
                    tokio::task::yield_now().await;
                }
                host.act_for_stand_in(id, Event::Move { seat: Seat::Second, seq: run.seq + 1, dir });
            }
            None if !host.read(Room::has_recording_ended) => host.act_for_stand_in(id, Event::RecordingEnded),
            None if !host.read(Room::finished_ghost_should_resign) => host.changed().await,
            None => host.act_for_stand_in(id, Event::Resign(Seat::Second)),
        }
    }
}

/// Searches off the network's threads, and on only so many others at once.
async fn think(mut bot: Box<Bot>, board: Board, services: &Services) -> anyhow::Result<(Box<Bot>, Option<Dir>)> {
    let _turn = services.limiter.searches.acquire().await?;
    let search = move || {
        let dir = bot.choose(&board);
        (bot, dir)
    };
    Ok(tokio::task::spawn_blocking(search).await?)
}
