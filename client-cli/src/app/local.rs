//! Games that need no server.

use super::App;
use super::screen::Gesture;
use crate::draw::Context;
use crate::draw::dialog::Choices;
use race2048_program::Clock;
use race2048_shared::Millis;
use race2048_shared::engine::{Seed, Size};
use race2048_shared::play::{Duel, Game, SaveName, Solo};
use race2048_shared::rules::Rules;
use race2048_shared::view::{Action, Screen};
use std::io::{self, ErrorKind};

impl App {
    /// It asks before other rules replace a saved duel.
    pub(super) async fn duel(&mut self, mut rules: Option<Rules>, seed: Option<&str>) -> anyhow::Result<()> {
        let saved = self.open_duel(None, seed);
        if let Some(warning) = rules.filter(|&rules| rules != saved.rules()).and_then(|rules| saved.warning(rules)) {
            let mut choices = Choices::new("Duel", [("Resume the saved one", ""), ("Start the new one", "")]);
            choices.problem = Some(warning);
            let Some(picked) = self.pick(&mut choices).await? else { return Ok(()) };
            rules = rules.filter(|_| picked == 1);
        }
        self.play_here(self.open_duel(rules, seed), &SaveName::duel(seed).file(), |_| ()).await
    }

    /// It opens on the rules of the last duel, so that Enter resumes it.
    pub(super) async fn choose_duel(&mut self, title: &str) -> anyhow::Result<()> {
        let warning = |app: &Self, rules, seed: Option<&str>| app.open_duel(None, seed).warning(rules);
        let usual = self.open_duel(None, None).rules().into();
        let Some((rules, seed)) = self.choose_rules(title, usual, warning).await? else { return Ok(()) };
        let mut duel = self.open_duel(Some(rules), seed.as_deref());
        // Someone who starts a duel wants to play, not to see the last result.
        duel.act(Action::Rematch, 0);
        self.play_here(duel, &SaveName::duel(seed.as_deref()).file(), |_| ()).await
    }

    fn open_duel(&self, rules: Option<Rules>, seed: Option<&str>) -> Duel {
        Duel::open(self.profile.saved_game(&SaveName::duel(seed).file()).as_deref(), rules, seed, Seed(rand::random()))
    }

    /// With neither a size nor a seed, the last game resumes.
    pub(super) async fn solo(&mut self, size: Option<Size>, seed: Option<String>) -> anyhow::Result<()> {
        if size.is_some() || seed.is_some() {
            self.profile.remember(|memory| memory.solo = (size, seed))?;
        }
        let (size, seed) = self.profile.memory().solo.clone();
        let (solo, file) = self.open_solo(size.unwrap_or(Size::CLASSIC), seed.as_deref());
        self.play_here(solo, &file, show_hint).await
    }

    /// The game, and the file that it is saved in.
    pub(super) fn open_solo(&self, size: Size, seed: Option<&str>) -> (Solo, String) {
        let file = SaveName::solo(size, seed).file();
        (Solo::open(self.profile.saved_game(&file).as_deref(), size, seed, Seed(rand::random())), file)
    }

    /// The first failure becomes the remark, and play goes on.
    pub(super) fn keep_saved(&mut self, game: &impl Game, file: &str, now: Millis, context: &mut Context) {
        if let Some(Err(error)) = game.save(now).map(|text| self.profile.save_game(file, &text))
            && !std::mem::replace(&mut self.has_failed_to_save, true)
        {
            // The whole error holds paths, and would not fit on the line.
            let cause = error.chain().find_map(|cause| cause.downcast_ref()).map_or(ErrorKind::Other, io::Error::kind);
            context.remark = Some(format!("This game is not being saved: {cause}."));
        }
    }

    /// Runs the game until the player leaves it, and keeps it saved in `file`.
    async fn play_here<G: Game>(&mut self, mut game: G, file: &str, hint: impl Fn(&mut G)) -> anyhow::Result<()> {
        let (clock, mut context) = (Clock::start(), self.context(None));
        let mut has_changed = false;
        loop {
            game.tick(clock.now());
            if context.help.is_some() || !*self.terminal.focus().borrow() {
                game.pause(clock.now());
                has_changed = true;
            }
            let view = game.view(clock.now());
            if view.screen != Screen::Left {
                self.show(&view, &mut context, clock.now())?;
            }
            if has_changed {
                self.keep_saved(&game, file, clock.now(), &mut context);
            }
            if view.screen == Screen::Left {
                return Ok(());
            }
            // Saving comes after drawing, so that no move waits for it.
            if context.remark.is_some() {
                self.show(&view, &mut context, clock.now())?;
            }
            let wake_at = game.wake_at(clock.now());
            let gesture = self.gesture(&view, &mut context, clock.sleep_until(wake_at)).await?;
            has_changed = gesture.is_some() || wake_at.is_some_and(|at| at <= clock.now());
            match gesture {
                Some(Gesture::Move(side, dir)) => game.press(side, dir, clock.now()),
                Some(Gesture::Act(Action::Hint)) => hint(&mut game),
                Some(Gesture::Act(action)) => game.act(action, clock.now()),
                Some(Gesture::Seek(_)) | None => {}
            }
        }
    }
}

pub fn show_hint(solo: &mut Solo) {
    solo.show_hint(&solo.board(), race2048_bot::best_move(&solo.board()));
}
