//! The loop that runs a room: keys and messages in, frames out.

use super::App;
use super::local::show_hint;
use super::screen::Gesture;
use crate::draw::{Context, Sharing};
use crate::driver::Driver;
use crate::net;
use crate::profile::Venue;
use race2048_shared::engine::Size;
use race2048_shared::play::{Effect, Identity, Intent, Note};
use race2048_shared::protocol::{ErrorCode, Origin};
use race2048_shared::view::{Action, Failure, Screen, Stage};

const UNSENT_FILE: &str = "unsent.json";

impl App {
    /// Returns when the player leaves, or with the [`Failure`] that ended the visit.
    pub(super) async fn visit(&mut self, venue: &Venue, intent: Intent) -> anyhow::Result<()> {
        let (origin, shared) = self.origins(venue)?;
        let identity = Identity {
            token: self.profile.memory().token(venue).cloned(),
            level: self.profile.memory().bot_level,
            left: self.profile.memory().left,
            unsent: self.profile.saved_game(UNSENT_FILE),
            ..Identity::new(self.profile.name())
        };
        let mut driver = Driver::new(origin.clone(), identity, intent);
        let mut context = self.context(Some(shared));
        let (mut replay, mut practice_file, mut has_pressed) = (None, String::new(), false);
        let ending = loop {
            let view = driver.view();
            self.attend(&mut driver, venue, &mut context)?;
            let mut tunnel =
                self.tunnel.as_ref().filter(|_| *venue == Venue::Embedded).map(|tunnel| tunnel.status.clone());
            context.sharing = match tunnel.as_mut().map(|status| status.borrow_and_update().clone()) {
                None if *venue == Venue::Embedded && self.options.public_url.is_none() => Sharing::Possible,
                None => Sharing::NotOffered,
                Some(status) => Sharing::Tunnel(status),
            };
            match view.screen {
                Screen::Left => break Ok(replay),
                Screen::Failed(failure) => break Err(advise(failure, &origin).into()),
                _ => self.show(&view, &mut context, driver.now())?,
            }
            if has_pressed {
                self.keep_saved(driver.client(), &practice_file, driver.now(), &mut context);
            }
            let changed = async {
                tokio::select! {
                    () = driver.changed() => {}
                    Some(()) = async { tunnel?.changed().await.ok() } => {}
                }
            };
            let gesture = self.gesture(&view, &mut context, changed).await?;
            has_pressed = gesture.is_some();
            match gesture {
                Some(Gesture::Act(Action::Practise)) => {
                    let solo;
                    (solo, practice_file) = self.open_solo(Size::CLASSIC, None);
                    driver.client_mut().practise(solo);
                }
                Some(Gesture::Act(Action::Hint)) => driver.client_mut().practice().into_iter().for_each(show_hint),
                Some(Gesture::Move(_, dir)) => driver.press(dir),
                Some(Gesture::Act(Action::WatchReplay)) => {
                    if let Screen::Race(race) = &view.screen
                        && let Stage::Over(result) = &race.stage
                    {
                        replay = result.replay;
                        driver.act(Action::Leave);
                    }
                }
                Some(Gesture::Act(action)) => driver.act(action),
                Some(Gesture::Seek(_)) | None => {}
            }
        };
        driver.finish().await;
        match ending {
            Ok(Some(id)) => Box::pin(self.watch_stored(venue, id)).await,
            ending => ending.map(drop),
        }
    }

    /// Performs the client's effects, and keeps the profile up to date.
    fn attend(&mut self, driver: &mut Driver, venue: &Venue, context: &mut Context) -> anyhow::Result<()> {
        let mut notes = Vec::new();
        for effect in driver.flush() {
            match effect {
                Effect::Keep(note) => notes.push(note),
                Effect::Bell => self.terminal.bell()?,
                _ => {}
            }
        }
        // A full disk is no reason to lose a race.
        if let Err(error) = self.keep(notes, venue, driver.client().has_reached_server()) {
            context.remark = Some(format!("{error:#}"));
        }
        Ok(())
    }

    fn keep(&mut self, notes: Vec<Note>, venue: &Venue, is_reached: bool) -> anyhow::Result<()> {
        let mut unsent = None;
        self.profile.remember(|memory| {
            if let (Venue::Remote(origin), true) = (venue, is_reached) {
                memory.last_server = Some(origin.clone());
            }
            for note in notes {
                match note {
                    Note::Token(token) => memory.set_token(venue, token),
                    Note::Name(_) | Note::Window(_) => {}
                    Note::Level(level) => memory.bot_level = level,
                    Note::Seat(Some(_)) => memory.engaged = Some(venue.clone()),
                    Note::Seat(None) => drop(memory.engaged.take_if(|engaged| engaged == venue)),
                    Note::Left(room) => memory.left = room,
                    Note::Unsent(moves) => unsent = Some(moves.unwrap_or_default()),
                }
            }
        })?;
        unsent.map_or(Ok(()), |moves| self.profile.save_game(UNSENT_FILE, &moves))
    }
}

/// Adds what to do about a failure.
fn advise(Failure { code, is_unreachable, message }: Failure, origin: &Origin) -> Failure {
    let message = match code {
        _ if is_unreachable => net::unreachable(origin, &message),
        Some(ErrorCode::NoSuchRoom) => {
            format!("{} Check the code, or ask for the link.", message.replace("this server", &origin.authority()))
        }
        Some(ErrorCode::RoomFull) => {
            format!("{message} You can still watch: race2048 watch, with the same link or code.")
        }
        _ => message,
    };
    Failure { code, is_unreachable, message }
}
