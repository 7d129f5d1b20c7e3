//! What the people in one run set out to do, and whether it ended as it should have.

use super::tab::Tab;
use race2048_server::store::Store;
use race2048_shared::play::Intent;
use race2048_shared::protocol::{MatchId, Over};
use race2048_shared::rules::{Preset, Reason};
use race2048_shared::view::{Action, Stage};
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use serde_json::json;

#[derive(Clone, Debug)]
pub struct Story {
    /// How the first player comes. The second joins them, or queues too.
    pub arrival: Intent,
    /// Who resigns or leaves, after how many keys in a match.
    pub quitting: Option<(usize, Action, u32)>,
    /// Who opens a second tab, likewise.
    pub second_tab: Option<(usize, u32)>,
    /// Who reloads the page the first time that their link is down in a match.
    pub reloading: Option<usize>,
    /// Until when the host is in another program, sending the link.
    pub host_returns_at: u64,
    pub matches: usize,
}

impl Story {
    pub fn plain(target: u64) -> Self {
        let arrival = create(json!({"target": target, "countdown_s": 1, "on_deadlock": "lose"}));
        Self { arrival, quitting: None, second_tab: None, reloading: None, host_returns_at: 0, matches: 1 }
    }

    pub fn random(chance: &mut Xoshiro256PlusPlus) -> Self {
        let rules = json!({
            "target": 64,
            "countdown_s": 1,
            "size": chance.random_range(3..=5),
            "lookahead": ([0, 1, 4, 8, 8, 8][chance.random_range(0..6)]),
            "on_deadlock": if chance.random() { "lose" } else { "chase" },
        });
        let queue = Intent::Queue { preset: Preset::ALL[chance.random_range(0..3)] };
        let action = if chance.random() { Action::Resign } else { Action::Leave };
        let quitting = chance.random_bool(0.3).then(|| (chance.random_range(0..2), action, chance.random_range(0..30)));
        let stays = quitting.is_none() || action == Action::Resign;
        let is_queued = chance.random_bool(0.2);
        Self {
            arrival: if is_queued { queue } else { create(rules) },
            reloading: chance.random_bool(0.3).then(|| chance.random_range(0..2)),
            host_returns_at: if !is_queued && chance.random_bool(0.3) { chance.random_range(1..200_000) } else { 0 },
            quitting,
            second_tab: chance.random_bool(0.2).then(|| (chance.random_range(0..2), chance.random_range(0..30))),
            matches: if stays && chance.random_bool(0.25) { 2 } else { 1 },
        }
    }

    /// `announced` is every `over` that the server sent, with its match.
    pub fn check_ending(&self, announced: &[(MatchId, Over)], tabs: &[Tab], store: &Store) -> Result<(), String> {
        for (id, over) in announced {
            let (finished, consequences) =
                store.read_at_start(|database| database.finished(*id)).unwrap().ok_or("a result is not stored")?;
            let boards = finished.replay().check().map_err(|fault| fault.to_string())?.map(|run| run.board);
            let stored = (finished.outcome.winner, finished.outcome.reason, boards, consequences.ratings);
            if stored != (over.winner, over.reason, over.boards.map(|run| run.board), over.ratings)
                || announced.iter().any(|(other_id, other)| other_id == id && other != over)
            {
                return Err("there was more than one result".to_owned());
            }
            if !self.may_end_as(over) {
                return Err(format!("{self:?} ended as {} after {} ms", over.reason, over.elapsed_ms));
            }
            let rating =
                |preset| store.read_at_start(|database| database.rating(finished.players[0].id, preset)).unwrap();
            if finished.preset.and_then(rating).is_some_and(|rating| rating.games > 1) {
                return Err("a rating changed twice".to_owned());
            }
        }
        let (last, over) = announced.last().ok_or("there was no result")?;
        for (index, tab) in tabs.iter().enumerate().filter(|(_, tab)| !tab.is_closed) {
            let (id, race) = tab.result.as_ref().unwrap();
            let shown = race.sides.each_ref().map(|side| (side.board, side.score, side.leads));
            let decided = [0, 1].map(|seat| {
                (
                    over.boards[seat].board,
                    over.boards[seat].score,
                    over.winner.is_some_and(|winner| winner as usize == seat),
                )
            });
            let agrees = shown == decided || race.sides[0].is_own && shown == [decided[1], decided[0]];
            if id != last || !agrees || !matches!(&race.stage, Stage::Over(result) if result.fair) {
                return Err(format!("tab {index} ended on {race:?}"));
            }
        }
        Ok(())
    }

    /// No fault of the network or the server may end a match.
    fn may_end_as(&self, over: &Over) -> bool {
        match over.reason {
            Reason::Target | Reason::Deadlock | Reason::Score | Reason::Time => true,
            Reason::Resigned | Reason::Aborted => self.quitting.is_some(),
            // A `leave` can be lost with its link.
            Reason::Abandoned => matches!(self.quitting, Some((_, Action::Leave, _))),
        }
    }
}

fn create(rules: serde_json::Value) -> Intent {
    Intent::Create { rules: serde_json::from_value(rules).unwrap(), seed: None, opponent: None }
}
