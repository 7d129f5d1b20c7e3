//! The ways in, as the terminal's menu and the home page name them.

use schemars::JsonSchema;
use serde::Serialize;

pub const TAGLINE: &str = "Two boards. The same tiles. One winner.";
pub const PRACTICE_NOTE: &str = "Each size and seed keeps its own game and best score.";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    Bot,
    Host,
    Join,
    Play,
    Watch,
    Solo,
    Duel,
    History,
    Leaderboard,
}

/// Each with its label and a few more words.
pub const ENTRIES: [(Entry, &str, &str); 9] = [
    (Entry::Bot, "Race a bot", "A race to 512"),
    (Entry::Host, "Race a friend", "Send a link. They need no account"),
    (Entry::Join, "Join a race", "With a link or a code"),
    (Entry::Play, "Find an opponent", "Rated in Sprint and Blitz"),
    (Entry::Watch, "Watch a live match", "Or a friend's room"),
    (Entry::Solo, "Practice", "Alone, with undo and hints"),
    (Entry::Duel, "Duel on this device", "Two players on one screen"),
    (Entry::History, "History", "Matches, replays and best times"),
    (Entry::Leaderboard, "Leaderboard", "Sprint and Blitz ratings"),
];
