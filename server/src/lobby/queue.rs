//! Who waits for an opponent, and whom they will accept.

use super::Visitor;
use crate::host::Peer;
use crate::ops::{Dodge, Permit};
use crate::records::Entrant;
use race2048_shared::Millis;
use race2048_shared::protocol::Rating;
use race2048_shared::rules::Preset;
use std::sync::Arc;

/// The difference in rating that is accepted at once, and how much more for each second of waiting.
const FIRST_REACH: u64 = 200;
const REACH_PER_SECOND: u64 = 100;
/// How long a dodger and their last opponent both wait for someone else, before they meet again.
const COOLING_TIME: Millis = 3000;

pub struct Waiting {
    pub visitor: Visitor,
    pub preset: Preset,
    /// `None` if no match of theirs will be rated.
    pub entrant: Option<Entrant>,
    pub dodge: Option<Dodge>,
    /// When the search began, or will once a penalty is over.
    pub since: Millis,
    pub permit: Permit,
}

impl Waiting {
    /// Both ratings, if a match between these two would be rated.
    pub fn ratings_with(&self, other: &Self) -> Option<[Rating; 2]> {
        let (own, theirs) = self.entrant.as_ref().zip(other.entrant.as_ref())?;
        let has_met_too_often = own.frequent_opponents.contains(&other.visitor.player.id)
            || theirs.frequent_opponents.contains(&self.visitor.player.id);
        (!has_met_too_often).then_some([own.rating, theirs.rating])
    }

    /// Programs meet only programs.
    fn shares_queue_with(&self, other: &Self) -> bool {
        self.preset == other.preset && self.visitor.player.bot == other.visitor.player.bot
    }

    fn gap_to(&self, other: &Self) -> u64 {
        let both = self.entrant.as_ref().zip(other.entrant.as_ref());
        both.map_or(0, |(own, theirs)| own.rating.rating.abs_diff(theirs.rating.rating).into())
    }

    fn is_in_reach_of(&self, other: &Self, now: Millis) -> bool {
        self.gap_to(other) <= FIRST_REACH + REACH_PER_SECOND * (now - self.since.min(other.since)) / 1000
    }

    fn is_estranged_from(&self, other: &Self) -> bool {
        let dodged =
            |one: &Self, other: &Self| one.dodge.is_some_and(|dodge| dodge.opponent == other.visitor.player.id);
        dodged(self, other) || dodged(other, self)
    }
}

/// It stays short however many come, because any two of about the same rating leave it at once.
#[derive(Default)]
pub struct Queue(pub Vec<Waiting>);

impl Queue {
    pub fn place_of(&self, peer: &Arc<Peer>) -> Option<usize> {
        self.0.iter().position(|waiting| Arc::ptr_eq(&waiting.visitor.peer, peer))
    }

    /// How many wait for the same kind of match as the entry at `place`, itself included.
    pub fn company(&self, place: usize) -> usize {
        self.0.iter().filter(|waiting| waiting.shares_queue_with(&self.0[place])).count()
    }

    /// Takes out the entry at `place` with its best acceptable opponent, the earlier of them first.
    pub fn take_pair(&mut self, place: usize, now: Millis) -> Option<[Waiting; 2]> {
        let seeker = Some(&self.0[place]).filter(|seeker| seeker.since <= now)?;
        let others =
            self.0.iter().enumerate().filter(|&(other, waiting)| {
                other != place && waiting.since <= now && waiting.shares_queue_with(seeker)
            });
        let has_no_choice = others.clone().all(|(_, other)| other.is_estranged_from(seeker));
        let has_cooled = |other: &Waiting| now >= seeker.since.max(other.since) + COOLING_TIME;
        let (other, _) = others
            .filter(|(_, other)| !other.is_estranged_from(seeker) || has_no_choice && has_cooled(other))
            .filter(|(_, other)| other.is_in_reach_of(seeker, now))
            .min_by_key(|(_, other)| {
                (other.ratings_with(seeker).is_none(), other.dodge.is_some(), other.gap_to(seeker))
            })?;
        let later = self.0.remove(place.max(other));
        Some([self.0.remove(place.min(other)), later])
    }
}
