use crate::{play_out, referee};
use race2048_shared::engine::{Dir, Run};
use race2048_shared::play::{Analysis, Findings, Game, Mistake, Playback};
use race2048_shared::protocol::{MatchId, Token};
use race2048_shared::record::Replay;
use race2048_shared::rules::Seat;
use race2048_shared::view::{Action, Screen};
use serde_json::{Value, json};

fn finished() -> (Value, [Run; 2]) {
    let mut referee = referee(json!({"size": 3, "on_deadlock": "chase"}), "replay");
    play_out(&mut referee, Seat::First);
    play_out(&mut referee, Seat::Second);
    let players = json!([{"id": "a".repeat(32), "name": "ada"}, {"id": "b".repeat(32), "name": "bo", "bot": true}]);
    let replay = Replay::new(
        MatchId([7; 16]),
        (*referee.rules(), *referee.seed(), false),
        &serde_json::from_value(players).unwrap(),
        Seat::BOTH.map(|seat| referee.log(seat)),
        referee.outcome().unwrap(),
    );
    (json!(replay), referee.runs())
}

fn check(replay: Value) -> Result<[Run; 2], String> {
    serde_json::from_value::<Replay>(replay).unwrap().check().map_err(|fault| fault.to_string())
}

#[test]
fn a_replay_plays_back_to_the_same_boards() {
    let (replay, runs) = finished();
    assert_eq!((&replay["format"], &replay["players"][1]["name"]), (&json!(1), &json!("bo")));
    assert_eq!(check(replay).unwrap().map(|run| (run.board, run.score)), runs.map(|run| (run.board, run.score)));
}

#[test]
fn a_changed_replay_is_refused_with_the_cause() {
    let (replay, _) = finished();
    let moves = replay["players"][0]["moves"].as_str().unwrap();
    for (field, value, cause) in [
        ("/format", json!(2), "format 2"),
        ("/seed", json!("0".repeat(64)), "commitment"),
        ("/winner", json!(1), "stated result"),
        ("/reason", json!("target"), "stated result"),
        ("/elapsed_ms", json!(9_000_000), "time limit"),
        ("/players/1/times_ms", json!([]), "but 0 times"),
        ("/players/0/times_ms/2", json!(0), "move 3 of seat 0 has a time out of order"),
        ("/players/0/moves", json!(format!("x{}", &moves[1..])), "move 1 of seat 0 is not L, R, U or D"),
        ("/players/0/moves", json!("L".repeat(moves.len())), "changes nothing"),
    ] {
        let mut changed = replay.clone();
        *changed.pointer_mut(field).unwrap() = value;
        let fault = check(changed).unwrap_err();
        assert!(fault.contains(cause), "{field}: {fault}");
    }
}

#[test]
fn playback_follows_its_speed_and_steps_one_move_at_a_time() {
    let (replay, runs) = finished();
    let mut playback = Playback::new(serde_json::from_value(replay).unwrap(), 0).unwrap();
    let moves_at = |playback: &mut Playback, now| {
        playback.tick(now);
        let Screen::Race(race) = playback.view(now).screen else { panic!("not playing") };
        race.sides[0].moves + race.sides[1].moves
    };
    // The moves are 10 ms apart, from time 0.
    assert_eq!(moves_at(&mut playback, 45), 5);
    playback.press(Seat::First, Dir::Up, 45);
    assert_eq!(moves_at(&mut playback, 95), 15);
    playback.act(Action::Play, 95);
    assert_eq!((moves_at(&mut playback, 9000), playback.wake_at(9000)), (15, None));
    for (dir, moves) in [(Dir::Right, 16), (Dir::Left, 15), (Dir::Left, 14)] {
        playback.press(Seat::First, dir, 9000);
        assert_eq!(moves_at(&mut playback, 9000), moves);
    }
    playback.seek(u64::MAX, 9000);
    assert_eq!(moves_at(&mut playback, 9000), runs[0].moves + runs[1].moves);

    let chart = playback.chart();
    assert_eq!(chart.scores.map(|line| *line.last().unwrap()), runs.map(|run| run.score));
    assert_eq!(
        (chart.splits.last().unwrap().tile, chart.splits[0].first),
        (runs[0].board.largest(), Some(Seat::First))
    );
}

fn playback() -> Playback {
    Playback::new(serde_json::from_value(finished().0).unwrap(), 0).unwrap()
}

fn findings() -> Analysis {
    let mistakes = [(Seat::First, 2, 3), (Seat::First, 9, 45), (Seat::Second, 4, 1), (Seat::Second, 7, 250)]
        .map(|(seat, number, cost)| Mistake { seat, number, better: Dir::Up, cost });
    Analysis::Done(Findings { mistakes: mistakes.into(), accuracy: [Some(91), Some(78)] })
}

#[test]
fn an_analysis_opens_on_the_viewers_worst_move_and_lists_the_worst_first() {
    for (id, opening, next) in [("a", 1, 2), ("b", 0, 1), ("c", 0, 1)] {
        let mut playback = playback();
        playback.recognise(&Token(format!("{}.signature", id.repeat(32))));
        playback.report(findings(), 0);
        let chart = playback.chart();
        let rows: Vec<_> = chart.marks.iter().map(|mark| (&*mark.cost, mark.text.split(' ').next().unwrap())).collect();
        assert_eq!(
            rows,
            [("−25.0%", "Blunder:"), ("−4.5%", "Mistake:"), ("−0.3%", "Inaccuracy:"), ("−0.1%", "Inaccuracy:")]
        );
        assert_eq!(chart.accuracy.as_deref(), Some("Accuracy: ada 91% · bo [bot] 78%"));
        assert_eq!(playback.view(0).alert.as_ref(), Some(&chart.marks[opening].text));
        playback.act(Action::NextMark, 0);
        assert_eq!(playback.view(0).alert.as_ref(), Some(&chart.marks[next].text));
    }
}

#[test]
fn the_offers_keep_their_places_through_an_analysis_and_a_failed_one_is_offered_again() {
    let mut playback = playback();
    let actions = |playback: &Playback| playback.view(0).offers.iter().map(|offer| offer.action).collect::<Vec<_>>();
    let before = actions(&playback);
    for analysis in [Analysis::Percent(0), Analysis::Done(Findings::default()), findings()] {
        playback.report(analysis, 0);
        assert_eq!(actions(&playback)[2..], before[2..]);
    }
    playback.report(Analysis::Failed, 0);
    assert_eq!(actions(&playback), before);
}
