//! However the program ends, the terminal comes back, and a failure is one line.

use crate::pty::{Machine, Pty};
use nix::sys::signal::Signal;
use race2048_tests::{ANY_PORT, TestServer};
use serde_json::json;
use std::process::{Command, Stdio};

#[test]
fn quitting_and_signals_give_the_terminal_back() {
    let machine = Machine::new();
    assert_eq!(machine.run("").see("Race a bot").keys("q").exit(), (0, String::new()));
    assert_eq!(machine.run("host").see("/r/").keys("\x03").exit().0, 0);
    assert_eq!(machine.run("host").see("/r/").signal(Signal::SIGTERM).exit().0, 143);
    assert_eq!(machine.run("host").see("/r/").signal(Signal::SIGHUP).exit().0, 129);
    assert_eq!(machine.run("host").see("/r/").signal(Signal::SIGQUIT).exit().0, 131);
}

#[tokio::test]
#[ignore = "run by the next test, in a pseudo-terminal"]
async fn panic_with_the_terminal_open() {
    let _terminal = race2048::terminal::Terminal::open(race2048::draw::Theme::Plain).unwrap();
    panic!("on purpose");
}

#[test]
fn a_panic_gives_the_terminal_back_and_is_readable() {
    let arguments = "--ignored --nocapture --exact exits::panic_with_the_terminal_open";
    let machine = Machine::new();
    let mut pty = Pty::spawn(machine.command(&std::env::current_exe().unwrap(), arguments));
    assert!(pty.hear("\x1b[?1049h").exit().1.contains("on purpose"));
}

#[test]
fn losing_the_server_says_so_and_can_be_left() {
    let machine = Machine::new();
    let mut ada = machine.run("host --countdown 0");
    let mut bo = machine.run(&format!("join {}", ada.link()));
    bo.see("Scores tied");
    ada.kill();
    assert_eq!(bo.see("Reconnecting").keys("q").see("Leave and give up").keys("y").exit().0, 0);
}

#[test]
fn resizing_to_nothing_is_survived() {
    let machine = Machine::new();
    let mut ada = machine.run("host --countdown 0");
    let mut bo = machine.run(&format!("join {}", ada.link()));
    bo.see("Scores tied");
    for (columns, rows) in [(1, 1), (0, 0), (7, 3), (80, 24)] {
        bo.resize(columns, rows);
        bo.keys("asdw");
    }
    ada.see("leads by");
    assert_eq!(bo.keys("\x03").exit().0, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_mistake_is_one_line_with_the_cause() {
    let (server, machine) = (TestServer::start(&[]), Machine::new());
    let (address, full) = (server.address(), server.pair(json!({})).await);
    // Bound but not listening, so that connections are refused and nobody else takes the port.
    let silent = tokio::net::TcpSocket::new_v4().unwrap();
    silent.bind(ANY_PORT).unwrap();
    let silent = silent.local_addr().unwrap();
    for (arguments, cause) in [
        (format!("join 000000 --server {address}"), "There is no room 000000"),
        (format!("join http://{address}/r/{}", full.code.as_str().unwrap()), "race2048 watch"),
        (format!("play --server {silent}"), "Cannot reach"),
        (format!("watch --server {silent}"), "Cannot reach"),
        (format!("host --listen {address}"), "--listen"),
        ("join K7".to_owned(), "six letters"),
        ("join".to_owned(), "LINK_OR_CODE"),
        ("host --size 9".to_owned(), "size must be 3 to 6"),
        ("host --sise 4".to_owned(), "--size"),
        ("play --preset slow".to_owned(), "classic, sprint or blitz"),
        ("play --server ftp://x".to_owned(), "host:port"),
    ] {
        let (code, screen) = machine.run(&arguments).exit();
        assert!(code != 0 && screen.lines().count() == 1 && screen.contains(cause), "{arguments}: {screen}");
    }
}

#[test]
fn without_a_terminal_it_says_so() {
    let output = Command::new(env!("CARGO_BIN_EXE_race2048")).env_clear().stdin(Stdio::null()).output().unwrap();
    let complaint = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success() && output.stdout.is_empty());
    assert!(complaint.lines().count() == 1 && complaint.contains("needs a terminal"), "{complaint}");
}
