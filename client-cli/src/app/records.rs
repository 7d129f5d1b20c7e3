//! The player's history, and the leaderboards.

use super::{App, OpenTo};
use crate::draw::dialog::Choices;
use crate::profile::Venue;
use crate::reports;
use race2048_shared::protocol::History;
use race2048_shared::rules::Preset;
use race2048_shared::view::records::HistoryView;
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
        choices.problem = history.notice.map(str::to_owned);
        loop {
            rows.append(&mut history.matches);
            let items = rows.iter().map(|row| (row.title.as_str(), row.detail.as_str()));
            choices.set_items(items.chain(history.next.map(|_| MORE)));
            match (self.pick(&mut choices).await?.map(|index| rows.get(index)), history.next) {
                (Some(Some(row)), _) => self.watch_stored(venue, row.id).await?,
                (Some(None), Some(before)) => history = self.history_page(venue, before).await?.unwrap_or(history),
                _ => return Ok(()),
            }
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
        let (origin, _) = self.origins(venue)?;
        let mut choices =
            Choices::new(&format!("{} leaderboard on {}", wording::preset(preset), origin.authority()), [MORE; 0]);
        choices.is_numbered = false;
        let (mut rows, mut offset) = (Vec::new(), 0);
        while let Some(page) =
            self.wait("Fetching the leaderboard", reports::leaderboard(&origin, preset, offset)).await?
        {
            let page = page?;
            rows.extend(page.rows.into_iter().map(|[rank, player, rating, games]| {
                (format!("{rank}. {player}"), format!("{rating:6} games {games}"))
            }));
            choices.set_items(rows.iter().cloned().chain(page.next.map(|_| (MORE.0.to_owned(), String::new()))));
            choices.note = page.note.into();
            loop {
                match (self.pick(&mut choices).await?, page.next) {
                    (None, _) => return Ok(()),
                    (Some(index), Some(next)) if index == rows.len() => break offset = next,
                    _ => {}
                }
            }
        }
        Ok(())
    }
}
