//! Coming back after a lost link or a killed program.

use crate::pty::Machine;
use race2048_tests::{Proxy, TestServer};
use serde_json::json;
use std::time::Duration;

#[test]
fn a_killed_guest_and_then_a_killed_host_return_to_the_match() {
    let (here, there) = (Machine::new(), Machine::new());
    let mut ada = here.run("host --name ada --countdown 0 --seed back");
    let link = ada.link();
    let mut cy = Machine::new().run(&format!("watch {link}"));
    cy.see("ada is waiting");
    let mut bo = there.run(&format!("join {link} --name bo"));
    bo.see("Scores tied").keys("asdwasdw");
    ada.see("bo leads");

    bo.kill();
    ada.see("bo is away: 0:5");
    let mut bo = there.run("");
    bo.see("You lead");
    ada.see_no("away").keys("asdwasdwasdwasdw").see("You lead");

    bo.see("ada leads");
    ada.keys("\x03").exit();
    bo.see("Reconnecting");
    let mut ada = here.run("");
    bo.see_no("Reconnecting").see_no("Paused").see("r resign").keys("r").see("Resign this match?").keys("y");
    ada.see("You win!");
    cy.see("ada wins");
}

#[test]
fn a_waiting_room_keeps_its_link_when_the_host_is_killed() {
    let machine = Machine::new();
    let mut ada = machine.run("host --size 5");
    let link = ada.link();
    ada.kill();
    assert_eq!(machine.run("").see("5×5").link(), link);
}

#[tokio::test(flavor = "multi_thread")]
async fn keys_lost_with_the_link_are_sent_again() {
    let (server, machine) = (TestServer::start(&[]), Machine::new());
    let link = Proxy::start(server.address(), Duration::ZERO).await;
    let mut ada = server.player("ada").await;
    let room = ada.ask(json!({"type": "create", "rules": {"countdown_s": 0}, "seed": "back"}), "room").await;
    let mut bo = machine.run(&format!("join http://{}/r/{}", link.address, room["code"].as_str().unwrap()));
    bo.see("Scores tied");
    link.hold(true);
    bo.keys("asdwasdw?").see("Keys and rules");
    link.cut();
    bo.keys("x").see("Reconnecting");
    link.hold(false);
    assert_eq!(ada.sees(1, 8).await["boards"][1]["seq"], 8);
    bo.see_no("Reconnecting");
}

#[test]
fn a_replay_leads_back_to_the_result_and_a_watch_link_takes_no_seat() {
    let machine = Machine::new();
    let mut ada = machine.run("host --countdown 0 --name ada");
    let link = ada.link();
    let mut cy = machine.run(&format!("join {link}?watch"));
    cy.see("ada is waiting").see("race2048 watch");
    assert!(!cy.written().contains(&link[link.len() - 6..]));
    let mut bo = machine.run(&format!("join [race]({link}) --name bo"));
    bo.see("Scores tied").keys("r").see("Resign this").keys("y");
    ada.see("v replay").keys("v").see("Replay ·");
    bo.see("r rematch").keys("r").see("Rematch offered");
    ada.keys("q").see("Series 1–0").see("bo wants a rematch");
    bo.keys("v").see("Replay ·");
    ada.keys("r");
    bo.see("r resign");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_name_from_another_device_is_taken_and_not_put_back() {
    let (server, machine) = (race2048_tests::TestServer::start(&[]), Machine::new());
    let mut phone = server.player("ada").await;
    let link = format!("http://{}/me#key={}", server.address(), phone.welcome["token"].as_str().unwrap());
    assert_eq!(machine.run(&format!("identity {link} --name ada")).exit().0, 0);
    phone.send(serde_json::json!({"type": "rename", "name": "Ada L"})).await;
    phone.settle().await;
    machine.run(&format!("play --bot 1 --server {}", server.address())).see("Ada L (you)");
}
