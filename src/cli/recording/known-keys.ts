import { readFileSync, statSync } from 'node:fs';
import { parseEnv } from 'node:util';
import { keysInEnvironment } from '../../masking/environment.ts';
import { keyFinders, keyStartFinder } from '../../masking/key-mask.ts';
import { type Mask, maskWith } from '../../masking/mask.ts';
import type { Piece } from '../../util/bytes.ts';

/** Signed requests bring a new key each, so only the latest are kept. */
const MAX_KEYS = 200;

/** A program may read these files itself, and quote a token that no variable and no request ever holds. */
const DOTENV_FILES = ['.env', '.env.local'];

function keysInDotenv(file: string): string[] {
  try {
    // A password manager may put a pipe there, which would block and ask for a fingerprint.
    return statSync(file).isFile() ? keysInEnvironment({ ...parseEnv(readFileSync(file, 'utf8')) }) : [];
  } catch {
    return [];
  }
}

/** The keys that a command has before it starts. */
export const keysOfCommand = (): string[] => [...keysInEnvironment(process.env), ...DOTENV_FILES.flatMap(keysInDotenv)];

/** The keys that a recording must not show. They are held in memory only. */
export class KnownKeys {
  readonly #own = new Set(keysOfCommand());
  readonly #learnt = new Set<string>();
  #maskedPieces = new WeakMap<Piece, Piece>();
  #mask: Mask | null = null;
  #streamMask: Mask | null = null;

  /** Learns keys, and returns those that were not known yet. */
  learn(keys: string[]): string[] {
    const added = [...new Set(keys)].filter((key) => !this.#own.has(key) && !this.#learnt.delete(key));
    for (const key of keys) if (!this.#own.has(key)) this.#learnt.add(key);
    if (added.length > 0) [this.#mask, this.#streamMask] = [null, null];
    return added;
  }

  get areTooMany(): boolean {
    return this.#learnt.size > MAX_KEYS;
  }

  forgetOldest(): void {
    for (const oldest of [...this.#learnt].slice(0, -MAX_KEYS / 2)) this.#learnt.delete(oldest);
  }

  /** For speed, a piece that was already masked is not searched for later keys until `forgetPieces` is called. */
  get mask(): Mask {
    this.#mask ??= maskWith(keyFinders([...this.#own, ...this.#learnt]), this.#maskedPieces);
    return this.#mask;
  }

  /** For the reply of a call that has not ended, after `mask`. It holds back what may be the start of a key. */
  get streamMask(): Mask {
    this.#streamMask ??= maskWith([keyStartFinder([...this.#own, ...this.#learnt])]);
    return this.#streamMask;
  }

  forgetPieces(): void {
    this.#maskedPieces = new WeakMap();
    this.#mask = null;
  }
}
