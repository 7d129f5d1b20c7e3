//! What a command asks for, checked before the terminal is taken over.

use crate::args::{self, Interactive};
use crate::replays;
use race2048_shared::engine::Size;
use race2048_shared::play::Intent;
use race2048_shared::protocol::{Invitation, Origin};
use race2048_shared::record::Replay;
use race2048_shared::rules::{Preset, Rules, Seat};

/// Something to do on a server.
#[derive(Clone)]
pub enum Task {
    Visit(Intent),
    LiveList,
    Leaderboard(Preset),
}

/// A task, and the server for it if the player named one.
pub struct ServerTask {
    pub task: Task,
    pub server: Option<Origin>,
}

impl ServerTask {
    pub const fn new(task: Task) -> Self {
        Self { task, server: None }
    }

    pub const fn visit(intent: Intent) -> Self {
        Self::new(Task::Visit(intent))
    }

    pub const fn host(rules: Rules, seed: Option<String>) -> Self {
        Self::visit(Intent::Create { rules, seed, opponent: None })
    }

    pub fn join(invitation: Invitation) -> Self {
        Self { task: Task::Visit(Intent::follow(&invitation)), server: invitation.server }
    }

    pub fn watch(invitation: Invitation) -> Self {
        Self::join(Invitation { is_to_watch: true, ..invitation })
    }
}

pub enum Plan {
    Online(ServerTask),
    /// The same, on the embedded server behind a tunnel.
    Share(ServerTask),
    Duel {
        rules: Option<Rules>,
        seed: Option<String>,
    },
    Solo {
        size: Option<Size>,
        seed: Option<String>,
    },
    /// With the seat to race, or else to watch it.
    Replay {
        replay: Box<Replay>,
        server: Option<Origin>,
        ghost: Option<Seat>,
    },
    History,
}

impl Plan {
    pub async fn new(command: Interactive) -> anyhow::Result<Self> {
        Ok(match command {
            Interactive::Host { rules, share } => {
                let server_task = ServerTask::host(rules.rules()?.unwrap_or_default(), rules.seed);
                if share { Self::Share(server_task) } else { Self::Online(server_task) }
            }
            Interactive::Join { words } => Self::Online(ServerTask::join(args::invitation(&words)?)),
            Interactive::Play { ghost: Some(source), seat, .. } => {
                let (replay, server) = replays::load(&source).await?;
                let ghost = Some(seat.or(replay.winner).unwrap_or(Seat::First));
                Self::Replay { replay: Box::new(replay), server, ghost }
            }
            Interactive::Play { bot: Some(level), preset, .. } => {
                Self::Online(ServerTask::visit(Intent::bot(preset.map_or_else(Rules::warm_up, Preset::rules), level)))
            }
            Interactive::Play { preset, .. } => {
                Self::Online(ServerTask::visit(Intent::Queue { preset: preset.unwrap_or(Preset::Classic) }))
            }
            Interactive::Watch { words } => Self::Online(match (args::invitation(&words), &words[..]) {
                (_, []) => ServerTask::new(Task::LiveList),
                (Err(_), [url]) if url.contains(':') && !url.contains("/r/") => {
                    ServerTask { task: Task::LiveList, server: Some(url.parse()?) }
                }
                (invitation, _) => ServerTask::watch(invitation?),
            }),
            Interactive::Duel(flags) => Self::Duel { rules: flags.rules()?, seed: flags.seed },
            Interactive::Solo { size, seed } => Self::Solo { size, seed },
            Interactive::Replay { replay } => {
                let (replay, server) = replays::load(&replay).await?;
                Self::Replay { replay: Box::new(replay), server, ghost: None }
            }
            Interactive::History => Self::History,
        })
    }
}
