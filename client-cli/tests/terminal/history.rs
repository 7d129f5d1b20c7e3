//! `history` into a pipe.

use crate::alone::report;
use crate::pty::{Machine, Pty};
use race2048_tests::TestServer;
use serde_json::json;

#[tokio::test(flavor = "multi_thread")]
async fn a_pipe_gets_every_server_s_matches_even_while_the_game_is_open() {
    let (server, machine) = (TestServer::start(&[]), Machine::new());
    assert_eq!(report(&machine, &["history"]), (true, "This machine: No finished match yet.\n".to_owned()));

    let resign = |pty: &mut Pty| _ = pty.see("r resign").see_no("Get ready").keys("ry").see("You resigned.");
    let mut ada = machine.run(&format!("host --countdown 0 --name ada --server {}", server.address()));
    let (link, mut bo) = (ada.link(), server.player("bo").await);
    bo.send(json!({"type": "join", "code": link.rsplit('/').next()})).await;
    resign(&mut ada);
    ada.keys("\x03").exit();
    let mut ada = machine.run("host --countdown 0");
    let _cy = machine.run(&format!("join {} --name cy", ada.link()));
    resign(&mut ada);

    let check = || {
        let (success, text) = report(&machine, &["history"]);
        let rows: Vec<Vec<_>> = text.lines().map(|line| line.split('\t').collect()).collect();
        assert!(success && rows.len() == 4 && rows[0][0].starts_with("This machine: ada"), "{text}");
        assert!(rows[1][0].starts_with("Lost v cy") && rows[3][0].starts_with("Lost v bo"), "{text}");
        assert!(report(&machine, &["verify", rows[3][2]]).0, "{text}");
    };
    check();
    ada.keys("\x03").exit();
    check();

    server.server.stop().await.unwrap();
    let (success, text) = report(&machine, &["history"]);
    assert!(!success && text.contains("Lost v cy") && text.contains("Cannot reach"), "{text}");
}
