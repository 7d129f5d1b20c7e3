//! Watching a replay, and racing it.

use super::screen::Gesture;
use super::{App, OpenTo};
use crate::profile::Venue;
use crate::{net, replays};
use anyhow::Context;
use race2048_program::Clock;
use race2048_shared::play::{Analysis, Game, Intent, Playback};
use race2048_shared::protocol::{MatchId, Opponent};
use race2048_shared::record::Replay;
use race2048_shared::rules::Seat;
use race2048_shared::view::{Action, Screen};
use tokio::sync::mpsc;

/// The run that the viewer chose to race.
pub type Ghost = (Replay, Seat);

impl App {
    pub(super) async fn watch_stored(&mut self, venue: &Venue, id: MatchId) -> anyhow::Result<()> {
        match self.show_stored(venue, id).await? {
            Some((replay, seat)) => self.race_ghost(&replay, seat, Some(venue)).await,
            None => Ok(()),
        }
    }

    /// `venue` is the server that holds it, if one does.
    pub(super) async fn watch_replay(&mut self, replay: Replay, venue: Option<&Venue>) -> anyhow::Result<()> {
        match self.show_replay(replay, venue).await? {
            Some((replay, seat)) => self.race_ghost(&replay, seat, venue).await,
            None => Ok(()),
        }
    }

    pub(super) async fn show_stored(&mut self, venue: &Venue, id: MatchId) -> anyhow::Result<Option<Ghost>> {
        let (origin, _) = self.origins(venue)?;
        match self.wait("Fetching the replay", replays::fetch(&origin, id)).await? {
            Some(replay) => self.show_replay(replay?, Some(venue)).await,
            None => Ok(None),
        }
    }

    async fn show_replay(&mut self, replay: Replay, venue: Option<&Venue>) -> anyhow::Result<Option<Ghost>> {
        let (clock, mut context) = (Clock::start(), self.context(None));
        if let (Some(Venue::Remote(origin)), false) = (venue, context.hide_code) {
            let public = self.wait("Fetching the replay", net::public_origin(origin)).await?;
            context.remark = public.map(|public| public.replay_link(replay.id));
        }
        let mut playback = Playback::new(replay, clock.now())?;
        let memory = self.profile.memory();
        // A file may have come from any of them.
        for token in memory.venues(None).iter().filter_map(|venue| memory.token(venue)) {
            playback.recognise(token);
        }
        context.chart = Some(playback.chart());
        let (reporter, mut reports) = mpsc::unbounded_channel();
        loop {
            playback.tick(clock.now());
            if context.help.is_some() {
                playback.pause(clock.now());
            }
            let view = playback.view(clock.now());
            let Screen::Race(race) = &view.screen else { return Ok(None) };
            self.show(&view, &mut context, clock.now())?;
            let mut report = None;
            let changed = async {
                tokio::select! {
                    () = clock.sleep_until(playback.wake_at(clock.now())) => {}
                    news = reports.recv() => report = news,
                }
            };
            match (self.gesture(&view, &mut context, changed).await?, &race.transport) {
                (Some(Gesture::Move(side, dir)), _) => playback.press(side, dir, clock.now()),
                (Some(Gesture::Seek(tenths)), Some(at)) => {
                    playback.seek(at.position_ms.saturating_add_signed(at.length_ms as i64 * tenths / 10), clock.now());
                }
                (Some(Gesture::Act(Action::Analyse)), _) => {
                    playback.report(Analysis::Percent(0), clock.now());
                    let (trails, reporter) = (playback.trails().clone(), reporter.clone());
                    std::thread::spawn(move || {
                        let found =
                            race2048_bot::analyse(&trails, |percent| reporter.send(Analysis::Percent(percent)).is_ok());
                        found.map(|found| reporter.send(Analysis::Done(found)))
                    });
                }
                (Some(Gesture::Act(Action::Save)), _) => {
                    let name = playback.replay().file_name();
                    let saved = std::fs::write(&name, playback.replay().encode() + "\n");
                    context.remark =
                        Some(saved.map_or_else(
                            |error| format!("Cannot save {name}: {error}"),
                            |()| format!("Saved as {name}"),
                        ));
                }
                (Some(Gesture::Act(action @ (Action::RaceFirst | Action::RaceSecond))), _) => {
                    let seat = if action == Action::RaceFirst { Seat::First } else { Seat::Second };
                    return Ok(Some((playback.replay().clone(), seat)));
                }
                (Some(Gesture::Act(action)), _) => playback.act(action, clock.now()),
                _ => {}
            }
            if let Some(analysis) = report {
                let is_done = matches!(analysis, Analysis::Done(_));
                playback.report(analysis, clock.now());
                if is_done {
                    context.chart = Some(playback.chart());
                }
            }
        }
    }

    /// A replay that no server holds is raced on the embedded one.
    pub(super) async fn race_ghost(
        &mut self,
        replay: &Replay,
        seat: Seat,
        venue: Option<&Venue>,
    ) -> anyhow::Result<()> {
        let ghost = if venue.is_some() {
            replay.id
        } else {
            self.host(OpenTo::ThisMachine).await?;
            self.embedded.as_ref().context("the embedded server is not running")?.import(replay).await?
        };
        let opponent = Some(Opponent::Ghost { ghost, seat });
        self.visit(venue.unwrap_or(&Venue::Embedded), Intent::Create { rules: replay.rules, seed: None, opponent })
            .await
    }
}
