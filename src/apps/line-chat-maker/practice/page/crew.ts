// The five roles in miniature. Each prompt opens as the app's does, which is how the recorder tells the roles apart.

import { readVerdict } from '../../../../analysis/verdicts/read-verdict.ts';
import { asDisplay, asObject, asObjects, asString, type JsonObject, parseJson } from '../../../../util/json.ts';
import { isPictureMessage, type Script } from '../../analysis/executor/script.ts';
import { applyTool } from '../../analysis/executor/tools.ts';
import { drawCell } from '../../analysis/pictures/draw-cell.ts';
import { planGrid } from '../../analysis/pictures/grid.ts';

export interface Stage {
  script: Script;
  signal: AbortSignal;
  /** The fix for the story's lost description. */
  declaresImgDesc: boolean;
  send(path: string, init: RequestInit): Promise<Response>;
  log(text: string, kind?: string): void;
  draw(): void;
}

const WRITER =
  '你是資深編劇 (You are a senior writer.)\nWrite a short chat on the topic. Note pictures and stickers in brackets.';
const CRITIC = `你是嚴格的評審 (You are a strict critic.)
Score the screenplay from 0 to 10 on arc, voice, form, pacing, real, logic and share.
Answer in JSON with scores, total, pass and feedback.
Pass line: total>=56 and each>=6.`;
const EXECUTOR = 'Fill the screenplay into the chat with the tools, at most 8 messages in a batch.';
const ART_DIRECTOR = '你是美術指導 (You are the art director.)\nAnswer with a JSON array of {cell, prompt}.';

function toolsOf({ declaresImgDesc }: Stage): JsonObject[] {
  const fields = ['kind', 'side', 'text', ...(declaresImgDesc ? ['imgDesc'] : [])];
  const items = { type: 'object', properties: Object.fromEntries(fields.map((name) => [name, { type: 'string' }])) };
  const parameters = { type: 'object', properties: { messages: { type: 'array', items } } };
  return [
    { name: 'apply_script', description: 'Replaces the chat.', parameters },
    { name: 'append_messages', description: 'Adds to the chat.', parameters },
    { name: 'get_script', description: 'Reads the chat.', parameters: { type: 'object' } },
  ].map((tool) => ({ type: 'function', function: tool }));
}

const system = (content: string) => ({ role: 'system', content });
const user = (content: string) => ({ role: 'user', content });

async function call({ signal, send }: Stage, path: string, body?: JsonObject): Promise<Response> {
  const headers = { 'content-type': 'application/json', 'x-practice-story': 'yes' };
  const response = await send(
    path,
    body ? { method: 'POST', headers, body: JSON.stringify(body), signal } : { signal },
  );
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return response;
}

async function chat(stage: Stage, role: string, messages: JsonObject[], more: JsonObject = {}): Promise<JsonObject> {
  const reply = await (
    await call(stage, '/v1/chat/completions', { model: `scripted-${role}`, messages, ...more })
  ).json();
  return asObject(reply.choices[0].message);
}

export async function write(stage: Stage, topic: string): Promise<string> {
  const messages: JsonObject[] = [system(WRITER), user(topic)];
  for (let round = 1; ; round++) {
    const draft = await chat(stage, 'writer', messages);
    const verdict = readVerdict(
      asString((await chat(stage, 'critic', [system(CRITIC), user(asString(draft.content))])).content),
    );
    stage.log(`Draft ${round}: ${verdict?.total}/70, ${verdict?.pass ? 'passed' : 'rejected'}`);
    if (!verdict || verdict.pass || round === 3) return asString(draft.content);
    messages.push(draft, user(`Rewrite it: ${verdict.feedback}`));
  }
}

export async function build(stage: Stage, task: string): Promise<void> {
  const { script } = stage;
  const withoutPictures = () =>
    JSON.stringify(script, (_, value) => (asString(value).startsWith('data:') ? '@img0' : value));
  const messages: JsonObject[] = [system(EXECUTOR), user(`目前腳本 JSON:\n${withoutPictures()}\n\n${task}`)];
  for (let calls: JsonObject[] = [{}]; calls.length > 0; ) {
    const message = await chat(stage, 'executor', messages, { tools: toolsOf(stage), tool_choice: 'auto' });
    calls = asObjects(message.tool_calls);
    messages.push(message);
    for (const toolCall of calls) {
      const { name, arguments: written } = asObject(toolCall.function);
      Object.assign(script, applyTool(script, asString(name), asObject(parseJson(asString(written)))));
      const content =
        name === 'get_script' ? withoutPictures() : JSON.stringify({ ok: true, messages: script.messages.length });
      messages.push({ role: 'tool', tool_call_id: toolCall.id, content });
      stage.log(`Tool: ${name}`);
      stage.draw();
    }
  }
}

export async function drawPictures(stage: Stage): Promise<void> {
  const { messages, people } = stage.script;
  const slots = [
    ...messages.filter(isPictureMessage).map((owner) => ({
      owner,
      field: 'img',
      type: owner.kind === 'sticker' ? '貼圖' : '照片',
      hint: asDisplay(owner.imgDesc),
    })),
    ...people.map((owner) => ({ owner, field: 'avatar', type: '頭像', hint: asDisplay(owner.name) })),
  ];
  const list = slots.map(({ type, hint }, position) => `格${position + 1}(${type}):${hint}`).join('\n');
  const plans = asObjects(
    parseJson(asString((await chat(stage, 'art-director', [system(ART_DIRECTOR), user(list)])).content)),
  );
  const shape = planGrid(slots.length);
  const prompt = [
    `一張 ${shape.cols}×${shape.rows} 等分網格圖`,
    ...plans.map((plan) => `格${plan.cell}:${plan.prompt}`),
  ].join('\n');
  const job = await (await call(stage, '/images/jobs', { prompt })).json();
  await (await call(stage, `/images/jobs/${job.id}`)).json();
  const grid = await createImageBitmap(await (await call(stage, '/images/file')).blob());
  for (const [position, { owner, field, type }] of slots.entries()) {
    const canvas = document.createElement('canvas');
    drawCell(canvas, grid, shape, { n: position + 1, type: type === '貼圖' ? 'sticker' : 'image' });
    owner[field] = canvas.toDataURL('image/webp', 0.8);
  }
  stage.draw();
}
