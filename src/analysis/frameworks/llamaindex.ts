// LlamaIndex.

import { type Framework, stringArgument } from './framework.ts';

const CONTEXT_OPENING =
  /(?:Context information (?:from multiple sources )?is below|context information below to assist the user)\.\n-{20,}\n/;
const REACT_OPENING = 'You are designed to help with a variety of tasks, from answering questions';

export const llamaindex: Framework = {
  kindOf: (system) => (system.trimStart().startsWith(REACT_OPENING) ? 'ReActAgent' : null),
  transferTarget: (tool) => (tool.name === 'handoff' ? stringArgument(tool, 'to_agent') : null),
  contextIn(message) {
    const [context, rest = ''] = message.split(CONTEXT_OPENING, 2)[1]?.split(/\n-{20,}\n/, 2) ?? [];
    if (context === undefined) return null;
    // Passages are joined by an empty line, and each may open with lines of metadata that end with one too.
    const passages = context.split(/(?<!^\w+: .*)\n\n/m);
    return { query: /^Query: (.*)/m.exec(rest)?.[1] ?? '', passages };
  },
  // In an agent workflow, a tool that throws gives only its exception's message. The Python hook reports that one.
  toolErrors: [
    /^(?:Observation:\s*)?Encountered error: /,
    /^Tool \S+ not found\. Please select a tool that is available\./,
  ],
};
