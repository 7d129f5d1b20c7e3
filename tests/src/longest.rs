use crate::Pair;
use race2048_shared::engine::{Dir, Playthrough, Seed, TimedMove};
use race2048_shared::record::pack;
use serde_json::json;
use std::net::SocketAddr;
use std::path::Path;

const TIME_LIMIT_MS: u32 = 7_200_000;
/// Two hours at the fastest allowed rate.
const MOVES: u32 = 216_000;

/// Two hours of legal moves, which take a bot minutes to find.
pub fn longest_game() -> Vec<Dir> {
    let mut game = Playthrough::new(6_u64.try_into().unwrap(), &Seed::from_text("longest"));
    let mut bot = race2048_bot::Bot::new(5.try_into().unwrap(), 0);
    let mut play = |number| {
        let dir = bot.choose(&game.run.board).unwrap_or_else(|| panic!("stuck after {number} moves"));
        game.play(TimedMove { dir, at_ms: 0 });
        dir
    };
    (0..MOVES).map(&mut play).collect()
}

/// Plays a short match, and then fills its rows with two hours of `dirs`, over and over. Returns its id.
pub async fn store_longest_match(address: SocketAddr, data: &Path, dirs: &[Dir]) -> String {
    let rules = json!({"mode": "score", "size": 6, "time_limit_s": TIME_LIMIT_MS / 1000});
    let Pair { seats: [mut ada, mut bo], info, .. } = Pair::start(address, rules, "longest").await;
    ada.ask(json!({"type": "resign"}), "over").await;
    for player in [&mut ada, &mut bo] {
        player.send(json!({"type": "leave"})).await;
    }
    let timed = |(number, &dir)| TimedMove { dir, at_ms: number * (TIME_LIMIT_MS / MOVES) };
    let log: Vec<_> = (0..MOVES).zip(dirs.iter().cycle()).map(timed).collect();
    let (id, database) = (info["id"].as_str().unwrap(), rusqlite::Connection::open(data.join("race2048.db")).unwrap());
    let moves = (id, MOVES, postcard::to_stdvec(&pack(&log)).unwrap());
    database.execute("UPDATE seats SET seq = ?2, moves = ?3 WHERE number / 2 = (SELECT number FROM matches WHERE id = unhex(?1))", moves).unwrap();
    database.execute("UPDATE matches SET elapsed_ms = ?2 WHERE id = unhex(?1)", (id, TIME_LIMIT_MS)).unwrap();
    id.to_owned()
}

/// Keys that soon leave the same board stuck, since each keeps the board as full as it can.
pub fn shortest_game() -> String {
    let start = Playthrough::new(6_u64.try_into().unwrap(), &Seed::from_text("longest"));
    let mut lines = vec![(start, String::new())];
    loop {
        let step = |(game, keys): &(Playthrough, String), dir: Dir| {
            let mut next = game.clone();
            next.play(TimedMove { dir, at_ms: 0 });
            (next.run.moves > game.run.moves).then(|| (next, format!("{keys}{}", dir.letter())))
        };
        lines = lines.iter().flat_map(|line| Dir::ALL.into_iter().filter_map(move |dir| step(line, dir))).collect();
        if let Some((_, keys)) = lines.iter().find(|(game, _)| game.run.board.is_stuck()) {
            return keys.clone();
        }
        lines.sort_by_key(|(game, _)| {
            std::cmp::Reverse(game.run.board.tiles().iter().filter(|tile| !tile.is_empty()).count())
        });
        lines.truncate(200);
    }
}
