// Scores the roles, names and hand-offs that we read against a folder's truth.json.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { inspect, readRun, readRunFile } from '../../src/index.ts';

const letters = (text) => text.toLowerCase().replace(/[^\p{L}\d]/gu, '');
/** A label such as "{topic} Researcher" is a template. */
const fixedLetters = (name) => letters(name.replace(/\{\w+\}/g, ''));
const pairOf = ({ from, to }) => `${from}>${to}`;

export const runOfFile = (file) => readRun(readRunFile(readFileSync(file), path.basename(file)).recording);

export const truthIn = (folder) => JSON.parse(readFileSync(path.join(folder, 'truth.json'), 'utf8'));

/** All the text that went to a model or came from one. */
const trafficOf = (run) =>
  letters(
    JSON.stringify(
      run.calls.map(({ request, reply }) => [request.messages, request.tools, reply.text, reply.toolCalls]),
    ),
  );

/** `wrong` lists the cases, so that a failing test says which. */
export function scoreRun(run, { agents, edges, namesInTraffic }) {
  const { calls, handoffs } = inspect(run);
  const callAt = (index) => calls.find((call) => call.index === index);
  const labelled = new Set(Object.values(agents).flat());
  const callsOfRole = (role) =>
    calls.filter((call) => call.role === role && labelled.has(call.index)).map(({ index }) => index);
  const traffic = trafficOf(run);
  const names = Object.entries(agents)
    .map(([name, [first]]) => ({ name, shown: callAt(first).roleName }))
    .filter(({ name }) => namesInTraffic?.includes(name) ?? traffic.includes(fixedLetters(name)));
  const [needed, found] = [
    edges.filter(({ kind }) => kind !== 'optional'),
    new Map(handoffs.map((one) => [pairOf(one), one])),
  ];
  const isFound = (edge) => found.get(pairOf(edge))?.kind === (edge.kind === 'transfer' ? 'transfer' : 'text');
  return {
    counts: { names: names.length, needed: needed.length, drawn: handoffs.length },
    wrong: {
      roles: Object.keys(agents).filter((name) => `${callsOfRole(callAt(agents[name][0]).role)}` !== `${agents[name]}`),
      names: names
        .filter(({ name, shown }) => fixedLetters(name) !== fixedLetters(shown))
        .map(({ name, shown }) => `${name} as ${shown}`),
      missed: needed.filter((edge) => !isFound(edge)).map(pairOf),
      false: [...found.keys()].filter((pair) => !edges.some((edge) => pairOf(edge) === pair)),
    },
  };
}

/** Each rate as `[count, of]`. */
export function ratesOf(scores) {
  const total = (count) => scores.reduce((sum, score) => sum + count(score), 0);
  const right = (wrong, of) => [
    total(({ counts }) => counts[of]) - total((score) => score.wrong[wrong].length),
    total(({ counts }) => counts[of]),
  ];
  return {
    runsWithRightRoles: [total(({ wrong }) => Number(wrong.roles.length === 0)), scores.length],
    handoffsFound: right('missed', 'needed'),
    handoffsFalse: [total(({ wrong }) => wrong.false.length), total(({ counts }) => counts.drawn)],
    namesShown: right('names', 'names'),
  };
}
