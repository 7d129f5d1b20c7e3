//! Commands that print and end. They need no terminal.

mod arena;
pub mod history;
mod personal;

use crate::args::{Arguments, Options, Report};
use crate::profile::{Memory, Profile, Venue};
use crate::{hosting, net, replays};
use anyhow::{Context, bail};
use race2048_program::command_line;
use race2048_shared::protocol::{History, Leaderboard, Origin, Token, parse_identity_link};
use race2048_shared::rules::{Preset, Reason};
use race2048_shared::view::records::{HistoryView, LeaderboardView};
use race2048_shared::view::wording;
use unicode_width::UnicodeWidthStr;

/// A list that goes on past this is taken for one without end.
const MOST_ROWS: usize = 200_000;

/// Before asking for the page after one of so many rows.
fn check_length(rows: usize, page: usize, origin: &Origin) -> anyhow::Result<()> {
    anyhow::ensure!(page > 0, "{origin} sent an empty page in the middle of a list");
    anyhow::ensure!(rows <= MOST_ROWS, "the list from {origin} goes on past {MOST_ROWS} rows, so it was not read");
    Ok(())
}

pub async fn run(report: Report, options: &Options) -> anyhow::Result<()> {
    let text = match report {
        Report::Verify { replay } => verify(&replay).await?,
        Report::Arena(flags) => arena::run(&flags)?,
        Report::Top { preset, count } => top(options, preset, count).await?,
        Report::Identity { link: None } => show_identity(options).await?,
        Report::Identity { link: Some(link) } => take_identity(&link).await?,
        Report::Download => personal::download(options).await?,
        Report::Forget { yes } => personal::forget(options, yes).await?,
        Report::Completions { shell } => command_line::completions::<Arguments>(shell),
    };
    Ok(command_line::print(&text)?)
}

async fn server(options: &Options, memory: &Memory) -> anyhow::Result<Origin> {
    if let Some(origin) = &options.server {
        return Ok(origin.clone());
    }
    for origin in hosting::likely_servers(memory, options.listen) {
        if net::get(&origin, "/healthz", None).await.is_ok() {
            return Ok(origin);
        }
    }
    bail!("no server is running on this machine, and no earlier one answers. Name one with --server.")
}

async fn own_token(options: &Options) -> anyhow::Result<(Origin, Token)> {
    let memory = Profile::peek()?;
    let origin = server(options, &memory).await?;
    let token = memory.token(&Venue::Remote(origin.clone()));
    let token = token.with_context(|| format!("you have not played on {origin} yet"))?.clone();
    anyhow::ensure!(token.is_plain(), "{origin} gave you a token that no race2048 server would");
    Ok((origin, token))
}

async fn verify(source: &str) -> anyhow::Result<String> {
    let (replay, _) = replays::load(source).await?;
    let runs = replay.check()?;
    let (title, time) = (wording::title(&replay.rules), wording::stopwatch(replay.elapsed_ms));
    let caveat = match replay.reason {
        Reason::Resigned | Reason::Abandoned => "\nThe moves cannot show who gave up: that is the file's word.",
        _ => "",
    };
    Ok(format!(
        "Verified: the seed matches its commitment, and all {} moves fit the result.\n{title}, {time}. {}{caveat}",
        runs[0].moves + runs[1].moves,
        wording::summary(&replay, &runs)
    ))
}

async fn top(options: &Options, preset: Preset, count: Option<usize>) -> anyhow::Result<String> {
    let memory = Profile::peek()?;
    let origin = &server(options, &memory).await?;
    let count = count.unwrap_or(usize::MAX);
    let mut board = leaderboard(origin, preset, 0, memory.token(&Venue::Remote(origin.clone()))).await?;
    while let Some(offset) = board.next.filter(|_| board.rows.len() < count) {
        let page = leaderboard(origin, preset, offset, None).await?;
        board.next = page.next.filter(|&next| next > offset);
        if board.next.is_some() {
            check_length(board.rows.len(), page.rows.len(), origin)?;
        }
        board.rows.extend(page.rows);
    }
    let heading = ["", "Player", "Rating", "Games"].map(str::to_owned);
    let lines = [&heading].into_iter().chain(board.rows.iter().take(count)).map(|[rank, player, rating, games]| {
        format!("{rank:>6}  {player}{}  {rating:<6}  {games:>5}", " ".repeat(30_usize.saturating_sub(player.width())))
    });
    let table = if board.rows.is_empty() { String::new() } else { lines.collect::<Vec<_>>().join("\n") + "\n" };
    let standing = board.standing.map(|standing| standing + "\n").unwrap_or_default();
    Ok(format!("{} on {origin}\n{table}{standing}{}", wording::preset(preset), board.note))
}

pub async fn leaderboard(
    origin: &Origin,
    preset: Preset,
    offset: u32,
    token: Option<&Token>,
) -> anyhow::Result<LeaderboardView> {
    Ok(net::get_json::<Leaderboard>(origin, &format!("/api/leaderboard?preset={preset}&offset={offset}"), token)
        .await?
        .into())
}

async fn show_identity(options: &Options) -> anyhow::Result<String> {
    let (origin, token) = &own_token(options).await?;
    let public = net::public_origin(origin).await;
    let (link, caveat) = (public.identity_link(token), public.reach().caveat().unwrap_or_default());
    Ok(format!(
        "{link}\nOpen this in a browser, or give it to `race2048 identity` on another machine.\n\
         Whoever has it can play as you, so keep it to yourself. {caveat}"
    ))
}

async fn take_identity(link: &str) -> anyhow::Result<String> {
    let (origin, token) = parse_identity_link(link)?;
    let history: History = net::get_json(&origin, "/api/me", Some(&token)).await?;
    let (mut profile, venue) = (Profile::open()?, Venue::Remote(origin.clone()));
    anyhow::ensure!(!profile.is_spare(), "race2048 is open in another terminal. Close it, and try again.");
    let replaced = profile
        .memory()
        .token(&venue)
        .filter(|old| **old != token && old.is_plain())
        .map(|old| origin.identity_link(old));
    let name = profile.name();
    profile.remember(|memory| {
        memory.set_token(&venue, token);
        memory.last_server = Some(origin.clone());
        memory.agree_on_name(&venue, history.player.as_ref().map_or(name, |player| player.name.clone()));
    })?;
    let way_back =
        replaced.map(|old| format!("To be who you were before: race2048 identity '{old}'")).unwrap_or_default();
    Ok(format!("Your identity on {origin} is now this one. {}\n{way_back}", HistoryView::from(history).summary))
}
