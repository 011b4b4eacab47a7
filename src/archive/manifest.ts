// What an archive holds besides the files of its runs and benches.
import * as v from 'valibot';
import { timeSchema } from '../formats/recording/schema.ts';
import { fileFormat } from '../formats/versioning.ts';
import { regroupingSchema } from '../store/regroup.ts';
import { validate } from '../util/decode-file.ts';

export const MANIFEST_FILE = 'crew-recorder-archive.json';
export const ARCHIVE_FORMAT = fileFormat(
  (file) => file.crewRecorderArchive,
  [
    // From version 2 a run can be a journal. The manifest itself is the same.
    (file) => ({ ...file, crewRecorderArchive: 2 }),
  ],
);

const origin = v.pipe(
  v.string(),
  v.check(
    (text) => /^https?:\/\/[^*]+$/.test(text) && URL.canParse(text) && new URL(text).origin === text,
    'an origin',
  ),
);

const PARTS = {
  /** When each run under bin/ was deleted, by its id. */
  bin: v.optional(v.record(v.string(), timeSchema), () => ({})),
  regroupings: v.optional(v.array(regroupingSchema), () => []),
  roleNames: v.optional(v.record(v.string(), v.record(v.string(), v.string())), () => ({})),
  /** By site. Each is checked as it is restored, so that a bad one costs no other. */
  checks: v.optional(v.record(v.string(), v.unknown()), () => ({})),
  /** By model, and likewise checked one by one. */
  prices: v.optional(v.record(v.string(), v.unknown()), () => ({})),
  sites: v.optional(v.array(origin), () => []),
};

export type Manifest = { [Part in keyof typeof PARTS]: v.InferOutput<(typeof PARTS)[Part]> };

export const emptyManifest = (): Manifest => ({
  bin: {},
  regroupings: [],
  roleNames: {},
  checks: {},
  prices: {},
  sites: [],
});

export const isEmptyManifest = (manifest: Manifest): boolean =>
  Object.values(manifest).every((part) => Object.keys(part).length === 0);

export const manifestToJson = (manifest: Manifest) => ({ crewRecorderArchive: ARCHIVE_FORMAT.version, ...manifest });

/** A part that is wrong is reported and left empty, so that it costs no other part. */
export function manifestFromJson(upgraded: unknown, onProblem: (error: unknown) => void): Manifest {
  const manifest = emptyManifest();
  for (const [name, schema] of Object.entries(PARTS)) {
    try {
      Object.assign(manifest, validate(v.object({ [name]: schema }), upgraded));
    } catch (error) {
      onProblem(error);
    }
  }
  return manifest;
}
