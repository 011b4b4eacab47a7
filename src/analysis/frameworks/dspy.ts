// DSPy.

import { between, type Framework } from './framework.ts';

const FIELD_HEADER = /\[\[ ## \w+ ## \]\]/;

export const dspy: Framework = {
  // A module has no name in the traffic, so it goes by its signature, as DSPy itself prints it.
  agentOf({ system }) {
    const inputs = between(system, 'Your input fields are:', 'Your output fields are:');
    const outputs = between(system, 'Your output fields are:', 'All interactions will be structured');
    if (inputs === null || outputs === null) return null;
    const fieldsIn = (list: string) => [...list.matchAll(/^\d+\. `(\w+)`/gm)].map(([, field]) => field).join(', ');
    return { name: `${fieldsIn(inputs)} → ${fieldsIn(outputs)}` };
  },
  fieldsOf: (reply) => reply.split(FIELD_HEADER).slice(1),
  formatExample: /^\[\[ ## (\w+) ## \]\]\n\{\1\}|"(\w+)": "\{\2\}/gm,
};
