//! What one player's copy remembers.
//!
//! Each process locks the first free profile folder. So a second copy is another player, and a restarted one is the
//! same player again.

use crate::hosting::Hosting;
use crate::keys::Layout;
use anyhow::Context;
use etcetera::BaseStrategy;
use race2048_shared::engine::Size;
use race2048_shared::protocol::{Name, Origin, RoomCode, Token};
use race2048_shared::rules::Level;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;
use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

const MEMORY_FILE: &str = "profile.json";
const LOCK_FILE: &str = "lock";
/// The variable that moves the profiles.
const DATA_VARIABLE: &str = if cfg!(windows) { "APPDATA" } else { "XDG_DATA_HOME" };

/// Where a room is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Venue {
    /// This profile's own server, whose port may change.
    Embedded,
    Remote(Origin),
}

impl fmt::Display for Venue {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Embedded => formatter.write_str("This machine"),
            Self::Remote(origin) => formatter.write_str(&origin.authority()),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    pub name: Option<Name>,
    pub no_animation: bool,
    /// Once it has been chosen or detected.
    pub layout: Option<Layout>,
    pub last_server: Option<Origin>,
    pub bot_level: Level,
    /// The size and seed of the last practice game.
    pub solo: (Option<Size>, Option<String>),
    /// How the embedded server listens, or last did.
    pub hosting: Option<Hosting>,
    /// Where the player has a waiting room or a live match.
    pub engaged: Option<Venue>,
    /// The room that the player last left.
    pub left: Option<RoomCode>,
    /// The servers that have been told `name`.
    told: Vec<Venue>,
    embedded_token: Option<Token>,
    tokens: BTreeMap<Origin, Token>,
}

impl Memory {
    pub fn token(&self, venue: &Venue) -> Option<&Token> {
        match venue {
            Venue::Embedded => self.embedded_token.as_ref(),
            Venue::Remote(origin) => self.tokens.get(origin),
        }
    }

    /// The server that was named, or else everywhere that the player has been. Never empty.
    pub fn venues(&self, named: Option<&Origin>) -> Vec<Venue> {
        if let Some(origin) = named {
            return vec![Venue::Remote(origin.clone())];
        }
        let embedded = (self.embedded_token.is_some() || self.tokens.is_empty()).then_some(Venue::Embedded);
        embedded.into_iter().chain(self.tokens.keys().cloned().map(Venue::Remote)).collect()
    }

    /// Every server is told it at the next visit.
    pub fn choose_name(&mut self, name: Name) {
        (self.name, self.told) = (Some(name), Vec::new());
    }

    /// The server has this name, perhaps from another device.
    pub fn agree_on_name(&mut self, venue: &Venue, name: Name) {
        self.name = Some(name);
        if !self.has_told(venue) {
            self.told.push(venue.clone());
        }
    }

    pub fn has_told(&self, venue: &Venue) -> bool {
        self.told.contains(venue)
    }

    pub fn forget_server(&mut self, venue: &Venue) {
        self.tokens.retain(|origin, _| *venue != Venue::Remote(origin.clone()));
        self.told.retain(|told| told != venue);
        self.engaged.take_if(|engaged| engaged == venue);
    }

    pub fn set_token(&mut self, venue: &Venue, token: Token) {
        match venue {
            Venue::Embedded => self.embedded_token = Some(token),
            Venue::Remote(origin) => drop(self.tokens.insert(origin.clone(), token)),
        }
    }

    fn load(folder: &Path) -> anyhow::Result<Self> {
        let path = folder.join(MEMORY_FILE);
        match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Self::default()),
            bytes => serde_json::from_slice(&bytes?)
                .with_context(|| format!("mend {}, or delete it to start afresh", path.display())),
        }
    }
}

pub struct Profile {
    folder: PathBuf,
    memory: Memory,
    _lock: File,
}

impl Profile {
    pub fn open() -> anyhow::Result<Self> {
        let root = root()?;
        let (folder, lock) = first_free(&root).with_context(|| {
            format!("cannot keep a profile in {}; set {DATA_VARIABLE} to another folder", root.display())
        })?;
        Ok(Self { memory: Memory::load(&folder)?, folder, _lock: lock })
    }

    /// The first profile, to read while a copy may be using it.
    pub fn peek() -> anyhow::Result<Memory> {
        Memory::load(&root()?.join("1"))
    }

    /// Whether another copy had the first profile, which makes this one another player.
    pub fn is_spare(&self) -> bool {
        !self.folder.ends_with("1")
    }

    pub const fn memory(&self) -> &Memory {
        &self.memory
    }

    pub fn name(&self) -> Name {
        let login = || whoami::username().ok()?.chars().take(Name::MOST_CHARS).collect::<String>().parse().ok();
        self.memory.name.clone().or_else(login).unwrap_or_else(|| "player".parse().expect("it is a valid name"))
    }

    pub fn server_folder(&self) -> PathBuf {
        self.folder.join("server")
    }

    /// Saves the change, if it is one.
    pub fn remember(&mut self, change: impl FnOnce(&mut Memory)) -> anyhow::Result<()> {
        let before = self.memory.clone();
        change(&mut self.memory);
        if self.memory == before {
            return Ok(());
        }
        self.save().with_context(|| format!("cannot save the profile in {}", self.folder.display()))
    }

    /// A saved game. One that cannot be read is the same as none.
    pub fn saved_game(&self, file: &str) -> Option<String> {
        fs::read_to_string(self.folder.join(file)).ok()
    }

    /// This happens after every move, so it does not wait for the disk.
    pub fn save_game(&self, file: &str, text: &str) -> anyhow::Result<()> {
        self.write(file, text.as_bytes()).map(drop).with_context(|| format!("cannot save in {}", self.folder.display()))
    }

    fn save(&self) -> anyhow::Result<()> {
        Ok(self.write(MEMORY_FILE, &serde_json::to_vec_pretty(&self.memory)?)?.sync_data()?)
    }

    /// Replaces a file in one step. Like any temporary file, it is readable by its owner alone.
    fn write(&self, name: &str, bytes: &[u8]) -> anyhow::Result<File> {
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        std::io::Write::write_all(&mut file, bytes)?;
        Ok(file.persist(self.folder.join(name))?)
    }
}

fn root() -> anyhow::Result<PathBuf> {
    Ok(etcetera::choose_base_strategy()?.data_dir().join("race2048").join("profiles"))
}

/// How the running copies on this machine are hosting, or last did.
pub fn running_hosts() -> Vec<Hosting> {
    let Ok(root) = root() else { return Vec::new() };
    let in_use =
        |folder: &PathBuf| File::open(folder.join(LOCK_FILE)).is_ok_and(|lock| lock.try_lock_shared().is_err());
    let running = folders(&root).take_while(|folder| folder.exists()).filter(in_use);
    running.filter_map(|folder| Memory::load(&folder).ok()?.hosting).collect()
}

fn folders(root: &Path) -> impl Iterator<Item = PathBuf> {
    (1..=u16::MAX).map(|number| root.join(number.to_string()))
}

fn first_free(root: &Path) -> anyhow::Result<(PathBuf, File)> {
    for folder in folders(root) {
        fs::create_dir_all(&folder)?;
        let lock = File::create(folder.join(LOCK_FILE))?;
        match lock.try_lock() {
            Ok(()) => return Ok((folder, lock)),
            Err(TryLockError::WouldBlock) => {}
            Err(TryLockError::Error(error)) => return Err(error.into()),
        }
    }
    anyhow::bail!("every profile is in use")
}
