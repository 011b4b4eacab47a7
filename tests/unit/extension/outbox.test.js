import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { Outbox } from '../../../src/extension/bridge/outbox.ts';
import { MEGABYTE } from '../../../src/util/limits.ts';
import { CHAT_URL } from '../../support/runs.js';

const { runtime, parked, told } = vi.hoisted(() => ({ runtime: { getURL: () => '' }, parked: [], told: {} }));

vi.mock('webextension-polyfill', () => ({
  default: { runtime, storage: { local: { set: async (values) => parked.push(...Object.entries(values)) } } },
}));
vi.mock('../../../src/extension/bridge/frame.ts', () => ({ knownTabId: () => -1, noteTabId: () => {} }));
vi.mock('../../../src/extension/bridge/trouble.ts', () => ({
  reportTrouble: (trouble) => Object.assign(told, { trouble }),
  clearTrouble: (trouble) => told.trouble === trouble && Object.assign(told, { trouble: null }),
  reportLoss: (names) => told.lost.push(...names),
}));

const STORED = { stored: true, refused: [] };
const FULL = { stored: false, reason: 'The disk is full.' };
const MINUTE = 60_000;
const died = () => Promise.reject(new Error('The worker is gone.'));
const pass = (ms = 0) => vi.advanceTimersByTimeAsync(ms);

const action = { id: 1, kind: 'calls', at: 1, draftId: '', topic: '', screenplayLines: [], chat: null };
const CALL = { type: 'call-start', action, at: 1, url: CHAT_URL, method: 'POST', headers: [], gap: null };

let outbox;
/** How the background answers a message, and the batches that it has stored. */
let answer;
let batches;
const add = (id, body = `body ${id}`) => outbox.add({ ...CALL, id, body });
const storedIds = () => batches.flat().map(({ id }) => id);

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubGlobal('addEventListener', () => {});
  vi.stubGlobal('navigator', { language: 'en' });
  vi.stubGlobal('location', new URL('https://example.org/app?session=private'));
  [answer, batches, parked.length] = [() => STORED, [], 0];
  Object.assign(told, { trouble: null, lost: [] });
  runtime.id = 'extension';
  runtime.sendMessage = vi.fn(async (message) => {
    const reply = await answer(message);
    if (reply.stored) batches.push(message.events);
    return reply;
  });
  outbox = new Outbox(() => ({ id: 'visit' }));
  outbox.binary = true;
});
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

test('nothing leaves before it is opened', async () => {
  add(1);
  await pass(MINUTE);
  expect([storedIds(), outbox.length]).toEqual([[], 1]);
  outbox.open();
  await pass();
  expect([storedIds(), outbox.length]).toEqual([[1], 0]);
});

describe('once open', () => {
  beforeEach(() => outbox.open());

  test.each([
    ['100 events', 250, 1, [100, 100, 50]],
    ['8 MB', 5, 3 * MEGABYTE, [2, 2, 1]],
    ['one event that is larger', 2, 9 * MEGABYTE, [1, 1]],
  ])('events leave in order, in batches of at most %s', async (_, count, bytes, sizes) => {
    const ids = Array.from({ length: count }, (_, id) => id);
    for (const id of ids) add(id, new Uint8Array(bytes));
    await pass();
    expect([batches.map(({ length }) => length), storedIds()]).toEqual([sizes, ids]);
  });

  test('an event is held until its commit, and a later one does not overtake it', async () => {
    const commit = new Promise((resolve) => setTimeout(resolve, 1000, STORED));
    answer = ({ events }) => (events[0].id === 1 ? commit : STORED);
    add(1);
    await pass();
    add(2);
    await pass(999);
    expect([storedIds(), outbox.length]).toEqual([[], 2]);
    await pass(1);
    expect([storedIds(), outbox.length]).toEqual([[1, 2], 0]);
  });

  test('a worker that is soon back costs nothing, and the user is not told', async () => {
    answer = died;
    add(1);
    add(2);
    await pass(1000);
    expect(told.trouble).toBe(null);
    answer = () => STORED;
    await pass(MINUTE);
    expect([storedIds(), told.lost]).toEqual([[1, 2], []]);
  });

  test.each([
    ['a full disk', () => FULL, 'unstored'],
    ['a worker that keeps dying', died, 'unanswered'],
    ['a worker that stays silent', () => new Promise(() => {}), 'unanswered'],
  ])('%s is told, and an hour of it loses nothing', async (_, failure, trouble) => {
    answer = failure;
    add(1);
    add(2);
    await pass(60 * MINUTE);
    expect([told.trouble, outbox.length]).toEqual([trouble, 2]);
    answer = () => STORED;
    await pass(MINUTE);
    expect(batches.flat().map(({ body }) => body)).toEqual(['body 1', 'body 2']);
    expect(told).toEqual({ trouble: null, lost: [] });
  });

  test('a body that can never be sent is named and marked, and its call and neighbours are kept', async () => {
    answer = ({ events }) => (events.some(({ body }) => body === 'body 2') ? died() : STORED);
    for (const id of [1, 2, 3]) add(id);
    await pass(MINUTE);
    expect(batches.flat()).toMatchObject([{ body: 'body 1' }, { id: 2, body: null, gap: 'limit' }, { body: 'body 3' }]);
    expect(told).toEqual({ trouble: null, lost: [expect.stringMatching(/^a call/)] });
  });

  test.each([
    [20, { body: 'body 1' }],
    [Number.POSITIVE_INFINITY, { body: null, gap: 'limit' }],
  ])('a worker that ends %d times under one event, and answers in between', async (endings, stored) => {
    let workerId = 0;
    answer = ({ events }) => (events[0]?.body && ++workerId <= endings ? died() : { ...STORED, workerId });
    add(1);
    await pass(10 * MINUTE);
    expect(batches.flat()).toMatchObject([stored]);
  });

  test('a key is named as new until a message that carries it is stored', async () => {
    const newKeys = [];
    answer = (message) => (newKeys.push(message.newKeys) === 1 ? FULL : STORED);
    outbox.learnKeys(['a key']);
    for (const id of [1, 2]) {
      add(id);
      await pass(MINUTE);
    }
    expect(newKeys).toEqual([['a key'], ['a key'], []]);
  });

  test('what the background refuses is named, and not sent again', async () => {
    answer = () => ({ stored: true, refused: ['a reply'] });
    add(1);
    await pass(MINUTE);
    expect([told.lost, storedIds()]).toEqual([['a reply'], [1]]);
  });

  test('once the extension is gone it says so, and stops trying', async () => {
    [runtime.id, answer] = [undefined, died];
    add(1);
    outbox.park();
    await pass(MINUTE);
    expect([told.trouble, outbox.length, runtime.sendMessage.mock.calls.length, parked]).toEqual([
      'orphaned',
      0,
      1,
      [],
    ]);
  });

  test('every batch carries the 500 keys that were used last', async () => {
    outbox.learnKeys(['', ...Array.from({ length: 500 }, (_, number) => `key ${number}`)]);
    outbox.learnKeys(['key 0', 'newest']);
    for (const id of [1, 2]) {
      add(id);
      await pass();
      const [{ keys }] = runtime.sendMessage.mock.lastCall;
      expect([keys.length, keys[0], ...keys.slice(-2)]).toEqual([500, 'key 2', 'key 0', 'newest']);
    }
  });
});

test('past 1 GB it takes no more and says so, until there is room', async () => {
  const body = new Uint8Array(8 * MEGABYTE);
  for (let id = 0; id < 130; id++) add(id, body);
  expect([outbox.length, told.trouble, told.lost.length]).toEqual([129, 'overflow', 1]);
  outbox.open();
  await pass();
  add(130);
  await pass();
  expect(storedIds().slice(-2)).toEqual([128, 130]);
});

test('a closing page parks each event once, masked, in order, and still sends them if it stays', async () => {
  outbox.learnKeys(['no known shape 12345']);
  const ids = Array.from({ length: 12 }, (_, id) => id);
  for (const id of ids) {
    add(id, 'it is no known shape 12345');
    outbox.park();
  }
  const inOrder = parked.toSorted(([a], [b]) => (a < b ? -1 : 1)).flatMap(([, { events }]) => events);
  expect(inOrder).toMatchObject(ids.map((id) => ({ id, body: 'it is [key]' })));
  expect(JSON.stringify(parked)).not.toMatch(/known shape|private/);
  outbox.open();
  await pass();
  expect(storedIds()).toEqual(ids);
});
