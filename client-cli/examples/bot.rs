//! A bot on the terminal client's own socket driver, which brings reconnection with it.
//!
//!     cargo run --example bot -- http://127.0.0.1:2048/r/K7QM2X
//!
//! Given an invitation, it joins that room. Given a server, it races that server's level 1 bot.

use race2048::driver::Driver;
use race2048_shared::play::{Identity, Intent};
use race2048_shared::protocol::Invitation;
use race2048_shared::rules::{Level, Rules};
use race2048_shared::view::{Screen, Stage};
use std::time::Duration;

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let address = std::env::args().nth(1).unwrap_or_else(|| "127.0.0.1".to_owned());
    let intent = match address.parse() {
        Ok(Invitation { server: Some(_), code, .. }) => Intent::Join { code },
        _ => Intent::bot(Rules::warm_up(), Level::WEAKEST),
    };
    let identity = Identity { bot: true, ..Identity::new("Rust".parse()?) };
    let mut driver = Driver::new(address.parse()?, identity, intent);
    // The server takes 30 inputs a second.
    let mut beat = tokio::time::interval(Duration::from_millis(35));
    beat.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    loop {
        driver.flush();
        let may_move = tokio::select! { () = driver.changed() => false, _ = beat.tick() => true };
        match driver.view().screen {
            Screen::Failed(failure) => return Err(failure.into()),
            Screen::Race(race) => match race.stage {
                Stage::Over(result) => {
                    println!("{} {}", result.headline, result.reason);
                    return Ok(());
                }
                // The board on view is the true one only when it shows every input so far.
                Stage::Playing if may_move && driver.client().shows_every_input() => {
                    if let Some(dir) = race2048_bot::best_move(&race.sides[0].board) {
                        driver.press(dir);
                    }
                }
                _ => {}
            },
            _ => {}
        }
    }
}
