//! The store alone: no server, no room and no rule.

use super::*;
use race2048_shared::engine::{Dir, Seed, TimedMove};
use race2048_shared::protocol::{MatchId, Player, PlayerId, RatingChange};
use race2048_shared::record::Progress;
use race2048_shared::rules::{Caveat, Outcome, Preset, Reason, Seat};

const ADA: PlayerId = PlayerId([1; 16]);

fn progress(times: &[u32]) -> Progress {
    let moves = times.iter().map(|&at_ms| TimedMove { dir: Dir::Up, at_ms }).collect();
    Progress { elapsed_ms: 900, seqs: [7, 0], moves: [moves, vec![]] }
}

fn result(number: u8) -> NewResult {
    let player = |id, name: &str| Player::person(id, name.parse().unwrap());
    let finished = FinishedMatch {
        id: MatchId([number; 16]),
        seed: Seed([number; 32]),
        known_seed: false,
        rules: Preset::Sprint.rules(),
        preset: Some(Preset::Sprint),
        players: [player(ADA, "ada"), player(PlayerId([2; 16]), "bo")],
        progress: progress(&[10, 500]),
        outcome: Outcome { winner: Some(Seat::First), reason: Reason::Resigned, elapsed_ms: 900 },
    };
    NewResult { finished, rated: true, paired: true, copier: None, opponent: None }
}

/// Ten points to the first seat.
fn add_ten(database: &Database, _: &NewResult) -> anyhow::Result<Settlement> {
    let mut glicko = database.rating(ADA, Preset::Sprint)?.unwrap_or_default().glicko;
    let change = RatingChange { before: glicko.rating as i32, after: glicko.rating as i32 + 10 };
    glicko.rating += 10.0;
    Ok(Settlement {
        consequences: Consequences { ratings: Some([change; 2]), caveats: vec![Caveat::QuickLoss] },
        new_ratings: [Some(NewRating { glicko, settled_days: 0 }), None],
        ..Settlement::default()
    })
}

#[test]
fn each_result_is_settled_once_and_in_turn_and_comes_back_as_it_was_given() {
    let store = Store::in_memory().unwrap();
    let batch = Batch { results: [1, 2, 1].map(result).into(), ..Batch::default() };
    for _ in 0..2 {
        let committed = store.commit(&batch, add_ten).unwrap();
        assert_eq!(committed.iter().map(|each| each.ratings.unwrap()[0].after).collect::<Vec<_>>(), [1510, 1520, 1510]);
        let stored = store.read_at_start(|database| database.finished(MatchId([2; 16]))).unwrap();
        assert_eq!(stored, Some((result(2).finished, committed[1].clone())));
    }
}

#[test]
fn a_batch_that_fails_leaves_nothing() {
    let store = Store::in_memory().unwrap();
    let rooms = vec![("ABCDEF".parse().unwrap(), Some("a room".to_owned()))];
    let batch = Batch { rooms, results: vec![result(1)], ..Batch::default() };
    assert!(store.commit(&batch, |_, _| anyhow::bail!("a fault")).is_err());
    assert!(store.read_at_start(Database::rooms).unwrap().is_empty());
    store.commit(&batch, add_ten).unwrap();
    assert_eq!(store.read_at_start(Database::rooms).unwrap(), ["a room"]);
}

#[test]
fn rooms_and_the_journal_are_there_when_the_folder_is_opened_again() {
    let folder = tempfile::tempdir().unwrap();
    let open = || Store::open(folder.path(), &"localhost".parse().unwrap()).unwrap();
    let room = |code: &str, text: Option<&str>| (code.parse().unwrap(), text.map(str::to_owned));
    let row = |number, is_whole, id, times: &[u32]| JournalRow {
        number,
        is_whole,
        matches: vec![([id; 16], progress(times))],
    };
    let store = open();
    let rooms = vec![room("AAAAAA", Some("old")), room("BBBBBB", Some("gone")), room("AAAAAA", Some("new"))];
    let journal = vec![row(1, false, 9, &[1]), row(2, false, 1, &[1]), row(3, true, 1, &[1, 2])];
    store.commit(&Batch { rooms, journal, ..Batch::default() }, add_ten).unwrap();
    let (rooms, journal) = (vec![room("BBBBBB", None)], vec![row(4, false, 1, &[3])]);
    store.commit(&Batch { rooms, journal, first_needed_row: 2, ..Batch::default() }, add_ten).unwrap();
    store.close().unwrap();

    let stored =
        open().read_at_start(|database| Ok((database.rooms()?, database.journal()?, database.next_journal_row()?)));
    assert_eq!(stored.unwrap(), (vec!["new".to_owned()], [(MatchId([1; 16]), progress(&[1, 2, 3]))].into(), 5));
}
