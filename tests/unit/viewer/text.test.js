import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findIn, patternOf, spansIn } from '../../../src/util/search.ts';
import { diffWithin } from '../../../src/util/text-diff.ts';
import { feedbackAsMarkdown } from '../../../viewer/apps/line-chat-maker/feedback.ts';
import { displayText, indentedJson, matchesIn, readJsonTree } from '../../../viewer/shared/text/json-tree.ts';
import { readMarkdown } from '../../../viewer/shared/text/markdown.ts';
import { PAGE, pageSpan } from '../../../viewer/shared/text/paging.ts';
import { plainTextOf } from '../../../viewer/shared/text/pieces.ts';

const words = (text) => plainTextOf(readMarkdown(text)).trimEnd();
const elements = (pieces) => pieces.flatMap((piece) => (piece.tag ? [piece, ...elements(piece.children)] : []));
const tags = (text) => elements(readMarkdown(text)).map(({ tag }) => tag);

describe('Markdown', () => {
  test.each([
    ['**「重點」**在這裡', '「重點」在這裡'],
    ['Amy: hi\nBo: yo', 'Amy: hi\nBo: yo'],
    ['3. a\n3. b\n07. c', '3. a\n3. b\n07. c'],
    ['[docs](https://a.test/x "why")', 'docs (https://a.test/x "why")'],
    ['| a |\n|---|\n| 1 | extra |', 'a\n1\nextra'],
    ['```\ncode\n```或**這樣**', 'code\n或這樣'],
    ['\ufeff7. a ![b](c)', '7. a ![b](c)'],
  ])('%j reads as %j', (text, read) => expect(words(text)).toBe(read));

  test.each([
    '<script>alert(1)</script><!-- aside -->',
    '![cat](https://a.test/cat.png)',
    '[press](javascript:alert(1))',
    '[Amy]: hello',
    '&lt;b&gt; &#8203;',
    '2*3*4 and __init__',
    '***',
  ])('%j stays as written', (text) => {
    expect(words(text)).toBe(text);
    expect(tags(text)).toEqual(['p']);
  });

  test('no word is lost, and only a web address is a link, under its own name', () => {
    const signs = '* ** _ ` ``` # > - [ ] ( ) ![ ]( ]: < | |-| ~~~ \\ " https://a.test/'.split(' ');
    const parts = fc.array(fc.constantFrom(...signs, ' ', '\n', '\n\n', '字', '字', '字'), {
      maxLength: 25,
      size: 'max',
    });
    fc.assert(
      fc.property(parts, (drawn) => {
        const text = drawn.join('');
        expect(words(text).split('字').length).toBe(text.split('字').length);
        for (const { props, children } of elements(readMarkdown(text)).filter(({ tag }) => tag === 'a'))
          expect([props.href.slice(0, 8), children]).toEqual(['https://', [props.href]]);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });

  test.each([
    '*a '.repeat(5000),
    '['.repeat(5000),
    '> '.repeat(500),
    '- '.repeat(500),
    '- - - a\n'.repeat(1000),
    'a'.repeat(60_000),
    'a\n'.repeat(9000),
  ])('tangled or huge text %# is left plain', (text) => expect(readMarkdown(text)).toBeNull());

  test("a critic's twice-escaped breaks and listed points become lines", () => {
    const read = (feedback) => words(feedbackAsMarkdown({ feedback: '', written: { feedback } }));
    expect(read('1. **a**\\n2. b')).toBe('1. a\n2. b');
    expect(read(['a', 'b'])).toBe('a\nb');
  });
});

describe('JSON', () => {
  const text = '{"b":12345678901234567890,"2":1.0,"b":"\\u8c93，cat"}';

  test('numbers, repeated keys and their order are as written', () => {
    const shown = readJsonTree(text).children.map(({ children }) => children.map((node) => displayText(text, node)));
    expect(shown).toEqual([
      ['b', '12345678901234567890'],
      ['2', '1.0'],
      ['b', '貓，cat'],
    ]);
    expect(indentedJson(text)).toBe('{\n  "b": 12345678901234567890,\n  "2": 1.0,\n  "b": "貓，cat"\n}');
  });

  test('a search sees keys, and through escapes', () => {
    const spans = (query) => matchesIn(text, readJsonTree(text), patternOf(query)).map(({ span }) => span);
    expect(spans('貓,C')).toEqual([[0, 3]]);
    expect(spans('b')).toHaveLength(2);
  });

  test.each(['{"a":1,}', '{"a":1} // note', '{"a":', '['.repeat(9000) + ']'.repeat(9000)])(
    'broken text %# is no tree',
    (bad) => expect(readJsonTree(bad)).toBeUndefined(),
  );
});

test.each([
  ['好，走', '好,走'],
  ['好,走', '好，走'],
  ['ａｂｃ　1', 'ABC １'],
  ['ガス', 'ｶﾞｽ'],
  ['ｶﾞｽ', 'ガス'],
  ['CAFÉ', 'cafe\u0301'],
  ['(a+', '（A＋'],
])('a search for %s finds %s at its true place', (query, match) => {
  expect(findIn([{ call: 2, text: `İ㍿😀${match}!` }], query)).toEqual({ call: 2, before: 'İ㍿😀', match, after: '!' });
});

test('pages part neither a mark nor a character, and lose nothing', () => {
  const text = `${'a'.repeat(PAGE - 2)}mark${'a'.repeat(PAGE - 3)}😀end`;
  const pages = [0, 1, 2].map((page) => text.slice(...pageSpan(text, page, spansIn(text, patternOf('mark')))));
  expect([pages[0].slice(-4), pages[2], pages.join('')]).toEqual(['mark', '😀end', text]);
});

test.each([
  ['20. 小明：走吧\n21. 好', '21. 小明：走啦\n22. 好', ['20→21', '吧→啦', '21→22']],
  ['A poem of the sea', 'A poem of a lake', ['the sea→a lake']],
])('%j differs from %j by whole numbers and words', (before, after, changes) => {
  const changed = diffWithin(before, after).filter((part) => !part.same);
  expect(changed.map(({ removed, added }) => `${removed}→${added}`)).toEqual(changes);
});
