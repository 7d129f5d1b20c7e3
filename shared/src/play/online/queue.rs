//! Waiting for a stranger, perhaps over a practice game.

use crate::Millis;
use crate::play::{Game, Solo};
use crate::protocol::Queued;
use crate::view::{Action, Help, Offer, QueueView, Screen, View, wording};

const BOT_OFFER_TIME: Millis = 10_000;

#[derive(Debug)]
pub struct Queue {
    pub info: Queued,
    since: Millis,
    penalty_ends_at: Millis,
    pub practice: Option<Solo>,
}

impl Queue {
    pub fn new(info: Queued, now: Millis) -> Self {
        let mut queue = Self { info, since: now, penalty_ends_at: now, practice: None };
        queue.rejoin(info, now);
        queue
    }

    pub fn rejoin(&mut self, info: Queued, now: Millis) {
        (self.info, self.penalty_ends_at) = (info, now.saturating_add(info.penalty_ms.unwrap_or(0)));
    }

    pub fn view(&self, online: bool, now: Millis) -> View {
        let (preset, waited) = (self.info.preset, wording::clock(now - self.since));
        let turnout = self.info.turnout.map(|turnout| {
            let [online, waiting] = [turnout.online, turnout.waiting].map(|count| wording::grouped(count.into()));
            format!("{online} online · {waiting} waiting")
        });
        if let Some(practice) = &self.practice {
            let mut view = practice.view(now);
            if let Screen::Solo(solo) = &mut view.screen {
                solo.title = format!("{} queue · {waited}", wording::preset(preset));
            }
            for offer in view.offers.iter_mut().filter(|offer| offer.action == Action::Leave) {
                *offer = Action::Leave.offer("Back");
            }
            return View { alert: view.alert.or(self.alert(now)), facts: turnout.into_iter().collect(), ..view };
        }
        let status = format!("Looking for a {preset} opponent");
        let (screen, help) =
            (Screen::Queue(QueueView { status, waited, turnout }), wording::online_rules(&preset.rules(), false));
        View { alert: self.alert(now), ..View::new(screen, self.offers(online, now), Help::one_board(help)) }
    }

    pub const fn changes_at(&self, now: Millis) -> Millis {
        now + 1000 - (now - self.since) % 1000
    }

    fn offers(&self, online: bool, now: Millis) -> Vec<Offer> {
        let bot = (online && now - self.since >= BOT_OFFER_TIME).then(|| Action::RaceBot.offer("Race a bot instead"));
        [Action::Practise.offer("Practise meanwhile")]
            .into_iter()
            .chain(bot)
            .chain([Action::Leave.offer("Leave")])
            .collect()
    }

    fn alert(&self, now: Millis) -> Option<String> {
        if now < self.penalty_ends_at {
            let left = wording::countdown(self.penalty_ends_at - now);
            return Some(format!("You left several matches unplayed, so your search begins in {left}."));
        }
        self.info.review_pending.then(|| wording::REVIEW_PENDING.to_owned())
    }
}
