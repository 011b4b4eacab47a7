// Scripted runs of a two-role pipeline, a day apart. Its worker's tool fails unless told otherwise.
import { recordingToJson } from '../../src/formats/recording/write.ts';
import { conversation, DINNER_PROMPTS, pipelineRecording } from './pipelines.js';

export const pantryTool = (properties) => ({
  name: 'pantry',
  description: 'Looks in the pantry.',
  parameters: { type: 'object', properties },
});
export const MENDED = { tool: pantryTool({ item: { type: 'string' }, shelf: { type: 'number' } }), fails: false };

export function dinner(day, options = {}) {
  const { planner = DINNER_PROMPTS.planner, worker = DINNER_PROMPTS.worker, user = 'Soup for four', usage } = options;
  const { tool = pantryTool({ item: { type: 'string' } }), fails = true } = options;
  const result = fails ? { error: 'Which shelf?' } : { count: 3 };
  const exchanges = [
    ...conversation('openai-chat', { system: planner, user }, [{ text: 'Boil it.', ...(usage === null && { usage }) }]),
    ...(worker
      ? conversation('openai-chat', { system: worker, user: 'Boil it.', tools: [tool] }, [
          { tools: [{ name: 'pantry', args: { item: 'leek' }, result }] },
          { text: 'Leek soup.' },
        ])
      : []),
  ];
  return pipelineRecording(
    exchanges.map((exchange, index) => ({ ...exchange, at: Date.UTC(2025, 0, day) + index * 500 })),
    { id: `day-${day}` },
  );
}

/** Five runs with the fault, then five with a mended schema, named so that the newest comes first. */
export const dinnerFiles = () =>
  Object.fromEntries(
    [10, 9, 8, 7, 6, 5, 4, 3, 2, 1].map((day) => [
      `day-${day}.json`,
      JSON.stringify(recordingToJson(dinner(day, day > 5 ? MENDED : {}))),
    ]),
  );
