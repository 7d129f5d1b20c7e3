//! The client core against a scripted server.

use race2048_shared::engine::{Dir, Size};
use race2048_shared::play::{Client, Effect, Game, Identity, Intent, Note, Solo};
use race2048_shared::protocol::Token;
use race2048_shared::rules::{Forfeit, Level, Preset, Referee, Rules, Seat};
use race2048_shared::view::{Action, RaceView, ResultView, Screen, Stage};
use serde_json::{Value, json};

struct Script {
    client: Client,
    referee: Referee,
    now: u64,
    is_rated: bool,
}

impl Script {
    fn connected(rules: Value) -> Self {
        let identity = Identity { token: Some(Token("old".into())), ..Identity::new("ada".parse().unwrap()) };
        let mut client = Client::new(identity, Intent::Join { code: "K7QM2X".parse().unwrap() }, 0);
        client.opened();
        Self { client, referee: crate::referee(rules, "script"), now: 0, is_rated: false }
    }

    fn racing(rules: Value) -> Self {
        let mut script = Self::connected(rules);
        script.welcome(false);
        script.announce();
        script.state();
        script.sent();
        script
    }

    fn say(&mut self, message: &Value) {
        self.client.received(&message.to_string(), self.now);
    }

    fn welcome(&mut self, seated: bool) {
        let held = seated.then(|| json!({"code": "K7QM2X", "rules": self.referee.rules(), "stage": "playing"}));
        self.say(
            &json!({"type": "welcome", "player": {"id": "a".repeat(32), "name": "ada"}, "token": "t", "held": held}),
        );
    }

    fn announce(&mut self) {
        self.say(&json!({
            "type": "match", "id": "1".repeat(32), "code": "K7QM2X", "seat": 1, "rules": self.referee.rules(),
            "players": [{"id": "b".repeat(32), "name": "bo"}, {"id": "a".repeat(32), "name": "ada"}],
            "commitment": self.referee.seed().commitment(), "starts_in_ms": 0, "series": [0, 0],
            "preset": "classic", "rated": self.is_rated,
        }));
    }

    fn state(&mut self) {
        let draws = self.referee.lookahead(Seat::Second);
        self.say(&json!({"type": "state", "elapsed_ms": self.now, "boards": self.referee.runs(), "draws": draws}));
    }

    fn opponent_resigns(&mut self, seed: &Value) {
        self.referee.forfeit(Forfeit::Resigned(Seat::First), self.now);
        self.say(&json!({
            "type": "over", "winner": 1, "reason": "resigned", "elapsed_ms": self.now,
            "boards": self.referee.runs(), "seed": seed, "series": [0, 1],
        }));
    }

    fn sent(&mut self) -> Vec<Value> {
        let effects = std::iter::from_fn(|| self.client.next_effect());
        effects.filter_map(|effect| if let Effect::Send(text) = effect { text.parse().ok() } else { None }).collect()
    }

    /// What the next visit would begin with.
    fn kept(&mut self) -> Identity {
        let mut identity = Identity::new("ada".parse().unwrap());
        while let Some(effect) = self.client.next_effect() {
            match effect {
                Effect::Keep(Note::Left(room)) => identity.left = room,
                Effect::Keep(Note::Unsent(moves)) => identity.unsent = moves,
                Effect::Keep(Note::Name(name)) => (identity.name, identity.is_name_shared) = (name, true),
                Effect::Keep(Note::Token(token)) => identity.token = Some(token),
                _ => {}
            }
        }
        identity
    }

    fn press(&mut self, count: usize) {
        for dir in [Dir::Left, Dir::Down, Dir::Right, Dir::Up].into_iter().cycle().take(count) {
            self.client.press(Seat::First, dir, self.now);
        }
    }

    fn deliver(&mut self) {
        for message in self.sent() {
            self.referee.input(Seat::Second, serde_json::from_value(message["dir"].clone()).unwrap(), self.now);
        }
    }

    fn race(&self) -> RaceView {
        let Screen::Race(race) = self.client.view(self.now).screen else { panic!("not racing") };
        *race
    }

    fn result(&self) -> ResultView {
        let Stage::Over(result) = self.race().stage else { panic!("not over") };
        result
    }
}

#[test]
fn keys_past_the_last_draw_are_sent_and_shown_once_confirmed() {
    let mut script = Script::racing(json!({"lookahead": 2}));
    script.press(5);
    assert_eq!(script.race().sides[0].moves, 2);
    script.deliver();
    script.state();
    assert_eq!(script.referee.runs()[1].seq, 5);
    assert_eq!(script.race().sides[0].board, script.referee.runs()[1].board);
}

#[test]
fn a_confirmation_does_not_animate_a_move_again() {
    let mut script = Script::racing(json!({}));
    script.press(3);
    let shown = script.race().sides[0].clone();
    assert!(
        shown.change.as_ref().is_some_and(|change| change.step.as_ref().is_some_and(|step| step.spawned.is_some()))
    );
    script.deliver();
    script.state();
    assert_eq!(script.race().sides[0], shown);
}

#[test]
fn an_idle_move_is_cued() {
    let mut script = Script::racing(json!({}));
    while script.race().sides[0].change.as_ref().is_none_or(|change| change.step.is_some()) {
        script.client.press(Seat::First, Dir::Left, 0);
        script.deliver();
        script.state();
    }
    let run = script.referee.runs()[1];
    assert_eq!(run.seq, run.moves + 1);
}

#[test]
fn the_opponent_animates_one_move_and_snaps_over_more() {
    let mut script = Script::racing(json!({}));
    let mut advance = |moves| {
        for _ in 0..moves {
            assert!(Dir::ALL.into_iter().any(|dir| script.referee.input(Seat::First, dir, 0)));
        }
        script.state();
        script.race().sides[1].change.is_some()
    };
    assert_eq!([advance(1), advance(2), advance(1)], [true, false, true]);
}

#[test]
fn no_single_action_gives_up_a_live_race() {
    for (action, message) in [(Action::Resign, "resign"), (Action::Leave, "leave")] {
        let mut script = Script::racing(json!({}));
        for stray in [Action::Confirm, Action::Rematch, action, action] {
            script.client.act(stray, 0);
        }
        assert_eq!(script.sent(), [] as [Value; 0]);
        script.press(1);
        script.client.act(Action::Confirm, 0);
        assert!(script.sent().iter().all(|sent| sent["type"] == "move"), "a move withdraws the question");
        script.client.act(action, 0);
        script.client.act(Action::Confirm, 0);
        assert_eq!(script.sent(), [json!({"type": message})]);
    }
}

#[test]
fn mashing_at_the_finish_neither_leaves_nor_accepts_a_rematch() {
    let mut script = Script::racing(json!({}));
    script.opponent_resigns(&json!(script.referee.seed()));
    while script.now < 5000 {
        script.now += 150;
        script.press(1);
        script.client.act(Action::Rematch, script.now);
        script.client.act(Action::Leave, script.now);
    }
    assert_eq!((script.sent(), script.result().headline.as_str()), (vec![], "You win!"));
    script.client.act(Action::Rematch, script.now + 500);
    assert_eq!(script.sent(), [json!({"type": "rematch"})]);
}

#[test]
fn the_result_shows_the_servers_boards_and_checks_the_seed() {
    for genuine in [true, false] {
        let mut script = Script::racing(json!({}));
        script.press(3);
        script.opponent_resigns(&if genuine { json!(script.referee.seed()) } else { json!("0".repeat(64)) });
        assert_eq!((script.result().fair, script.result().reason.as_str()), (genuine, "bo resigned."));
        assert_eq!(
            (script.race().sides[0].board, script.race().series),
            (script.referee.runs()[1].board, Some("Series 1–0".into()))
        );
    }
}

#[test]
fn a_player_who_stops_moving_is_warned() {
    let mut script = Script::racing(json!({}));
    assert_eq!(script.client.view(45_000).alert.as_deref(), Some("Move within 15 s, or the match is called off."));
    script.press(1);
    assert_eq!(script.client.view(39_000).alert, None);
    assert_eq!(script.client.view(45_000).alert.as_deref(), Some("Move within 15 s, or you forfeit."));
}

#[test]
fn after_bad_token_the_client_says_hello_without_one() {
    let mut script = Script::connected(json!({}));
    assert_eq!(script.sent()[0]["token"], "old");
    script.say(&json!({"type": "error", "code": "bad_token", "message": ""}));
    assert_eq!(script.sent(), [json!({"type": "hello", "protocol": 1, "name": "ada", "roll_calls": true})]);
}

#[test]
fn after_replaced_the_client_stays_away() {
    let mut script = Script::racing(json!({}));
    script.say(&json!({"type": "error", "code": "replaced", "message": "Gone\u{1b}[2J"}));
    script.client.closed("", 0);
    assert!(matches!(script.client.view(0).screen, Screen::Failed(failure) if failure.message == "Gone [2J"));
    assert_eq!(script.client.wake_at(0), None);
}

#[test]
fn unknown_messages_are_ignored() {
    let mut script = Script::racing(json!({}));
    let before = script.client.view(0);
    script.say(&json!({"type": "fireworks", "colour": "red"}));
    assert_eq!(script.client.view(0), before);
}

#[test]
fn inputs_that_a_restarted_server_lacks_are_sent_again() {
    let mut script = Script::racing(json!({}));
    script.press(2);
    script.deliver();
    let saved = script.referee.clone();
    script.press(4);
    script.deliver();
    script.state();
    let shown = script.race().sides[0].board;
    script.client.closed("", 0);
    assert_eq!(script.client.view(0).alert.as_deref(), Some("Connection lost. Reconnecting…"));

    script.referee = saved;
    script.client.tick(script.client.wake_at(0).unwrap());
    script.welcome(true);
    script.announce();
    script.state();
    assert_eq!(script.race().sides[0].board, shown);
    assert_eq!(script.sent().iter().map(|sent| sent["seq"].clone()).collect::<Vec<_>>(), [3, 4, 5, 6]);
}

#[test]
fn a_silent_link_is_dropped_within_15_s_and_retried_ever_more_slowly() {
    let mut script = Script::racing(json!({}));
    let mut attempts = Vec::new();
    while attempts.len() < 7 {
        script.now = script.client.wake_at(script.now).unwrap();
        script.client.tick(script.now);
        if std::iter::from_fn(|| script.client.next_effect()).any(|effect| effect == Effect::Connect) {
            attempts.push(script.now);
            script.client.closed("refused", script.now);
        }
    }
    let gaps: Vec<_> = attempts.windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert!(
        attempts[0] < 15_000 && gaps.is_sorted() && gaps[0] < 1000 && (1500..=3000).contains(&gaps[5]),
        "{attempts:?}"
    );
}

#[test]
fn a_player_is_not_hurried_while_the_opponent_is_away_or_just_after() {
    let mut script = Script::racing(json!({}));
    script.now = 30_000;
    script.say(&json!({"type": "presence", "seats": [{"status": "away", "grace_ms": 60_000}, {"status": "here"}], "watching": 0}));
    assert_eq!(script.client.view(80_000).alert.as_deref(), Some("bo is away: 0:10 to come back. The clock runs on."));
    script.now = 80_000;
    script.say(&json!({"type": "presence", "seats": [{"status": "here"}, {"status": "here"}], "watching": 0}));
    assert_eq!(script.client.view(119_000).alert, None);
}

#[test]
fn the_warning_against_copying_goes_once_the_copying_stops() {
    let mut script = Script::racing(json!({}));
    let state = json!({"type": "state", "elapsed_ms": 0, "boards": script.referee.runs(), "draws": [], "copied": 30});
    script.say(&state);
    assert_eq!(
        script.client.view(0).alert.as_deref(),
        Some("You have copied 30 positions. At 60, a win earns nothing.")
    );
    script.now = 9000;
    script.say(&state);
    assert_eq!(script.client.view(9000).alert, None);
}

#[test]
fn one_key_queues_again_and_practice_keeps_the_place_until_a_match_comes() {
    let mut script = Script::racing(json!({}));
    script.client.act(Action::NextOpponent, 0);
    assert!(script.sent().is_empty(), "not in mid-race");
    script.opponent_resigns(&json!(script.referee.seed()));
    script.now = 1000;
    script.client.act(Action::NextOpponent, script.now);
    assert_eq!(script.sent(), [json!({"type": "queue", "preset": "classic"})]);
    script.say(&json!({"type": "queued", "preset": "classic", "turnout": {"online": 2, "waiting": 1}}));

    for action in [Action::Leave, Action::Undo] {
        script.client.practise(Solo::open(None, Size::CLASSIC, Some("wait"), *script.referee.seed()));
        script.press(3);
        script.say(&json!({"type": "pong", "at": 1000, "turnout": {"online": 3, "waiting": 2}}));
        let view = script.client.view(script.now);
        assert!(
            matches!(view.screen, Screen::Solo(solo) if solo.side.moves == 3)
                && view.facts[0] == "3 online · 2 waiting"
        );
        assert!(script.client.save(script.now).unwrap().contains(r#""LDR""#));
        script.client.act(action, script.now);
        assert_eq!(matches!(script.client.view(script.now).screen, Screen::Queue(_)), action == Action::Leave);
    }
    assert!(script.sent().is_empty());
    script.say(&json!({
        "type": "match", "id": "2".repeat(32), "code": "OTHER1", "seat": 0, "rules": {}, "commitment": "0".repeat(64),
        "players": [{"id": "a".repeat(32), "name": "ada"}, {"id": "c".repeat(32), "name": "cy"}],
        "starts_in_ms": 3000, "series": [0, 0],
    }));
    assert_eq!(script.race().sides[1].name, "cy");
}

#[test]
fn in_a_rated_match_both_are_told_when_it_will_be_called_off() {
    let mut script = Script { is_rated: true, ..Script::racing(json!({})) };
    script.announce();
    assert_eq!(script.client.view(12_000).alert.as_deref(), Some("Move within 18 s, or the match is called off."));
    script.press(4);
    assert_eq!(
        script.client.view(6000).alert.as_deref(),
        Some("Unless your opponent moves, this is called off in 24 s.")
    );
}

#[test]
fn on_a_silent_link_keys_that_cannot_be_shown_are_dropped_and_the_screen_says_so() {
    let mut script = Script::racing(json!({}));
    script.say(&json!({"type": "pong", "at": 0}));
    for dir in [Dir::Left, Dir::Down, Dir::Right, Dir::Up].into_iter().cycle().take(60) {
        script.client.press(Seat::First, dir, script.now);
        script.now += 100;
    }
    let (view, shown) = (script.client.view(800), script.race().sides[0].board);
    assert!(view.alert.unwrap().starts_with("No word from the server") && view.facts.is_empty());
    script.deliver();
    script.state();
    assert_eq!((script.referee.runs()[1].board, script.client.view(script.now).alert), (shown, None));
}

#[test]
fn keys_that_were_never_seen_are_not_sent_again_and_the_clock_stands_meanwhile() {
    let mut script = Script::racing(json!({"lookahead": 2}));
    script.press(6);
    script.sent();
    script.client.closed("", 1000);
    script.now = 30_000;
    assert_eq!(script.race().clock, "0:01");
    script.client.tick(script.now);
    script.welcome(true);
    script.announce();
    script.state();
    assert_eq!(script.sent().iter().filter(|sent| sent["type"] == "move").count(), 2);
}

#[test]
fn a_paused_match_shows_its_position_after_a_reload() {
    let mut script = Script::connected(json!({}));
    script.welcome(true);
    script.say(&json!({
        "type": "match", "id": "1".repeat(32), "code": "K7QM2X", "seat": 1, "rules": {}, "commitment": "0".repeat(64),
        "players": [{"id": "b".repeat(32), "name": "bo"}, {"id": "a".repeat(32), "name": "ada"}], "starts_in_ms": 0,
        "series": [0, 0], "paused": true, "position": {"elapsed_ms": 42_000, "boards": script.referee.runs()},
    }));
    let race = script.race();
    assert_eq!(
        (race.stage, race.clock.as_str(), race.sides[0].board),
        (Stage::Paused, "0:42", script.referee.runs()[1].board)
    );
}

#[test]
fn a_leaving_that_was_lost_with_the_link_is_delivered_on_the_next_visit() {
    let mut script = Script::racing(json!({}));
    script.client.closed("", 0);
    for action in [Action::Leave, Action::Confirm] {
        script.client.act(action, 0);
    }
    let identity = script.kept();
    script.client = Client::new(identity, Intent::bot(*script.referee.rules(), Level::WEAKEST), 0);
    script.welcome(true);
    assert_eq!(script.sent_types(), ["leave", "create"]);
}

#[test]
fn a_room_that_was_left_offline_does_not_answer_a_request_for_one_like_it() {
    let friend = Intent::Create { rules: Rules::default(), seed: None, opponent: None };
    let bot = Intent::bot(Rules::default(), Level::WEAKEST);
    for (intent, stage, opponent) in [(friend, "waiting", Value::Null), (bot, "playing", json!({"bot": 1}))] {
        for (left, wanted) in [(None, vec![]), ("K7QM2X".parse().ok(), vec!["leave", "create"])] {
            let mut script = Script::connected(json!({}));
            script.client = Client::new(Identity { left, ..Identity::new("ada".parse().unwrap()) }, intent.clone(), 0);
            let player = json!({"id": "a".repeat(32), "name": "ada"});
            let held = json!({"code": "K7QM2X", "rules": {}, "stage": stage, "opponent": opponent});
            script.say(&json!({"type": "welcome", "player": player, "token": "t", "held": held}));
            assert_eq!(script.sent_types(), wanted, "{stage}");
        }
    }
}

impl Script {
    /// A visit by a player who is hosting a room already.
    fn hosting(intent: Intent, known_seed: bool) -> Self {
        let mut script = Self::connected(json!({}));
        script.client = Client::new(Identity::new("ada".parse().unwrap()), intent, 0);
        let player = json!({"id": "a".repeat(32), "name": "ada"});
        let held = json!({"code": "K7QM2X", "rules": {}, "stage": "waiting", "known_seed": known_seed});
        script.say(&json!({"type": "welcome", "player": player, "token": "t", "held": held}));
        script.say(&json!({"type": "room", "code": "K7QM2X", "rules": {}, "seat": 0, "players": [player]}));
        script
    }

    fn sent_types(&mut self) -> Vec<Value> {
        self.sent().iter().map(|sent| sent["type"].clone()).collect()
    }

    fn offers(&self, action: Action) -> bool {
        self.client.view(self.now).offers.iter().any(|offer| offer.action == action)
    }
}

#[test]
fn a_waiting_room_is_given_up_only_after_a_question() {
    let create = || Intent::Create { rules: Rules::default(), seed: None, opponent: None };
    for (intent, known_seed, then) in [
        (Intent::Resume, false, &["leave"][..]),
        (create(), false, &["leave"]),
        (create(), true, &["leave", "create"]),
        (Intent::bot(Rules::default(), Level::WEAKEST), false, &["leave", "create"]),
    ] {
        let mut script = Script::hosting(intent, known_seed);
        assert_eq!(script.offers(Action::Confirm), then.len() == 2);
        script.client.act(Action::Leave, 0);
        assert!(script.client.view(0).alert.unwrap().contains("link will stop working") && script.sent().is_empty());
        script.client.act(Action::Confirm, 0);
        assert_eq!(script.sent_types(), then);
    }
}

#[test]
fn a_roll_call_is_answered_only_once_the_player_looks() {
    let mut script = Script::hosting(Intent::Resume, false);
    let players = json!([{"id": "a".repeat(32), "name": "ada"}, {"id": "b".repeat(32), "name": "bo"}]);
    script.sent();
    script.client.set_looking(false);
    script.say(&json!({"type": "roll_call"}));
    script.say(&json!({"type": "room", "code": "K7QM2X", "rules": {}, "seat": 0, "players": players}));
    assert_eq!((script.client.next_effect(), script.client.next_effect()), (Some(Effect::Bell), None));
    assert_eq!(script.client.view(0).summons, Some("Your opponent is ready!"));
    script.client.set_looking(true);
    assert_eq!((script.sent_types(), script.client.view(0).summons), (vec![json!("ready")], None));
}

#[test]
fn a_refused_rematch_gives_the_reason_and_the_offer_again() {
    let mut script = Script::racing(json!({}));
    script.opponent_resigns(&json!(script.referee.seed()));
    script.now = 1000;
    for code in ["rate_limited", "storage_failed"] {
        script.client.act(Action::Rematch, 1000);
        assert!(!script.offers(Action::Rematch));
        script.say(&json!({"type": "error", "code": code, "message": "Not now."}));
        assert!(script.offers(Action::Rematch) && script.client.view(1000).alert.as_deref() == Some("Not now."));
    }
}

#[test]
fn moves_made_offline_survive_a_reload_unless_the_board_has_gone_another_way() {
    for (elsewhere, resent) in [(None, 5), (Some(Dir::Up), 0)] {
        let mut script = Script::racing(json!({}));
        script.press(1);
        script.deliver();
        script.client.closed("", 0);
        script.press(5);
        let shown = script.race().sides[0].board;
        script.client = Client::new(script.kept(), Intent::Resume, 0);
        assert!(elsewhere.is_none_or(|dir| script.referee.input(Seat::Second, dir, 0)));
        script.welcome(true);
        script.announce();
        script.state();
        assert_eq!((script.sent().len(), script.race().sides[0].board == shown), (resent, resent > 0));
    }
}

#[test]
fn joining_by_a_watch_code_watches() {
    let mut script = Script::connected(json!({}));
    script.welcome(false);
    script.sent();
    script.say(&json!({"type": "error", "code": "watch_only", "message": ""}));
    assert_eq!(script.sent(), [json!({"type": "watch", "code": "K7QM2X"})]);
}

#[test]
fn a_name_is_sent_until_the_server_has_it_and_then_the_servers_is_taken() {
    let mut script = Script::connected(json!({}));
    assert_eq!(script.sent()[0]["name"], "ada");
    script.welcome(false);
    script.client = Client::new(script.kept(), Intent::Resume, 0);
    script.client.opened();
    assert_eq!(script.sent()[0].get("name"), None);
    script.say(&json!({"type": "welcome", "player": {"id": "a".repeat(32), "name": "Ada L"}, "token": "t"}));
    assert_eq!(script.kept().name.as_str(), "Ada L");
}

#[test]
fn playing_here_after_losing_the_queue_to_another_tab_queues_again() {
    let mut script = Script::connected(json!({}));
    script.client = Client::new(script.kept(), Intent::Queue { preset: Preset::Sprint }, 0).unasked(7);
    script.client.opened();
    assert_eq!(script.sent()[0]["window"], 7);
    script.say(&json!({"type": "error", "code": "replaced", "message": ""}));
    script.client.act(Action::Retry, 0);
    script.client.opened();
    script.welcome(false);
    let sent = script.sent();
    assert_eq!((sent[0].get("window"), &sent[1]["type"]), (None, &json!("queue")));
}

#[test]
fn the_screen_says_when_a_recording_has_ended() {
    let mut script = Script::racing(json!({}));
    let seats = json!([{"status": "here"}, {"status": "here"}]);
    script.say(&json!({"type": "presence", "seats": seats, "watching": 0, "recording_ended": true}));
    assert_eq!(script.client.view(0).alert.as_deref(), Some("The recording has ended, at 0."));
}

#[test]
fn what_no_server_would_send_ends_the_visit_with_its_cause() {
    let mut boards = json!(crate::referee(json!({}), "script").runs());
    boards[1]["moves"] = json!(4_000_000_000_u32);
    for (message, cause) in [
        (json!({"type": "state", "elapsed_ms": 0, "boards": boards, "draws": []}), "position"),
        (json!({"type": "welcome", "player": {"id": "a".repeat(32), "name": "ada"}, "token": "\u{1b}[2J"}), "token"),
    ] {
        let mut script = Script::racing(json!({}));
        script.say(&message);
        assert!(matches!(script.client.view(0).screen, Screen::Failed(failure) if failure.message.contains(cause)));
        assert_eq!(script.kept().token, None);
    }
}

#[test]
fn a_stored_name_that_is_now_refused_gives_way_once() {
    let mut script = Script::connected(json!({}));
    script.sent();
    let refusal = json!({"type": "error", "code": "bad_name", "message": "No."});
    script.say(&refusal);
    assert_eq!(script.sent(), [json!({"type": "hello", "protocol": 1, "token": "old", "roll_calls": true})]);
    script.say(&refusal);
    assert!(matches!(script.client.view(0).screen, Screen::Failed(_)));
}

#[test]
fn a_name_that_the_operator_replaces_changes_in_mid_race() {
    let mut script = Script::racing(json!({}));
    script.say(&json!({"type": "renamed", "id": "b".repeat(32), "name": "Polite"}));
    assert_eq!(script.race().sides.map(|side| side.name), ["ada", "Polite"]);
}
