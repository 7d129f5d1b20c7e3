//! Taking one's data from a server, and erasing it there.

use super::{check_length, own_token};
use crate::args::Options;
use crate::net;
use crate::profile::{Profile, Venue};
use anyhow::{Context, ensure};
use race2048_program::command_line::print;
use race2048_shared::protocol::is_unprintable;
use race2048_shared::view::records::ERASURE;
use reqwest::Method;
use serde_json::Value;
use std::io::IsTerminal;

/// One JSON object, with the matches of every page.
pub async fn download(options: &Options) -> anyhow::Result<String> {
    let (origin, token) = own_token(options).await?;
    let mut data: Value = net::get_json(&origin, "/api/me/data", Some(&token)).await?;
    let (mut page, mut matches) = (data.clone(), Vec::new());
    loop {
        let more =
            page.get_mut("matches").and_then(Value::as_array_mut).context("the server sent no list of matches")?;
        let added = more.len();
        matches.append(more);
        let Some(before) = page["next"].as_i64() else { break };
        check_length(matches.len(), added, &origin)?;
        page = net::get_json(&origin, &format!("/api/me/data?before={before}"), Some(&token)).await?;
    }
    (data["matches"], data["next"]) = (matches.into(), Value::Null);
    // JSON leaves some control characters as they are, and this may be printed on a terminal.
    let escape = |c: char| if is_unprintable(c) && c != '\n' { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    Ok(serde_json::to_string_pretty(&data)?.chars().map(escape).collect())
}

pub async fn forget(options: &Options, is_confirmed: bool) -> anyhow::Result<String> {
    let (origin, token) = own_token(options).await?;
    let mut profile = Profile::open()?;
    ensure!(!profile.is_spare(), "race2048 is open in another terminal. Close it, and try again.");
    if !is_confirmed {
        ensure!(std::io::stdin().is_terminal(), "with no terminal to ask on, confirm it with --yes");
        print(&format!("{ERASURE}\nTo erase yourself on {origin}, type: erase"))?;
        let answer = std::io::stdin().lines().next().transpose()?.unwrap_or_default();
        ensure!(answer.trim().eq_ignore_ascii_case("erase"), "nothing was erased");
    }
    net::request(Method::DELETE, &origin, "/api/me", Some(&token)).await?;
    profile.remember(|memory| memory.forget_server(&Venue::Remote(origin.clone())))?;
    Ok(format!("You are erased on {origin}. If you play there again, it is as a new player."))
}
