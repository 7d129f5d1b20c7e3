/* tslint:disable */
/* eslint-disable */

export class OnlineGame {
    free(): void;
    [Symbol.dispose](): void;
    act(action: string, now: number): void;
    closed(cause: string, now: number): void;
    identify(identity: string): void;
    constructor(identity: string, intent: string, unasked_window: number | null | undefined, now: number);
    nextEffect(): string | undefined;
    opened(): void;
    practise(saved: string, random: Uint8Array | number[]): void;
    press(side: number, dir: string, now: number): void;
    received(text: string, now: number): void;
    rename(name: string): void;
    save(now: number): string | undefined;
    setLooking(is_looking: boolean): void;
    showHint(board: string, dir: string): void;
    tick(now: number): void;
    view(now: number): string;
    wakeAt(now: number): number | undefined;
}

export function botLevels(): string;

export function checkName(text: string): string;

export function describeLive(body: string): string;

export function describeRoom(body: string): string;

export function generatedName(random: Uint8Array | number[]): string;

export function linkCaveat(origin: string): string | undefined;

export function menu(): string;

/**
 * The page for a pasted invitation, code or replay link.
 */
export function pageFor(text: string, here: string): string;

export function parseInvitation(text: string): string;

export function presets(): string;

export function replayIn(link: string): string | undefined;

export function rulesForm(choices: string, known_seed: boolean): string;

export function soloSlot(size: number, seed?: string | null): string;

export function storedName(text: string): string | undefined;

/**
 * A tile's colours, as CSS.
 */
export function tileStyle(value: number): string;

export function warmUp(): string;

export type InitInput = RequestInfo | URL | Response | BufferSource | WebAssembly.Module;

export interface InitOutput {
    readonly memory: WebAssembly.Memory;
    readonly __wbg_onlinegame_free: (a: number, b: number) => void;
    readonly botLevels: () => [number, number];
    readonly checkName: (a: number, b: number) => [number, number, number, number];
    readonly describeLive: (a: number, b: number) => [number, number, number, number];
    readonly describeRoom: (a: number, b: number) => [number, number, number, number];
    readonly generatedName: (a: number, b: number) => [number, number];
    readonly linkCaveat: (a: number, b: number) => [number, number];
    readonly menu: () => [number, number];
    readonly onlinegame_act: (a: number, b: number, c: number, d: number) => [number, number];
    readonly onlinegame_closed: (a: number, b: number, c: number, d: number) => void;
    readonly onlinegame_identify: (a: number, b: number, c: number) => [number, number];
    readonly onlinegame_new: (a: number, b: number, c: number, d: number, e: number, f: number) => [number, number, number];
    readonly onlinegame_nextEffect: (a: number) => [number, number];
    readonly onlinegame_opened: (a: number) => void;
    readonly onlinegame_practise: (a: number, b: number, c: number, d: number, e: number) => [number, number];
    readonly onlinegame_press: (a: number, b: number, c: number, d: number, e: number) => [number, number];
    readonly onlinegame_received: (a: number, b: number, c: number, d: number) => void;
    readonly onlinegame_rename: (a: number, b: number, c: number) => [number, number];
    readonly onlinegame_save: (a: number, b: number) => [number, number];
    readonly onlinegame_setLooking: (a: number, b: number) => void;
    readonly onlinegame_showHint: (a: number, b: number, c: number, d: number, e: number) => [number, number];
    readonly onlinegame_tick: (a: number, b: number) => void;
    readonly onlinegame_view: (a: number, b: number) => [number, number];
    readonly onlinegame_wakeAt: (a: number, b: number) => [number, number];
    readonly pageFor: (a: number, b: number, c: number, d: number) => [number, number, number, number];
    readonly parseInvitation: (a: number, b: number) => [number, number, number, number];
    readonly presets: () => [number, number];
    readonly replayIn: (a: number, b: number) => [number, number];
    readonly rulesForm: (a: number, b: number, c: number) => [number, number, number, number];
    readonly soloSlot: (a: number, b: number, c: number) => [number, number, number, number];
    readonly storedName: (a: number, b: number) => [number, number];
    readonly tileStyle: (a: number) => [number, number, number, number];
    readonly warmUp: () => [number, number];
    readonly __wbindgen_externrefs: WebAssembly.Table;
    readonly __wbindgen_free: (a: number, b: number, c: number) => void;
    readonly __wbindgen_malloc: (a: number, b: number) => number;
    readonly __wbindgen_realloc: (a: number, b: number, c: number, d: number) => number;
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
