// The flags with which `rerun` and `fork` change a request.
import { type Command, InvalidArgumentError } from 'commander';
import { promptFromFile } from '../../experiments/bench.ts';
import type { ApiRequest } from '../../model/provider.ts';
import { partsOf, type RequestChanges, readRequest, withParts } from '../../providers/writing/request.ts';
import { readJsonFile, readTextFile } from '../../util/decode-file.ts';
import { isObject, type JsonObject, sameJson } from '../../util/json.ts';
import { readInput } from '../files.ts';

export interface RequestFlags {
  system?: string;
  tools?: string;
  settings?: string;
  model?: string;
}

export const withRequestFlags = (command: Command): Command =>
  command
    .option('--system <file>', 'another system prompt')
    .option('--tools <file>', "all the tools, as JSON: in any API's form, or as {name, description, parameters}")
    .option('--settings <file>', "JSON keys to set in the request, by the API's own names; null removes one")
    .option('--model <name>', 'another model');

export function callNumber(value: string): number {
  if (/^\d+$/.test(value)) return Number(value);
  throw new InvalidArgumentError("It must be a call's number, from 0, as inspect prints it.");
}

function systemFrom(request: ApiRequest, content: string): RequestChanges {
  const { text } = promptFromFile('', content);
  // Editors change line endings and add a final line break, so neither counts as a change.
  const isSame = text.trimEnd() === readRequest(request).system.replace(/\r\n?/g, '\n').trimEnd();
  return isSame ? {} : { system: text };
}

function settingsFrom(request: ApiRequest, given: unknown): JsonObject {
  if (!isObject(given)) throw new Error('It should be a JSON object, such as {"temperature": 0}.');
  const all = Object.entries({ ...partsOf(request).settings, ...given });
  return Object.fromEntries(all.filter(([key]) => given[key] !== null));
}

export async function changesFrom(flags: RequestFlags, recorded: ApiRequest): Promise<RequestChanges> {
  // Each change is applied as it is read, so that an error can name its file.
  const read = (file: string | undefined, parse: (content: Uint8Array<ArrayBuffer>) => RequestChanges) =>
    file
      ? readInput(file, (content) => {
          const changes = parse(content);
          withParts(recorded, changes);
          return changes;
        })
      : {};
  return {
    model: flags.model,
    ...(await read(flags.settings, (content) => ({ settings: settingsFrom(recorded, readJsonFile(content)) }))),
    ...(await read(flags.system, (content) => systemFrom(recorded, readTextFile(content)))),
    ...(await read(flags.tools, (content) => ({ tools: readJsonFile(content) }))),
  };
}

/** `--tools` replaces the whole list, so the user is told of any tool that the file leaves out. */
function toolChanges(recorded: ApiRequest, changed: ApiRequest): string {
  const [before, after] = [readRequest(recorded).tools, readRequest(changed).tools];
  const lines = [
    ...after.flatMap((tool) => {
      const old = before.find(({ name }) => name === tool.name);
      return sameJson(old, tool) ? [] : `${tool.name} ${old ? 'changed' : 'added'}`;
    }),
    ...before.filter((tool) => !after.some(({ name }) => name === tool.name)).map(({ name }) => `${name} removed`),
  ];
  return lines.length > 0 ? `the tools (${lines.join(', ')})` : 'the tools';
}

/** The parts that differ, in words. */
export function describeChanges(recorded: ApiRequest, changed: ApiRequest): string[] {
  const [before, after] = [partsOf(recorded), partsOf(changed)];
  return [
    before.system !== after.system && 'the system prompt',
    !sameJson(before.tools, after.tools) && toolChanges(recorded, changed),
    before.model !== after.model && `the model (${before.model} to ${after.model})`,
    !sameJson(before.settings, after.settings) && 'the settings',
  ].filter((change) => change !== false);
}
