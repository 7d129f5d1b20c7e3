//! A room's deadlines, in virtual time.

use race2048_server::Config;
use race2048_server::room::{Effect, Event, Room, Setup, To};
use race2048_shared::engine::{Dir, Seed};
use race2048_shared::protocol::{Consequences, MatchId, Player, PlayerId, Rating, ServerMessage};
use race2048_shared::rules::Seat::{self, First, Second};
use race2048_shared::rules::{Preset, Reason};
use serde_json::{Value, json};

struct Table {
    room: Room,
    now: u64,
    seqs: [u32; 2],
    sent: Vec<(u64, To, ServerMessage)>,
    dodgers: Vec<PlayerId>,
}

fn player(seat: Seat, bot: bool) -> Player {
    Player { bot, ..Player::person(PlayerId([seat.into(); 16]), "ada".parse().unwrap()) }
}

impl Table {
    /// A match that began at time 0, or whose countdown did.
    fn new(rules: Value, preset: Option<Preset>) -> Self {
        let ratings =
            preset.filter(|preset| preset.is_rated()).map(|_| [Rating { rating: 1500, provisional: true }; 2]);
        let setup =
            Setup { preset, ratings, ..Setup::new("K7QM2X".parse().unwrap(), serde_json::from_value(rules).unwrap()) };
        let dealer = Box::new(|| (MatchId([1; 16]), Seed::from_text("table")));
        let room =
            Room::new(setup, [Some(player(First, false)), None], (&Config::from_flags(&[]).unwrap()).into(), dealer, 0);
        let mut table = Self { room, now: 0, seqs: [0; 2], sent: vec![], dodgers: vec![] };
        for seat in Seat::BOTH {
            table.apply(Event::Connected(seat, player(seat, false)));
        }
        table.sent.clear();
        table
    }

    fn running() -> Self {
        Self::new(json!({"countdown_s": 0}), None)
    }

    fn apply(&mut self, event: Event) {
        for effect in self.room.handle(event, self.now) {
            match effect {
                Effect::Send(to, message) => self.sent.push((self.now, to, message)),
                Effect::Save(milestone) => self.apply(Event::Saved(milestone, Consequences::default())),
                Effect::Dodged { dodger, .. } => self.dodgers.push(dodger),
            }
        }
    }

    fn wait_until(&mut self, time: u64) {
        while let Some(deadline) = self.room.deadline().filter(|&deadline| deadline <= time) {
            self.now = deadline.max(self.now);
            self.apply(Event::Tick);
        }
        self.now = time;
    }

    fn play(&mut self, seat: Seat, count: u32) {
        for _ in 0..count {
            self.seqs[seat] += 1;
            let dir = [Dir::Left, Dir::Down, Dir::Right, Dir::Up][self.seqs[seat] as usize % 4];
            self.apply(Event::Move { seat, seq: self.seqs[seat], dir });
        }
    }

    fn state_times(&self, to: To) -> Vec<u64> {
        let states =
            self.sent.iter().filter(|(_, whom, message)| *whom == to && matches!(message, ServerMessage::State(_)));
        states.map(|&(at, ..)| at).collect()
    }

    /// How the match ends if nobody does anything more.
    fn ending(&mut self) -> (u64, Option<Seat>, Reason) {
        self.apply(Event::SpectatorCame);
        self.wait_until(10_000_000);
        let over = |(at, _, message): &(u64, To, ServerMessage)| match message {
            ServerMessage::Over(over) => Some((*at, over.winner, over.reason)),
            _ => None,
        };
        self.sent.iter().find_map(over).unwrap()
    }
}

#[test]
fn the_first_state_ends_the_countdown() {
    let mut table = Table::new(json!({}), None);
    table.wait_until(5000);
    assert_eq!(Seat::BOTH.map(|seat| table.state_times(To::Seat(seat))), [[3000], [3000]]);
}

#[test]
fn the_opponent_hears_at_once_and_the_mover_and_spectators_soon() {
    for (spectators, promise) in [(1, 100), (101, 250)] {
        let mut table = Table::running();
        (0..spectators).for_each(|_| table.apply(Event::SpectatorCame));
        table.play(First, 1);
        table.wait_until(1000);
        assert_eq!(table.state_times(To::Seat(Second)), [0]);
        assert!(matches!(table.state_times(To::Seat(First))[..], [1..=250]));
        assert!(matches!(table.state_times(To::Spectators)[..], [at] if at < promise));
    }
}

#[test]
fn a_confirmation_shares_the_opponents_frame() {
    let mut table = Table::running();
    table.play(First, 1);
    table.wait_until(100);
    table.play(Second, 1);
    table.wait_until(1000);
    assert_eq!(table.state_times(To::Seat(First)), [100]);
}

#[test]
fn a_confirmation_does_not_wait_when_draws_run_low_or_for_a_program() {
    for (lookahead, bot, moves) in [(8, false, 4), (3, false, 2), (0, false, 1), (8, true, 1)] {
        let mut table = Table::new(json!({"countdown_s": 0, "lookahead": lookahead}), None);
        table.apply(Event::Connected(First, player(First, bot)));
        table.sent.clear();
        table.play(First, moves - 1);
        assert!(table.state_times(To::Seat(First)).is_empty());
        table.play(First, 1);
        assert_eq!(table.state_times(To::Seat(First)), [0], "lookahead {lookahead}");
    }
}

#[test]
fn a_minute_without_a_move_abandons_the_match() {
    let mut table = Table::running();
    table.wait_until(1000);
    table.play(Second, 1);
    assert_eq!(table.ending(), (60_000, Some(Second), Reason::Abandoned));
    assert_eq!(Table::running().ending(), (60_000, None, Reason::Abandoned));
}

#[test]
fn the_leader_cannot_win_by_pulling_the_plug() {
    let mut table = Table::running();
    table.play(First, 20);
    table.wait_until(30_000);
    table.apply(Event::Disconnected(First));
    assert_eq!(table.ending(), (90_000, Some(Second), Reason::Abandoned));
}

#[test]
fn whoever_waited_for_an_absent_opponent_has_a_whole_minute_once_they_are_back() {
    let mut table = Table::running();
    table.wait_until(30_000);
    table.apply(Event::Disconnected(First));
    table.wait_until(89_000);
    table.apply(Event::Connected(First, player(First, false)));
    table.wait_until(90_000);
    table.play(First, 1);
    assert_eq!(table.ending(), (149_000, Some(First), Reason::Abandoned));
}

#[test]
fn nobody_wins_if_both_are_away() {
    let mut table = Table::running();
    table.apply(Event::Disconnected(First));
    table.wait_until(15_000);
    table.apply(Event::Disconnected(Second));
    assert_eq!(table.ending(), (60_000, None, Reason::Abandoned));
}

#[test]
fn coming_back_in_time_keeps_the_seat() {
    let mut table = Table::new(json!({"countdown_s": 0, "time_limit_s": 100}), None);
    table.apply(Event::Disconnected(First));
    table.wait_until(59_999);
    table.apply(Event::Connected(First, player(First, false)));
    assert_eq!(table.ending(), (100_000, None, Reason::Time));
}

#[test]
fn a_stuck_player_forfeits_nothing_by_disconnecting() {
    let mut table = Table::new(json!({"countdown_s": 0, "mode": "score", "size": 3}), None);
    table.play(First, 500);
    table.apply(Event::Disconnected(First));
    assert_eq!(table.ending(), (60_000, Some(First), Reason::Abandoned));
}

#[test]
fn only_a_rated_match_is_aborted_for_want_of_a_first_move() {
    for (preset, ending) in
        [(Preset::Blitz, (30_000, None, Reason::Aborted)), (Preset::Classic, (60_000, Some(First), Reason::Abandoned))]
    {
        let mut table = Table::new(json!({"countdown_s": 0}), Some(preset));
        table.wait_until(1000);
        table.play(First, 2);
        assert_eq!(table.ending(), ending);
    }
}

#[test]
fn a_dodge_is_blamed_on_whoever_left_or_sat_still_in_a_match_from_the_queue() {
    let dodgers = |preset, story: fn(&mut Table)| {
        let mut table = Table::new(json!({}), preset);
        story(&mut table);
        table.wait_until(10_000_000);
        table.dodgers.iter().map(|id| id.0[0]).collect::<Vec<_>>()
    };
    let leaves: fn(&mut Table) = |table| table.apply(Event::Leave(Second));
    let vanishes: fn(&mut Table) = |table| table.apply(Event::Disconnected(Second));
    let sits_still: fn(&mut Table) = |table| {
        table.wait_until(4000);
        table.play(First, 2);
    };
    let is_left_for_vanishing: fn(&mut Table) = |table| {
        table.apply(Event::Disconnected(Second));
        table.apply(Event::Leave(First));
    };
    let leaves_after_the_start: fn(&mut Table) = |table| {
        table.wait_until(4000);
        table.apply(Event::Leave(Second));
    };
    let presets = [Preset::Sprint, Preset::Classic];
    assert_eq!(presets.map(|preset| dodgers(Some(preset), leaves_after_the_start)), [vec![], vec![1]]);
    for story in [leaves, vanishes, sits_still, is_left_for_vanishing] {
        assert_eq!(
            [Some(Preset::Sprint), Some(Preset::Classic), None].map(|preset| dodgers(preset, story)),
            [vec![1], vec![1], vec![]]
        );
    }
    let quits_a_rematch: fn(&mut Table) = |table| {
        table.wait_until(4000);
        table.play(First, 2);
        for event in [Event::Resign(First), Event::Rematch(First), Event::Rematch(Second), Event::Leave(First)] {
            table.apply(event);
        }
    };
    assert!(dodgers(Some(Preset::Sprint), quits_a_rematch).is_empty());
}

impl Table {
    /// Both clients answer roll calls, and the guest has just come.
    fn calling() -> Self {
        let mut table = Self::running();
        let (setup, limits) = (*table.room.setup(), (&Config::from_flags(&[]).unwrap()).into());
        let dealer = Box::new(|| (MatchId([1; 16]), Seed::from_text("table")));
        table.room = Room::new(setup, [Some(player(First, false)), None], limits, dealer, 0);
        for seat in Seat::BOTH {
            table.apply(Event::AnswersRollCalls(seat, true));
            table.apply(Event::Connected(seat, player(seat, false)));
        }
        table
    }

    fn take_calls(&mut self) -> Vec<To> {
        self.sent.drain(..).filter(|(.., message)| *message == ServerMessage::RollCall).map(|(_, to, _)| to).collect()
    }
}

#[test]
fn nothing_starts_until_both_have_just_said_that_they_are_looking() {
    let mut table = Table::calling();
    assert_eq!(table.take_calls(), Seat::BOTH.map(To::Seat));
    for first_match in [true, false] {
        if first_match {
            table.apply(Event::Ready(Second));
        } else {
            table.apply(Event::Resign(First));
            table.apply(Event::Rematch(Second));
        }
        table.wait_until(table.now + 300_000);
        table.apply(if first_match { Event::Ready(First) } else { Event::Rematch(First) });
        assert_eq!((table.take_calls(), table.room.has_live_match()), (vec![To::Seat(Second)], false));
        table.apply(Event::Ready(Second));
        assert!(table.room.is_running());
    }
}

#[test]
fn nobody_abandons_a_match_that_they_may_never_have_seen() {
    for (keys, reason) in [(0, Reason::Aborted), (1, Reason::Abandoned)] {
        let mut table = Table::calling();
        for seat in Seat::BOTH {
            table.apply(Event::Ready(seat));
        }
        table.play(First, keys);
        table.wait_until(30_000);
        table.play(Second, 4);
        table.wait_until(70_000);
        assert!(table.sent.iter().any(|(.., sent)| matches!(sent, ServerMessage::Over(over) if over.reason == reason)));
    }
}
