// Random sequences of all that a user can do, in two tabs on one draft, against a model that only counts.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { anchoredTo, notesOf } from '../../../src/analysis/overview/notes.ts';
import { readRun } from '../../../src/apps/index.ts';
import { chatResultsOf } from '../../../src/model/ledger.ts';
import { writtenNotes } from '../../../src/model/notes.ts';
import { deleteRuns, restoreRuns } from '../../../src/store/bin.ts';
import { addNote, deleteNote, editNote, moveNote } from '../../../src/store/notes.ts';
import { setPaused } from '../../../src/store/pauses.ts';
import {
  allRegroupings,
  mergeRuns,
  restoreRegroupings,
  reverseRegrouping,
  splitRun,
  splitRunAtCall,
} from '../../../src/store/regroup.ts';
import { deleteEverything, getRunRow } from '../../../src/store/runs.ts';
import { importRecording } from '../../../src/store/save.ts';
import { UserError } from '../../../src/util/text.ts';
import {
  binnedRuns,
  chatOf,
  linesOf,
  listedRuns,
  newStore,
  Tab,
  throughFile,
  unusedPieces,
  wordsOf,
} from '../../support/store.js';

const pick = (items, number) => items[number % items.length];
const allRuns = async (store) => [...(await listedRuns(store)), ...(await binnedRuns(store))];

const chatsIn = (runs) => runs.flatMap(chatResultsOf).map(({ pageState }) => String(linesOf(pageState)));

/** Makes every request long enough to be stored in pieces. */
const CONTEXT = [{ role: 'user', content: 'The same long prompt. '.repeat(100) }];

class World {
  store = newStore();
  tabs = [new Tab(this.store, 1), new Tab(this.store, 2)].map((tab) => Object.assign(tab, { context: CONTEXT }));
  isPaused = false;
  /** The calls made while recording, and the chats that were once seen in the store. */
  calls = [];
  chats = new Set();
  /** Chats that something recorded has left, whose edits must be kept too. */
  recorded = new Set();
  /** The chat that was recorded last. */
  latest = null;
  /** Pairs of calls of which the second went on from the first. A split may part them. */
  continued = [];
  /** By id: each note's text, the words of the call that it is on, and its place there. */
  notes = new Map();
  unanswered = [];
  archives = [];
  undoes = [];
  #words = 0;

  word = () => `${this.isPaused ? 'paused' : 'word'}-${++this.#words}`;

  async ask(tab) {
    const word = this.word();
    await (await tab.ask(word))();
    if (!this.isPaused) this.calls.push(word);
  }

  async act(tab, kind, lines, isSlow) {
    const word = this.word();
    await tab.begin(kind, kind === 'build' ? `topic ${word.split('-')[1]}` : '');
    const answer = await tab.ask(word);
    if (isSlow) this.unanswered.push(answer);
    else await answer();
    // What a pause adds to a recorded chat is part of that chat once it is edited again. A chat built then is private.
    await tab.show(chatOf(...lines, lines.length > 0 ? word.replace('paused', 'added') : word), tab.action);
    if (!this.isPaused) this.calls.push(word);
    this.keep(tab, true);
  }

  keep({ chat }, continuesRecorded) {
    if (this.isPaused || !continuesRecorded) return;
    this.latest = linesOf(chat);
    this.recorded.add(String(linesOf(chat)));
    this.chats.add(String(linesOf(chat)));
  }

  async archive() {
    const runs = await allRuns(this.store);
    const rows = await Promise.all(runs.map(({ id }) => getRunRow(this.store, id)));
    const files = runs.map((run, position) => [
      throughFile(run),
      { isArchived: true, deletedAt: rows[position].deletedAt },
    ]);
    return { files, regroupings: await allRegroupings(this.store) };
  }

  async restore({ files, regroupings }) {
    for (const [file, options] of files) await importRecording(this.store, file, options);
    await restoreRegroupings(this.store, regroupings);
  }

  /** Does something to one of the notes, if there are any. */
  async withNote(number, change) {
    const note = pick((await allRuns(this.store)).flatMap(writtenNotes), number);
    if (note) await change(note);
  }

  async regroup(regrouping) {
    const { id, kind } = await regrouping;
    if (kind === 'split') this.continued = [];
    this.undoes.push(() => reverseRegrouping(this.store, id));
  }
}

const MOVES = {
  build: (world, tab, number) => world.act(tab, 'build', [], number % 3 === 0),
  fineTune(world, tab, number) {
    // A real request would carry the paused words, and be recorded with them.
    const lines = linesOf(tab.chat).map((line) => (world.isPaused ? line : line.replace('paused', 'sent')));
    return world.act(tab, 'fine-tune', lines, number % 3 === 0);
  },
  answer: (world) => world.unanswered.shift()?.(),
  async edit(world, tab) {
    const before = linesOf(tab.chat);
    const continues = world.recorded.has(String(before)) || world.latest?.every((line, at) => line === before[at]);
    await tab.show(chatOf(...before, world.word().replace('paused', 'added')));
    // An edit of an older state, which was itself changed during a pause, may or may not be known again.
    const isRelated = [...world.recorded].some((chat) => chat.split(',')[0] === before[0]);
    world.keep(
      tab,
      continues || (isRelated && chatsIn(await allRuns(world.store)).includes(String(linesOf(tab.chat)))),
    );
  },
  async editDuringPause(world, tab) {
    for (const move of [MOVES.pause, MOVES.edit, MOVES.pause, MOVES.edit]) await move(world, tab);
  },
  /** Writes, and builds that screenplay under other topics: once in vain, and again after work in another draft. */
  async writeAndBuild(world, tab) {
    if (world.isPaused) return;
    const askFor = async (kind, draftId) => {
      Object.assign(tab, { draftId });
      await tab.begin(kind, `topic ${world.store.now()}`);
      await world.ask(tab);
      return world.calls.at(-1);
    };
    const written = await askFor('write', 'draft');
    await tab.write(`screenplay of ${written}`);
    const stopped = await askFor('build', 'draft');
    await askFor('write', 'another draft');
    world.continued.push([written, stopped], [written, await askFor('build', 'draft')]);
    tab.screenplay = '';
  },
  reload(world, tab) {
    tab.chat = world.tabs.find((other) => other !== tab).chat;
  },
  async pause(world) {
    world.isPaused = !world.isPaused;
    await setPaused(world.store, world.isPaused);
  },
  async split(world, _, number) {
    const run = pick(await allRuns(world.store), number);
    if (run) await world.regroup(splitRun(world.store, run.id, 1 + (number % Math.max(1, run.actions.length - 1))));
  },
  async splitAtCall(world, _, number) {
    const run = pick(await allRuns(world.store), number);
    if (run) await world.regroup(splitRunAtCall(world.store, run.id, number % run.exchanges.length));
  },
  again: (world, tab) => tab.action && world.ask(tab),
  async merge(world, _, number) {
    const runs = await allRuns(world.store);
    if (runs.length > 1) await world.regroup(mergeRuns(world.store, pick(runs, number).id, pick(runs, number + 1).id));
  },
  async delete(world, _, number) {
    const run = pick(await listedRuns(world.store), number);
    if (!run) return;
    await deleteRuns(world.store, [run.id]);
    world.undoes.push(() => restoreRuns(world.store, [run.id]));
  },
  async note(world, _, number) {
    const recording = pick(await allRuns(world.store), number);
    if (!recording) return;
    const run = readRun(recording);
    const [call, text] = [pick(run.calls, number), `note ${world.store.now()}`];
    // The passage's words are in every call, so only its place can keep it where it was put.
    const place = pick(
      [undefined, { side: 'request', nth: number }, { view: 'screenplay', row: `line-${number}` }],
      number,
    );
    const subject = place ? { kind: 'passage', quote: 'long prompt', call, place } : { kind: 'call', call };
    const { key } = await addNote(world.store, recording.id, { text, ...anchoredTo(run, subject) });
    world.notes.set(key, [text, wordsOf(recording)[call.index], place]);
  },
  editNote: (world, _, number) =>
    world.withNote(number, async (note) => {
      const text = `${note.text}, edited`;
      await editNote(world.store, note.id, { ...note, text }, note.changedAt);
      world.notes.set(note.id, [text, ...world.notes.get(note.id).slice(1)]);
    }),
  moveNote: (world, _, number) => world.withNote(number, ({ id }) => moveNote(world.store, id, number % 2 ? 1 : -1)),
  deleteNote: (world, _, number) =>
    world.withNote(number, async ({ id }) => {
      const [undo, known] = [await deleteNote(world.store, id), world.notes.get(id)];
      world.notes.delete(id);
      world.undoes.push(async () => {
        if (world.notes.has(id)) return;
        await undo();
        world.notes.set(id, known);
      });
    }),
  undo: (world, _, number) => pick(world.undoes, number)?.(),
  export: async (world) => world.archives.push(await world.archive()),
  restore: (world, _, number) => world.archives.length > 0 && world.restore(pick(world.archives, number)),
  async moveHouse(world, _, number) {
    const latest = await world.archive();
    const binned = async () => (await binnedRuns(world.store)).flatMap(wordsOf).sort();
    const before = await binned();
    await deleteEverything(world.store);
    if (number % 2 && world.archives.length > 0) await world.restore(pick(world.archives, number));
    await world.restore(latest);
    expect(await binned()).toEqual(before);
  },
};

async function check(world) {
  const runs = await allRuns(world.store);
  expect(runs.flatMap(wordsOf).sort()).toEqual(world.calls.toSorted());
  const unanswered = runs.flatMap(({ exchanges }) => exchanges).filter(({ res }) => res === null);
  expect(unanswered.length).toBeLessThanOrEqual(world.unanswered.length);
  expect(chatsIn(runs).sort()).toEqual([...world.chats].sort());
  const runOf = (word) => runs.find((run) => wordsOf(run).includes(word)).id;
  for (const [first, second] of world.continued) expect(runOf(second)).toBe(runOf(first));
  const notes = runs.flatMap((run) =>
    run.notes
      ? notesOf(readRun(run)).map(({ note, subject }) => [
          note.id,
          [note.text, wordsOf(run)[subject.call?.index], subject.place],
        ])
      : [],
  );
  expect(notes.toSorted()).toEqual([...world.notes].sort());
  for (const run of runs) {
    expect((await getRunRow(world.store, run.id)).calls).toBe(run.exchanges.length);
    expect(run.exchanges).not.toEqual([]);
  }
  expect(await unusedPieces(world.store)).toEqual([]);
  const database = await world.store.database();
  const rows = await Promise.all([...database.objectStoreNames].map((name) => database.getAll(name)));
  expect(JSON.stringify(rows)).not.toContain('paused-');
}

const RECORDING_MOVES = ['build', 'fineTune', 'fineTune', 'split', 'undo', 'note', 'note', 'export'];

test('no call, chat or note is lost or doubled, and nothing paused is stored', async () => {
  const move = fc.tuple(fc.constantFrom(...Object.keys(MOVES), ...RECORDING_MOVES), fc.nat(1), fc.nat(30));
  await fc.assert(
    fc.asyncProperty(fc.array(move, { minLength: 25, maxLength: 40 }), async (moves) => {
      const world = new World();
      for (const [name, tab, number] of moves) {
        try {
          await MOVES[name](world, world.tabs[tab], number);
        } catch (error) {
          if (!(error instanceof UserError)) throw error;
        }
        await check(world);
      }
    }),
    { seed: 10, numRuns: Number(process.env.MODEL_RUNS ?? 30) },
  );
});
