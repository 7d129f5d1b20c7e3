//! The rules for names that need tables too large for the page.

use race2048_shared::protocol::{BadName, Name, Player, is_invisible, passes_for_label};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// A new name as it will be stored.
pub fn vet(wanted: &Name) -> Result<Name, BadName> {
    let name: Name = wanted.as_str().parse::<Name>()?.as_str().nfc().collect::<String>().parse()?;
    if name.as_str().chars().all(|c| is_combining_mark(c) || c == ' ') {
        Err(BadName::Empty)
    } else if looks(&name).iter().any(|look| passes_for_label(look)) || are_alike(&name, &Name::erased()) {
        Err(BadName::Label)
    } else {
        Ok(name)
    }
}

/// Marks both if their names differ, yet could be taken for one another.
pub fn mark_namesakes(players: &mut [Player; 2]) {
    let [first, second] = &*players;
    let is_confusing = first.name != second.name && first.bot == second.bot && are_alike(&first.name, &second.name);
    for player in players {
        player.namesake = is_confusing;
    }
}

fn are_alike(first: &Name, second: &Name) -> bool {
    looks(first).iter().zip(&looks(second)).any(|(one, other)| one == other)
}

/// Its plain form, and its skeletons as Unicode defines them. Case goes both before and after, since I looks like l.
fn looks(name: &Name) -> [String; 3] {
    let plain: String = name.as_str().nfkc().filter(|&c| !is_invisible(c)).collect();
    let skeleton = |text: &str| unicode_security::skeleton(text).collect::<String>().to_lowercase();
    [skeleton(&plain), skeleton(&plain.to_lowercase()), plain]
}
