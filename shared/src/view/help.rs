//! What the keys do, and the rules in force.

use super::wording;
use crate::rules::Rules;
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Help {
    /// Keys, and what they do. The offers add their own.
    pub keys: &'static [(&'static str, &'static str)],
    /// The same for a touch screen.
    pub touch: Option<&'static str>,
    pub rules: Vec<String>,
}

impl Help {
    /// For someone who has not chosen a game yet.
    pub fn general() -> Self {
        Self::one_board(wording::rules(&Rules::default(), false))
    }

    pub(crate) const fn watching(rules: Vec<String>) -> Self {
        Self { keys: &[], touch: None, rules }
    }

    pub(crate) const fn one_board(rules: Vec<String>) -> Self {
        Self {
            keys: &[("arrows, WASD, hjkl", "slide the tiles; equal ones merge")],
            touch: Some("On a touch screen, swipe."),
            rules,
        }
    }

    pub(crate) const fn two_boards(rules: Vec<String>) -> Self {
        let touch = Some("On a touch screen, each player swipes in their own half.");
        Self { keys: &[("WASD", "the left board"), ("arrows, hjkl", "the right board")], touch, rules }
    }

    pub(crate) const fn replay(rules: Vec<String>) -> Self {
        Self {
            keys: &[("← →, space", "step, or play and pause"), ("↑ ↓", "faster, slower")], touch: None, rules
        }
    }
}
