// Runs of 20 calls or any multiple, with requests as long as real ones.
import { writeRecording } from '../../src/formats/recording/write.ts';
import { conversation, pipelineRecording } from '../support/pipelines.js';
import { critic, fileOf, verdict } from '../support/runs.js';
import { sentence } from './reading-shapes.js';
import { round } from './sized-run.js';

const times = (length, make) => Array.from({ length }, (_, number) => make(number));
const paragraph = (seed, sentences) => times(sentences, (at) => sentence(seed * 64 + at)).join(' ');

const SEARCH = { name: 'search', parameters: { type: 'object', required: ['query'] } };
const prompt = (job, seed) => `You ${job}. ${paragraph(seed, 6)}`;

/** Five calls: a plan, research with two searches, of which some fail, and a report. */
function task(number) {
  const [topic, plan, notes, report] = times(4, (part) => paragraph(10 + number * 8 + part, part ? 6 : 1));
  const search = (part) => ({
    tools: [
      {
        name: 'search',
        args: { query: sentence(-number * 2 - part) },
        result: (number + part) % 4 ? paragraph(14 + number * 8 + part, 8) : '{"error":"Not found"}',
      },
    ],
  });
  return [
    ...conversation('openai-chat', { system: prompt('plan a report', 1), user: topic }, [{ text: plan }]),
    ...conversation('openai-chat', { system: prompt('research a plan', 2), user: plan, tools: [SEARCH] }, [
      search(1),
      search(2),
      { text: notes },
    ]),
    ...conversation('openai-chat', { system: prompt('write the report', 3), user: `${plan}\n\n${notes}` }, [
      { text: report },
    ]),
  ];
}

/** Each gives the text of a recording file. */
export const OPENING_SHAPES = {
  'a general pipeline': (id, calls) => writeRecording(pipelineRecording(times(calls / 5, task).flat(), { id })),
  'line-chat-maker': (id, calls) =>
    JSON.stringify(
      fileOf(times(calls / 20, (number) => [critic(verdict(5, 5)), ...round(number, false)]).flat(), {
        crewRecorder: { version: 1, id, name: id },
      }),
    ),
};
