// Builds a link that opens a line of the user's code. A recording holds only a relative path, so the folder comes from
// the viewer's server, or from the user, and is kept in this browser alone.

import { signal } from '@preact/signals';
import type { CallSite } from '../../src/model/recording.ts';
import { asObject, asString, parseJson } from '../../src/util/json.ts';
import { withStorage } from '../shared/language.ts';

const STORAGE_KEY = 'editor';

const byScheme = (scheme: string) => (path: string, line: number) =>
  `${scheme}://file${path.startsWith('/') ? '' : '/'}${path}:${line}`;
const jetBrains = (scheme: string) => (path: string, line: number) => `${scheme}://open?file=${path}&line=${line}`;

export const EDITORS = new Map([
  ['VS Code', byScheme('vscode')],
  ['Cursor', byScheme('cursor')],
  ['Zed', byScheme('zed')],
  ['PyCharm', jetBrains('pycharm')],
  ['WebStorm', jetBrains('webstorm')],
]);

export interface EditorSettings {
  editor: string;
  /** The project's folder for each recorded site. Runs of a command are under the empty key. */
  folders: Record<string, unknown>;
}

const stored = asObject(parseJson(withStorage((storage) => storage.getItem(STORAGE_KEY)) ?? ''));

export const editorSettings = signal<EditorSettings>({
  editor: EDITORS.has(asString(stored.editor)) ? asString(stored.editor) : 'VS Code',
  folders: asObject(stored.folders),
});

export function saveEditorSettings(settings: EditorSettings): void {
  editorSettings.value = settings;
  withStorage((storage) => storage.setItem(STORAGE_KEY, JSON.stringify(settings)));
}

export const isAbsoluteFolder = (folder: string): boolean => /^(\/|[A-Za-z]:[\\/])/.test(folder);

export function editorHref(editor: string, folder: string, { file, line }: CallSite): string | undefined {
  const parts = [...folder.replace(/[\\/]+$/, '').split(/[\\/]/), ...file.split('/')];
  // A drive's colon stays as it is. Everything else is escaped, since a file's name comes from the recording.
  const escaped = parts.map((part, at) => (at === 0 ? part : encodeURIComponent(part.replace(/\p{Surrogate}/gu, ''))));
  return isAbsoluteFolder(folder) ? EDITORS.get(editor)?.(escaped.join('/'), line) : undefined;
}
