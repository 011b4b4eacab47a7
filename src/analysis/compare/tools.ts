// How the tool schemas of two runs differ, field by field.

import type { Tool } from '../../model/provider.ts';
import type { Run } from '../../model/run.ts';
import { asObject, isObject } from '../../util/json.ts';
import type { Clocks } from '../volatile/clock.ts';
import { isSameButForIgnored } from '../volatile/values.ts';
import { mapPair, type Pair, type SetChange, setChange } from './pair.ts';

/** Paths such as `apply_script.messages[].imgDesc`. */
export type ToolChanges = SetChange & { changed: string[] };

function schemaFields(path: string, schema: unknown): [string, unknown][] {
  const { properties, items, ...own } = asObject(schema);
  const children = Object.entries(asObject(properties)).flatMap(([name, child]) =>
    schemaFields(`${path}.${name}`, child),
  );
  return [
    [path, isObject(items) ? own : { ...own, items }],
    ...children,
    ...(isObject(items) ? schemaFields(`${path}[]`, items) : []),
  ];
}

const toolsOf = ({ calls }: Run): Tool[] => [
  ...new Map(calls.flatMap(({ request }) => request.tools).map((tool) => [tool.name, tool])).values(),
];

const fieldsOf = (run: Run) =>
  new Map(
    toolsOf(run).flatMap(({ name, description, parameters }) =>
      schemaFields(name, { ...asObject(parameters), description }),
    ),
  );

export function compareTools(runs: Pair<Run>, clocks: Clocks | undefined): ToolChanges {
  const { a, b } = mapPair(runs, fieldsOf);
  const changed = [...a.keys()].filter(
    (path) => b.has(path) && !isSameButForIgnored(a.get(path), b.get(path), { clocks }),
  );
  return { ...setChange({ a: [...a.keys()], b: [...b.keys()] }), changed };
}
