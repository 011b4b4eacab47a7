// The ReAct text format, which CrewAI, LangChain and LlamaIndex use with a model that has no tool calls.

import type { Framework } from './framework.ts';

export const react: Framework = {
  fieldsOf(reply) {
    const marker = /Final Answer:|^Answer:/m.exec(reply);
    return marker ? [reply.slice(marker.index + marker[0].length).replace(/\n```\s*$/, '')] : [];
  },
  textToolCalls(reply) {
    const [, name, input] =
      /^Action: *(.+)\n+Action Input: *([\s\S]*?)(?=\nObservation|\n```|$(?![\s\S]))/m.exec(reply) ?? [];
    return name && input ? [{ id: '', name: name.trim(), arguments: input.trim() }] : [];
  },
};
