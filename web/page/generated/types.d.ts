// Generated from the Rust types by web/build.

/**
 * @minItems 2
 * @maxItems 2
 */
export type Crossing = [
  [View, Effect, Identity, Intent, Invitation, RuleChoices, InvitationView, LiveView, PresetView, RulesForm],
  [Entry, Chart, HistoryView, LeaderboardView]
];
export type Action =
  | "resign"
  | "rematch"
  | "restart"
  | "leave"
  | "confirm"
  | "cancel"
  | "retry"
  | "race_bot"
  | "next_opponent"
  | "harder"
  | "easier"
  | "undo"
  | "redo"
  | "play"
  | "next_mark"
  | "practise"
  | "watch_replay"
  | "hint"
  | "analyse"
  | "save"
  | "race_first"
  | "race_second";
export type Screen =
  | {
      kind: "connecting";
    }
  | (QueueView & {
      kind: "queue";
    })
  | (LobbyView & {
      kind: "lobby";
    })
  | (RaceView & {
      kind: "race";
    })
  | (SoloView & {
      kind: "solo";
    })
  | (Failure & {
      kind: "failed";
    })
  | {
      kind: "left";
    };
/**
 * What friends pass on to meet in a room. Letter case, spaces and dashes do not matter.
 *
 * ```
 * use race2048_shared::protocol::RoomCode;
 *
 * assert_eq!(" k7q-m2x ".parse::<RoomCode>()?.to_string(), "K7QM2X");
 * # Ok::<(), race2048_shared::protocol::BadCode>(())
 * ```
 */
export type RoomCode = string;
/**
 * Where a server is, in one form however it was typed.
 *
 * ```
 * use race2048_shared::protocol::Origin;
 *
 * assert_eq!("Example.org".parse::<Origin>()?.socket_url(), "ws://example.org:2048/ws");
 * assert_eq!("wss://example.org/ws".parse::<Origin>()?.to_string(), "https://example.org");
 * # Ok::<(), race2048_shared::protocol::BadLink>(())
 * ```
 */
export type Origin = string;
/**
 * A power of two, or nothing. It is stored as its exponent and written as its value.
 */
export type Tile = number;
/**
 * On the wire, a flat row-major array of tile values.
 *
 * ```
 * use race2048_shared::engine::{Board, Dir};
 *
 * let mut board: Board = serde_json::from_str("[2,2,2, 0,0,0, 0,4,0]")?;
 * assert_eq!(board.slide(Dir::Right).map(|step| step.points), Some(4));
 * assert_eq!(serde_json::to_string(&board)?, "[0,2,4,0,0,0,0,0,4]");
 * assert_eq!(board.slide(Dir::Right), None);
 * # Ok::<(), serde_json::Error>(())
 * ```
 */
export type Board = Tile[];
export type Dir = "left" | "right" | "up" | "down";
export type Stage =
  | {
      kind: "countdown";
      seconds: number;
    }
  | {
      kind: "playing";
    }
  | {
      kind: "paused";
    }
  | (ResultView & {
      kind: "over";
    });
export type Mood = "won" | "lost" | "neutral";
/**
 * Random, so a private match cannot be found by counting.
 */
export type MatchId = string;
export type ErrorCode =
  | (
      | "bad_message"
      | "hello_first"
      | "unsupported_protocol"
      | "bad_name"
      | "bad_token"
      | "banned"
      | "bad_rules"
      | "no_such_room"
      | "no_such_match"
      | "room_full"
      | "busy"
      | "not_playing"
      | "out_of_sequence"
      | "rate_limited"
      | "server_full"
      | "replaced"
    )
  | "watch_only"
  | "storage_failed"
  | "save_delayed"
  | "other";
export type Effect =
  | {
      kind: "connect";
    }
  | {
      kind: "send";
      value: string;
    }
  | {
      kind: "disconnect";
    }
  | {
      kind: "keep";
      value: Note;
    }
  | {
      kind: "bell";
    };
/**
 * Each replaces the last of its kind. They come one at a time, so that an old window overwrites nothing newer.
 */
export type Note =
  | {
      kind: "token";
      value: Token;
    }
  | {
      kind: "name";
      value: Name;
    }
  | {
      kind: "level";
      value: Level;
    }
  | {
      kind: "window";
      value: number;
    }
  | {
      kind: "seat";
      value: RoomCode | null;
    }
  | {
      kind: "left";
      value: RoomCode | null;
    }
  | {
      kind: "unsent";
      value: string | null;
    };
/**
 * Proof of being a player. Only the server that issued it can check it.
 */
export type Token = string;
/**
 * Trimmed, 1 to 24 characters of any script, and displayed so that it is safe among other text.
 */
export type Name = string;
/**
 * A bot's strength: 1 to 8.
 */
export type Level = number;
/**
 * What the player came to do.
 */
export type Intent =
  | {
      kind: "create";
      opponent: Opponent | null;
      rules: Rules;
      seed: string | null;
    }
  | {
      code: RoomCode;
      kind: "join";
    }
  | {
      kind: "queue";
      preset: Preset;
    }
  | {
      code: RoomCode;
      kind: "watch";
    }
  | {
      kind: "resume";
    };
export type Opponent =
  | {
      bot: Level;
    }
  | {
      ghost: MatchId;
      seat: Seat;
    };
/**
 * 0 or 1 on the wire. It indexes any pair.
 */
export type Seat = number;
export type Mode = "race" | "score";
export type OnDeadlock = "lose" | "chase";
/**
 * The cells along a board's side: 3 to 6.
 */
export type Size = number;
/**
 * The rules that the queue offers.
 */
export type Preset = "classic" | "sprint" | "blitz";
/**
 * What a link gives the one who opened it.
 */
export type Admission = ("join" | "watch") | "return";
export type Entry = "bot" | "host" | "join" | "play" | "watch" | "solo" | "duel" | "history" | "leaderboard";

export interface View {
  /**
   * The path on the server that leads back to this screen.
   */
  address: string | null;
  /**
   * Something that the player must know now, such as a lost connection.
   */
  alert: string | null;
  /**
   * Small print, such as the ping and the number watching.
   */
  facts: string[];
  help: Help;
  /**
   * What the player can do besides moving.
   */
  offers: Offer[];
  screen: Screen;
  /**
   * For the window's title, while the player is needed and not looking.
   */
  summons: string | null;
}
export interface Help {
  /**
   * Keys, and what they do. The offers add their own.
   */
  keys: [string, string][];
  rules: string[];
  /**
   * The same for a touch screen.
   */
  touch: string | null;
}
export interface Offer {
  action: Action;
  /**
   * Esc takes it too.
   */
  goes_back: boolean;
  /**
   * A stray click on it could not be undone.
   */
  is_final: boolean;
  /**
   * What most players want next.
   */
  is_main: boolean;
  key: string;
  label: string;
}
export interface QueueView {
  status: string;
  /**
   * How many are online and waiting.
   */
  turnout: string | null;
  waited: string;
}
export interface LobbyView {
  /**
   * The watch code too, unless the viewer is inviting.
   */
  code: RoomCode;
  /**
   * Whether the viewer has a seat to fill, and so a link to pass on.
   */
  inviting: boolean;
  /**
   * The address to put in the link, if the server knows better than the one that the viewer used.
   */
  server: Origin | null;
  status: string;
  watch_code: RoomCode;
}
export interface RaceView {
  clock: string;
  /**
   * The room's watch code.
   */
  code: RoomCode | null;
  /**
   * The time limit is near.
   */
  hurry: boolean;
  /**
   * The code that gives the other seat, once that is empty again.
   */
  invitation: RoomCode | null;
  /**
   * Neither player is connected.
   */
  is_deserted: boolean;
  lead: string;
  /**
   * How many of the sides, from the first, are played on this device.
   */
  players_here: number;
  /**
   * Wins in this room, in the order of `sides`, once anyone has one.
   */
  series: string | null;
  /**
   * A player's own side comes first.
   *
   * @minItems 2
   * @maxItems 2
   */
  sides: [SideView, SideView];
  stage: Stage;
  /**
   * The goal in a few words.
   */
  title: string;
  transport: Transport | null;
}
export interface SideView {
  /**
   * Said of the board itself, such as "Game over".
   */
  banner: string | null;
  board: Board;
  /**
   * What to animate, if the last change was not a jump.
   */
  change: Change | null;
  /**
   * The bot's choice here. There is never one in a race.
   */
  hint: Dir | null;
  is_own: boolean;
  /**
   * Ahead on score, or at the end the winner.
   */
  leads: boolean;
  moves: number;
  name: string;
  /**
   * The last change, for a screen reader.
   */
  narration: string;
  /**
   * Moves a second.
   */
  pace: string;
  /**
   * From 0 to 1: toward the target, or against the higher score.
   */
  progress: number;
  score: number;
  score_text: string;
  /**
   * Such as "stuck" or "away 0:42".
   */
  status: string | null;
  stuck: boolean;
}
export interface Change {
  at: number;
  dir: Dir;
  /**
   * Differs from that of the change before.
   */
  serial: number;
  /**
   * `None` for an idle move.
   */
  step: Step | null;
}
/**
 * What an effective move did.
 */
export interface Step {
  /**
   * @maxItems 36
   */
  motions: Motion[];
  points: number;
  /**
   * The cell of the new tile, once there is one.
   */
  spawned: number | null;
}
/**
 * What one tile did in a move. Cells are counted row-major; a tile that stayed has `from == to`.
 */
export interface Motion {
  from: number;
  /**
   * It joined the equal tile that reached `to` before it.
   */
  merged: boolean;
  tile: Tile;
  to: number;
}
export interface ResultView {
  /**
   * Why the result counts for less than usual.
   */
  caveats: string[];
  /**
   * Whether the revealed seed is the one that was promised, and the same in words.
   */
  fair: boolean;
  fairness: string | null;
  headline: string;
  mood: Mood;
  /**
   * What the match did to the ratings.
   */
  ratings: string | null;
  reason: string;
  /**
   * How the rematch stands.
   */
  rematch: string | null;
  /**
   * The match, if a server has stored it.
   */
  replay: MatchId | null;
}
/**
 * Where a replay stands.
 */
export interface Transport {
  length_ms: number;
  /**
   * Which of the chart's marks is on the boards.
   */
  mark: number | null;
  position_ms: number;
  speed: string;
}
export interface SoloView {
  side: SideView;
  title: string;
}
export interface Failure {
  /**
   * `None` if the server did not refuse anything, but was out of reach or closed the room.
   */
  code: ErrorCode | null;
  is_unreachable: boolean;
  message: string;
}
export interface Identity {
  bot: boolean;
  /**
   * The server has been told this name. It may have a newer one from another device, so it is not told again.
   */
  is_name_shared: boolean;
  left: RoomCode | null;
  /**
   * The bot to offer if the queue is slow.
   */
  level: Level;
  name: Name;
  token: Token | null;
  unsent: string | null;
}
/**
 * Checked and complete.
 *
 * ```
 * use race2048_shared::rules::{RuleChoices, Rules};
 *
 * let rules = Rules::try_from(RuleChoices { size: Some(3), ..RuleChoices::default() })?;
 * assert_eq!(rules.target.map(u64::from), Some(256));
 * # Ok::<(), race2048_shared::rules::BadRules>(())
 * ```
 */
export interface Rules {
  countdown_s: number;
  lookahead: number;
  mode: Mode;
  on_deadlock: OnDeadlock;
  size: Size;
  /**
   * `None` in `score` mode.
   */
  target: Tile | null;
  time_limit_s: number;
}
/**
 * A bare room code, or a link that carries its own server.
 */
export interface Invitation {
  code: RoomCode;
  is_to_watch: boolean;
  server: Origin | null;
}
/**
 * Rules as someone asks for them: unchecked, with gaps for the defaults.
 */
export interface RuleChoices {
  countdown_s: number | null;
  lookahead: number | null;
  mode: Mode | null;
  on_deadlock: OnDeadlock | null;
  size: number | null;
  target: number | null;
  time_limit_s: number | null;
}
export interface InvitationView {
  admission: Admission;
  headline: string;
  rules: string[];
  title: string;
  watch_code: RoomCode;
}
export interface LiveView {
  /**
   * The one for the TV.
   */
  featured: RoomCode | null;
  matches: LiveRow[];
  total: string;
}
export interface LiveRow {
  code: RoomCode;
  players: string;
  standing: string;
}
export interface PresetView {
  choices: RuleChoices;
  name: string;
  preset: Preset;
  rated: boolean;
  title: string;
}
export interface RulesForm {
  fields: Field[];
  rules: Rules;
  sentences: string[];
}
export interface Field {
  /**
   * Among the options.
   */
  chosen: number;
  label: string;
  /**
   * The rule, as the protocol calls it.
   */
  name: string;
  options: FieldOption[];
}
export interface FieldOption {
  /**
   * What to make the form from once this is picked.
   */
  choices: RuleChoices;
  label: string;
  value: string;
}
export interface Chart {
  /**
   * Both players', once there is an analysis.
   */
  accuracy: string | null;
  /**
   * The analysis's findings, the costliest first.
   */
  marks: Mark[];
  /**
   * @minItems 2
   * @maxItems 2
   */
  names: [string, string];
  /**
   * Each player's score at even steps, from the start to the end.
   *
   * @minItems 2
   * @maxItems 2
   */
  scores: [number[], number[]];
  splits: Split[];
}
export interface Mark {
  at_ms: number;
  /**
   * The same where there is little room.
   */
  brief: string;
  /**
   * Such as "−2.5%".
   */
  cost: string;
  score: number;
  seat: Seat;
  text: string;
}
/**
 * When each player first made a tile.
 */
export interface Split {
  first: Seat | null;
  tile: Tile;
  /**
   * @minItems 2
   * @maxItems 2
   */
  times: [string, string];
}
export interface HistoryView {
  bests: MatchRow[];
  matches: MatchRow[];
  /**
   * The player's name as stored, and their ratings.
   */
  name: string | null;
  next: number | null;
  notice: string | null;
  summary: string;
}
export interface MatchRow {
  detail: string;
  id: MatchId;
  title: string;
}
export interface LeaderboardView {
  next: number | null;
  note: string;
  /**
   * The viewer's row, whether or not it is among these, and the same in words.
   *
   * @minItems 4
   * @maxItems 4
   */
  own: [string, string, string, string] | null;
  previous: number | null;
  /**
   * Rank, player, rating and games.
   */
  rows: [string, string, string, string][];
  standing: string | null;
}
