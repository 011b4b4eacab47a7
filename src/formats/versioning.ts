import { asObject, type JsonObject } from '../util/json.ts';
import { UserError } from '../util/text.ts';

/** Turns a file of one version into a file of the next, version number included. It has not been validated yet. */
export type UpgradeStep = (file: JsonObject) => JsonObject;

export interface FileFormat {
  /** The version that is written. */
  version: number;
  /** A parsed file of any earlier version, in today's form. A newer one is refused. */
  upgrade(file: unknown): unknown;
}

/** The first step leads from version 1 to 2, and so on: adding a step is what raises the version. */
export function fileFormat(versionOf: (file: JsonObject) => unknown, steps: UpgradeStep[]): FileFormat {
  const version = steps.length + 1;
  return {
    version,
    upgrade(file) {
      const found = versionOf(asObject(file));
      // A version that is not a valid number is left for the format's schema to report.
      if (typeof found !== 'number' || !Number.isInteger(found) || found < 1) return file;
      if (found > version) {
        throw new UserError(
          `The file has format version ${found}, newer than the version ${version} that this release reads. Update Crew Recorder.`,
          `檔案的格式版本是 ${found}，比這一版能讀的版本 ${version} 還新。請更新 Crew Recorder。`,
        );
      }
      return steps.slice(found - 1).reduce((older, step) => step(older), asObject(file));
    },
  };
}
