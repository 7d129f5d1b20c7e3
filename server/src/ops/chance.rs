//! Everything that must not be guessed comes from the operating system.

use crate::room::Deal;
use race2048_shared::engine::Seed;
use race2048_shared::protocol::{MatchId, RoomCode};
use rand::rand_core::UnwrapErr;
use rand::rngs::SysRng;
use rand::{Rng, RngExt};

pub fn bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    UnwrapErr(SysRng).fill_bytes(&mut bytes);
    bytes
}

pub fn deal() -> Deal {
    Deal { id: MatchId(bytes()), seed: Seed(bytes()) }
}

pub fn room_code() -> RoomCode {
    RoomCode::random(|bound| UnwrapErr(SysRng).random_range(..bound))
}
