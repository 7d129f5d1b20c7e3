//! Real clients, and a server that is killed again and again.

use crate::SERVER;
use race2048::driver::Driver;
use race2048_shared::engine::{Board, Dir};
use race2048_shared::play::{Identity, Intent};
use race2048_shared::protocol::{MatchId, RoomCode};
use race2048_shared::record::Replay;
use race2048_shared::rules::Reason;
use race2048_shared::view::{Action, Screen, Stage};
use race2048_tests::{Process, eventually, http_json};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::json;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

const MATCHES: usize = 200;
const KILLS: usize = 20;

#[derive(Default)]
struct Shared {
    moves: AtomicU64,
    finishing: AtomicBool,
}

/// A result as one player was shown it, with every move of theirs that they saw made.
struct Seen {
    id: MatchId,
    boards: [Board; 2],
    won: bool,
    moves: String,
}

fn connect(address: SocketAddr, intent: Intent) -> Driver {
    Driver::new(address.into(), Identity::new("ada".parse().unwrap()), intent)
}

async fn open_room(host: &mut Driver) -> RoomCode {
    loop {
        host.flush();
        host.changed().await;
        if let Screen::Lobby(lobby) = host.view().screen {
            return lobby.code;
        }
    }
}

/// Plays and accepts rematches until it is time to finish.
async fn play(mut driver: Driver, shared: Arc<Shared>, seed: u64) -> Vec<Seen> {
    let mut chance = Xoshiro256PlusPlus::seed_from_u64(seed);
    let (mut results, mut moves) = (Vec::<Seen>::new(), String::new());
    let mut keys = tokio::time::interval(Duration::from_millis(chance.random_range(100..200)));
    keys.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    loop {
        driver.flush();
        let key_is_due = tokio::select! { () = driver.changed() => false, _ = keys.tick() => true };
        let view = driver.view();
        let race = match view.screen {
            Screen::Race(race) => race,
            Screen::Failed(failure) => panic!("{failure}"),
            _ => continue,
        };
        let own = &race.sides[0];
        match race.stage {
            Stage::Over(result) => {
                let id = result.replay.unwrap();
                if results.last().is_none_or(|seen| seen.id != id) {
                    results.push(Seen {
                        id,
                        boards: [own.board, race.sides[1].board],
                        won: own.leads,
                        moves: std::mem::take(&mut moves),
                    });
                }
                let offers = |action| view.offers.iter().any(|offer| offer.action == action);
                // Leaving offline would go unheard, and a rematch that had begun would wait out the grace period.
                let is_online = offers(Action::WatchReplay);
                if offers(Action::Rematch) && !shared.finishing.load(Relaxed) {
                    driver.act(Action::Rematch);
                } else if shared.finishing.load(Relaxed) && is_online {
                    driver.act(Action::Leave);
                    driver.finish().await;
                    return results;
                }
            }
            // Only keys that the screen can show are pressed, so that every one of them is known to count.
            Stage::Playing if key_is_due && driver.client().sees_ahead() => {
                assert_eq!(own.moves as usize, moves.len(), "the board went back");
                let dir = Dir::ALL[chance.random_range(0..4)];
                driver.press(dir);
                if matches!(driver.view().screen, Screen::Race(after) if after.sides[0].moves > own.moves) {
                    moves.push(dir.letter());
                    shared.moves.fetch_add(1, Relaxed);
                }
            }
            _ => {}
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn two_hundred_matches_lose_nothing_to_twenty_kills() {
    let mut server = Process::start(&[SERVER, "--unlimited"]);
    let shared = Arc::<Shared>::default();
    let rules = serde_json::from_value(json!({"size": 5, "target": 32, "countdown_s": 0})).unwrap();
    let mut players = Vec::new();
    for _ in 0..MATCHES {
        let mut host = connect(server.address, Intent::Create { rules, seed: None, opponent: None });
        let mut guest = connect(server.address, Intent::Join { code: open_room(&mut host).await });
        while !guest.client().has_reached_server() {
            guest.flush();
            guest.changed().await;
        }
        players.extend([host, guest]);
    }
    let players: Vec<_> =
        players.into_iter().zip(0..).map(|(driver, seed)| tokio::spawn(play(driver, shared.clone(), seed))).collect();

    let mut chance = Xoshiro256PlusPlus::seed_from_u64(9);
    for _ in 0..KILLS {
        let moment = shared.moves.load(Relaxed) + chance.random_range(200..2500);
        eventually("play goes on", async || shared.moves.load(Relaxed) >= moment).await;
        server.restart();
    }
    shared.finishing.store(true, Relaxed);

    let results = futures::future::try_join_all(players).await.unwrap();
    server.restart();
    for (index, seen) in
        results.iter().enumerate().flat_map(|(index, results)| results.iter().map(move |seen| (index, seen)))
    {
        let replay: Replay =
            serde_json::from_value(http_json(server.address, &format!("/api/matches/{}", seen.id)).await).unwrap();
        let (seat, runs) = (index % 2, replay.check().unwrap());
        assert_eq!([runs[seat].board, runs[1 - seat].board], seen.boards);
        assert_eq!(replay.winner.is_some_and(|winner| winner as usize == seat), seen.won);
        // The loser's last keys may have been on their way when the match ended.
        let stored = &replay.players[seat].moves;
        let whole = seen.won && replay.reason == Reason::Target;
        assert!(
            if whole { seen.moves == *stored } else { seen.moves.starts_with(stored) },
            "{} and {stored}",
            seen.moves
        );
        // A rematch that crosses the other player's leaving is resigned, or called off before its start.
        let ending = (replay.reason, replay.elapsed_ms);
        assert!(matches!(ending, (Reason::Target | Reason::Resigned, _) | (Reason::Aborted, 0)), "{ending:?}");
    }
    let finished = results.iter().map(Vec::len).sum::<usize>() / 2;
    println!("{finished} results and {} moves through {KILLS} kills", shared.moves.load(Relaxed));
    assert!(finished > MATCHES);
}
