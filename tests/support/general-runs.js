// Small recordings of a pipeline that belongs to no app.
import { GRID } from './runs.js';

const USAGE = { prompt_tokens: 100, completion_tokens: 20 };
const PICTURE = `data:image/png;base64,${Buffer.from(GRID).toString('base64')}`;
const system = (content) => ({ role: 'system', content });
const user = (content) => ({ role: 'user', content });
const exchange = (url, req, res) => ({
  method: 'POST',
  url,
  status: 200,
  ms: 10,
  req: JSON.stringify(req),
  res: JSON.stringify(res),
});
const chat = (messages, replies, usage) =>
  exchange(
    'https://models.test/v1/chat/completions',
    { model: 'm', messages },
    { choices: replies.map((message, index) => ({ index, message, finish_reason: 'stop' })), usage },
  );
const fileOf = (id, rec) => JSON.stringify({ topic: id, rec, logs: [], crewRecorder: { version: 1, id, name: id } });

function toolLoop() {
  const opening = [system('Look up the weather.'), user('Two cities')];
  const lookUp = (id) => ({ id, type: 'function', function: { name: 'weather', arguments: `{"city":"${id}"}` } });
  const asks = { role: 'assistant', content: '', tool_calls: [lookUp('Oslo'), lookUp('Lima')] };
  const answer = (id, content) => ({ role: 'tool', tool_call_id: id, content });
  const answered = [...opening, asks, answer('Lima', 'fog'), answer('Oslo', 'snow')];
  const summary = { role: 'assistant', content: 'Snow and fog.' };
  return [
    chat(opening, [asks], USAGE),
    chat([system('Write a slogan.'), user('Travel')], [{ content: 'Go far.' }]),
    chat(answered, [summary], USAGE),
    chat([...answered, summary, user('Thanks')], [{ content: 'Welcome.' }], USAGE),
  ];
}

const oddCalls = (address) => [
  chat(
    [user([PICTURE, address].map((url) => ({ type: 'image_url', image_url: { url } })))],
    [{ content: 'A grid.', reasoning: 'Squares.' }, { refusal: 'I will not say.' }],
    { ...USAGE, prompt_tokens_details: { cached_tokens: 60 }, completion_tokens_details: { reasoning_tokens: 5 } },
  ),
  exchange('https://models.test/model/other/invoke', { messages: [user([{ text: 'Hi' }])] }, { output: 'Hello' }),
];

export const JOBS = ['Translate', 'Summarise', 'Judge', 'Plan', 'Draw', 'Count', 'Sort', 'Rhyme'];

/** Three files to import. A request in `odd.json` names a picture at `pictureUrl`. */
export const generalFiles = (pictureUrl) => ({
  'loop.json': fileOf('loop', toolLoop()),
  'odd.json': fileOf('odd', oddCalls(pictureUrl)),
  'many.json': fileOf(
    'many',
    JOBS.map((job) => chat([system(job), user('This')], [{ content: 'Done.' }])),
  ),
});
