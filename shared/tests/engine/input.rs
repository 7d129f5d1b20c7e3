//! What people type and paste.

use race2048_shared::protocol::{BadLink, BadName, Invitation, Name, Origin, Reach};

#[test]
fn a_server_may_be_typed_in_many_ways() {
    for (typed, meant) in [
        ("example.org", "http://example.org:2048"),
        (" EXAMPLE.org:9000\r\n", "http://example.org:9000"),
        ("example.org:443", "https://example.org"),
        ("http://example.org/", "http://example.org"),
        ("ws://example.org:80/ws", "http://example.org"),
        ("HTTPS://example.org/r/K7QM2X", "https://example.org"),
        ("wss://example.org:8443", "https://example.org:8443"),
        ("::1", "http://[::1]:2048"),
        ("[::1]:9000", "http://[::1]:9000"),
    ] {
        assert_eq!(typed.parse::<Origin>().map(String::from), Ok(meant.to_owned()), "{typed}");
    }
    for typed in ["", "ftp://example.org", "two words", "user@example.org", ":2048"] {
        assert_eq!(typed.parse::<Origin>(), Err(BadLink::Server), "{typed}");
    }
    for typed in ["example.org:0", "example.org:99999", "example.org:web"] {
        assert_eq!(typed.parse::<Origin>(), Err(BadLink::Port), "{typed}");
    }
}

#[test]
fn an_invitation_is_found_in_whatever_was_pasted() {
    let local = Some("http://10.0.0.7:2048");
    for (pasted, server) in [
        ("k7q m2x\n", None),
        ("K7Q–M2X", None),
        ("race2048 join K7QM2X", None),
        ("http://10.0.0.7:2048/r/K7QM2X", local),
        ("10.0.0.7:2048/r/k7qm2x/", local),
        ("<http://10.0.0.7:2048/r/K7Q-M2X?from=chat#top>", local),
        ("come and lose: race2048 join http://10.0.0.7:2048/r/K7QM2X.", local),
        ("[join me](http://10.0.0.7:2048/r/K7QM2X)", local),
        ("[10.0.0.7/r/K7…](http://10.0.0.7:2048/r/K7QM2X), quick", local),
        ("**http://10.0.0.7:2048/r/K7QM2X**", local),
        ("_10.0.0.7:2048/r/K7QM2X_", local),
        ("link:http://10.0.0.7:2048/r/K7QM2X.See you", local),
        ("“http://10.0.0.7:2048/r/K7QM2X”来吧", local),
        ("<http://10.0.0.7:2048/r/K7QM2X|race>", local),
        ("(**K7QM2X**),", None),
        ("([::1]:2048/r/K7QM2X)", Some("http://[::1]:2048")),
        ("example.org/r/K7QM2X", Some("https://example.org")),
    ] {
        let invitation: Invitation = pasted.parse().unwrap();
        assert_eq!(
            (invitation.code.to_string().as_str(), invitation.server.map(String::from).as_deref()),
            ("K7QM2X", server)
        );
    }
    for (pasted, is_to_watch) in [("(example.org/r/K7QM2X?watch)", true), ("watch.example.org/r/K7QM2X", false)] {
        assert_eq!(pasted.parse::<Invitation>().unwrap().is_to_watch, is_to_watch);
    }
    assert_eq!("http://example.org".parse::<Invitation>(), Err(BadLink::NoRoom));
    for pasted in ["K7QM2", "K7QM2XX", "K7QMé", "http://example.org/r/"] {
        assert!(matches!(pasted.parse::<Invitation>(), Err(BadLink::Code(_))), "{pasted}");
    }
}

#[test]
fn a_link_knows_who_can_open_it() {
    let reach = |host: &str| host.parse::<Origin>().unwrap().reach();
    assert_eq!(["localhost", "127.0.0.1", "::1"].map(reach), [Reach::Machine; 3]);
    assert_eq!(["192.168.1.4", "100.70.0.1", "laptop.local", "laptop"].map(reach), [Reach::Network; 4]);
    assert_eq!(["example.org", "203.0.113.9"].map(reach), [Reach::Anywhere; 2]);
}

#[test]
fn a_name_is_any_script_but_never_a_control() {
    let name = |text: &str| text.parse::<Name>().map(|name| name.to_string());
    assert_eq!(name(" <b>Zoë 雪\r\n"), Ok("<b>Zoë 雪".to_owned()));
    assert_eq!(name(&"雪".repeat(24)), Ok("雪".repeat(24)));
    assert_eq!(name(&"a".repeat(25)), Err(BadName::TooLong));
    assert_eq!(name(" \t\u{200b}\u{3164}"), Err(BadName::Empty));
    for text in ["a\x1b[2J", "a\nb", "a\u{9b}b", "a\u{202e}b", "a\u{2066}b"] {
        assert_eq!(name(text), Err(BadName::Unprintable), "{text:?}");
    }
}

#[test]
fn a_new_name_holds_nothing_invisible_and_no_label_but_a_stored_one_still_opens() {
    let name = |text: &str| text.parse::<Name>().map(|name| name.as_str().to_owned());
    for (typed, meant) in [("te\u{200b}ss", "tess"), ("te\u{200d}ss\u{fe0f}", "tess"), ("a \u{a0}\u{2800} b", "a b")] {
        assert_eq!(name(typed).as_deref(), Ok(meant));
    }
    for shaped in ["❤\u{fe0f}\u{200d}🔥", "👩\u{200d}🚀", "علی\u{200c}رضا", "C#", "#1 fan"] {
        assert_eq!(name(shaped).as_deref(), Ok(shaped));
    }
    let empty = ["\u{fe0f}", "\u{34f}"].map(|text| (text, BadName::Empty));
    let labels =
        ["Level 8 [BOT]", "bob#9244", "ada (y\u{200b}ou)", "Former  player"].map(|text| (text, BadName::Label));
    for (text, problem) in empty.into_iter().chain(labels).chain([("a\u{200f}b", BadName::Unprintable)]) {
        assert_eq!(name(text), Err(problem), "{text:?}");
        assert_eq!(serde_json::from_value::<Name>(text.into()).unwrap().as_str(), text);
    }
    assert_eq!(Name::stored("a\u{202e}b").unwrap().to_string(), "ab");
}
