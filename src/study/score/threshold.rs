//! The least score that passes.

use std::str::FromStr;

use super::Score;
use crate::error::{Error, Result};
use crate::message::{counted, grouped};

/// Both fields are the doubles nearest to the typed decimal, as a score is the nearest to its
/// fraction. Rounding keeps the order, so a score that equals the threshold always passes.
#[derive(Clone, Copy, Debug)]
pub struct Threshold {
    share: f64,
    percent: f64,
}

impl FromStr for Threshold {
    type Err = Error;

    /// A bare number up to 1 is a share. So 1 is 100%, the reading that cannot pass unnoticed.
    fn from_str(text: &str) -> Result<Self> {
        let digits = text.trim().strip_suffix('%').map(str::trim_end);
        let (has_sign, digits) = (digits.is_some(), digits.unwrap_or(text.trim()));
        // Moving the point in the text rounds once, where a division would round twice.
        let shifted = |places: i32| format!("{digits}e{places}").parse::<f64>().ok();
        let read = || {
            let places = if has_sign || shifted(0)? > 1.0 { -2 } else { 0 };
            Some(Self { share: shifted(places)?, percent: shifted(places + 2)? })
        };
        read()
            .filter(|threshold| (0.0..=1.0).contains(&threshold.share))
            .ok_or_else(|| Error::new("write a score from 0 to 100%, as 80%, 80 or 0.8"))
    }
}

impl Threshold {
    /// Why the score fails, if it does.
    pub fn shortfall(self, score: &Score<'_>) -> Option<String> {
        let (words, percent) = (score.measure.words(), self.percent);
        let (killed, all) = (score.tally.killed(), score.tally.killable());
        if all == 0 {
            return Some(format!("There is no {} to hold against {percent}%.", words.score));
        }
        let needed = (killed..=all).find(|&count| count as f64 / all as f64 >= self.share)?;
        (needed > killed).then(|| {
            format!(
                "The {} is below {percent}%: that takes {} of {} {}, not {}.",
                words.score,
                grouped(needed),
                counted(all, words.mutant),
                words.killed,
                grouped(killed)
            )
        })
    }
}
