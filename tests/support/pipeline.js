// A scripted pipeline of three roles, which speaks each API by hand and sends its bodies in every form that fetch takes.
import { completion } from './runs.js';
import { html, serve } from './server.js';

const user = (content) => ({ role: 'user', content });
const withSystem = (system, text) => ({ model: 'm', messages: [{ role: 'system', content: system }, user(text)] });

/** For each API: its path, a request, and a reply. */
export const APIS = {
  chat: ['/v1/chat/completions', withSystem, completion({ content: 'Scripted.' })],
  responses: [
    '/v1/responses',
    (instructions, text) => ({ model: 'm', instructions, input: [user(text)] }),
    JSON.stringify({
      object: 'response',
      status: 'completed',
      output: [{ type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Scripted.' }] }],
    }),
  ],
  anthropic: [
    '/v1/messages',
    (system, text) => ({ model: 'm', max_tokens: 99, system, messages: [user(text)] }),
    JSON.stringify({ type: 'message', content: [{ type: 'text', text: 'Scripted.' }], stop_reason: 'end_turn' }),
  ],
  gemini: [
    '/v1beta/models/m:generateContent',
    (system, text) => ({ systemInstruction: { parts: [{ text: system }] }, contents: [{ parts: [{ text }] }] }),
    JSON.stringify({ candidates: [{ content: { parts: [{ text: 'Scripted.' }] }, finishReason: 'STOP' }] }),
  ],
  ollama: [
    '/api/chat',
    withSystem,
    JSON.stringify({ model: 'm', message: { role: 'assistant', content: 'Scripted.' }, done: true }),
  ],
};

const PROMPTS = ['You plan the menu.', 'You cook each dish with care.', 'You taste the food and give it marks.'];
export const BODY_FORMS = ['text', 'request', 'blob', 'bytes'];

export const servePipeline = () =>
  serve({
    ...Object.fromEntries(Object.values(APIS).map(([path, , reply]) => [path, () => reply])),
    '/other/': () => '{"ok":true}',
    '/': html('<title>Kitchen crew</title>'),
  });

/** Gives the reply as the page read it. */
export const post = (page, path, value, form) =>
  page.evaluate(
    async (url, text, as) => {
      const body = { blob: new Blob([text]), bytes: new TextEncoder().encode(text) }[as] ?? text;
      const init = {
        method: 'POST',
        body,
        headers: { 'anthropic-version': '2023-06-01', 'x-api-key': 'k'.repeat(30) },
      };
      return (await (as === 'request' ? fetch(new Request(url, init)) : fetch(url, init))).text();
    },
    path,
    JSON.stringify(value),
    form,
  );

/** Asks each role once in each form, and gives the bodies that were sent. */
export async function runPipeline(page, api) {
  const [path, request] = APIS[api];
  const sent = [];
  for (const form of BODY_FORMS)
    for (const prompt of PROMPTS) {
      const body = request(`${prompt} The time is ${new Date().toISOString()}.`, `Dinner, as ${form}`);
      sent.push(JSON.stringify(body));
      await post(page, path, body, form);
    }
  return sent;
}
