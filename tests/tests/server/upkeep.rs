//! An operator's commands, on a running server.

use crate::alone::rated;
use race2048_server::{Measure, Pruning, govern, prune};
use race2048_tests::{Pair, TestServer, Wire, eventually, http_get, http_json, metric};
use serde_json::{Value, json};

fn pruned(server: &TestServer, older_than_days: u32, departed: bool) -> usize {
    prune(server.data.path(), Pruning { older_than_days, departed }).unwrap()
}

pub fn path(info: &Value) -> String {
    format!("/api/matches/{}", info["id"].as_str().unwrap())
}

#[tokio::test(flavor = "multi_thread")]
async fn pruning_spares_recent_rated_best_and_open_matches() {
    let server = TestServer::start(&[]);
    let Pair { seats: [mut ada, mut bo], info: casual, .. } = server.pair(json!({})).await;
    ada.ask(json!({"type": "resign"}), "over").await;
    bo.expect("over").await;
    let (rated, _) = rated("sprint", &mut ada, &mut bo).await;
    let best = ada
        .ask(json!({"type": "create", "opponent": {"bot": 1}, "rules": {"target": 8, "countdown_s": 0}}), "match")
        .await;
    ada.play(&"LDRU".repeat(8)).await;
    ada.until(|message| message["type"] == "over").await;
    for player in [&mut ada, &mut bo] {
        player.send(json!({"type": "leave"})).await;
    }
    eventually("the rooms close", async || metric(server.address(), "rooms").await == 0).await;
    let Pair { seats: [mut cy, _di], info: open, .. } = server.pair(json!({})).await;
    cy.ask(json!({"type": "resign"}), "over").await;

    assert_eq!([1, 0, 0].map(|days| pruned(&server, days, false)), [0, 1, 0]);
    for (info, status) in [(casual, 404), (rated, 200), (best, 200), (open, 200)] {
        assert_eq!(http_get(server.address(), &path(&info), "").await.0, status);
    }
    let server = server.restart(&[]).await;
    assert_eq!(http_json(server.address(), "/api/leaderboard").await["players"][0]["name"], "ada");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_replaced_name_goes_from_lists_and_replays_and_does_not_come_back() {
    let server = TestServer::start(&[]);
    let (mut rude, mut other) = (server.player("Rude").await, server.player("Rude").await);
    let (info, _) = rated("sprint", &mut rude, &mut other).await;
    let replace = |who: &str| {
        govern(server.data.path(), who, Measure::Rename("Polite".parse().unwrap())).map_err(|error| error.to_string())
    };
    assert!(replace("rude").unwrap_err().contains("several players") && replace("nobody").is_err());
    replace(&format!(" rude#{} ", &rude.welcome["player"]["id"].as_str().unwrap()[..4])).unwrap();

    let board = http_json(server.address(), "/api/leaderboard").await;
    assert_eq!([&board["players"][0]["name"], &board["players"][1]["name"]], ["Polite", "Rude"]);
    assert!(http_json(server.address(), &path(&info)).await["players"].to_string().contains("Polite"));
    assert_eq!(other.expect("renamed").await["name"], "Polite");
    rude.expect("renamed").await;
    rude.refused(json!({"type": "rename", "name": "RuDe"}), "bad_name").await;
    let variant = json!({"name": "RuDe", "token": rude.welcome["token"]});
    assert_eq!(Wire::hello(server.address(), variant.clone()).await.welcome["player"]["name"], "Polite");
    govern(server.data.path(), "polite", Measure::Release).unwrap();
    assert_eq!(Wire::hello(server.address(), variant).await.welcome["player"]["name"], "RuDe");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_name_that_its_player_has_dropped_is_replaced_in_replays_and_ghosts() {
    let server = TestServer::start(&[]);
    let Pair { seats: [mut ada, _bo], info, .. } = server.pair(json!({})).await;
    ada.ask(json!({"type": "resign"}), "over").await;
    ada.send(json!({"type": "rename", "name": "Innocent"})).await;
    let haunted = ada.ask(json!({"type": "create", "opponent": {"ghost": info["id"], "seat": 0}}), "match").await;
    ada.ask(json!({"type": "resign"}), "over").await;

    govern(server.data.path(), "ada", Measure::Rename("Polite".parse().unwrap())).unwrap();
    for (info, names) in [(info, ["Polite", "bo"]), (haunted, ["Innocent", "Polite"])] {
        let replay = http_json(server.address(), &path(&info)).await;
        assert_eq!([&replay["players"][0]["name"], &replay["players"][1]["name"]], names);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_passer_bys_best_time_is_pruned_and_ratings_only_on_request() {
    let server = TestServer::start(&[]);
    let (mut ada, mut bo, mut cy) = (server.player("ada").await, server.player("bo").await, server.player("cy").await);
    rated("sprint", &mut ada, &mut bo).await;
    let create = json!({"type": "create", "opponent": {"bot": 1}, "rules": {"target": 8, "countdown_s": 0}});
    let best = cy.ask(create, "match").await;
    cy.play(&"LDRU".repeat(8)).await;
    assert_eq!(cy.until(|message| message["type"] == "over").await["winner"], 0);
    for player in [&mut ada, &mut bo, &mut cy] {
        player.send(json!({"type": "leave"})).await;
    }
    eventually("the rooms close", async || metric(server.address(), "rooms").await == 0).await;
    assert_eq!(pruned(&server, 1, true), 0);

    let server = server.restart(&["--prune-after-days", "0"]).await;
    eventually("it prunes by itself", async || http_get(server.address(), &path(&best), "").await.0 == 404).await;
    assert!(metric(server.address(), "database_bytes").await > 4096);
    for (departed, ranked) in [(false, 2), (true, 0)] {
        pruned(&server, 0, departed);
        assert_eq!(http_json(server.address(), "/api/leaderboard").await["players"].as_array().unwrap().len(), ranked);
    }
}
