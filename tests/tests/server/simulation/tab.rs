//! One client, and everything that it has shown.

use race2048_shared::engine::{Board, Dir};
use race2048_shared::play::{Client, Game, Identity, Intent, Note};
use race2048_shared::protocol::{ErrorCode, MatchId, RoomCode, Token};
use race2048_shared::rules::Seat;
use race2048_shared::view::{Action, RaceView, Screen, Stage};
use std::collections::BTreeMap;

const LONGEST_USUAL_WAIT: u64 = 2000;

pub struct Tab {
    pub client: Client,
    pub kept: Identity,
    window: Option<u32>,
    pub link: Option<usize>,
    pub code: Option<RoomCode>,
    /// The player's own board in this match as it was shown, by the number of moves.
    pub shown: BTreeMap<u32, Board>,
    pub may_go_back: bool,
    /// When a key was first pressed that the board has not answered since.
    frozen_since: Option<u64>,
    /// The result that is on screen.
    pub result: Option<(MatchId, RaceView)>,
    /// It was left, or another tab has taken over.
    pub is_closed: bool,
}

impl Tab {
    pub fn new(intent: Intent, token: Option<Token>, now: u64) -> Self {
        let identity = Identity { token, ..Identity::new("ada".parse().unwrap()) };
        Self::with(Client::new(identity.clone(), intent, now), identity)
    }

    /// The same window after a reload with no link in mid-match, with only what it was told to keep.
    pub fn reloaded(&self, now: u64) -> Option<Self> {
        (self.link.is_none() && self.is_in_a_match() && self.kept.unsent.is_some()).then_some(())?;
        let client = Client::new(self.kept.clone(), Intent::Resume, now).unasked(self.window?);
        Some(Self { may_go_back: self.may_go_back, ..Self::with(client, self.kept.clone()) })
    }

    pub fn keep(&mut self, note: Note) {
        match note {
            Note::Token(token) => self.kept.token = Some(token),
            Note::Unsent(moves) => self.kept.unsent = moves,
            Note::Window(window) => self.window = Some(window),
            _ => {}
        }
    }

    fn with(client: Client, kept: Identity) -> Self {
        Self {
            client,
            kept,
            window: None,
            link: None,
            code: None,
            shown: BTreeMap::new(),
            may_go_back: false,
            frozen_since: None,
            result: None,
            is_closed: false,
        }
    }

    /// Presses a key if the race is on, and returns whether the screen answered at once.
    pub fn press(&mut self, dir: Dir, now: u64) -> Option<bool> {
        let has_made_target = |race: &RaceView| race.title.starts_with("Race") && race.sides[0].progress >= 1.0;
        let own = |client: &Client| match client.view(now).screen {
            Screen::Race(race) if race.stage == Stage::Playing && !has_made_target(&race) => {
                Some(race.sides[0].change.clone())
            }
            _ => None,
        };
        let before = own(&self.client)?;
        self.client.press(Seat::First, dir, now);
        let is_answered = own(&self.client) != Some(before);
        self.frozen_since = self.frozen_since.or(Some(now)).filter(|_| !is_answered);
        Some(is_answered)
    }

    /// Whether a key that is sent now would be one in a run that nobody sees.
    pub fn is_frozen(&self, now: u64) -> bool {
        self.frozen_since.is_some_and(|since| now > since + LONGEST_USUAL_WAIT)
    }

    /// Word from the server on the player's own board ends a freeze.
    pub const fn thaw(&mut self) {
        self.frozen_since = None;
    }

    /// Returns whether it was on offer. Any question is answered yes.
    pub fn take_offer(&mut self, action: Action, now: u64) -> bool {
        let is_offered = self.client.view(now).offers.iter().any(|offer| offer.action == action);
        if is_offered {
            self.client.act(action, now);
            self.client.act(Action::Confirm, now);
        }
        is_offered
    }

    pub fn is_in_a_match(&self) -> bool {
        !self.shown.is_empty() && self.result.is_none() && !self.is_closed
    }

    /// Checks that nothing that was shown has been taken back. `is_new_match` if one has just been announced.
    pub fn look(&mut self, is_new_match: bool, now: u64) -> Result<(), String> {
        if is_new_match {
            (self.shown, self.result) = (BTreeMap::new(), None);
        }
        match self.client.view(now).screen {
            Screen::Race(race) => self.look_at(*race)?,
            Screen::Lobby(room) => self.code = Some(room.code),
            Screen::Left => self.is_closed = true,
            Screen::Failed(failure) if failure.code == Some(ErrorCode::Replaced) => self.is_closed = true,
            Screen::Failed(failure) if failure.is_unreachable => self.client.act(Action::Retry, now),
            Screen::Failed(failure) => return Err(failure.message),
            _ => {}
        }
        Ok(())
    }

    fn look_at(&mut self, race: RaceView) -> Result<(), String> {
        self.code = race.code;
        let own = &race.sides[0];
        let stored_as = if let Stage::Over(result) = &race.stage { result.replay } else { None };
        if self.may_go_back {
            self.shown.clear();
        }
        if own.is_own && !own.board.largest().is_empty() {
            if *self.shown.entry(own.moves).or_insert(own.board) != own.board {
                return Err(format!("the board after move {} was corrected", own.moves));
            }
            if stored_as.is_none() && self.shown.keys().next_back() != Some(&own.moves) {
                return Err(format!("the board went back to move {}", own.moves));
            }
        }
        if stored_as.is_none() && self.result.is_some() {
            return Err("a finished match came back to life".to_owned());
        }
        self.result = stored_as.map(|id| (id, race));
        Ok(())
    }
}
