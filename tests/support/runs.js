// Builders for scripted recordings.
import sharp from 'sharp';
import { GRID_SVG } from '../../src/apps/line-chat-maker/practice/story.ts';
import { recordingFromJson } from '../../src/formats/recording/read.ts';
import { readRun } from '../../src/index.ts';

export const CHAT_URL = 'https://api.openai.com/v1/chat/completions';
export const JOB_ID = `img_${'0a1b2c'.repeat(4)}`;
export const GRID = new Uint8Array(await sharp(Buffer.from(GRID_SVG)).png().toBuffer());

export const completion = (message, more = {}) =>
  JSON.stringify({
    model: 'm',
    choices: [{ message, finish_reason: 'stop' }],
    usage: { prompt_tokens: 100, completion_tokens: 10 },
    ...more,
  });

export const chat = (request, message, more = {}) => ({
  url: CHAT_URL,
  method: 'POST',
  status: 200,
  ms: 50,
  req: JSON.stringify({ model: 'm', ...request }),
  res: completion(message),
  ...more,
});

const ask = (system, ...turns) => ({
  messages: [{ role: 'system', content: system }, ...turns.map((content) => ({ role: 'user', content }))],
});

export const writer = (text, more) => chat(ask('你是資深編劇', 'topic'), { content: text }, more);
export const rewrite = (text, more) => chat(ask('你是資深編劇', 'topic', 'draft', 'again'), { content: text }, more);

export const CRITIC_PROMPT = '你是嚴格的評審\npass 條件:total>=16 且每項>=6。';
export const verdict = (arc, real, more = {}) =>
  JSON.stringify({ scores: { arc, real }, total: arc + real, pass: arc + real >= 16, feedback: 'notes', ...more });
export const critic = (text, more) => chat(ask(CRITIC_PROMPT, 'draft'), { content: text }, more);

export const texts = (length, from = 0) =>
  Array.from({ length }, (_, position) => ({ type: 'msg', side: 'right', text: `line ${from + position}` }));

/** One executor loop. Each step is `[tool, arguments, result]`; a closing text reply follows unless `closes` is false. */
export function executor(steps, { script = { messages: [] }, task = 'task', closes = true } = {}) {
  const { messages } = ask('executor', `目前腳本 JSON:\n${JSON.stringify(script)}\n\n${task}`);
  const names = ['get_script', 'apply_script', 'append_messages'];
  const tools = names.map((name) => ({ type: 'function', function: { name, parameters: {} } }));
  const calls = steps.map(([name, args, result = { ok: true }]) => {
    const message = {
      role: 'assistant',
      content: null,
      tool_calls: [{ id: '', function: { name, arguments: typeof args === 'string' ? args : JSON.stringify(args) } }],
    };
    const call = chat({ messages, tools, tool_choice: 'required' }, message);
    messages.push(message, { role: 'tool', tool_call_id: '', content: JSON.stringify(result) });
    return call;
  });
  return closes ? [...calls, chat({ messages, tools }, { content: 'done' })] : calls;
}

export const art = (
  slots,
  reply = JSON.stringify(slots.map((_, position) => ({ cell: position + 1, prompt: `prompt ${position + 1}` }))),
) =>
  chat(
    ask(
      '你是美術指導',
      `script\n\n待補圖清單:\n${slots.map((slot, position) => `格${position + 1}${slot}`).join('\n')}`,
    ),
    { content: reply },
  );

export function job({
  prompt = '一張 2×2 等分網格圖',
  picture = GRID,
  id = JOB_ID,
  base = 'https://pictures.example.org',
} = {}) {
  const url = `https://studio.example.ddns.net/generated/${id}.png`;
  return [
    {
      url: `${base}/v1/images/jobs`,
      method: 'POST',
      status: 202,
      ms: 7,
      req: JSON.stringify({ prompt }),
      res: JSON.stringify({ id }),
    },
    {
      url: `${base}/v1/images/jobs/${id}`,
      method: 'GET',
      status: 200,
      ms: 3,
      res: JSON.stringify({ id, status: 'succeeded', images: [{ url }] }),
    },
    { url, method: 'GET', status: 200, ms: 9, res: '', resBase64: Buffer.from(picture).toString('base64') },
  ];
}

export const fileOf = (rec, more = {}) => ({
  topic: 'topic',
  rec,
  logs: [],
  screenplay: 'screenplay',
  shot: null,
  ...more,
});
export const recordingOf = (rec, more) => recordingFromJson(fileOf(rec, more));
export const runAs = (profile, rec, more) => readRun({ ...recordingOf(rec, more), appId: profile });
export const runOf = (rec, more) => readRun(recordingOf(rec, more));

export const EMBED =
  '<div class="lcm-embed"><div class="phone"><div class="screen"><div class="line-chat"><div>晚安</div></div></div></div></div>\n<style>.phone{color:red}</style>';

/** All five roles, with nothing wrong. */
export const fullRun = (added = {}) =>
  fileOf(
    [
      writer('first'),
      critic(verdict(5, 5)),
      rewrite('晚安 second'),
      critic(verdict(9, 9)),
      ...executor([
        [
          'apply_script',
          {
            people: [{ id: 'p1', name: 'Left' }],
            messages: [...texts(2), { type: 'msg', kind: 'image', side: 'right', imgDesc: 'a cat' }],
          },
        ],
      ]),
      art(['(照片):a cat', '(貼圖):a face']),
      ...job(),
    ],
    { crewRecorder: { version: 1, id: 'full', name: 'full', embed: EMBED, ...added } },
  );
