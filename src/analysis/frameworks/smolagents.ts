// Hugging Face's smolagents.

import { between, type Framework, stringArgument } from './framework.ts';

/** A code agent calls a team member, and gives its answer, in Python. */
const TASK_IN_CODE = /\b(\w+)\(\s*task\s*=\s*f?("""|'''|"|')(.{1,20000}?)\2/gs;
const ANSWER_IN_CODE = /\bfinal_answer\(\s*(?:answer\s*=\s*)?("""|'''|"|')(.+?)\1\s*\)/s;

export const smolagents: Framework = {
  agentOf({ user }) {
    const name = between(user.slice(0, 200), "You're a helpful agent named '", "'");
    return name ? { name } : null;
  },
  kindOf(system) {
    const means = /^You are an expert assistant who can solve any task using (code|tool)/.exec(system)?.[1];
    return means ? (means === 'code' ? 'CodeAgent' : 'ToolCallingAgent') : null;
  },
  repliesIn(message) {
    const [, ...parts] = message.split(/Here is the final answer from your managed agent '(\w+)':\n/);
    return parts.flatMap((author, at) => (at % 2 === 0 ? { author, text: parts[at + 1] ?? '' } : []));
  },
  // A step that failed leaves no reply in the history, so its error joins the message before it.
  messageBefore(message) {
    const error = message.includes("Now let's retry: take care") ? message.lastIndexOf('\nError:\n') : -1;
    return error > 0 ? message.slice(0, error) : null;
  },
  fieldsOf: (reply) => ANSWER_IN_CODE.exec(reply)?.slice(2) ?? [],
  answerOf: (tool) => (tool.name === 'final_answer' ? (stringArgument(tool, 'answer') ?? tool.arguments) : null),
  textToolCalls: (reply) =>
    [...reply.matchAll(TASK_IN_CODE)].map(([, name = '', , task]) => ({
      id: '',
      name,
      arguments: JSON.stringify({ task }),
    })),
  // Messages in a row are joined into one, so only an error at its end is new.
  toolErrors: [/^(?:.*\n)?Error:\n(?<reason>.*)\nNow let's retry: take care not to repeat previous errors![^\n]*$/s],
};
