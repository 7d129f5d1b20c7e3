//! The menu, where a failure is a message and a second try.

use super::dialogs::Picked;
use super::plan::{ServerTask, Task};
use super::{App, OpenTo};
use crate::draw::dialog::{Choices, Question};
use crate::profile::Venue;
use crate::terminal::Interrupted;
use race2048_shared::engine::Dir;
use race2048_shared::play::Intent;
use race2048_shared::protocol::{Invitation, Name};
use race2048_shared::rules::{Level, Preset, RuleChoices, Rules};
use race2048_shared::view::menu::{ENTRIES, Entry};
use race2048_shared::view::pages::PresetView;

const KEYBOARD_ROW: usize = ENTRIES.len();
const NAME_ROW: usize = KEYBOARD_ROW + 1;

/// What to tell the player of a failure. Only an interruption ends the program.
fn setback(result: anyhow::Result<()>) -> anyhow::Result<Option<String>> {
    match result {
        Err(error) if error.is::<Interrupted>() => Err(error),
        result => Ok(result.err().map(|error| format!("{error:#}"))),
    }
}

impl App {
    pub(super) async fn menu(&mut self) -> anyhow::Result<()> {
        let mut choices = Choices::home(ENTRIES.map(|(_, label, detail)| (label, detail)));
        choices.items.extend(["Keyboard", "Change name"].map(|label| (label.to_owned(), String::new())));
        choices.layout_row = Some(KEYBOARD_ROW);
        choices.problem = setback(self.resume().await)?;
        loop {
            choices.items[NAME_ROW].1 = format!(
                "You are {}{}",
                self.profile.name(),
                if self.profile.is_spare() { ", as a second player" } else { "" }
            );
            choices.items[Entry::Bot as usize].1 =
                format!("{} against ‹ level {} ›", ENTRIES[Entry::Bot as usize].2, self.profile.memory().bot_level);
            let index = match self.pick_or_adjust(&mut choices).await? {
                None => return Ok(()),
                Some(picked) if choices.selected == KEYBOARD_ROW => {
                    let dir = if let Picked::Sideways(dir) = picked { dir } else { Dir::Right };
                    choices.problem = setback(self.change_layout(dir))?;
                    continue;
                }
                Some(Picked::Item(index)) => index,
                Some(Picked::Sideways(dir)) if choices.selected == Entry::Bot as usize => {
                    let step = if dir == Dir::Left { Level::easier } else { Level::harder };
                    self.profile
                        .remember(|memory| memory.bot_level = step(memory.bot_level).unwrap_or(memory.bot_level))?;
                    continue;
                }
                Some(Picked::Sideways(_)) => continue,
            };
            // A room that could not be reached is tried again at each start, until the player moves on.
            self.profile.remember(|memory| memory.engaged = None)?;
            let outcome = match ENTRIES.get(index) {
                Some(&(entry, label, _)) => self.open(entry, label).await,
                None => self.rename().await,
            };
            choices.problem = setback(outcome)?;
        }
    }

    async fn open(&mut self, entry: Entry, label: &str) -> anyhow::Result<()> {
        let server_task = match entry {
            Entry::Bot => Some(ServerTask::visit(Intent::bot(Rules::warm_up(), self.profile.memory().bot_level))),
            Entry::Host => {
                let chosen = self.choose_rules(label, RuleChoices::default(), |_, _, _| None).await?;
                chosen.map(|(rules, seed)| ServerTask::host(rules, seed))
            }
            Entry::Play => {
                self.pick_preset(label, &Preset::ALL).await?.map(|preset| ServerTask::visit(Intent::Queue { preset }))
            }
            Entry::Leaderboard => {
                let rated: Vec<_> = Preset::ALL.into_iter().filter(|preset| preset.is_rated()).collect();
                self.pick_preset(label, &rated).await?.map(Task::Leaderboard).map(ServerTask::new)
            }
            Entry::Watch => Some(ServerTask::new(Task::LiveList)),
            Entry::Solo => {
                let Some((size, seed)) = self.choose_practice(label).await? else { return Ok(()) };
                return self.solo(Some(size), seed).await;
            }
            Entry::History => return self.history().await,
            Entry::Join => return self.follow_invitation(label, ServerTask::join).await,
            Entry::Duel => return self.choose_duel(label).await,
        };
        match server_task {
            Some(server_task) => self.run_task(server_task).await,
            None => Ok(()),
        }
    }

    /// Returns to the room that the player was in when the program last ended.
    async fn resume(&mut self) -> anyhow::Result<()> {
        let Some(venue) = self.profile.memory().engaged.clone() else { return Ok(()) };
        if venue == Venue::Embedded {
            self.host(OpenTo::ThisMachine).await?;
        }
        let result = self.visit(&venue, Intent::Resume).await;
        // A server that had nothing to come back to was not asked for.
        if let Some(server) = self.embedded.take_if(|server| result.is_err() && !server.is_in_use()) {
            server.stop().await?;
        }
        result
    }

    async fn pick_preset(&mut self, title: &str, presets: &[Preset]) -> anyhow::Result<Option<Preset>> {
        let items = presets.iter().copied().map(PresetView::from).map(|preset| (preset.name, preset.title));
        Ok(self.pick(&mut Choices::new(title, items)).await?.map(|index| presets[index]))
    }

    /// Asks for a link or code until one works, or the player goes back.
    pub(super) async fn follow_invitation(
        &mut self,
        title: &str,
        server_task: impl Fn(Invitation) -> ServerTask,
    ) -> anyhow::Result<()> {
        let mut question = Question::new(title, "Paste the link, or type the code.", "");
        while let Some(invitation) = self.ask(&mut question, str::parse).await? {
            question.problem = setback(Box::pin(self.run_task(server_task(invitation))).await)?;
            if question.problem.is_none() {
                break;
            }
        }
        Ok(())
    }

    async fn rename(&mut self) -> anyhow::Result<()> {
        let mut question = Question::new("Change name", "What should others see?", self.profile.name().as_str());
        match self.ask(&mut question, str::parse::<Name>).await? {
            Some(name) => self.profile.remember(|memory| memory.choose_name(name)),
            None => Ok(()),
        }
    }
}
