//! Moves and endings.

use race2048_shared::engine::{Dir, Run, Seed, Size};
use race2048_tests::{Pair, TestServer, Wire};
use serde_json::{Value, json};

fn ending(over: &Value) -> Value {
    json!([over["winner"], over["reason"]])
}

#[tokio::test]
async fn the_recorded_games_agree_at_every_checkpoint() {
    let server = TestServer::start(&["--unlimited"]);
    let games = include_str!("../../../shared/tests/data/recorded-games.jsonl").lines();
    assert_eq!(games.clone().count(), 21);
    for game in games.map(|line| line.parse::<Value>().unwrap()) {
        let rules = json!({"mode": "score", "size": game["size"], "lookahead": 0});
        let Pair { seats: [mut ada, mut bo], opening, .. } =
            Pair::start(server.address(), rules, game["seed"].as_str().unwrap()).await;
        for checkpoint in game["checkpoints"].as_array().unwrap() {
            let seq = checkpoint["seq"].as_u64().unwrap();
            ada.play(&game["inputs"].as_str().unwrap()[ada.seq as usize..seq as usize]).await;
            let seen = if seq == 0 {
                [opening.clone(), opening.clone()]
            } else {
                [ada.sees(0, seq).await, bo.sees(0, seq).await]
            };
            for mut board in seen.map(|state| state["boards"][0].clone()) {
                board.as_object_mut().unwrap().remove("last");
                assert_eq!(&board, checkpoint, "{}", game["seed"]);
            }
        }
    }
}

#[tokio::test]
async fn each_player_is_sent_only_their_own_next_draws() {
    let server = TestServer::start(&[]);
    let Pair { seats: [mut ada, mut bo], opening, .. } = server.pair(json!({"lookahead": 3})).await;
    let mut stream = Seed::from_text("tests").draws();
    let draws: Vec<_> = (0..20).map(|_| stream.take()).collect();
    assert_eq!(opening["draws"], json!(draws[2..5]));
    assert_eq!(opening["boards"][0], opening["boards"][1]);
    ada.play("LDRU").await;
    let own = ada.sees(0, 4).await;
    let moves = own["boards"][0]["moves"].as_u64().unwrap() as usize;
    assert_eq!((&own["draws"], &own["boards"][0]["last"]), (&json!(draws[2 + moves..5 + moves]), &json!("up")));
    assert_eq!(bo.sees(0, 4).await["draws"], opening["draws"]);
}

#[tokio::test]
async fn a_repeated_seq_is_ignored_and_a_skipped_one_refused() {
    let server = TestServer::start(&[]);
    let [mut ada, _bo] = server.pair(json!({})).await.seats;
    ada.play("D").await;
    let after_one = ada.sees(0, 1).await;
    ada.send(json!({"type": "move", "seq": 1, "dir": "up"})).await;
    ada.refused(json!({"type": "move", "seq": 3, "dir": "up"}), "out_of_sequence").await;
    assert_eq!(ada.expect("state").await["boards"], after_one["boards"]);
}

#[tokio::test]
async fn the_target_ends_the_race_and_reveals_the_seed() {
    let server = TestServer::start(&[]);
    let Pair { seats: [mut ada, mut bo], info, .. } = server.pair(json!({"target": 16})).await;
    bo.play(&"LDRU".repeat(10)).await;
    let over = ada.expect("over").await;
    assert_eq!(ending(&over), json!([1, "target"]));
    assert!(over["boards"][1]["tiles"].as_array().unwrap().contains(&json!(16)));
    let seed: Seed = over["seed"].as_str().unwrap().parse().unwrap();
    assert_eq!((seed, json!(seed.commitment())), (Seed::from_text("tests"), info["commitment"].clone()));
    assert_eq!(bo.until(|message| message["type"] == "over").await, over);
}

/// Plays a 3 x 3 board until it is stuck, and returns the message that shows it.
async fn get_stuck(player: &mut Wire, seat: usize) -> Value {
    loop {
        player.play(&"LDRU"[player.seq as usize % 4..][..1]).await;
        let message = player.sees(seat, player.seq).await;
        let run: Run = serde_json::from_value(message["boards"][seat].clone()).unwrap();
        if run.board.is_stuck() {
            return message;
        }
    }
}

#[tokio::test]
async fn a_stuck_board_loses_under_lose() {
    let server = TestServer::start(&["--unlimited"]);
    let [mut ada, _bo] = server.pair(json!({"size": 3, "lookahead": 0, "on_deadlock": "lose"})).await.seats;
    assert_eq!(ending(&get_stuck(&mut ada, 0).await), json!([1, "deadlock"]));
}

#[tokio::test]
async fn a_stuck_player_may_start_another_match_and_forfeits_nothing() {
    let server = TestServer::start(&["--unlimited"]);
    let [mut ada, mut bo] = server.pair(json!({"size": 3, "lookahead": 0, "on_deadlock": "chase"})).await.seats;
    let stuck = get_stuck(&mut ada, 0).await;
    ada.play("L").await;
    assert_eq!(ada.sees(0, ada.seq).await["boards"][0]["moves"], stuck["boards"][0]["moves"]);
    ada.ask(json!({"type": "create"}), "room").await;
    assert_eq!(ending(&get_stuck(&mut bo, 1).await), json!([null, "score"]));
    ada.settle().await;
}

#[tokio::test]
async fn leaving_a_live_race_resigns_it() {
    let server = TestServer::start(&[]);
    let [mut ada, mut bo] = server.pair(json!({})).await.seats;
    ada.send(json!({"type": "leave"})).await;
    assert_eq!(ending(&bo.expect("over").await), json!([1, "resigned"]));
    bo.refused(json!({"type": "move", "seq": 1, "dir": "up"}), "not_playing").await;
}

#[tokio::test]
async fn the_clock_ends_a_match_by_itself() {
    let server = TestServer::start(&[]);
    let [mut ada, _bo] = server.pair(json!({"mode": "score", "time_limit_s": 1})).await.seats;
    let over = ada.expect("over").await;
    assert_eq!((ending(&over), &over["elapsed_ms"]), (json!([null, "time"]), &json!(1000)));
}

#[tokio::test(flavor = "multi_thread")]
async fn two_players_at_full_rate_lose_nothing_and_share_one_result() {
    let server = TestServer::start(&["--unlimited"]);
    let seats = server.pair(json!({"size": 6, "target": 1024})).await.seats;
    let race = |(seat, mut player): (usize, Wire)| {
        tokio::spawn(async move {
            loop {
                player.play("LDRULDRU").await;
                let seen = player
                    .until(|message| {
                        message["type"] != "state"
                            || message["boards"][seat]["seq"].as_u64().is_some_and(|seq| seq % 8 == 0)
                    })
                    .await;
                match seen["type"].as_str().unwrap() {
                    "over" => return (player, seen),
                    "error" => assert_eq!(seen["code"], "not_playing"),
                    _ => {}
                }
            }
        })
    };
    let results = futures::future::try_join_all(seats.into_iter().enumerate().map(race)).await.unwrap();
    let over = &results[0].1;
    assert_eq!((over, &over["reason"]), (&results[1].1, &json!("target")));
    for board in over["boards"].as_array().unwrap() {
        let mut draws = Seed::from_text("tests").draws();
        let mut run = Run::open(Size::new(6).unwrap(), &mut draws);
        for letter in "LDRU".chars().cycle().take(board["seq"].as_u64().unwrap() as usize) {
            run.play(Dir::from_letter(letter).unwrap(), || draws.take());
        }
        assert_eq!(&json!(run), board);
    }
}
