//! Glicko-2, with each game as its own rating period.

use race2048_shared::protocol::Rating;
use race2048_shared::referee::Outcome;
use race2048_shared::seat::Seat;
use skillratings::Outcomes;
use skillratings::glicko2::{Glicko2Config, Glicko2Rating, decay_deviation, glicko2_rating_period};

/// A rating is provisional while its deviation is above this.
const SETTLED_DEVIATION: f64 = 110.0;
/// By then any deviation is back at its ceiling.
const MOST_IDLE_DAYS: u32 = 1200;

#[derive(Clone, Copy, Debug, Default)]
pub struct Strength(pub Glicko2Rating);

impl Strength {
    /// Doubt grows for each day without a game.
    pub fn after_idle(self, days: u32) -> Self {
        Self((0..days.min(MOST_IDLE_DAYS)).fold(self.0, |rating, _| decay_deviation(&rating)))
    }

    pub fn after(self, games: &[(Glicko2Rating, Outcomes)]) -> Self {
        Self(glicko2_rating_period(&self.0, games, &Glicko2Config::new()))
    }

    pub fn shown(self) -> Rating {
        Rating { rating: self.0.rating.round() as i32, provisional: self.0.deviation > SETTLED_DEVIATION }
    }
}

/// Both players' strengths after a rated match. `None` if it ended with no result.
pub fn rate(before: [Strength; 2], outcome: Outcome) -> Option<[Strength; 2]> {
    let result = |seat| match outcome.winner {
        Some(winner) => Some(if winner == seat { Outcomes::WIN } else { Outcomes::LOSS }),
        None => outcome.is_draw().then_some(Outcomes::DRAW),
    };
    let [first, second] = Seat::BOTH.map(|seat| Some(before[seat].after(&[(before[seat.other()].0, result(seat)?)])));
    Some([first?, second?])
}

#[cfg(test)]
mod tests {
    use super::*;
    use race2048_shared::referee::Reason;

    fn rating(rating: f64, deviation: f64) -> Glicko2Rating {
        Glicko2Rating { rating, deviation, volatility: 0.06 }
    }

    /// From Mark Glickman's "Example of the Glicko-2 system", which rounds as it goes.
    #[test]
    fn it_agrees_with_glickmans_worked_example() {
        let games = [
            (rating(1400.0, 30.0), Outcomes::WIN),
            (rating(1550.0, 100.0), Outcomes::LOSS),
            (rating(1700.0, 300.0), Outcomes::LOSS),
        ];
        let after = Strength(rating(1500.0, 200.0)).after(&games).0;
        assert!((after.rating - 1464.06).abs() < 0.02, "{after:?}");
        assert!((after.deviation - 151.52).abs() < 0.01 && (after.volatility - 0.05999).abs() < 0.00001, "{after:?}");
    }

    #[test]
    fn a_settled_rating_turns_provisional_with_time() {
        let settled = Strength(rating(1800.0, 60.0));
        assert_eq!([0, 30, 365].map(|days| settled.after_idle(days).shown().provisional), [false, false, true]);
    }

    #[test]
    fn a_draw_is_rated_and_a_match_with_no_result_is_not() {
        let players = [Strength(rating(1800.0, 60.0)), Strength::default()];
        let after = |reason| rate(players, Outcome { winner: None, reason, elapsed_ms: 1 });
        assert!(after(Reason::Time).is_some_and(|[first, second]| first.0.rating < 1800.0 && second.0.rating > 1500.0));
        assert!(after(Reason::Abandoned).is_none() && after(Reason::Aborted).is_none());
    }
}
