//! The history as lines of text, for a pipe or a file.

use crate::args::Options;
use crate::hosting::{self, OpenTo};
use crate::net;
use crate::profile::{Memory, Profile, Venue};
use anyhow::Context;
use race2048_program::command_line::print;
use race2048_server::net::addresses::from_here;
use race2048_shared::protocol::{History, Origin, Token};
use race2048_shared::view::records::HistoryView;

/// Prints every server's in turn. One that fails does not hide the others.
pub async fn run(options: &Options) -> anyhow::Result<()> {
    let memory = Profile::peek()?;
    let mut outcome = Ok(());
    for venue in memory.venues(options.server.as_ref()) {
        let text = match (&venue, memory.token(&venue)) {
            (_, None) => Ok(HistoryView::from(History::default()).summary),
            (Venue::Remote(origin), Some(token)) => lines(origin, token, true).await,
            (Venue::Embedded, Some(token)) => embedded(&memory, token, options).await,
        };
        match text {
            Ok(text) => print(&format!("{venue}: {text}"))?,
            Err(error) => outcome = outcome.and(Err(error)),
        }
    }
    outcome
}

async fn embedded(memory: &Memory, token: &Token, options: &Options) -> anyhow::Result<String> {
    const IN_USE: &str = "this machine's history is open in another terminal; close race2048 there";
    let profile = Profile::open()?;
    if profile.is_spare() {
        return lines(&from_here(memory.hosting.context(IN_USE)?.address), token, false).await.ok().context(IN_USE);
    }
    let (server, _) = hosting::start(OpenTo::ThisMachine, options, None, profile.server_folder())?;
    let text = lines(&from_here(server.address()), token, false).await;
    server.stop().await?;
    text
}

/// A summary, and then a line for each best time and match, with tabs between its parts.
async fn lines(origin: &Origin, token: &Token, has_links: bool) -> anyhow::Result<String> {
    let mut history = page(origin, token, i64::MAX).await?;
    let mut before = i64::MAX;
    while let Some(next) = history.next.filter(|&next| next < before) {
        let older = page(origin, token, next).await?;
        if older.next.is_some() {
            super::check_length(history.matches.len(), older.matches.len(), origin)?;
        }
        history.matches.extend(older.matches);
        (before, history.next) = (next, older.next);
    }
    let public = if has_links { Some(net::public_origin(origin).await) } else { None };
    let rows = history.bests.iter().chain(&history.matches).map(|row| {
        let link = public.as_ref().map(|public| format!("\t{}", public.replay_link(row.id))).unwrap_or_default();
        format!("{}\t{}{link}", row.title, row.detail)
    });
    let heading = [history.summary.clone()].into_iter().chain(history.notice.map(str::to_owned));
    Ok(heading.chain(rows).collect::<Vec<_>>().join("\n"))
}

/// The matches before so old a one.
pub async fn page(origin: &Origin, token: &Token, before: i64) -> anyhow::Result<HistoryView> {
    Ok(net::get_json::<History>(origin, &format!("/api/me?before={before}"), Some(token)).await?.into())
}
