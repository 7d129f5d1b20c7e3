// What a server could say that takes the most room on a screen, and would take hours to come about in play.

import { createHash } from "node:crypto";

export const WIDE_NAME = "W".repeat(24);
const CODE = "WMWMWM";
const SEED = Buffer.alloc(32);
const ID = "7d".repeat(16);
const PLAYERS = [
  { id: "a0".repeat(16), name: WIDE_NAME },
  { id: "b0".repeat(16), name: "二千四十八".repeat(5).slice(0, 24), bot: true },
];
const RULES = {
  mode: "score",
  size: 6,
  target: null,
  on_deadlock: "chase",
  time_limit_s: 7199,
  countdown_s: 3,
  lookahead: 2,
};
const RACE_RULES = { ...RULES, mode: "race", target: 16_384, on_deadlock: "lose" };
const RATING = { rating: 1888, provisional: true };
const CHANGE = { before: 1888, after: 2088 };

/** No two neighbours are equal, so without a gap it is stuck. */
function board(score, isStuck = false) {
  const tiles = Array.from({ length: 36 }, (_, cell) => (cell || isStuck ? 2 ** ((cell % 17) + 1) : 0));
  return { tiles, score, moves: 48_888, seq: 48_888, last: null };
}

export const match = (seat) => ({
  type: "match",
  id: ID,
  code: CODE,
  seat,
  rules: RULES,
  players: PLAYERS,
  commitment: createHash("sha256").update(SEED).digest("hex"),
  starts_in_ms: 10_000,
  series: [10, 12],
  known_seed: true,
  rated: true,
  ratings: [RATING, RATING],
});
export const suddenDeath = (seat) => ({ ...match(seat), rules: RACE_RULES });
export const state = (scores, stuckSeat) => ({
  type: "state",
  elapsed_ms: 600_000,
  boards: scores.map((score, seat) => board(score, seat === stuckSeat)),
});
export const presence = (...seats) => ({ type: "presence", seats, watching: 188 });
export const over = {
  ...state([888_888, 999_999], 0),
  type: "over",
  winner: 1,
  reason: "score",
  seed: SEED.toString("hex"),
  series: [10, 13],
  ratings: [CHANGE, CHANGE],
  caveats: [{ kind: "copied", seat: 1 }],
};
export const lobby = { type: "room", code: CODE, rules: RULES, seat: null, players: [PLAYERS[0]], known_seed: true };

/** Opens a room of which the test is the server. Returns how to send the page more messages. */
export async function scriptedRoom(page, address, first) {
  let say;
  await page.routeWebSocket("/ws", (socket) => {
    say = (message) => socket.send(JSON.stringify(message));
    socket.onMessage((text) => {
      const { type, at } = JSON.parse(text);
      if (type === "hello") say({ type: "welcome", player: PLAYERS[0], token: "0".repeat(64) });
      else if (type === "ping") say({ type: "pong", at });
      else if (["queue", "watch"].includes(type)) say(first);
    });
  });
  await page.goto(address.replace("CODE", CODE));
  return (...messages) => messages.forEach(say);
}

const BODIES = {
  live: {
    total: 1888,
    matches: [
      {
        id: ID,
        code: CODE,
        preset: "classic",
        players: PLAYERS,
        scores: [888_888, 999_999],
        elapsed_ms: 1_700_000,
        watching: 188,
      },
    ],
  },
  leaderboard: {
    preset: "sprint",
    players: PLAYERS.map((player, place) => ({ rank: 1888 + place, ...player, ...RATING, games: 18_888 })),
    next: 1890,
  },
  me: {
    player: PLAYERS[0],
    ratings: ["classic", "sprint", "blitz"].map((preset) => [preset, RATING]),
    review_pending: true,
    bests: [{ id: ID, rules: RACE_RULES, elapsed_ms: 7_000_000 }],
    matches: PLAYERS.map((opponent) => ({
      ...over,
      id: ID,
      rules: RULES,
      seat: 0,
      opponent,
      rating: CHANGE,
      age_s: 9e6,
    })),
    next: 1,
  },
};

/** Answers the page's requests for lists, as to a player who has been here before. */
export async function scriptedLists(page) {
  await page.evaluate(() => localStorage.setItem("race2048.token", "0".repeat(64)));
  for (const [name, json] of Object.entries(BODIES))
    await page.route(`/api/${name}*`, (route) => route.fulfill({ json }));
}
