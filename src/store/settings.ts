import { announce } from './changes.ts';
import { database } from './database.ts';

export interface Settings {
  paused: boolean;
  /** Origins that the user asked to record too. */
  sites: string[];
  /** Role names by origin, which a site's next run starts with. */
  roleNames: Record<string, Record<string, string>>;
  siteFolder: FileSystemDirectoryHandle | null;
}

const DEFAULTS: Settings = { paused: false, sites: [], roleNames: {}, siteFolder: null };

export async function readSetting<Name extends keyof Settings>(name: Name): Promise<Settings[Name]> {
  return ((await (await database()).get('settings', name)) as Settings[Name] | undefined) ?? DEFAULTS[name];
}

export async function writeSetting<Name extends keyof Settings>(name: Name, value: Settings[Name]): Promise<void> {
  await (await database()).put('settings', value, name);
  announce(null);
}
