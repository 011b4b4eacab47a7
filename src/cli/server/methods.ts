// The server's answer to each method of the viewer's API. To add one, give it a schema in viewer-api.ts and an entry here.
import * as v from 'valibot';
import { parsePrices } from '../../analysis/cost/prices-file.ts';
import { readChecksFile } from '../../apps/read-checks.ts';
import type { Method, ReplyTo, RequestOf } from '../../formats/viewer-api.ts';
import { keyMask } from '../../masking/key-mask.ts';
import type { Checks } from '../../model/checks.ts';
import type { OwnPrices } from '../../model/own-prices.ts';
import type { ApiRequest } from '../../model/provider.ts';
import { whyNotAnAddress } from '../../providers/writing/address.ts';
import { readJsonFile, validate } from '../../util/decode-file.ts';
import { asObject, asString } from '../../util/json.ts';
import { UserError } from '../../util/text.ts';
import { ROLE_NAMES_FILE, runEditsFile, type SidecarFile } from '../sidecar.ts';
import type { Catalog, ServedRun } from './catalog.ts';
import type { Forks } from './forks.ts';
import { addNote, deleteNote, editNote, moveNote, notesOf } from './notes.ts';
import { findProjectFolder } from './project-folder.ts';

/** `signal` is aborted when the viewer stops waiting. */
export type Methods = {
  [Name in Method]: (request: RequestOf<Name>, signal: AbortSignal) => ReplyTo<Name> | Promise<ReplyTo<Name>>;
};

export const CHECKS_FILE: SidecarFile<Checks> = { name: 'checks.json', parse: readChecksFile, empty: {} };
export const PRICES_FILE: SidecarFile<OwnPrices> = { name: 'prices.json', parse: parsePrices, empty: {} };

const BENCH_NAME = /^bench-([\w-]+)\.json$/;

const benchFile = (id: string): SidecarFile<{ id: string } | null> => ({
  name: `bench-${id}.json`,
  parse: (content) => validate(v.looseObject({ id: v.literal(id) }), readJsonFile(content)),
  empty: null,
});

export function methodsOf(
  catalog: Catalog,
  isRecording: () => boolean,
  forks: Forks,
  announce: (runId: null) => void,
): Methods {
  async function runOf(id: string): Promise<ServedRun> {
    const run = await catalog.find(id);
    if (!run) throw new UserError('The file of this run is gone.', '這次跑程的檔案已經不在了。');
    return run;
  }

  function saving<Result>(write: () => Result): Result {
    const result = write();
    catalog.noticeSidecarChanges();
    return result;
  }

  async function changeRun<Result>(id: string, write: (run: ServedRun) => Result): Promise<Result> {
    const run = await runOf(id);
    return saving(() => write(run));
  }

  const benches = () =>
    [...catalog.sidecars.values()].flatMap((sidecar) =>
      sidecar.names().flatMap((name) => {
        const id = BENCH_NAME.exec(name)?.[1];
        return id ? { id, sidecar, file: benchFile(id) } : [];
      }),
    );
  const findBench = (id: string) => benches().find((bench) => bench.id === id);

  /** A try is saved beside the run that it is of. */
  async function homeOf(bench: object) {
    const runId = asString(asObject(asObject(asObject(bench).rerun).source).runId);
    return (runId && (await catalog.find(runId))?.sidecar) || catalog.mainSidecar;
  }

  return {
    status: () => ({ isRecording: isRecording(), folders: [...catalog.sidecars.keys()], problems: catalog.problems }),
    list: ({ limit }) => catalog.list(limit),
    async row({ id }) {
      const run = await catalog.find(id);
      return run ? catalog.rowOf(run) : null;
    },
    async load({ id, version, offset }) {
      const loaded = await catalog.load(id, version, offset);
      return loaded ? Buffer.concat([Buffer.from(`${JSON.stringify(loaded[0])}\n`), loaded[1]]) : null;
    },
    save: ({ id, name, pictureBase64 }) =>
      changeRun(id, ({ sidecar, outline }) =>
        sidecar.update(runEditsFile(outline.id), (edits) => ({
          ...edits,
          ...(name !== undefined && { name: keyMask().text(name) }),
          ...(pictureBase64 && { pictureBase64 }),
        })),
      ),
    nameRole: ({ id, nameKey, name }) =>
      changeRun(id, ({ sidecar }) => sidecar.update(ROLE_NAMES_FILE, (names) => ({ ...names, [nameKey]: name }))),
    projectFolder: async ({ id, file }) => findProjectFolder(file, (await runOf(id)).folder),
    cacheSummary: ({ id, summary }) => catalog.cacheSummary(id, summary),

    notes: async ({ id }) => notesOf(await runOf(id)),
    addNote: ({ id, content }) => changeRun(id, (run) => addNote(run, content)),
    editNote: ({ id, noteId, content, seenAt }) => changeRun(id, (run) => editNote(run, noteId, content, seenAt)),
    deleteNote: ({ id, noteId }) => changeRun(id, (run) => deleteNote(run, noteId)),
    moveNote: ({ id, noteId, by }) => changeRun(id, (run) => moveNote(run, noteId, by)),

    async checks({ id }) {
      const run = await catalog.find(id);
      return { checks: run?.sidecar.read(CHECKS_FILE) ?? {}, folder: run?.folder ?? '' };
    },
    saveChecks: ({ id, checks }) => changeRun(id, ({ sidecar }) => sidecar.update(CHECKS_FILE, () => checks)),
    prices: () => catalog.mainSidecar.read(PRICES_FILE),
    savePrices: ({ prices }) => saving(() => catalog.mainSidecar.update(PRICES_FILE, () => prices)),

    benches: () => benches().flatMap(({ sidecar, file }) => sidecar.read(file) ?? []),
    bench({ id }) {
      const found = findBench(id);
      return found?.sidecar.read(found.file) ?? null;
    },
    async saveBench({ bench, mustExist }) {
      const stored = findBench(bench.id);
      if (mustExist && !stored) throw new UserError('The bench was deleted.', '評測已被刪除。');
      const sidecar = stored?.sidecar ?? (await homeOf(bench));
      saving(() => sidecar.update(benchFile(bench.id), () => bench));
    },
    deleteBench: ({ id }) => saving(() => findBench(id)?.sidecar.update(benchFile(id), () => null)),

    forks: () => forks.status,
    async startFork(request) {
      const { file } = await runOf(request.id);
      if (!file) throw new UserError('This run is not saved yet.', '這次跑程還沒有存檔。');
      await forks.start({ catalog, parentFile: file.path, ownPrices: catalog.mainSidecar.read(PRICES_FILE) }, request);
      announce(null);
    },
    stopFork: () => forks.stop(),

    // Only a key that was typed is sent. One in this process's environment is never lent to the page.
    async send({ baseUrl, key, request, timeoutMs }, signal) {
      const problem = whyNotAnAddress(baseUrl);
      if (problem) throw new UserError(problem.en, problem.zh);
      const { connectTo } = await import('../experiments/connection.ts');
      return connectTo(baseUrl, key)(request as unknown as ApiRequest, { timeoutMs, signal });
    },
  };
}
