//! The real sessions, lobby, hosts, recorder and client core, joined by a faulty network in virtual time.
//!
//! `SIMULATED_MATCHES=100000 cargo test --profile bench -p race2048-tests every_screen` plays more, and
//! `FIRST_SEED` starts them at one that failed.

mod server;
mod story;
mod tab;
mod world;

use world::{Conditions, Tally, World};

#[test]
fn every_screen_ends_on_the_same_boards_and_one_result() {
    let runs = std::env::var("SIMULATED_MATCHES").map_or(250, |count| count.parse().unwrap());
    let mut total = Tally::new();
    let first = std::env::var("FIRST_SEED").map_or(0, |seed| seed.parse().unwrap());
    for seed in first..first + runs {
        let tally = World::new(seed, Conditions::STORMY).run().unwrap_or_else(|fault| panic!("seed {seed}: {fault}"));
        for (what, count) in tally {
            *total.entry(what).or_default() += count;
        }
    }
    println!("{total:?}");
    let rare =
        ["resignations", "leavings", "rematch offers", "from the queue", "second tabs", "reloads", "hidden hosts"];
    assert!(rare.iter().all(|what| total[what] > runs / 20), "everything must really happen");
    assert!(["cuts", "silences", "crashes"].iter().all(|what| total[what] > runs / 2));
}

#[test]
fn a_crash_just_after_a_reload_takes_no_move_off_the_screen() {
    let tally = World::new(53_740, Conditions::STORMY).run().unwrap();
    assert!(tally["reloads"] > 0 && tally["crashes"] > 0);
}

#[test]
fn a_seed_always_plays_out_the_same_way() {
    for seed in 0..5 {
        assert_eq!(World::new(seed, Conditions::STORMY).run(), World::new(seed, Conditions::STORMY).run());
    }
}

#[test]
fn the_link_can_be_cut_before_and_after_every_message() {
    let calm = Conditions { target: Some(16), ..Conditions::CALM };
    let messages = World::new(1, calm).run().unwrap()["messages"];
    assert!(messages > 50);
    for (message, delivered) in (0..messages).flat_map(|message| [(message, false), (message, true)]) {
        let tally = World::new(1, Conditions { cut_at: Some((message, delivered)), ..calm }).run();
        assert_eq!(tally.map(|tally| tally["cuts"]), Ok(1), "message {message}, delivered: {delivered}");
    }
}

#[test]
fn without_resending_the_simulation_fails() {
    let conditions = Conditions { resending: false, ..Conditions::STORMY };
    let failures = (0..40).filter(|&seed| World::new(seed, conditions).run().is_err()).count();
    assert!(failures > 20, "only {failures} of 40 failed");
}

/// That no board is ever corrected is checked in every simulation.
#[test]
fn at_300_ms_and_10_keys_a_second_no_key_waits_for_the_server() {
    // A slow opponent sends few frames for confirmations to share, which is the hard case.
    for (seed, opponent_gap) in (0..30).zip([100, 700, 20_000].into_iter().cycle()) {
        let key_gaps = [(100, 100), (50, opponent_gap)];
        let conditions = Conditions { delay: (150, 150), key_gaps, target: Some(256), ..Conditions::CALM };
        let tally = World::new(seed, conditions).run().unwrap();
        assert!(tally["keys"] > 40 && !tally.contains_key("late keys"), "seed {seed}: {tally:?}");
    }
    let far = Conditions { delay: (600, 600), key_gaps: [(100, 100); 2], ..Conditions::CALM };
    assert!(World::new(0, far).run().unwrap().contains_key("late keys"), "late keys must be noticed");
}
