import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findingsOf } from '../../../../src/analysis/findings/index.ts';
import { screenplayGivenTo } from '../../../../src/apps/line-chat-maker/analysis/executor/steps.ts';
import { readAppRun } from '../../../../src/apps/line-chat-maker/analysis/index.ts';
import { buildsOf } from '../../../../src/apps/line-chat-maker/analysis/screenplay/builds.ts';
import { lineOf, messageOf as writtenIn } from '../../../../src/apps/line-chat-maker/analysis/screenplay/wording.ts';
import { recordingFromJson } from '../../../../src/formats/recording/read.ts';
import { hasCheckouts, hasReal, readJson, real, SITE_DIR } from '../../../support/files.js';
import { executor, recordingOf } from '../../../support/runs.js';
import { buildOf, chatOf, inBatches, LAYOUTS, messageOf, STORIES, screenplayOf } from '../../../support/screenplays.js';
import { needs } from '../../../support/tags.js';

const runOf = (rec, more) => readAppRun(recordingOf(rec, more));
const faultsIn = (run) =>
  buildsOf(run.steps).flatMap(({ rows }) =>
    rows
      .filter(({ step }) => step)
      .map((row) => [row.outcome, lineOf(row) || writtenIn(row), ...row.ways, run.steps.indexOf(row.step) + 1]),
  );
const built = (screenplay, chat, size) => runOf(buildOf(screenplay, inBatches(chat, size)));
const found = (run, rule) => findingsOf(run).filter((finding) => finding.rule === rule);
const outcomes = (run, wanted) => buildsOf(run.steps)[0].rows.filter(({ outcome }) => outcome === wanted);
const stepOf = (at) => Math.floor(at / 4) + 1;
const INVENTED = { type: 'msg', side: 'right', text: 'zebra xylophone' };

describe.each(Object.entries(STORIES))('the story in %s', (_, story) => {
  const chat = chatOf(story);
  const withMessages = (messages) => ({ ...chat, messages });

  test.each(Object.entries(LAYOUTS))('laid out with %s: every loss, addition and change is named', (_name, layout) => {
    const screenplay = screenplayOf(story, layout);
    const faults = (messages) => faultsIn(built(screenplay, withMessages(messages)));
    expect(faults(chat.messages)).toEqual([]);
    for (const [at, message] of chat.messages.entries()) {
      const [, words] = story.lines[at];
      const next = Math.min(at, chat.messages.length - 2);
      expect(faults(chat.messages.toSpliced(at, 1))).toEqual([['lost', words, 'skipped', stepOf(next)]]);
      expect(faults(chat.messages.toSpliced(at, 0, INVENTED))).toEqual([['added', INVENTED.text, stepOf(at)]]);
      if (message.text?.length > 5)
        expect(faults(chat.messages.with(at, { ...message, text: `真 ${words}` }))).toEqual([
          ['changed', words, 'words', stepOf(at)],
        ]);
    }
  });
});

describe('one build', () => {
  const story = STORIES.zh;
  const chat = chatOf(story);
  const { people, messages } = chat;
  const screenplay = screenplayOf(story, LAYOUTS.colons);
  const faults = (changed) => faultsIn(built(screenplay, { people, messages: changed }));
  const says = (name, words) => messageOf(story, [name, words]);

  test('a finding holds the very lines, and points at the step', () => {
    const run = built(screenplay, { people, messages: messages.toSpliced(8, 1).toSpliced(1, 1, INVENTED) });
    const [[lost], [changed]] = [found(run, 'line-lost'), found(run, 'line-changed')];
    expect(lost.evidence).toEqual(['沒有啊 我早上放桌上', '[貼圖:冒冷汗的企鵝]']);
    expect(lost.calls.map(({ index }) => index)).toEqual([0, 2]);
    expect(changed.evidence).toEqual([INVENTED.text]);
  });

  test('spacing, punctuation, a split line, a moved one and a renamed person are no change', () => {
    expect(faults(messages.with(1, says('小禾', '沒有啊，我早上放桌上。')))).toEqual([]);
    expect(faults(messages.toSpliced(1, 1, says('小禾', '沒有啊'), says('小禾', '我早上放桌上')))).toEqual([]);
    expect(faults(messages.with(10, says('小禾', '等等 找到了')))).toEqual([]);
    expect(faults([...messages.slice(1), messages[0]])).toEqual([]);
    const renamed = people.map((person, at) => ({ ...person, name: `P${at}` }));
    expect(faultsIn(built(screenplay, { people: renamed, messages }))).toEqual([]);
  });

  test('lines joined into one bubble are no change, signs alone too', () => {
    const text = '小禾：早安\n阿樹：？？\n阿樹：現在中午了\n阿樹：快起床\n小禾：喔';
    const joined = [says('小禾', '早安'), says('阿樹', '？？\n現在中午了，快起床'), says('小禾', '喔')];
    expect(faultsIn(built(text, { people, messages: joined }))).toEqual([]);
  });

  test('another speaker is a change, for one line or for a whole part', () => {
    expect(faults(messages.with(0, says('小禾', messages[0].text)))).toEqual([
      ['changed', messages[0].text, 'speaker', 1],
    ]);
    const merged = messages.map((one) => (one.personId === '房東太太' ? { ...one, personId: '阿樹' } : one));
    expect(faults(merged).map(([, words]) => words)).toEqual(['提醒：明天停水', '備份在信箱裡喔']);
  });

  test('a line that may be a stage note is unsure, and raises nothing', () => {
    const run = built(
      screenplay.replace('阿樹: 小禾', '十分鐘過去了\n旁白: 沒有人說話\n阿樹: （已讀不回很久）\n阿樹: 小禾'),
      chat,
    );
    expect(outcomes(run, 'unsure').map(lineOf)).toEqual(['十分鐘過去了', '沒有人說話', '（已讀不回很久）']);
    expect(faultsIn(run)).toEqual([]);
  });

  test.each([
    ['several lines under a name', '阿樹 1:00\n早安\n起床\n快點\n\n小禾 1:01\n還沒\n再五分鐘', ['再五分鐘']],
    ['remarks after a dash', '阿樹：早安 —— 輕快\n阿樹：起床 —— 催\n阿樹：快點 —— 急\n小禾：還沒 —— 賴床', []],
    ['verbs after names', '阿樹說：「早安」\n阿樹生氣地說：「起床」\n阿樹喊：「快點」\n小禾回：「還沒」', []],
    ['fields', '誰：阿樹\n內容：早安\n內容：起床\n內容：快點\n誰：小禾\n內容：還沒', []],
    ['a status for a line', '阿樹：早安\n小禾：正在輸入…\n阿樹：起床\n小禾：已讀\n阿樹：快點\n小禾：還沒', []],
    ['a setting above', '主題：賴床\n阿樹：早安\n阿樹：起床\n阿樹：快點\n小禾：還沒', []],
    ['talk of a picture', '阿樹：早安\n阿樹：起床\n阿樹：快點\n小禾：還沒\n\n[圖片:貓] 可以下次再用', []],
  ])('with %s, only what is lost is named', (_, text, lost) => {
    const said = [...['早安', '起床', '快點'].map((words) => says('阿樹', words)), says('小禾', '還沒')];
    expect(faultsIn(built(text, { people, messages: said }))).toEqual(
      lost.map((words) => ['lost', words, 'skipped', 1]),
    );
  });

  test('an outline in prose raises nothing', () => {
    expect(faultsIn(built('兩個室友找不到鑰匙。\n最後發現在包包裡。', chat))).toEqual([]);
  });

  test('a cast list with no heading is not lost', () => {
    const text = `阿樹: 急性子\n小禾: 迷糊\n${LAYOUTS.colons(story.lines)}`;
    expect(faultsIn(built(text, chat))).toEqual([]);
  });

  test('an unfinished build answers for what it passed over, not for what it never reached', () => {
    const steps = inBatches({ people, messages: messages.slice(0, 8).toSpliced(1, 1) });
    const run = runOf(buildOf(screenplay, steps, { closes: false }));
    expect(faultsIn(run)).toEqual([['lost', messages[1].text, 'skipped', 1]]);
    expect(outcomes(run, 'unreached')).toHaveLength(6);
    expect(faultsIn(runOf(buildOf(screenplay, steps)))).toHaveLength(7);
  });

  test('a line that a later step leaves out is lost at that step', () => {
    const steps = [...inBatches(chat), ['apply_script', { messages: messages.toSpliced(1, 1) }]];
    expect(faultsIn(runOf(buildOf(screenplay, steps)))).toEqual([['lost', messages[1].text, 'removed', 5]]);
  });

  test('a reply that only quotes is lost because the app drops it', () => {
    const quote = { type: 'msg', side: 'right', text: '', quote: { text: '晚餐我請' } };
    const text = `${LAYOUTS.colons(story.lines)}\n小禾: （引用小禾的「晚餐我請」）`;
    const run = runOf(buildOf(text, [...inBatches(chat), ['append_messages', { messages: [quote] }, { dropped: 1 }]]));
    expect(faultsIn(run)).toEqual([['lost', '（引用小禾的「晚餐我請」）', 'refused', 5]]);
    expect(found(run, 'line-lost')[0].causedBy.rule).toBe('messages-dropped');
  });

  test('the chat that was there before is not added, and hides no loss', () => {
    const script = { people, messages: [INVENTED, says('阿樹', '好'), says('阿樹', '昨天的事')] };
    const run = runOf(buildOf(screenplay, [['append_messages', { messages: messages.toSpliced(11, 1) }]], { script }));
    expect(faultsIn(run)).toEqual([['lost', '好', 'skipped', 1]]);
    expect(outcomes(run, 'other')).toHaveLength(3);
  });

  test('edits by hand, during the build or after it, and fine-tunes are not held against it', () => {
    const edited = { people, messages: messages.toSpliced(1, 1, INVENTED) };
    expect(faultsIn(runOf(buildOf(screenplay, [...inBatches(chat), ['get_script', {}, edited]])))).toEqual([]);
    const tune = executor([['apply_script', edited]], { script: chat, task: '使用者的微調指令:shorter' });
    const run = runOf([...buildOf(screenplay, inBatches(chat)), ...tune], {
      crewRecorder: { version: 1, id: 'run', name: 'run', script: edited },
    });
    expect(faultsIn(run)).toEqual([]);
  });

  test('each build answers for its own screenplay', () => {
    const second = inBatches({ ...chatOf(STORIES.en), messages: chatOf(STORIES.en).messages.slice(0, -1) });
    const rec = [
      ...buildOf(screenplay, inBatches(chat)),
      ...buildOf(screenplayOf(STORIES.en, LAYOUTS.table), second, { script: chat }),
    ];
    expect(faultsIn(runOf(rec))).toEqual([['lost', 'He will never forgive us', 'skipped', 8]]);
  });

  test('any text at all can be compared, and every message is shown once', () => {
    const piece = fc.constantFrom(
      ...'阿樹 小禾 ： : | * ( ) [ ] 「 」 \n \n 好 3:30 [圖片: # ？ 1.'.split(' '),
      ' ',
      '\t',
    );
    const text = fc.array(piece, { maxLength: 60 }).map((pieces) => pieces.join(''));
    fc.assert(
      fc.property(text, fc.array(text, { maxLength: 4 }), (written, said) => {
        const run = built(`x${written}`, { people, messages: [...messages, ...said.map((one) => says('阿樹', one))] });
        const shown = buildsOf(run.steps)[0].rows.flatMap(({ bubbles }) => bubbles.map(({ at }) => at));
        expect(shown.sort((a, b) => a - b)).toEqual([...run.steps.at(-1).after.messages.keys()]);
      }),
      { seed: 12, numRuns: 150 },
    );
  });
});

const readReal = (file) => readAppRun(recordingFromJson(readJson(file)));

/** Model-labelled: for each lost line, a few characters that it holds. */
const LOSSES = {
  1: [],
  2: [],
  a85f: [],
  buy: ['等我看看', '引用'],
  fix2: ['神經病', '發抖'],
  img: ['草案'],
  'n-img': ['你問我'],
  'n-plain': ['開玩笑'],
  work: ['版本B'],
};

function expectLosses(run, losses) {
  expect(found(run, 'line-lost').flatMap(({ evidence }) => evidence)).toEqual(
    losses.map((part) => expect.stringContaining(part)),
  );
  expect(found(run, 'line-changed')).toEqual([]);
}

test.each(Object.entries({ '812b': [], av: [], fix: ['靈魂'], verify: [] }))(
  "the site's run-%s has these losses",
  needs(hasCheckouts),
  (name, losses) => expectLosses(readReal(path.join(SITE_DIR, 'record', `run-${name}.json`)), losses),
);

describe.each(Object.entries(LOSSES))('the real run-%s', needs(hasReal), (name, losses) => {
  const read = () => readReal(real('recordings', `run-${name}.json`));

  test('has these losses and no change', () => expectLosses(read(), losses));

  test('shows a message that is dropped, altered or added, in its own layout and in others', () => {
    const { steps } = read();
    const { after: chat, call } = steps.at(-1);
    const lines = buildsOf(steps)[0].rows.filter(({ outcome }) => outcome === 'kept' || outcome === 'lost');
    const spoken = lines.flatMap(({ cues }) => cues).filter(({ kind, speaker }) => kind !== 'note' || speaker);
    const told = spoken.map(({ speaker, words }) => [speaker ?? 'Someone', words]);
    const places = [...chat.messages.keys()].filter(
      (at) => chat.messages[at].type === 'msg' && !/^下午/.test(chat.messages[at].text),
    );
    const layouts = [screenplayGivenTo(call), ...Object.values(LAYOUTS).map((layout) => layout(told))];
    const cases = fc.sample(fc.tuple(fc.constantFrom(...places), fc.nat(layouts.length * 2)), {
      seed: 12,
      numRuns: 12,
    });
    for (const [at, choice] of cases) {
      const screenplay = layouts[choice] ?? layouts[0];
      const kinds = (messages) =>
        faultsIn(built(screenplay, { ...chat, messages }, 100))
          .filter(([, , way]) => name !== 'work' || way !== 'speaker')
          .map(([outcome]) => outcome)
          .sort();
      const [message, before] = [chat.messages[at], losses.map(() => 'lost')];
      expect(kinds(chat.messages.toSpliced(at, 1)), `${at} in ${choice}`).toEqual(['lost', ...before]);
      expect(kinds(chat.messages.toSpliced(at, 0, INVENTED))).toEqual(['added', ...before]);
      if (/\p{L}{4}/u.test(message.text ?? '') && !message.quote)
        expect(kinds(chat.messages.with(at, { ...message, text: `鑫${message.text}` }))).toEqual([
          'changed',
          ...before,
        ]);
    }
  });
});
