/* tslint:disable */
/* eslint-disable */

export class DuelGame {
    free(): void;
    [Symbol.dispose](): void;
    act(action: string, now: number): void;
    constructor(saved: string | null | undefined, rules: string | null | undefined, seed: string | null | undefined, random: Uint8Array | number[]);
    pause(now: number): void;
    press(side: number, dir: string, now: number): void;
    rules(): string;
    save(now: number): string | undefined;
    static slot(seed?: string | null): string;
    tick(now: number): void;
    view(now: number): string;
    wakeAt(now: number): number | undefined;
    warning(rules: string): string | undefined;
}

export class ReplayGame {
    free(): void;
    [Symbol.dispose](): void;
    act(action: string, now: number): void;
    chart(): string;
    fileName(): string;
    constructor(text: string, is_on_a_server: boolean, token: string | null | undefined, now: number);
    pause(now: number): void;
    press(side: number, dir: string, now: number): void;
    report(analysis: string, now: number): void;
    save(now: number): string | undefined;
    seek(clock: number, now: number): void;
    showMark(index: number, now: number): void;
    tick(now: number): void;
    view(now: number): string;
    wakeAt(now: number): number | undefined;
}

export class SoloGame {
    free(): void;
    [Symbol.dispose](): void;
    act(action: string, now: number): void;
    constructor(saved: string | null | undefined, size: number, seed: string | null | undefined, random: Uint8Array | number[]);
    press(side: number, dir: string, now: number): void;
    save(now: number): string | undefined;
    showHint(board: string, dir: string): void;
    tick(now: number): void;
    view(now: number): string;
    wakeAt(now: number): number | undefined;
}

export function describeHistory(body?: string | null): string;

export function describeLeaderboard(body: string): string;

export function erasureWarning(): string;

export function identityLink(origin: string, token: string): string;

export function mostReplayBytes(): number;

export function tokenIn(link: string): string | undefined;

export type InitInput = RequestInfo | URL | Response | BufferSource | WebAssembly.Module;

export interface InitOutput {
    readonly memory: WebAssembly.Memory;
    readonly __wbg_duelgame_free: (a: number, b: number) => void;
    readonly __wbg_replaygame_free: (a: number, b: number) => void;
    readonly __wbg_sologame_free: (a: number, b: number) => void;
    readonly describeHistory: (a: number, b: number) => [number, number, number, number];
    readonly describeLeaderboard: (a: number, b: number) => [number, number, number, number];
    readonly duelgame_act: (a: number, b: number, c: number, d: number) => [number, number];
    readonly duelgame_new: (a: number, b: number, c: number, d: number, e: number, f: number, g: number, h: number) => [number, number, number];
    readonly duelgame_pause: (a: number, b: number) => void;
    readonly duelgame_press: (a: number, b: number, c: number, d: number, e: number) => [number, number];
    readonly duelgame_rules: (a: number) => [number, number];
    readonly duelgame_save: (a: number, b: number) => [number, number];
    readonly duelgame_slot: (a: number, b: number) => [number, number];
    readonly duelgame_tick: (a: number, b: number) => void;
    readonly duelgame_view: (a: number, b: number) => [number, number];
    readonly duelgame_wakeAt: (a: number, b: number) => [number, number];
    readonly duelgame_warning: (a: number, b: number, c: number) => [number, number, number, number];
    readonly erasureWarning: () => [number, number];
    readonly identityLink: (a: number, b: number, c: number, d: number) => [number, number, number, number];
    readonly mostReplayBytes: () => number;
    readonly replaygame_act: (a: number, b: number, c: number, d: number) => [number, number];
    readonly replaygame_chart: (a: number) => [number, number];
    readonly replaygame_fileName: (a: number) => [number, number];
    readonly replaygame_new: (a: number, b: number, c: number, d: number, e: number, f: number) => [number, number, number];
    readonly replaygame_pause: (a: number, b: number) => void;
    readonly replaygame_press: (a: number, b: number, c: number, d: number, e: number) => [number, number];
    readonly replaygame_report: (a: number, b: number, c: number, d: number) => [number, number];
    readonly replaygame_save: (a: number, b: number) => [number, number];
    readonly replaygame_seek: (a: number, b: number, c: number) => void;
    readonly replaygame_showMark: (a: number, b: number, c: number) => void;
    readonly replaygame_tick: (a: number, b: number) => void;
    readonly replaygame_view: (a: number, b: number) => [number, number];
    readonly replaygame_wakeAt: (a: number, b: number) => [number, number];
    readonly sologame_act: (a: number, b: number, c: number, d: number) => [number, number];
    readonly sologame_new: (a: number, b: number, c: number, d: number, e: number, f: number, g: number) => [number, number, number];
    readonly sologame_press: (a: number, b: number, c: number, d: number, e: number) => [number, number];
    readonly sologame_save: (a: number, b: number) => [number, number];
    readonly sologame_showHint: (a: number, b: number, c: number, d: number, e: number) => [number, number];
    readonly sologame_tick: (a: number, b: number) => void;
    readonly sologame_view: (a: number, b: number) => [number, number];
    readonly sologame_wakeAt: (a: number, b: number) => [number, number];
    readonly tokenIn: (a: number, b: number) => [number, number];
    readonly __wbindgen_externrefs: WebAssembly.Table;
    readonly __wbindgen_malloc: (a: number, b: number) => number;
    readonly __wbindgen_realloc: (a: number, b: number, c: number, d: number) => number;
    readonly __wbindgen_free: (a: number, b: number, c: number) => void;
    readonly __externref_table_dealloc: (a: number) => void;
    readonly __wbindgen_start: () => void;
}

export type SyncInitInput = BufferSource | WebAssembly.Module;

/**
 * Instantiates the given `module`, which can either be bytes or
 * a precompiled `WebAssembly.Module`.
 *
 * @param {{ module: SyncInitInput }} module - Passing `SyncInitInput` directly is deprecated.
 *
 * @returns {InitOutput}
 */
export function initSync(module: { module: SyncInitInput } | SyncInitInput): InitOutput;

/**
 * If `module_or_path` is {RequestInfo} or {URL}, makes a request and
 * for everything else, calls `WebAssembly.instantiate` directly.
 *
 * @param {{ module_or_path: InitInput | Promise<InitInput> }} module_or_path - Passing `InitInput` directly is deprecated.
 *
 * @returns {Promise<InitOutput>}
 */
export default function __wbg_init (module_or_path: { module_or_path: InitInput | Promise<InitInput> } | InitInput | Promise<InitInput>): Promise<InitOutput>;
