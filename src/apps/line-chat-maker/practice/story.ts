// Everything that the scripted provider says. No model wrote it, and it holds two faults on purpose:
// the executor sends the whole script again, and loses the sticker's description on the way.
// Each ends when the tools are changed as its finding advises.
import type { JsonObject } from '../../../util/json.ts';

export const FIRST_DRAFT = `Cast: Me (right), Neighbour (left)

Neighbour: Are you at home?
Me: At work. Why?
Neighbour: Your cat is in my kitchen
Me: Sorry! I will fetch it at six`;

export const SECOND_DRAFT = `Cast: Me (right), Neighbour (left)

[日期:Tuesday]
Neighbour: Are you at home?
Me: At work. Why?
Neighbour: Your cat is in my kitchen
Neighbour: [圖片:an orange cat sitting on a green lawn]
Me: That is a lawn
Neighbour: It left while I found my phone. With my fish
Me: [貼圖:a round yellow face, shocked]
Me: I will buy you a new fish
Me: One thing though
Me: I do not have a cat`;

const left = (text: string, time: string) => ({ type: 'msg', side: 'left', personId: 'p1', text, time });
const right = (text: string, time: string) => ({ type: 'msg', side: 'right', text, time, read: 'Read' });
const STICKER = { type: 'msg', kind: 'sticker', side: 'right', time: '14:05' };
const DESCRIBED_STICKER = { ...STICKER, imgDesc: 'a round yellow face, shocked' };

const OPENING = [
  { type: 'date', text: 'Tuesday' },
  left('Are you at home?', '14:01'),
  right('At work. Why?', '14:02'),
  left('Your cat is in my kitchen', '14:02'),
  {
    type: 'msg',
    kind: 'image',
    side: 'left',
    personId: 'p1',
    imgDesc: 'an orange cat sitting on a green lawn',
    time: '14:03',
  },
  right('That is a lawn', '14:03'),
];

const ending = (sticker: JsonObject) => [
  left('It left while I found my phone. With my fish', '14:04'),
  sticker,
  right('I will buy you a new fish', '14:05'),
  right('One thing though', '14:09'),
  right('I do not have a cat', '14:09'),
];

export interface ScriptedStep {
  reasoning: string;
  tool: string;
  args: JsonObject;
  /** In place of `args`, where the tool's schema declares imgDesc. */
  describedArgs?: JsonObject;
  /** Left out where a tool can change one message. */
  isResend?: true;
}

export const EXECUTOR_STEPS: ScriptedStep[] = [
  {
    reasoning: 'Set up the chat, then fill in the first six messages.',
    tool: 'apply_script',
    args: {
      settings: { title: 'Neighbour', mode: 'dm' },
      people: [{ id: 'p1', name: 'Neighbour' }],
      messages: OPENING,
    },
  },
  {
    reasoning: 'Five messages remain, which fits one batch.',
    tool: 'append_messages',
    args: { messages: ending(DESCRIBED_STICKER) },
  },
  { reasoning: 'Read the script back to review it.', tool: 'get_script', args: {} },
  {
    reasoning: 'To be safe, send all of it once more.',
    isResend: true,
    tool: 'apply_script',
    args: { messages: [...OPENING, ...ending(STICKER)] },
    describedArgs: { messages: [...OPENING, ...ending(DESCRIBED_STICKER)] },
  },
];

export const CELL_PROMPTS = [
  'Photo: an orange cat sitting on a green lawn',
  'Sticker on plain green: a round yellow face',
  'Flat portrait: a blue house with a red roof',
];

const CAT = `<rect width="512" height="512" fill="#bfe3f5"/><rect y="220" width="512" height="292" fill="#4caf50"/>
<path d="M330 410q110 0 80-110" fill="none" stroke="#f08a24" stroke-width="28" stroke-linecap="round"/>
<ellipse cx="256" cy="350" rx="95" ry="95" fill="#f08a24"/><path d="M185 200l-5-95 65 50h22l65-50-5 95z" fill="#f08a24"/>
<circle cx="256" cy="215" r="76" fill="#f08a24"/><circle cx="228" cy="205" r="9"/><circle cx="284" cy="205" r="9"/>
<path d="M246 232h20l-10 13z" fill="#8d3b12"/>`;
const FACE = `<rect width="512" height="512" fill="#00d12f"/><circle cx="256" cy="256" r="165" fill="#ffd233"/>
<circle cx="200" cy="215" r="20"/><circle cx="312" cy="215" r="20"/><ellipse cx="256" cy="325" rx="36" ry="48" fill="#6b2410"/>`;
const HOUSE = `<rect width="512" height="512" fill="#fdf1dc"/><rect x="150" y="240" width="212" height="170" fill="#3b82c4"/>
<path d="M115 245l141-130 141 130z" fill="#d1453b"/><rect x="228" y="315" width="56" height="95" fill="#fdf1dc"/>`;

export const GRID_SVG = `<svg xmlns="http://www.w3.org/2000/svg" width="1024" height="1024"><rect width="1024" height="1024" fill="#fff"/>
<g>${CAT}</g><g transform="translate(512)">${FACE}</g><g transform="translate(0 512)">${HOUSE}</g>
<path d="M512 0v1024M0 512h1024" stroke="#fff" stroke-width="24"/></svg>`;

export const FINE_TUNE_STEPS: ScriptedStep[] = [
  {
    tool: 'append_messages',
    reasoning: 'One more line, and nothing else changes.',
    args: { messages: [{ type: 'msg', side: 'right', text: 'See you tomorrow. (Scripted.)' }] },
  },
];
