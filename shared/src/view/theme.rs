//! The tiles' colours.

#![expect(clippy::unreadable_literal, reason = "colours are known by their six digits")]

use crate::engine::Tile;

/// `0xRRGGBB`.
pub type Rgb = u32;

/// The original game's faces from 2 to 2048, then distinct ones where it has a single dark face.
const FACES: [Rgb; 17] = [
    0xeee4da, 0xede0c8, 0xf2b179, 0xf59563, 0xf67c5f, 0xf65e3b, 0xedcf72, 0xedcc61, 0xedc850, 0xedc53f, 0xedc22e,
    0x7b3fa0, 0x1f5fb0, 0x0b6e5a, 0xa81d4d, 0x3a3f9e, 0x14110f,
];
/// The original's white numbers are under 3:1 on every face, so the light faces get dark ink.
const DARK_INK: Rgb = 0x2b2118;
const LIGHT_INK: Rgb = 0xfffbf2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TileColours {
    pub face: Rgb,
    pub ink: Rgb,
}

pub fn tile_colours(tile: Tile) -> TileColours {
    let index = usize::from(tile.exponent().saturating_sub(1)).min(FACES.len() - 1);
    TileColours { face: FACES[index], ink: if tile.value() <= 2048 { DARK_INK } else { LIGHT_INK } }
}
