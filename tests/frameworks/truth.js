// Works out what is true of a recording, from its story and from the requests that the provider got.
import { holds, replyId } from './provider.js';

const letters = (text) => text.toLowerCase().replace(/[^a-z]/g, '');

/** The text that a step gives to other agents. */
const handed = (step) => step.hands ?? step.text;

/** A text that a shared history also brings to an agent, for the first time, may be drawn or not. */
function edgesOf(steps, requests) {
  return steps.flatMap((step, to) =>
    steps.slice(0, to).flatMap((earlier, from) => {
      const reaches = (at) => handed(earlier) !== undefined && holds(requests[at], handed(earlier));
      const kind = step.from?.[from];
      if (kind === 'text' && !reaches(to)) throw new Error(`The text of step ${from} did not reach step ${to}.`);
      const first = steps.findIndex(({ agent }, at) => at > from && agent === step.agent && reaches(at));
      if (kind) return { from, to, kind };
      return earlier.agent !== step.agent && first === to ? { from, to, kind: 'optional' } : [];
    }),
  );
}

/** Every number is a call's index in the recording. `calls` is the recording's `rec`. */
export function truthOf({ steps, findings = [], nested, retrieved, isUnnamed }, requests, calls) {
  if (requests.length < steps.length)
    throw new Error(`Only ${requests.length} of ${steps.length} steps were asked for.`);
  const callOf = (step) => calls.findIndex(({ res }) => res.includes(replyId(step)));
  const agents = {};
  for (const [at, { agent }] of steps.entries()) agents[agent] = [...(agents[agent] ?? []), callOf(at)];
  const failedTools = steps.flatMap(({ throws, tool }, at) => (throws ? { call: callOf(at), tool: tool[0] } : []));
  const embeddings = calls.flatMap(({ url }, at) => (url.endsWith('/embeddings') ? at : []));
  if (retrieved?.passages.some((passage) => !holds(requests[0], passage))) throw new Error('A passage did not arrive.');
  return {
    agents,
    // An agent's name may be only in the code, where no reader of the traffic can find it.
    namesInTraffic: Object.keys(agents).filter(
      (name) => !isUnnamed && letters(requests.join()).includes(letters(name)),
    ),
    edges: edgesOf(steps, requests).map(({ from, to, kind }) => ({ from: callOf(from), to: callOf(to), kind })),
    findings: [...findings, ...(failedTools.length > 0 ? ['tool-failed'] : [])],
    ...(failedTools.length > 0 && { failedTools }),
    ...(nested && { nested }),
    ...(retrieved && { embeddings, retrieval: { ...retrieved, queryCall: embeddings.at(-1), call: callOf(0) } }),
  };
}
