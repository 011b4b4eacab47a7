// The source of the served viewer: files on disk, behind the command line's server.
import { toBase64 } from '../../../src/util/bytes.ts';
import type { JsonObject } from '../../../src/util/json.ts';
import { say } from '../../../src/util/text.ts';
import type { Notes, RunSource } from '../source.ts';
import type { Ask } from './client.ts';

interface Parts extends Pick<RunSource, 'subscribe' | 'search'> {
  /** Marks a change as this page's own, so that even a large run shows it at once. */
  announceOwn(runId: string): void;
}

const notesOn = (ask: Ask, change: Ask): Notes => ({
  add: (id, content) => change('addNote', { id, content }),
  edit: (id, noteId, content, seenAt) => change('editNote', { id, noteId, content, seenAt }),
  async delete(id, noteId) {
    const before = await change('deleteNote', { id, noteId });
    return async () => before.text && change('editNote', { id, noteId, content: before, seenAt: before.changedAt });
  },
  move: async (id, noteId, by) => void (await change('moveNote', { id, noteId, by })),
  count: async (id) => (await ask('notes', { id })).filter(({ text }) => text !== '').length,
});

export function serverSource(ask: Ask, { subscribe, announceOwn, search }: Parts): RunSource {
  const change: Ask = (method, request) =>
    ask(method, request).finally(() => 'id' in request && announceOwn(String(request.id)));
  let loader: Promise<RunSource['load']> | undefined;
  return {
    list: (limit) => ask('list', Number.isFinite(limit) ? { limit } : {}),
    row: async (id) => (await ask('row', { id })) ?? undefined,
    async load(id) {
      loader ??= import('./run-loader.ts').then(({ runLoader }) => runLoader(ask));
      return (await loader)(id);
    },
    subscribe,
    restPerLoad: 1,
    async save(id, { name, picture }) {
      await change('save', { id, name, pictureBase64: picture ? toBase64(picture) : undefined });
    },
    nameRole: async ({ id }, nameKey, name) => void (await change('nameRole', { id, nameKey, name })),
    notes: notesOn(ask, change),
    checks: {
      async of(id) {
        const { checks, folder } = await ask('checks', { id });
        const appliesTo = say(`They apply to every run in ${folder}.`, `適用於 ${folder} 裡的每一次跑程。`);
        return { checks, scope: folder, appliesTo };
      },
      save: async (id, checks) => void (await ask('saveChecks', { id, checks: checks as JsonObject })),
    },
    prices: {
      load: () => ask('prices', {}),
      save: async (prices) => void (await ask('savePrices', { prices: prices as JsonObject })),
    },
    benches: {
      list: () => ask('benches', {}),
      get: async (id) => (await ask('bench', { id })) ?? undefined,
      put: async (bench) => void (await ask('saveBench', { bench: { ...bench }, mustExist: false })),
      update: async (bench) => void (await ask('saveBench', { bench: { ...bench }, mustExist: true })),
      delete: async (id) => void (await ask('deleteBench', { id })),
    },
    search,
  };
}
