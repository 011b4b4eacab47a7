// Scripted stories, the many ways to lay one out, and builds of them.
import { executor } from './runs.js';

const story = (owner, text) => ({
  owner,
  lines: text
    .trim()
    .split('\n')
    .map((line) => line.trim().split(' > ')),
});

export const STORIES = {
  zh: story(
    '小禾',
    `阿樹 > 鑰匙是不是在你那邊
    小禾 > 沒有啊 我早上放桌上
    阿樹 > 好
    小禾 > 好
    阿樹 > [圖片:空空的木頭餐桌]
    小禾 > ？？？
    房東太太 > 提醒：明天停水
    阿樹 > 小禾
    小禾 > [貼圖:冒冷汗的企鵝]
    阿樹 > 鎖匠說要 1500，約 3:30 到
    小禾 > 等等（翻包包）找到了
    阿樹 > 好
    房東太太 > 備份在信箱裡喔
    小禾 > 晚餐我請`,
  ),
  en: story(
    'Mina',
    `Otto > Did you feed the cat?
    Mina > Twice, I think
    Aunt Bea > Warning: he lies about dinner
    Otto > [Photo: an empty blue bowl]
    Mina > ok
    Otto > ok
    Mina > [Sticker: a guilty raccoon]
    Aunt Bea > I gave him tuna at 4:15 as well
    Otto > That makes 3 meals
    Mina > ...
    Otto > Vet on Monday
    Mina > He will never forgive us`,
  ),
};

const rowsOf = (write) => (lines) =>
  lines.map(([name, words], at) => write(name, words, `9:${10 + at}`, at + 1)).join('\n');

export const LAYOUTS = {
  colons: rowsOf((name, words) => `${name}: ${words}`),
  'full-width colons, times below': rowsOf((name, words, time) => `${name}：${words}\n下午${time} 已讀\n`),
  'bold names in bullets': rowsOf((name, words) => `- **${name}**: ${words}`),
  'numbers and times behind': rowsOf((name, words, time, n) => `${n}. **${name}：** ${words}（${time}，已讀）`),
  'bold lines': rowsOf((name, words, time, n) => `**${n}. ${name}：${words}**　晚上${time}`),
  'times in front': rowsOf((name, words, time) => `[${time} PM] ${name}: ${words}`),
  'times after names': rowsOf((name, words, time) => `${name} (${time}): ${words}`),
  brackets: rowsOf((name, words) => `【${name}】${words}`),
  'angle brackets': rowsOf((name, words, time) => `${time} <${name}> ${words}`),
  quotes: rowsOf((name, words) => `${name}「${words}」`),
  'colons and quotes': rowsOf((name, words, _, n) => `#${n} ${name}: "${words}"`),
  dashes: rowsOf((name, words) => `${name} — ${words}`),
  'names above': rowsOf((name, words) => `${name.toUpperCase()}\n${words}\n`),
  'names and times above': rowsOf((name, words, time, n) => `**${n}｜${name}**　${time}\n> ${words}\n`),
  'names as headings': rowsOf((name, words, time) => `### ${name} · ${time}\n${words}\n`),
  tabs: rowsOf((name, words, time) => `${time}\t${name}\t${words}`),
  table: (lines) =>
    `| # | Who | Says | Time | Remark |\n|---|---|---|---|---|\n${rowsOf(
      (name, words, time, n) => `| ${n} | ${name} | ${words} | ${time} | ${n % 5 ? '' : 'the turn'} |`,
    )(lines)}`,
  'table with names last': (lines) =>
    `| Says | Who |\n|:--|:--|\n${rowsOf((name, words) => `| ${words} | **${name}** |`)(lines)}`,
};

const namesOf = ({ lines }) => [...new Set(lines.map(([name]) => name))];

/** With a cast list before and remarks after, both of which look like dialogue and quote it. */
export const screenplayOf = (told, layout) =>
  [
    '# A small crisis\n\n## Cast',
    ...namesOf(told).map((name) => `${name}: speaks in short bursts`),
    '\n## Dialogue\n',
    layout(told.lines),
    '\n---\n## Notes',
    `${told.owner}: carries the story`,
    `Ending: "${told.lines.at(-1)[1]}" closes it.`,
  ].join('\n');

export function messageOf({ owner }, [name, words]) {
  const [, kind, imgDesc] = /^\[(.+?): ?(.+)\]$/.exec(words) ?? [];
  const content = kind ? { kind: /貼圖|Sticker/.test(kind) ? 'sticker' : 'image', imgDesc } : { text: words };
  return { type: 'msg', ...(name === owner ? { side: 'right' } : { side: 'left', personId: name }), ...content };
}

export const chatOf = (told) => ({
  people: namesOf(told)
    .filter((name) => name !== told.owner)
    .map((name) => ({ id: name, name })),
  messages: told.lines.map((line) => messageOf(told, line)),
});

/** The calls of a build of this screenplay, from `[tool, arguments, result]` steps. */
export const buildOf = (screenplay, steps, options) =>
  executor(steps, { task: `以下是使用者定稿的劇本:\n${screenplay}\n\n(劇本結束。)`, ...options });

export function inBatches({ people, messages }, size = 4) {
  const steps = [['apply_script', { people, messages: messages.slice(0, size) }]];
  for (let at = size; at < messages.length; at += size)
    steps.push(['append_messages', { messages: messages.slice(at, at + size) }]);
  return steps;
}
