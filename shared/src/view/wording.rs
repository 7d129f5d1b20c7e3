//! The sentences that every client shares.

use super::{Change, Mood, ResultView};
use crate::Millis;
use crate::engine::{Dir, MOST_LOOKAHEAD, Run, Size};
use crate::protocol::{Player, Rating, RatingChange};
use crate::record::Replay;
use crate::rules::{
    COPY_LIMIT, Caveat, HIGH_RATING, IDLE_LIMIT, LEAST_MOVES, MOST_MEETINGS_A_DAY, OnDeadlock, Outcome, Preset, Reason,
    Rules, Seat, leader,
};

pub const REVIEW_PENDING: &str = "A review of your games is pending. Until then you are off the leaderboards.";

/// Time gone, as `m:ss`.
pub fn clock(span: Millis) -> String {
    format!("{}:{:02}", span / 60_000, span / 1000 % 60)
}

/// Time to go, rounded up so that zero means zero.
pub fn countdown(span: Millis) -> String {
    clock(span.saturating_add(999))
}

/// A time to a tenth of a second.
pub fn stopwatch(span: Millis) -> String {
    format!("{}.{}", clock(span), span / 100 % 10)
}

/// Spans under a second count as one, so that the first move does not read as a sprint.
pub fn pace(moves: u32, span: Millis) -> String {
    let tenths = u64::from(moves) * 10_000 / span.max(1000);
    format!("{}.{} moves/s", tenths / 10, tenths % 10)
}

pub const fn direction(dir: Dir) -> &'static str {
    ["left", "right", "up", "down"][dir as usize]
}

pub fn rating(rating: Rating) -> String {
    format!("{}{}", rating.rating, if rating.provisional { "?" } else { "" })
}

/// What a title adds for a board that is not the usual one.
pub fn size(size: Size) -> String {
    if size == Size::CLASSIC { String::new() } else { format!(" on {0}×{0}", size.side()) }
}

/// What a title adds for tiles that may have been rehearsed.
pub const fn known(known_seed: bool) -> &'static str {
    if known_seed { " · known seed" } else { "" }
}

/// A number with its thousands set apart.
pub fn grouped(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

pub fn board(size: Size) -> String {
    format!("{0} × {0}", size.side())
}

pub fn span(seconds: u64) -> String {
    let (count, unit) = if seconds.is_multiple_of(60) { (seconds / 60, "minute") } else { (seconds, "second") };
    format!("{count} {unit}{}", if count == 1 { "" } else { "s" })
}

pub fn title(rules: &Rules) -> String {
    let goal = match rules.target {
        Some(target) => format!("Race to {target}"),
        None => format!("Best score in {}", span(rules.time_limit_s.into())),
    };
    goal + &size(rules.size) + if rules.on_deadlock == OnDeadlock::Lose { " · sudden death" } else { "" }
}

pub const fn preset(preset: Preset) -> &'static str {
    match preset {
        Preset::Classic => "Classic",
        Preset::Sprint => "Sprint",
        Preset::Blitz => "Blitz",
    }
}

/// What a move did, for someone who cannot see the board.
pub(crate) fn narration(change: &Change, run: &Run) -> String {
    let dir = direction(change.dir);
    let Some(step) = &change.step else { return format!("Nothing moves {dir}.") };
    let merges =
        step.motions.iter().filter(|motion| motion.merged).map(|motion| format!(" Made {}.", motion.tile.doubled()));
    let spawn = step.spawned.map(usize::from).map(|cell| {
        let side = run.board.size().side();
        format!(" New {} in row {}, column {}.", run.board.tiles()[cell], cell / side + 1, cell % side + 1)
    });
    format!("Moved {dir}.{} Score {}.", merges.chain(spawn).collect::<String>(), run.score)
}

/// The rules in plain words, a sentence each.
pub fn rules(rules: &Rules, known_seed: bool) -> Vec<String> {
    let (side, limit) = (rules.size.side(), span(rules.time_limit_s.into()));
    let mut sentences = vec![
        rules.target.map_or_else(
            || format!("The higher score after {limit} wins."),
            |target| format!("The first to make the {target} tile wins."),
        ),
        format!("Both {side}×{side} boards get the same tiles."),
        match rules.on_deadlock {
            OnDeadlock::Lose => "Sudden death: a stuck board loses at once.".to_owned(),
            OnDeadlock::Chase => "A stuck board freezes, and the other must pass its score.".to_owned(),
        },
    ];
    if rules.target.is_some() {
        sentences.push(format!("After {limit}, the higher score wins."));
    }
    match usize::from(rules.lookahead) {
        MOST_LOOKAHEAD => {}
        0 => sentences.push("Each move waits for the server.".to_owned()),
        ahead => sentences.push(format!("Moves run at most {ahead} ahead of the server.")),
    }
    if known_seed {
        sentences.push("Known seed: someone may have rehearsed these tiles.".to_owned());
    }
    sentences
}

/// The same for a match on a server, where nobody may keep the other waiting.
pub fn online_rules(chosen: &Rules, known_seed: bool) -> Vec<String> {
    let mut sentences = rules(chosen, known_seed);
    if chosen.time_limit() > IDLE_LIMIT {
        sentences.push(format!("{} s without a move forfeits.", IDLE_LIMIT / 1000));
    }
    sentences
}

/// Who is playing, as one viewer speaks of them.
#[derive(Clone, Debug)]
pub(crate) struct Cast {
    pub names: [String; 2],
    pub own: Option<Seat>,
    pub ghost: Option<Seat>,
}

impl Cast {
    pub fn new(players: &[Player; 2], own: Option<Seat>) -> Self {
        let names = players.each_ref().map(label);
        // Two copies on one machine share a login name, for one.
        let names = if names[0] == names[1] || players[0].namesake { players.each_ref().map(tagged) } else { names };
        Self { names, own, ghost: Seat::BOTH.into_iter().find(|&seat| players[seat].ghost) }
    }

    /// A subject and its verb: "You lead" or "ada leads".
    fn does(&self, seat: Seat, you: &str, they: &str) -> String {
        if self.own == Some(seat) { format!("You {you}") } else { format!("{} {they}", self.names[seat]) }
    }

    fn did(&self, seat: Seat, verb: &str) -> String {
        self.does(seat, verb, verb)
    }

    pub fn lead(&self, runs: &[Run; 2]) -> String {
        let margin = grouped(runs[0].score.abs_diff(runs[1].score));
        leader(runs)
            .map_or("Scores tied".to_owned(), |seat| format!("{} by {margin}", self.does(seat, "lead", "leads")))
    }

    /// What the player who can still move has to do, once the other is stuck.
    pub fn chase(&self, runs: &[Run; 2]) -> Option<String> {
        let stuck = Seat::BOTH.into_iter().find(|&seat| runs[seat].board.is_stuck())?;
        let (is, must) = (self.does(stuck, "are", "is"), self.did(stuck.other(), "must"));
        Some(format!("{is} stuck. {must} pass {} to win.", grouped(runs[stuck].score)))
    }

    pub fn versus(&self) -> String {
        self.names.join(" v ")
    }

    /// Who won and why. Only a match on a server has the rest of a result.
    pub fn result(&self, rules: &Rules, runs: &[Run; 2], outcome: Outcome) -> ResultView {
        ResultView {
            headline: self.headline(outcome),
            reason: self.reason(rules, runs, outcome),
            mood: self.mood(outcome),
            fair: true,
            fairness: None,
            replay: None,
            ratings: None,
            caveats: vec![],
            rematch: None,
        }
    }

    /// A player is told only their own.
    pub fn rating_changes(&self, changes: [RatingChange; 2]) -> String {
        let describe = |seat: Seat| {
            let RatingChange { before, after } = changes[seat];
            let whose = if self.own.is_some() { "Rating" } else { &self.names[seat] };
            match after.saturating_sub(before) {
                0 => format!("{whose} {after}, unchanged"),
                change => format!("{whose} {before} → {after} ({change:+})"),
            }
        };
        self.own.map_or_else(|| Seat::BOTH.map(describe).join(" · "), describe)
    }

    pub fn caveat(&self, caveat: Caveat) -> Option<String> {
        Some(match caveat {
            Caveat::Copied { seat } => {
                format!("{} {COPY_LIMIT} positions, so this earns nothing.", self.did(seat, "copied"))
            }
            Caveat::QuickLoss => {
                format!("Beating a provisional player in under {LEAST_MOVES} of their moves earns nothing.")
            }
            Caveat::ProvisionalOpponent => {
                format!("A rating over {HIGH_RATING} does not change against a provisional one.")
            }
            Caveat::FrequentOpponents => {
                format!("Unrated: the same two had played {MOST_MEETINGS_A_DAY} rated matches within a day.")
            }
            Caveat::Other => return None,
        })
    }

    fn mood(&self, outcome: Outcome) -> Mood {
        match (outcome.winner, self.own) {
            (Some(winner), Some(own)) if winner == own => Mood::Won,
            (Some(_), Some(_)) => Mood::Lost,
            _ => Mood::Neutral,
        }
    }

    fn headline(&self, outcome: Outcome) -> String {
        match outcome.winner {
            Some(seat) => self.does(seat, "win!", "wins"),
            None if outcome.is_draw() => "Draw".to_owned(),
            None => "No result".to_owned(),
        }
    }

    fn reason(&self, rules: &Rules, runs: &[Run; 2], outcome: Outcome) -> String {
        let Some(winner) = outcome.winner else {
            return match outcome.reason {
                Reason::Time => "Time ran out with the scores tied.",
                Reason::Abandoned => "Both players abandoned the match.",
                Reason::Aborted => "The match was called off before it got going.",
                _ => "Both boards are stuck on the same score.",
            }
            .to_owned();
        };
        let loser = winner.other();
        let [scores, behind] = [winner, loser]
            .map(|first| format!("{} to {}", grouped(runs[first].score), grouped(runs[first.other()].score)));
        match outcome.reason {
            Reason::Target => format!("{} {} first.", self.did(winner, "reached"), rules.target.unwrap_or_default()),
            Reason::Deadlock => format!("{} out of moves.", self.did(loser, "ran")),
            Reason::Score if runs[winner].board.is_stuck() => format!("Both boards are stuck, at {scores}."),
            Reason::Score => format!("{} stuck and behind, {behind}.", self.does(loser, "are", "is")),
            Reason::Time => format!("Time ran out at {scores}."),
            Reason::Resigned if self.ghost == Some(loser) => format!("The recording ended behind, {behind}."),
            Reason::Resigned => format!("{}.", self.did(loser, "resigned")),
            Reason::Abandoned | Reason::Aborted => format!("{} the match.", self.did(loser, "abandoned")),
        }
    }
}

impl From<&Replay> for Cast {
    fn from(replay: &Replay) -> Self {
        Self::new(&replay.players.each_ref().map(|performance| performance.player.clone()), None)
    }
}

/// Who won and why, given the final boards.
pub fn summary(replay: &Replay, runs: &[Run; 2]) -> String {
    let result = Cast::from(replay).result(&replay.rules, runs, replay.outcome());
    format!("{}. {}", result.headline, result.reason)
}

/// A player's name, with programs marked as such.
pub fn label(player: &Player) -> String {
    let mark = [(player.ghost, " [ghost]"), (player.bot, " [bot]")].into_iter().find(|&(applies, _)| applies);
    format!("{}{}", player.name, mark.map_or("", |(_, mark)| mark))
}

/// The same with the start of their id, which tells two people with one name apart.
pub fn tagged(player: &Player) -> String {
    format!("{}#{:.4}", label(player), player.id.to_string())
}
