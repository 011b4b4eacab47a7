// PydanticAI.

import type { Framework } from './framework.ts';

export const pydanticAi: Framework = {
  answerOf: (tool) => (/^final_result(_|$)/.test(tool.name) ? tool.arguments : null),
  toolErrors: [/\n\nFix the errors and try again\.$/],
};
