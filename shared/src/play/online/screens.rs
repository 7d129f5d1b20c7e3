//! The client's state as a view.

use super::{Activity, Client};
use crate::Millis;
use crate::protocol::{Attendance, Origin, RoomInfo};
use crate::rules::Seat;
use crate::view::{Action, LobbyView, Screen, View, wording};

impl Client {
    pub(super) fn compose(&self, now: Millis) -> View {
        let online = self.uplink.is_online();
        let plain = |screen, offers| View { screen, alert: None, offers, facts: vec![] };
        let leave = || vec![Action::Leave.offer("Leave")];
        let (mut view, watching) = match &self.activity {
            Activity::Entering => (plain(Screen::Connecting, leave()), 0),
            Activity::Queue(queue) => (queue.view(online, now), 0),
            Activity::Lobby { room, watching } => {
                (plain(Screen::Lobby(lobby(room, self.public_url.clone())), leave()), *watching)
            }
            Activity::Race(race) => {
                let view = plain(Screen::Race(Box::new(race.view(now))), race.offers(online, now));
                (View { alert: race.alert(now), ..view }, race.presence.watching)
            }
            Activity::Failed(failure) => (plain(Screen::Failed(failure.clone()), vec![]), 0),
            Activity::Left => (plain(Screen::Left, vec![]), 0),
        };
        view.facts.extend(self.uplink.round_trip().map(|ping| format!("ping {ping} ms")));
        view.facts.extend((watching > 0).then(|| format!("{watching} watching")));
        View { alert: self.urgent_alert(now).or(view.alert), ..view }
    }

    /// When the view next changes with no event.
    pub(super) fn changes_at(&self, now: Millis) -> Option<Millis> {
        let screen = match &self.activity {
            Activity::Queue(queue) => Some(queue.changes_at(now)),
            Activity::Race(race) => race.changes_at(now),
            _ => None,
        };
        let notice = self.notice.as_ref().map(|&(_, until)| until).filter(|&until| until > now);
        screen.into_iter().chain(notice).min()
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
        question.or(notice).map(str::to_owned).or(outage)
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
        rules: wording::rules(&room.rules, room.known_seed),
        inviting,
        server,
    }
}
