//! What a result earns, the order of the leaderboard, and review.

use crate::alone::{history, rated};
use race2048_server::{Measure, Upkeep, govern, suspects};
use race2048_shared::engine::{Board, Dir};
use race2048_tests::{TestServer, Wire, eventually, http_get, http_json, solver};
use rusqlite::Connection;
use serde_json::{Value, json};

fn database(server: &TestServer) -> Connection {
    Connection::open(server.data.path().join("race2048.db")).unwrap()
}

fn set_rating(server: &TestServer, player: &Wire, rating: i32, is_settled: bool) {
    let (id, database) = (player.welcome["player"]["id"].as_str().unwrap(), database(server));
    database
        .execute(
            "INSERT OR IGNORE INTO players (id, name) VALUES (unhex(?), ?)",
            (id, player.welcome["player"]["name"].as_str()),
        )
        .unwrap();
    let insert = "INSERT OR REPLACE INTO ratings SELECT number, 'sprint', ?2, iif(?3, 60, 200), 0.06, 20, unixepoch(),
        ?3 * (unixepoch() + 86400) FROM players WHERE id = unhex(?1)";
    database.execute(insert, (id, rating, is_settled)).unwrap();
}

/// Two players in a sprint from the queue, and the latest position that each has been sent.
struct Sprint<'a> {
    seats: [&'a mut Wire; 2],
    states: [Value; 2],
    info: Value,
}

impl<'a> Sprint<'a> {
    async fn start(first: &'a mut Wire, second: &'a mut Wire) -> Self {
        for player in [&mut *first, &mut *second] {
            player.ask(json!({"type": "queue", "preset": "sprint"}), "queued").await;
        }
        let info = first.expect("match").await;
        let states = [first.sees(0, 0).await, second.sees(1, 0).await];
        Self { seats: [first, second], states, info }
    }

    async fn play(&mut self, seat: usize, moves: usize, choose: impl FnMut(&Board) -> Dir) -> Vec<Dir> {
        self.seats[seat].play_by(seat, &mut self.states[seat], moves, choose).await
    }

    /// Returns `over`.
    async fn resign(self, seat: usize) -> Value {
        self.seats[seat].ask(json!({"type": "resign"}), "over").await;
        self.seats[1 - seat].expect("over").await
    }
}

fn changes(over: &Value) -> [i64; 2] {
    [0, 1].map(|seat| {
        over["ratings"][seat]["after"].as_i64().unwrap() - over["ratings"][seat]["before"].as_i64().unwrap()
    })
}

#[tokio::test]
async fn a_copier_is_warned_at_30_and_from_60_earns_nothing_but_still_pays_for_a_loss() {
    let story = async |copied: usize, loser| {
        let server = TestServer::start(&["--unlimited"]);
        let (mut ada, mut bo) = (server.player("ada").await, server.player("bo").await);
        let mut sprint = Sprint::start(&mut ada, &mut bo).await;
        let mut path = sprint.play(0, 70, solver).await.into_iter();
        sprint.play(1, 29, |_| path.next().unwrap()).await;
        assert_eq!(sprint.states[1].get("copied"), None);
        sprint.play(1, copied - 29, |_| path.next().unwrap()).await;
        assert_eq!((sprint.states[0].get("copied"), &sprint.states[1]["copied"]), (None, &json!(copied)));
        let over = sprint.resign(loser).await;

        let server = server.restart(&[]).await;
        let again =
            Wire::hello(server.address(), ada.identity()).await.until(|message| message["type"] == "over").await;
        assert_eq!((&again, &history(&server, &ada, "").await["matches"][0]["caveats"]), (&over, &over["caveats"]));
        (changes(&over), over["caveats"].clone())
    };
    let (short_of_it, won, lost) = tokio::join!(story(59, 0), story(60, 0), story(60, 1));
    assert_eq!([short_of_it, lost], [([-162, 162], Value::Null), ([162, -162], Value::Null)]);
    assert_eq!(won, ([0, 0], json!([{"kind": "copied", "seat": 1}])));
}

#[tokio::test]
async fn a_copied_win_sets_no_best_time() {
    let server = TestServer::start(&["--unlimited"]);
    let (mut ada, mut bo) = (server.player("ada").await, server.player("bo").await);
    let rules = json!({"target": 256, "countdown_s": 0, "lookahead": 0});
    let code = ada.ask(json!({"type": "create", "rules": rules}), "room").await["code"].clone();
    bo.send(json!({"type": "join", "code": code})).await;
    let board =
        |state: &Value, seat: usize| serde_json::from_value::<Board>(state["boards"][seat]["tiles"].clone()).unwrap();
    let mut state = bo.sees(1, 0).await;
    while state["type"] == "state" {
        let letter = solver(&board(&state, 1)).letter().to_string();
        if bo.seq < 60 {
            ada.play(&letter).await;
            bo.sees(0, ada.seq).await;
        }
        bo.play(&letter).await;
        state = bo.sees(1, bo.seq).await;
    }
    assert_eq!((&state["winner"], &state["caveats"][0]["kind"]), (&json!(1), &json!("copied")));
    assert_eq!(history(&server, &bo, "").await["bests"], json!([]));
}

#[tokio::test]
async fn provisional_players_cannot_feed_a_rating() {
    // The winner's and the loser's ratings, and the loser's moves.
    let story = async |ratings: [(i32, bool); 2], moves| {
        let server = TestServer::start(&["--unlimited"]);
        let (mut ada, mut bo) = (server.player("ada").await, server.player("bo").await);
        for (player, (rating, is_settled)) in [&ada, &bo].into_iter().zip(ratings) {
            set_rating(&server, player, rating, is_settled);
        }
        let mut sprint = Sprint::start(&mut ada, &mut bo).await;
        sprint.play(1, moves, solver).await;
        let over = sprint.resign(1).await;
        let board = http_json(server.address(), "/api/leaderboard").await;
        let games = board["players"].as_array().unwrap().iter().map(|row| row["games"].as_i64().unwrap()).sum::<i64>();
        let caveat = over["caveats"][0]["kind"].as_str().unwrap_or_default().to_owned();
        assert_eq!(games, if caveat == "quick_loss" { 41 } else { 42 }, "only a real game helps to settle a rating");
        (changes(&over).map(i64::signum), caveat)
    };
    let stories = [
        ([(1500, true), (1500, false)], 49, [0, -1], "quick_loss"),
        ([(1500, true), (1500, false)], 50, [1, -1], ""),
        ([(1500, false), (1500, true)], 0, [1, -1], ""),
        ([(1700, true), (1600, false)], 50, [1, -1], ""),
        ([(1701, false), (1600, false)], 50, [0, -1], "provisional_opponent"),
        ([(1600, false), (1701, true)], 50, [1, 0], "provisional_opponent"),
        ([(1800, true), (1800, true)], 50, [1, -1], ""),
    ];
    let found = futures::future::join_all(stories.map(|(ratings, moves, ..)| story(ratings, moves))).await;
    assert_eq!(found, stories.map(|(.., signs, caveat)| (signs, caveat.to_owned())));
}

#[tokio::test]
async fn a_sixth_match_in_a_day_is_unrated_from_the_start() {
    let server = TestServer::start(&[]);
    let (mut ada, mut bo) = (server.player("ada").await, server.player("bo").await);
    rated("blitz", &mut ada, &mut bo).await;
    // Four more, of which the first was yesterday.
    database(&server)
        .execute_batch(
            "CREATE TEMP TABLE more AS SELECT column1 AS copy FROM (VALUES (2), (3), (4), (5));
             INSERT INTO matches SELECT copy, randomblob(16), rules, seed, 0, preset, winner, reason, 1, ended_at, caveats FROM more, matches;
             INSERT INTO seats SELECT copy * 2 + number % 2, player, name, 0, 0, 1500, 1500, seq, moves FROM more, seats;
             UPDATE matches SET ended_at = ended_at - 86400 WHERE number = 1;",
        )
        .unwrap();
    let (fifth, over) = rated("sprint", &mut ada, &mut bo).await;
    assert!(fifth["rated"] == true && over["ratings"].is_array());
    let (sixth, over) = rated("sprint", &mut ada, &mut bo).await;
    assert_eq!((sixth.get("rated"), over.get("ratings")), (None, None));
    assert_eq!(over["caveats"], json!([{"kind": "frequent_opponents"}]));
}

#[tokio::test]
async fn settled_players_rank_first_and_equals_share_a_rank_across_pages() {
    let server = TestServer::start(&[]);
    database(&server)
        .execute_batch(
            "CREATE TEMP TABLE n AS WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 205) SELECT i FROM n;
             INSERT INTO players (number, id, name) SELECT i, randomblob(16), i FROM n;
             INSERT INTO ratings SELECT i, 'sprint', CASE WHEN i < 3 THEN 1600.2 - i / 4.0 WHEN i < 103 THEN 1500 ELSE 2000 END,
                60, 0.06, 9, unixepoch(), unixepoch() + 99 FROM n;
             UPDATE ratings SET played_at = 0, settled_until = 1 WHERE player > 102;
             UPDATE ratings SET rating = 1000 WHERE player = 205;",
        )
        .unwrap();
    let (mut ranks, mut offset) = (Vec::new(), json!(0));
    while !offset.is_null() {
        let page = http_json(server.address(), &format!("/api/leaderboard?offset={offset}")).await;
        ranks.extend(page["players"].as_array().unwrap().iter().map(|row| json!([row["rank"], row["provisional"]])));
        offset = page["next"].clone();
    }
    let expected = [(1, false, 2), (3, false, 100), (103, true, 102), (205, true, 1)];
    assert_eq!(ranks, expected.map(|(rank, provisional, count)| vec![json!([rank, provisional]); count]).concat());

    let ada = server.player("ada").await;
    let page = async |offset: u32, token: &str| {
        let (path, bearer) =
            (format!("/api/leaderboard?offset={offset}"), format!("Authorization: Bearer {token}\r\n"));
        http_get(server.address(), &path, &bearer).await.1.parse::<Value>().unwrap()
    };
    let token = ada.welcome["token"].as_str().unwrap();
    assert!(page(0, token).await["own"].is_null());
    for (rating, is_settled, rank) in [(1600, true, 1), (1500, true, 3), (1499, true, 103), (1999, false, 205)] {
        set_rating(&server, &ada, rating, is_settled);
        assert_eq!(page(0, token).await["own"]["rank"], rank);
    }
    for (offset, previous) in [(0, json!(null)), (200, json!(100)), (u32::MAX, json!(0))] {
        let page = page(offset, "unknown").await;
        assert_eq!((&page["previous"], &page["own"]), (&previous, &Value::Null));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_solver_is_listed_at_its_third_game_and_kept_off_the_leaderboard_until_cleared() {
    let server = TestServer::start(&["--unlimited", "--public-url", "https://example.org"]);
    let (mut hal, mut bo) = (server.player("hal").await, server.player("bo").await);
    let is_ranked = async || http_json(server.address(), "/api/leaderboard").await.to_string().contains("hal");
    let mut links = Vec::new();
    for _ in 0..3 {
        assert!(suspects(&Upkeep::open(server.data.path()).unwrap().database).unwrap().is_empty());
        for player in [&hal, &bo] {
            set_rating(&server, player, 1500, true);
        }
        let mut sprint = Sprint::start(&mut hal, &mut bo).await;
        sprint.play(0, 170, solver).await;
        links.push(format!("https://example.org/m/{}", sprint.info["id"].as_str().unwrap()));
        sprint.resign(1).await;
        let is_reviewed = || !database(&server).prepare("SELECT * FROM unreviewed").unwrap().exists([]).unwrap();
        eventually("the match is reviewed", async || is_reviewed()).await;
    }
    let [line] = &suspects(&Upkeep::open(server.data.path()).unwrap().database).unwrap()[..] else {
        panic!("there is one suspect")
    };
    assert!(line.starts_with("hal#") && line.contains("100% of 1") && line.contains("moves/s"), "{line}");
    assert!(links.iter().all(|link| line.contains(link)), "{line}");
    assert!(!is_ranked().await);
    let bearer = format!("Authorization: Bearer {}\r\n", hal.welcome["token"].as_str().unwrap());
    assert!(http_get(server.address(), "/api/leaderboard", &bearer).await.1.contains(r#""own":null"#));
    assert_eq!(history(&server, &hal, "").await["review_pending"], true);
    assert_eq!(hal.ask(json!({"type": "queue", "preset": "blitz"}), "queued").await["review_pending"], true);

    assert!(govern(server.data.path(), "bo", Measure::Clear).is_err());
    govern(server.data.path(), " HAL ", Measure::Clear).unwrap();
    assert!(is_ranked().await && suspects(&Upkeep::open(server.data.path()).unwrap().database).unwrap().is_empty());
    assert_eq!(history(&server, &hal, "").await.get("review_pending"), None);
}
