//! The client's state as a view.

use super::{Activity, Attention, Client, Intent};
use crate::Millis;
use crate::protocol::{Attendance, ErrorCode};
use crate::rules::{Rules, Seat};
use crate::view::{Action, Help, Screen, View, wording};

impl Client {
    pub(super) fn compose(&self, now: Millis) -> View {
        let online = self.uplink.is_online();
        let leave = || vec![Action::Leave.offer("Leave")];
        let (mut view, watching) = match &self.activity {
            Activity::Entering => (View::new(Screen::Connecting, leave(), Help::default()), 0),
            Activity::Queue(queue) => (queue.view(online, now), 0),
            Activity::Lobby(lobby) => (lobby.view(self.public_url.clone(), self.question), lobby.watching),
            Activity::Race(race) => {
                let help = help(race.info.seat, &race.info.rules, race.info.known_seed);
                let view = View::new(Screen::Race(Box::new(race.view(now))), race.offers(online, now), help);
                (View { alert: race.alert(now), ..view }, race.presence.watching)
            }
            Activity::Failed(failure) => {
                let retry = self.way_on().map(|(label, _)| Action::Retry.offer(label));
                (View::new(Screen::Failed(failure.clone()), retry.into_iter().collect(), Help::default()), 0)
            }
            Activity::Left => (View::new(Screen::Left, vec![], Help::default()), 0),
        };
        view.facts
            .extend(self.uplink.round_trip().filter(|_| !self.is_stalled(now)).map(|ping| format!("ping {ping} ms")));
        view.facts.extend((watching > 0).then(|| format!("{watching} watching")));
        View { alert: self.urgent_alert(now).or(view.alert), address: self.address(), summons: self.summons(), ..view }
    }

    /// What can be tried after a failure, and its label.
    pub(super) fn way_on(&self) -> Option<(&'static str, Intent)> {
        let Activity::Failed(failure) = &self.activity else { return None };
        let may_pass =
            failure.is_unreachable || matches!(failure.code, Some(ErrorCode::ServerFull | ErrorCode::RateLimited));
        match (failure.code, &self.intent) {
            (Some(ErrorCode::RoomFull), &Intent::Join { code }) => Some(("Watch", Intent::Watch { code })),
            (Some(ErrorCode::Replaced), intent) => Some(("Play here", intent.clone())),
            (_, intent) => may_pass.then(|| ("Try again", intent.clone())),
        }
    }

    fn address(&self) -> Option<String> {
        let (code, watch_code) = match &self.activity {
            Activity::Queue(queue) => return Some(format!("/?queue={}", queue.info.preset)),
            Activity::Lobby(lobby) => (lobby.room.code, lobby.room.watch_code),
            Activity::Race(race) => (race.info.code, race.info.watch_code),
            _ => return None,
        };
        Some(if self.is_watching() { format!("/r/{}?watch", watch_code.unwrap_or(code)) } else { format!("/r/{code}") })
    }

    fn summons(&self) -> Option<&'static str> {
        let is_missing_a_race = matches!(&self.activity, Activity::Race(race) if race.has_stake());
        let is_awaited = match &self.activity {
            Activity::Lobby(lobby) => lobby.room.players.len() == 2,
            Activity::Race(race) => race.presence.seats == [Attendance::WantsRematch; 2],
            _ => false,
        };
        match self.attention {
            Attention::Looking => None,
            _ if is_missing_a_race => Some("Your race is on!"),
            Attention::Called if is_awaited => Some("Your opponent is ready!"),
            Attention::Called | Attention::Elsewhere => None,
        }
    }

    /// When the view next changes with no event.
    pub(super) fn changes_at(&self, now: Millis) -> Option<Millis> {
        let screen = match &self.activity {
            Activity::Queue(queue) => Some(queue.changes_at(now)),
            Activity::Race(race) => race.changes_at(now),
            _ => None,
        };
        let notice = self.notice.as_ref().map(|&(_, until)| until).filter(|&until| until > now);
        screen.into_iter().chain(notice).chain(self.stalls_at().filter(|&at| at > now)).min()
    }

    fn stalls_at(&self) -> Option<Millis> {
        if let Activity::Race(race) = &self.activity { race.stalls_at(self.uplink.usual_wait()) } else { None }
    }

    fn is_stalled(&self, now: Millis) -> bool {
        self.stalls_at().is_some_and(|at| at <= now)
    }

    fn urgent_alert(&self, now: Millis) -> Option<String> {
        let race = if let Activity::Race(race) = &self.activity { Some(race) } else { None };
        if self.question.is_some() && matches!(self.activity, Activity::Lobby(_)) {
            return None;
        }
        let question = race.and_then(|race| race.question_text());
        let notice = self.notice.as_ref().filter(|&&(_, until)| until > now).map(|(text, _)| text.as_str());
        // A host who leaves the result takes their server with them, and nothing is lost by that.
        let deserted = race.is_some_and(|race| race.is_over() && race.presence.seats.contains(&Attendance::Left));
        let outage = (self.reached && self.uplink.is_retrying() && !deserted).then(|| {
            let hope = if self.uplink.has_failed_often() { " The server may be down." } else { "" };
            format!("Connection lost. Reconnecting…{hope}")
        });
        let stall =
            || self.is_stalled(now).then(|| "No word from the server. Keys do nothing until it answers.".to_owned());
        question.or(notice).map(str::to_owned).or(outage).or_else(stall)
    }
}

pub(super) fn help(seat: Option<Seat>, rules: &Rules, known_seed: bool) -> Help {
    let rules = wording::online_rules(rules, known_seed);
    if seat.is_some() { Help::one_board(rules) } else { Help::watching(rules) }
}
