use crate::json;
use race2048_shared::play::Analysis;
use race2048_shared::record::Replay;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// A worker's way of answering its page.
    #[wasm_bindgen(js_name = postMessage)]
    fn answer(json: &str);
}

/// Answers with the board, by which a late answer is known, and its best direction or null.
#[wasm_bindgen]
pub fn hint(board: &str) -> Result<(), JsError> {
    let board = serde_json::from_str(board)?;
    answer(&json(&(board, race2048_bot::best_move(&board))));
    Ok(())
}

/// Answers with each [`Analysis`] as it comes.
#[wasm_bindgen]
pub fn analyse(replay: &str) -> Result<(), JsError> {
    let found = race2048_bot::analyse(&Replay::parse(replay)?.trails()?, |percent| {
        answer(&json(&Analysis::Percent(percent)));
        true
    });
    answer(&json(&found.map_or(Analysis::Failed, Analysis::Done)));
    Ok(())
}
