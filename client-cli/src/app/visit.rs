//! The loop that runs a room: keys and messages in, frames out.

use super::App;
use super::local::show_hint;
use super::replay::Ghost;
use super::screen::Gesture;
use crate::draw::{Context, Sharing};
use crate::driver::Driver;
use crate::net;
use crate::profile::Venue;
use crate::terminal::{self, Interrupted};
use race2048_shared::engine::Size;
use race2048_shared::play::{Effect, Identity, Intent, Note};
use race2048_shared::protocol::{ErrorCode, MatchId, Origin};
use race2048_shared::view::{Action, Failure, Screen, Stage};

const UNSENT_FILE: &str = "unsent.json";

impl App {
    /// Returns when the player leaves, or with the [`Failure`] that ended the visit.
    pub(super) async fn visit(&mut self, venue: &Venue, intent: Intent) -> anyhow::Result<()> {
        let (origin, shared) = self.origins(venue)?;
        let identity = Identity {
            is_name_shared: self.profile.memory().has_told(venue),
            token: self.profile.memory().token(venue).cloned(),
            level: self.profile.memory().bot_level,
            left: self.profile.memory().left,
            unsent: self.profile.saved_game(UNSENT_FILE),
            ..Identity::new(self.profile.name())
        };
        let mut driver = Driver::new(origin.clone(), identity, intent);
        let mut context = self.context(Some(shared));
        let (mut ghost, mut practice_file, mut has_pressed) = (None, String::new(), false);
        let ending = loop {
            driver.client_mut().set_looking(*self.terminal.focus().borrow());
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
                Screen::Left => break Ok(ghost),
                Screen::Failed(failure) => {
                    // Starting the program again must not take the seat back from where the player has gone.
                    if failure.code == Some(ErrorCode::Replaced) {
                        self.keep(vec![Note::Seat(None)], venue, true)?;
                    }
                    break Err(advise(failure, &origin).into());
                }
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
                    ghost = self.review(&mut driver, venue, &mut context).await?;
                    if ghost.is_some() {
                        driver.act(Action::Leave);
                    }
                }
                Some(Gesture::Act(action)) => driver.act(action),
                Some(Gesture::Seek(_)) | None => {}
            }
        };
        driver.finish().await;
        match ending {
            Ok(Some((replay, seat))) => Box::pin(self.race_ghost(&replay, seat, Some(venue))).await,
            ending => ending.map(drop),
        }
    }

    /// Shows the result's replay while the room goes on, until the player closes it or another match begins.
    async fn review(
        &mut self,
        driver: &mut Driver,
        venue: &Venue,
        context: &mut Context,
    ) -> anyhow::Result<Option<Ghost>> {
        let Some(id) = result_on_screen(driver) else { return Ok(None) };
        let mut focus = self.terminal.focus();
        let stay = async {
            while result_on_screen(driver) == Some(id) {
                driver.client_mut().set_looking(*focus.borrow_and_update());
                if driver.flush().contains(&Effect::Bell) {
                    terminal::bell()?;
                }
                tokio::select! {
                    () = driver.changed() => {}
                    _ = focus.changed() => {}
                }
            }
            Ok(None)
        };
        tokio::select! {
            moved_on = stay => moved_on,
            shown = Box::pin(self.show_stored(venue, id)) => match shown {
                Err(error) if !error.is::<Interrupted>() => {
                    context.remark = Some(format!("{error:#}"));
                    Ok(None)
                }
                shown => shown,
            },
        }
    }

    /// Performs the client's effects, and keeps the profile up to date.
    fn attend(&mut self, driver: &mut Driver, venue: &Venue, context: &mut Context) -> anyhow::Result<()> {
        let mut notes = Vec::new();
        for effect in driver.flush() {
            match effect {
                Effect::Keep(note) => notes.push(note),
                Effect::Bell => {
                    // What it rings for would be hidden by a remark about the wait.
                    context.remark = None;
                    terminal::bell()?;
                }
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
                    Note::Name(name) => memory.agree_on_name(venue, name),
                    Note::Window(_) => {}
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

fn result_on_screen(driver: &Driver) -> Option<MatchId> {
    let Screen::Race(race) = driver.view().screen else { return None };
    if let Stage::Over(result) = race.stage { result.replay } else { None }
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
