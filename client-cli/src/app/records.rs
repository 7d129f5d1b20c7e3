//! The player's history, and the leaderboards.

use super::{App, OpenTo};
use crate::draw::dialog::Choices;
use crate::profile::Venue;
use crate::reports;
use crate::terminal::Interrupted;
use race2048_shared::protocol::History;
use race2048_shared::rules::Preset;
use race2048_shared::view::records::{HistoryView, LeaderboardView};
use race2048_shared::view::wording;

const MORE: (&str, &str) = ("More", "");

impl App {
    /// Each server keeps its own history, and so does the embedded one.
    pub(super) async fn history(&mut self) -> anyhow::Result<()> {
        let venues = self.profile.memory().venues(self.options.server.as_ref());
        let label = |venue: &Venue| {
            (venue.to_string(), if *venue == Venue::Embedded { "Bots, ghosts, and races that you hosted" } else { "" })
        };
        let picked = if venues.len() > 1 {
            self.pick(&mut Choices::new("History", venues.iter().map(label))).await?
        } else {
            Some(0)
        };
        match picked {
            Some(index) => self.history_at(&venues[index]).await,
            None => Ok(()),
        }
    }

    async fn history_at(&mut self, venue: &Venue) -> anyhow::Result<()> {
        let Some(mut history) = self.history_page(venue, i64::MAX).await? else { return Ok(()) };
        let mut rows = std::mem::take(&mut history.bests);
        let mut choices = Choices::new("History", [MORE; 0]);
        choices.note.clone_from(&history.summary);
        let notice = history.notice.map(str::to_owned);
        choices.problem.clone_from(&notice);
        loop {
            rows.append(&mut history.matches);
            let items = rows.iter().map(|row| (row.title.as_str(), row.detail.as_str()));
            choices.set_items(items.chain(history.next.map(|_| MORE)));
            let outcome = match (self.pick(&mut choices).await?.map(|index| rows.get(index)), history.next) {
                (Some(Some(row)), _) => self.watch_stored(venue, row.id).await.map(|()| None),
                (Some(None), Some(before)) => self.history_page(venue, before).await,
                _ => return Ok(()),
            };
            choices.problem.clone_from(&notice);
            history = or_problem(outcome, &mut choices)?.unwrap_or(history);
        }
    }

    async fn history_page(&mut self, venue: &Venue, before: i64) -> anyhow::Result<Option<HistoryView>> {
        let Some(token) = self.profile.memory().token(venue).cloned() else {
            return Ok(Some(History::default().into()));
        };
        if *venue == Venue::Embedded {
            self.host(OpenTo::ThisMachine).await?;
        }
        let (origin, _) = self.origins(venue)?;
        self.wait("Fetching your history", reports::history::page(&origin, &token, before)).await?.transpose()
    }

    pub(super) async fn leaderboard(&mut self, venue: &Venue, preset: Preset) -> anyhow::Result<()> {
        let Some(mut board) = self.leaderboard_page(venue, preset, 0).await? else { return Ok(()) };
        let title = format!("{} leaderboard on {}", wording::preset(preset), self.origins(venue)?.0.authority());
        let mut choices = Choices::new(&title, [MORE; 0]);
        choices.is_numbered = false;
        choices.note = board.standing.clone().unwrap_or_else(|| board.note.to_owned());
        let mut rows = Vec::new();
        loop {
            rows.extend(board.rows.drain(..).map(|row| {
                let you = if board.own.as_ref() == Some(&row) { " (you)" } else { "" };
                let [rank, player, rating, games] = row;
                (format!("{rank}. {player}{you}"), format!("{rating:6} games {games}"))
            }));
            choices.set_items(rows.iter().cloned().chain(board.next.map(|_| (MORE.0.to_owned(), String::new()))));
            let Some(index) = self.pick(&mut choices).await? else { return Ok(()) };
            choices.problem = None;
            if let Some(offset) = board.next.filter(|_| index == rows.len()) {
                board = or_problem(self.leaderboard_page(venue, preset, offset).await, &mut choices)?.unwrap_or(board);
            }
        }
    }

    async fn leaderboard_page(
        &mut self,
        venue: &Venue,
        preset: Preset,
        offset: u32,
    ) -> anyhow::Result<Option<LeaderboardView>> {
        let ((origin, _), token) = (self.origins(venue)?, self.profile.memory().token(venue).cloned());
        let page = reports::leaderboard(&origin, preset, offset, token.as_ref());
        self.wait("Fetching the leaderboard", page).await?.transpose()
    }
}

/// A failure is shown under the list, which keeps its place.
fn or_problem<T>(outcome: anyhow::Result<Option<T>>, choices: &mut Choices) -> anyhow::Result<Option<T>> {
    match outcome {
        Err(error) if !error.is::<Interrupted>() => {
            choices.problem = Some(format!("Enter tries again. {error:#}"));
            Ok(None)
        }
        outcome => outcome,
    }
}
