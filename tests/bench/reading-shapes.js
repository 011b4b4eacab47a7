// Runs of any number of calls. No request grows with the run, so ten times the calls is ten times the bytes.
import { conversation, interleaved, pipelineRecording } from '../support/pipelines.js';
import { art, critic, executor, job, recordingOf, texts, verdict, writer } from '../support/runs.js';

const times = (length, make) => Array.from({ length }, (_, number) => make(number));

const SYLLABLES = 'ba de fi go hu ja ke li mo nu pa re si to vu wa'.split(' ');
const word = (number) => [...number.toString(16)].map((digit) => SYLLABLES[Number.parseInt(digit, 16)]).join('');
const scrambled = (number) => Math.imul(number ^ (number >>> 7), 0x9e3779b1) >>> 12;
export const sentence = (seed, words = 12) => `${times(words, (at) => word(scrambled(seed * 31 + at))).join(' ')}.`;

const SCREENPLAY = (lines) =>
  `\n以下是使用者定稿的劇本:\n${lines.map(({ text }) => `我:${text}`).join('\n')}\n\n(劇本結束)`;

/** Each request shows only the first step, as a tool that trims the history would record it. */
function longLoop(calls) {
  const task = SCREENPLAY(texts(8));
  const [first, { req }] = executor([['apply_script', { messages: texts(1) }]], { task });
  const step = (number) => (number % 4 ? ['append_messages', { messages: texts(4, number * 4) }] : ['get_script', {}]);
  return recordingOf([first, ...times(calls - 1, (number) => ({ ...executor([step(number)])[0], req }))]);
}

function shortLoop(number) {
  const lines = texts(4, number * 4);
  const steps = [
    ['apply_script', { messages: lines.slice(0, 2) }],
    ['append_messages', { messages: [lines[2], { type: 'msg', text: '' }] }, { dropped: 1 }],
    ['get_script', {}, { messages: lines.slice(0, 3) }],
  ];
  return executor(steps, { task: SCREENPLAY(lines) });
}

const PIXEL = Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex');

function wholeCrew(number) {
  const lines = texts(3, number * 3);
  const picture = { type: 'msg', kind: 'image', side: 'right', time: `${number}` };
  return [
    writer(lines.map(({ text }) => `我:${text}`).join('\n')),
    critic(verdict(9, 9)),
    ...executor(
      [
        ['apply_script', { messages: lines }],
        ['append_messages', { messages: [picture] }],
        ['get_script', {}],
      ],
      {
        task: SCREENPLAY(lines),
      },
    ),
    art(['(照片):a cat']),
    ...job({ picture: PIXEL, id: `job-number-${number}` }),
  ];
}

const ask = (system, user, text) => conversation('openai-chat', { system, user }, [{ text }]);

const JOBS = ['You plan a meal.', 'You list what to buy for a plan.', 'You price a list.', 'You write the menu card.'];

const handOff = (number) => ask(JOBS[number % 4], `Go on from this:\n${sentence(number)}`, sentence(number + 1));

const LOOK_UP = { name: 'look_up', parameters: { type: 'object', required: ['word'] } };

function faultyLoop(number) {
  const failing = { tools: [{ name: 'look_up', args: { word: word(number) }, result: '{"error":"Not found"}' }] };
  return conversation('openai-chat', { system: 'You look words up.', user: sentence(number), tools: [LOOK_UP] }, [
    failing,
    failing,
    failing,
    { tools: [{ name: 'guess', result: 'No such tool' }, { name: 'look_up' }] },
    { text: sentence(-number - 1) },
  ]);
}

const ownRole = (number) => ask(sentence(number, 20), 'Begin.', sentence(-number - 1));

const chained = (calls) =>
  conversation(
    'openai-responses',
    { system: 'You chat.', user: 'Hello.', chained: true },
    times(calls, (number) => ({ text: sentence(number), user: sentence(-number - 1), replyId: `reply_${number}` })),
  );

const SAME = sentence(1, 20);
const echo = (number) => ask(JOBS[number % 2], number % 2 ? `Go on from this:\n${SAME}` : 'Begin.', SAME);

export const SHAPES = {
  'One executor loop, with a growing chat': longLoop,
  'Executor loops of 4 steps, each losing a line': (calls) => recordingOf(times(calls / 4, shortLoop).flat()),
  'The whole crew, with pictures, again and again': (calls) => recordingOf(times(calls / 10, wholeCrew).flat()),
  'A chain of hand-offs between 4 roles': (calls) => pipelineRecording(times(calls, handOff).flat()),
  'Interleaved tool loops, full of faults': (calls) => pipelineRecording(interleaved(...times(calls / 5, faultyLoop))),
  'A role for every call': (calls) => pipelineRecording(times(calls, ownRole).flat()),
  'One thread that the provider keeps': (calls) => pipelineRecording(chained(calls)),
  'Identical replies, handed on': (calls) => pipelineRecording(times(calls, echo).flat()),
};
