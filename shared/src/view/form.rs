//! The form on which rules are chosen, so that every client offers the same ones.

use super::wording;
use crate::engine::Size;
use crate::rules::{Mode, OnDeadlock, RuleChoices, Rules};
use schemars::JsonSchema;
use serde::Serialize;
use std::fmt::Display;

const SECONDS: [u64; 9] = [30, 60, 120, 180, 300, 600, 1800, 3600, 7200];
const CHASED: &str = "Is chased";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct RulesForm {
    pub fields: Vec<Field>,
    pub rules: Rules,
    pub sentences: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Field {
    /// The rule, as the protocol calls it.
    pub name: &'static str,
    pub label: &'static str,
    pub options: Vec<FieldOption>,
    /// Among the options.
    pub chosen: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct FieldOption {
    pub value: String,
    pub label: String,
    /// What to make the form from once this is picked.
    pub choices: RuleChoices,
}

impl RulesForm {
    /// A choice that another rules out gives way, but is kept in the options and returns when it is possible again.
    pub fn new(choices: RuleChoices, known_seed: bool) -> Self {
        let rules = nearest(choices);
        let option = |value: &dyn Display, label, choices| FieldOption { value: value.to_string(), label, choices };

        let mut goals = vec![option(&"", "Best score".to_owned(), RuleChoices { mode: Some(Mode::Score), ..choices })];
        for tile in Rules::targets(rules.size) {
            let race = RuleChoices { mode: Some(Mode::Race), target: Some(tile.value()), ..choices };
            goals.push(option(&tile, format!("Race to {tile}"), race));
        }
        let sizes = Size::all().map(|size| {
            option(&size.side(), wording::board(size), RuleChoices { size: Some(size.side() as u64), ..choices })
        });
        let mut seconds = SECONDS.to_vec();
        // A limit that was set by a flag stays on offer.
        if let Err(place) = seconds.binary_search(&rules.time_limit_s.into()) {
            seconds.insert(place, rules.time_limit_s.into());
        }
        let limits = seconds
            .into_iter()
            .map(|limit| option(&limit, wording::span(limit), RuleChoices { time_limit_s: Some(limit), ..choices }));
        let stuck_rule =
            |rule, label: &str| option(&rule, label.to_owned(), RuleChoices { on_deadlock: Some(rule), ..choices });
        let stuck_rules = match rules.mode {
            Mode::Race => vec![stuck_rule(OnDeadlock::Chase, CHASED), stuck_rule(OnDeadlock::Lose, "Sudden death")],
            // Picking the only option is no choice, so the one made for a race stands.
            Mode::Score => vec![option(&OnDeadlock::Chase, CHASED.to_owned(), choices)],
        };

        let field = |name, label, options: Vec<FieldOption>, value: String| {
            let chosen = options.iter().position(|option| option.value == value).unwrap_or(0);
            Field { name, label, options, chosen }
        };
        let fields = vec![
            field("target", "Goal", goals, rules.target.map(|tile| tile.to_string()).unwrap_or_default()),
            field("size", "Board", sizes.collect(), rules.size.side().to_string()),
            field("time_limit_s", "Time limit", limits.collect(), rules.time_limit_s.to_string()),
            field("on_deadlock", "A stuck board", stuck_rules, rules.on_deadlock.to_string()),
        ];
        Self { fields, rules, sentences: wording::rules(&rules, known_seed) }
    }
}

fn nearest(choices: RuleChoices) -> Rules {
    let usual_target = RuleChoices { target: None, ..choices };
    let usual_stuck_rule = RuleChoices { on_deadlock: None, ..usual_target };
    [choices, usual_target, usual_stuck_rule]
        .into_iter()
        .find_map(|choices| choices.try_into().ok())
        .unwrap_or_default()
}
