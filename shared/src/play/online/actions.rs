//! What the player's choices do.

use super::lobby::Parting;
use super::race::Phase;
use super::{Activity, Client, Intent};
use crate::Millis;
use crate::play::Game;
use crate::protocol::{Attendance, ClientMessage};
use crate::rules::{Preset, Rules};
use crate::view::{Action, Screen};

impl Client {
    pub(super) fn take_action(&mut self, action: Action, now: Millis) {
        if let Activity::Queue(queue) = &mut self.activity
            && let Some(practice) = &mut queue.practice
        {
            practice.act(action, now);
            return drop(queue.practice.take_if(|practice| practice.view(now).screen == Screen::Left));
        }
        let is_offered = self.view(now).offers.iter().any(|offer| offer.action == action);
        if let Activity::Race(race) = &mut self.activity
            && let Phase::Over { guard, .. } = &mut race.phase
        {
            guard.note_action_key(now);
        }
        if !is_offered {
            return;
        }
        match (action, &self.activity, self.question.take()) {
            (_, Activity::Race(_), _) => self.act_in_race(action),
            (Action::Leave, Activity::Lobby(lobby), _) if lobby.room.seat.is_some() => {
                self.question = Some(Parting::Leave);
            }
            (Action::Leave, ..) | (Action::Confirm, _, Some(Parting::Leave)) => self.leave(),
            (Action::Confirm, ..) => {
                self.give_up_seat();
                self.turn_to(self.intent.clone());
            }
            (Action::RaceBot, Activity::Queue(queue), _) => {
                let preset = queue.info.preset;
                let rules = if preset == Preset::Sprint { Rules::warm_up() } else { preset.rules() };
                self.send(&ClientMessage::Leave);
                self.turn_to(Intent::bot(rules, self.identity.level));
            }
            (Action::Retry, ..) => {
                if let Some((_, intent)) = self.way_on() {
                    *self = Self { attention: self.attention, ..Self::new(self.identity.clone(), intent, now) };
                }
            }
            _ => {}
        }
    }

    fn act_in_race(&mut self, action: Action) {
        let Activity::Race(race) = &mut self.activity else { return };
        match (action, race.question.take(), race.info.seat) {
            (Action::Resign, ..) => race.question = Some(action),
            (Action::Leave, _, Some(_)) if !race.is_over() => race.question = Some(action),
            (Action::Leave, ..) | (Action::Confirm, Some(Action::Leave), _) => self.leave(),
            (Action::Confirm, ..) => {
                let message = race.resign();
                self.send(&message);
            }
            (Action::Harder | Action::Easier, ..) => {
                let rules = race.info.rules;
                if let Some(level) = race.next_level(action) {
                    self.turn_to(Intent::bot(rules, level));
                }
            }
            (Action::NextOpponent, ..) => {
                if let Some(preset) = race.info.preset {
                    self.turn_to(Intent::Queue { preset });
                }
            }
            (Action::Rematch, _, Some(seat)) => {
                race.presence.seats[seat] = Attendance::WantsRematch;
                self.send(&ClientMessage::Rematch);
            }
            _ => {}
        }
    }

    fn leave(&mut self) {
        self.give_up_seat();
        self.hang_up();
        self.activity = Activity::Left;
    }
}
