//! The client's state as a view.

use super::{Activity, Client, Intent};
use crate::Millis;
use crate::protocol::{Attendance, ErrorCode, Origin, RoomInfo};
use crate::rules::Seat;
use crate::view::{Action, Help, Holding, LobbyView, Screen, View, wording};

impl Client {
    pub(super) fn compose(&self, now: Millis) -> View {
        let online = self.uplink.is_online();
        let leave = || vec![Action::Leave.offer("Leave")];
        let help = |seat: Option<Seat>, rules, known_seed| {
            let rules = wording::rules(rules, known_seed);
            if seat.is_some() { Help::one_board(rules) } else { Help::watching(rules) }
        };
        let (mut view, watching) = match &self.activity {
            Activity::Entering => (View::new(Screen::Connecting, leave(), Help::default()), 0),
            Activity::Queue(queue) => (queue.view(online, now), 0),
            Activity::Lobby { room, watching } => {
                let screen = Screen::Lobby(lobby(room, self.public_url.clone()));
                (View::new(screen, leave(), help(room.seat, &room.rules, room.known_seed)), *watching)
            }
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
        View { alert: self.urgent_alert(now).or(view.alert), address: self.address(), holding: self.holding(), ..view }
    }

    /// What can be tried after a failure, and its label.
    pub(super) fn way_on(&self) -> Option<(&'static str, Intent)> {
        let Activity::Failed(failure) = &self.activity else { return None };
        let may_pass =
            failure.is_unreachable || matches!(failure.code, Some(ErrorCode::ServerFull | ErrorCode::RateLimited));
        match (failure.code, &self.intent) {
            (Some(ErrorCode::RoomFull), &Intent::Join { code }) => Some(("Watch", Intent::Watch { code })),
            (Some(ErrorCode::Replaced), _) => Some(("Play here", Intent::Resume)),
            (_, intent) => may_pass.then(|| ("Try again", intent.clone())),
        }
    }

    fn address(&self) -> Option<String> {
        match &self.activity {
            Activity::Queue(queue) => Some(format!("/?queue={}", queue.info.preset)),
            _ => Some(format!("/r/{}{}", self.room()?, if self.is_watching() { "?watch" } else { "" })),
        }
    }

    fn holding(&self) -> Option<Holding> {
        let can_tell = self.reached && !self.is_watching() && !matches!(self.activity, Activity::Entering);
        let is_over = matches!(&self.activity, Activity::Race(race) if race.is_over());
        let is_elsewhere =
            matches!(&self.activity, Activity::Failed(failure) if failure.code == Some(ErrorCode::Replaced));
        can_tell.then(|| Holding {
            room: self.room(),
            unfinished: self.room().filter(|_| !is_over),
            is_elsewhere,
            left: self.identity.left,
        })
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

fn lobby(room: &RoomInfo, server: Option<Origin>) -> LobbyView {
    let host = room.players.first().map(wording::label).unwrap_or_default();
    let inviting = room.seat == Some(Seat::First);
    LobbyView {
        code: room.code,
        status: match room.players.len() {
            _ if inviting => "Waiting for your friend".to_owned(),
            1 => format!("{host} is waiting for an opponent"),
            _ => format!("Waiting for {host} to come back"),
        },
        inviting,
        server,
    }
}
