// Loads runs from the server. Of a run that it has loaded before, it fetches and parses only what is new.
import { type JournalCall, JournalReader } from '../../../src/formats/journal/read.ts';
import { exchangeFromJson } from '../../../src/formats/recording/read.ts';
import { withEdits } from '../../../src/formats/run-edits.ts';
import type { RunUpdate } from '../../../src/formats/viewer-api.ts';
import { newKeyRemover, withoutKeys } from '../../../src/masking/recording.ts';
import type { Recording } from '../../../src/model/recording.ts';
import { bytesOf, textOf } from '../../../src/util/bytes.ts';
import type { Ask } from './client.ts';

/** Enough for a comparison of two runs. */
const RUNS_KEPT = 2;
const LINE_BREAK = bytesOf('\n');

class FollowedRun {
  #version = '';
  #offset = 0;
  #reader = new JournalReader();
  #removeKeys = newKeyRemover();
  #calls: JournalCall[] = [];
  #lastLoad: Promise<unknown> = Promise.resolve();

  /** One load runs at a time, since each goes on from where the last one ended. */
  load(ask: Ask, id: string): Promise<Recording | null> {
    const loading = this.#lastLoad.then(() => this.#catchUp(ask, id));
    this.#lastLoad = loading.catch(() => (this.#version = ''));
    return loading;
  }

  /** A journal was masked as it was written, but may have been edited since. */
  #masked(calls: JournalCall[]): JournalCall[] {
    const exchanges = this.#removeKeys(calls.map(({ exchange }) => exchange));
    return exchanges.map((exchange, position) => ({ exchange, order: calls[position]?.order ?? 0 }));
  }

  async #catchUp(ask: Ask, id: string): Promise<Recording | null> {
    const reply = await ask('load', { id, version: this.#version, offset: this.#offset });
    if (!reply) return null;
    const journalStart = reply.indexOf(LINE_BREAK[0] ?? 0) + 1;
    const { version, offset, openCalls, edits }: RunUpdate = JSON.parse(textOf(reply.subarray(0, journalStart)));
    if (version !== this.#version)
      [this.#reader, this.#removeKeys, this.#calls] = [new JournalReader(), newKeyRemover(), []];
    [this.#version, this.#offset] = [version, offset];
    // The server sends whole lines, but the last one of a file may lack its line break.
    for (const bytes of [reply.subarray(journalStart), LINE_BREAK]) this.#reader.push(bytes);
    this.#calls = this.#calls.concat(this.#masked(this.#reader.calls.slice(this.#calls.length)));

    const stillOpen = openCalls
      .filter(({ order }) => !this.#calls.some((ended) => ended.order === order))
      .map(({ call, order }) => ({ exchange: exchangeFromJson(call, 0), order }));
    const { exchanges, ...rest } = this.#reader.recording([...this.#calls, ...this.#masked(stillOpen)]);
    return withEdits({ ...withoutKeys({ ...rest, exchanges: [] }), exchanges, id }, edits);
  }
}

export function runLoader(ask: Ask): (id: string) => Promise<Recording | null> {
  const followed = new Map<string, FollowedRun>();
  return (id) => {
    const run = followed.get(id) ?? new FollowedRun();
    followed.delete(id);
    followed.set(id, run);
    for (const oldest of [...followed.keys()].slice(0, -RUNS_KEPT)) followed.delete(oldest);
    return run.load(ask, id);
  };
}
