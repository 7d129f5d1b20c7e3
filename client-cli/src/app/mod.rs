//! The way from screen to screen.

mod dialogs;
mod keyboard;
mod local;
mod menu;
mod plan;
mod records;
mod replay;
mod rules_form;
mod screen;
mod servers;
mod visit;

use crate::args::{Interactive, Options};
use crate::draw::Theme;
use crate::hosting::{self, OpenTo};
use crate::keys::Clues;
use crate::profile::{Profile, Venue};
use crate::terminal::{Interrupted, Terminal};
use crate::tunnel::Tunnel;
use anyhow::Context;
use plan::Plan;
use race2048_program::termination;
use race2048_server::Server;
use race2048_server::net::addresses;
use race2048_shared::protocol::Origin;
use std::time::Duration;

struct App {
    terminal: Terminal,
    theme: Theme,
    clues: Clues,
    profile: Profile,
    options: Options,
    /// Once started, it runs until the program ends.
    embedded: Option<Server>,
    tunnel: Option<Tunnel>,
    has_failed_to_save: bool,
}

/// With no command, the menu.
pub async fn run(command: Option<Interactive>, options: Options) -> anyhow::Result<()> {
    let plan = match command {
        Some(command) => Some(Plan::new(command).await?),
        None => None,
    };
    let termination = termination(true)?;
    let theme = Theme::detect();
    let (terminal, clues, profile) = (Terminal::open(theme)?, Clues::default(), Profile::open()?);
    let mut app =
        App { terminal, theme, clues, profile, options, embedded: None, tunnel: None, has_failed_to_save: false };
    let result = tokio::select! {
        result = Box::pin(app.serve_player(plan)) => result,
        number = termination => Err(Interrupted::Signal(number).into()),
    };
    drop(app.terminal);
    if let Some(tunnel) = app.tunnel {
        tunnel.close().await;
    }
    if let Some(server) = app.embedded {
        server.stop().await?;
    }
    result
}

impl App {
    async fn serve_player(&mut self, plan: Option<Plan>) -> anyhow::Result<()> {
        if let Some(name) = self.options.name.take() {
            self.profile.remember(|memory| memory.choose_name(name))?;
        }
        match plan {
            None => self.menu().await?,
            Some(Plan::Online(server_task)) => self.run_task(server_task).await?,
            Some(Plan::Share(server_task)) => {
                anyhow::ensure!(
                    self.options.server.is_none(),
                    "--share is for your own server, so it cannot go with --server"
                );
                self.host(OpenTo::Friends).await?;
                self.share()?;
                self.run_task(server_task).await?;
            }
            Some(Plan::Duel { rules, seed }) => self.duel(rules, seed.as_deref()).await?,
            Some(Plan::Solo { size, seed }) => self.solo(size, seed).await?,
            Some(Plan::History) => self.history().await?,
            Some(Plan::Replay { replay, server, ghost }) => match (server.map(Venue::Remote), ghost) {
                (venue, Some(seat)) => self.race_ghost(&replay, seat, venue.as_ref()).await?,
                (venue, None) => self.watch_replay(*replay, venue.as_ref()).await?,
            },
        }
        self.outlast_matches().await
    }

    /// Starts the embedded server, unless it is running and open widely enough already.
    async fn host(&mut self, open_to: OpenTo) -> anyhow::Result<()> {
        let memory = self.profile.memory();
        let last = memory.hosting.filter(|hosting| hosting.open_to >= open_to);
        if self.embedded.is_some() && last.is_some() {
            return Ok(());
        }
        // A friend may be trying to reconnect to where a match was left.
        let previous = last.filter(|_| memory.engaged == Some(Venue::Embedded));
        if let Some(server) = self.embedded.take() {
            server.stop().await?;
        }
        let (server, hosting) = hosting::start(open_to, &self.options, previous, self.profile.server_folder())?;
        self.embedded = Some(server);
        self.profile.remember(|memory| memory.hosting = Some(hosting))
    }

    /// Opens a tunnel to the embedded server, in place of one that has failed.
    fn share(&mut self) -> anyhow::Result<()> {
        let server = self.embedded.as_ref().context("the embedded server is not running")?;
        let near_end = addresses::from_here(server.address());
        self.tunnel = Some(Tunnel::start(&near_end)?);
        server.trust_proxy(near_end.host().parse()?);
        Ok(())
    }

    /// The origin to connect to, and the one to put in invitations.
    fn origins(&self, venue: &Venue) -> anyhow::Result<(Origin, Origin)> {
        let (own, shared) = match venue {
            Venue::Remote(origin) => (origin.clone(), origin.clone()),
            Venue::Embedded => {
                let address = self.embedded.as_ref().context("the embedded server is not running")?.address();
                (addresses::from_here(address), addresses::from_network(address))
            }
        };
        Ok((own, self.options.public_url.clone().unwrap_or(shared)))
    }

    /// Leaving must not pull the server from under someone who is still playing on it.
    async fn outlast_matches(&mut self) -> anyhow::Result<()> {
        const NOTICE: &str = "A match is still running on your server. This closes when it ends.";
        while self.embedded.as_ref().is_some_and(Server::is_in_use) {
            if self.wait(NOTICE, tokio::time::sleep(Duration::from_millis(100))).await?.is_none() {
                break;
            }
        }
        Ok(())
    }
}
