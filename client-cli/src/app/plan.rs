//! What a command asks for, checked before the terminal is taken over.

use crate::args::{
    Session, {self},
};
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
pub struct Errand {
    pub task: Task,
    pub server: Option<Origin>,
}

impl Errand {
    pub const fn new(task: Task) -> Self {
        Self { task, server: None }
    }

    pub const fn visit(intent: Intent) -> Self {
        Self::new(Task::Visit(intent))
    }

    pub const fn host(rules: Rules, seed: Option<String>) -> Self {
        Self::visit(Intent::Create { rules, seed, opponent: None })
    }

    pub fn join(Invitation { server, code }: Invitation) -> Self {
        Self { task: Task::Visit(Intent::Join { code }), server }
    }

    pub fn watch(Invitation { server, code }: Invitation) -> Self {
        Self { task: Task::Visit(Intent::Watch { code }), server }
    }
}

pub enum Plan {
    Online(Errand),
    /// The same, on the embedded server behind a tunnel.
    Share(Errand),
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
    pub async fn new(command: Session) -> anyhow::Result<Self> {
        Ok(match command {
            Session::Host { rules, share } => {
                let errand = Errand::host(rules.rules()?.unwrap_or_default(), rules.seed);
                if share { Self::Share(errand) } else { Self::Online(errand) }
            }
            Session::Join { words } => Self::Online(Errand::join(args::invitation(&words)?)),
            Session::Play { ghost: Some(source), seat, .. } => {
                let (replay, server) = replays::load(&source).await?;
                let ghost = Some(seat.or(replay.winner).unwrap_or(Seat::First));
                Self::Replay { replay: Box::new(replay), server, ghost }
            }
            Session::Play { bot: Some(level), preset, .. } => {
                Self::Online(Errand::visit(Intent::bot(preset.map_or_else(Rules::warm_up, Preset::rules), level)))
            }
            Session::Play { preset, .. } => {
                Self::Online(Errand::visit(Intent::Queue { preset: preset.unwrap_or(Preset::Classic) }))
            }
            Session::Watch { words } => Self::Online(match (args::invitation(&words), &words[..]) {
                (_, []) => Errand::new(Task::LiveList),
                (Err(_), [url]) if url.contains(':') && !url.contains("/r/") => {
                    Errand { task: Task::LiveList, server: Some(url.parse()?) }
                }
                (invitation, _) => Errand::watch(invitation?),
            }),
            Session::Duel(flags) => Self::Duel { rules: flags.rules()?, seed: flags.seed },
            Session::Solo { size, seed } => Self::Solo { size, seed },
            Session::Replay { replay } => {
                let (replay, server) = replays::load(&replay).await?;
                Self::Replay { replay: Box::new(replay), server, ghost: None }
            }
            Session::History => Self::History,
        })
    }
}
