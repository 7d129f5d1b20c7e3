//! Glicko-2, with each game as its own rating period.

use crate::store::{NewRating, StoredRating};
use race2048_shared::protocol::Rating;
use skillratings::Outcomes;
use skillratings::glicko2::{Glicko2Config, Glicko2Rating, decay_deviation, glicko2_rating_period};

/// A rating is provisional while its deviation is above this.
const SETTLED_DEVIATION: f64 = 110.0;
/// By then any deviation is back at its ceiling.
const MOST_IDLE_DAYS: u32 = 1200;

#[derive(Clone, Copy, Debug, Default)]
pub struct Strength(pub Glicko2Rating);

impl From<StoredRating> for Strength {
    fn from(stored: StoredRating) -> Self {
        Self(stored.glicko).after_idle(stored.idle_days)
    }
}

impl From<Strength> for NewRating {
    fn from(strength: Strength) -> Self {
        let idle_days = std::iter::successors(Some(strength), |strength| Some(strength.after_idle(1)));
        let settled = idle_days.take(MOST_IDLE_DAYS as usize).take_while(|strength| !strength.shown().provisional);
        Self { glicko: strength.0, settled_days: settled.count() as u32 }
    }
}

impl Strength {
    /// Doubt grows for each day without a game.
    fn after_idle(self, days: u32) -> Self {
        Self((0..days.min(MOST_IDLE_DAYS)).fold(self.0, |rating, _| decay_deviation(&rating)))
    }

    pub fn after(self, games: &[(Glicko2Rating, Outcomes)]) -> Self {
        Self(glicko2_rating_period(&self.0, games, &Glicko2Config::new()))
    }

    pub fn shown(self) -> Rating {
        Rating { rating: self.0.rating.round() as i32, provisional: self.0.deviation > SETTLED_DEVIATION }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
        assert_eq!([0, 78, 79].map(|days| settled.after_idle(days).shown().provisional), [false, false, true]);
        assert_eq!([settled, Strength::default()].map(|strength| NewRating::from(strength).settled_days), [79, 0]);
    }
}
