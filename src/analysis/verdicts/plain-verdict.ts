// Reads a verdict that needs no checks file: one in a field of the reply's JSON, or in its first word.

import type { Call } from '../../model/call.ts';
import { answered } from '../../providers/calls.ts';
import { asDisplay, asObject } from '../../util/json.ts';
import { memoize } from '../../util/memoize.ts';
import { jsonValuesIn } from '../text/json-in-text.ts';
import type { PassReading } from './pass-test.ts';

export interface PlainVerdict extends PassReading {
  /** The words that state it, such as `verdict: revise`. */
  statement: string;
}

const PASS = /^(approved?|accept(ed)?|pass(ed)?|通[過过]|核准)$/i;
const REJECT =
  /^(reject(ed)?|revise|fail(ed)?|not[ _]approved|needs[ _](revision|improvement|work)|不通[過过]|退[回件])$/i;
/** A field that holds yes or no. */
const FLAG_KEY = /^(is_?)?(approved?|accept(ed)?|pass(ed)?|valid)$/i;
/** A field that holds a word. A `status` or a `decision` may be about anything, such as a loan, so neither is read. */
const WORD_KEY = /^(verdict|grade)$/i;
/** The opening words, where punctuation or the end of the line sets them off from what follows. */
const OPENING = /^[\s#*>[]*(?:verdict\W{1,4})?(\p{L}+(?:[ _]\p{L}+)?)[*\]]*(?:[:.,!：，。]| [-–—]| *$)/imu;

const passOf = (word: string) => (PASS.test(word) ? true : REJECT.test(word) ? false : null);

function inField(written: unknown): PlainVerdict[] {
  return Object.entries(asObject(written)).flatMap(([key, value]) => {
    const isFlag = FLAG_KEY.test(key) && typeof value === 'boolean';
    const pass = isFlag ? value : WORD_KEY.test(key) ? passOf(asDisplay(value)) : null;
    return pass === null ? [] : { pass, value, written, statement: `${key}: ${asDisplay(value)}` };
  });
}

function inOpening(text: string): PlainVerdict | null {
  const [firstLine = ''] = text.trimStart().split('\n', 1);
  const word = OPENING.exec(firstLine)?.[1] ?? '';
  const pass = passOf(word);
  return pass === null ? null : { pass, value: word, written: null, statement: word };
}

export const plainVerdictOf = memoize((call: Call): PlainVerdict | null => {
  if (!answered(call)) return null;
  const { text, toolCalls } = call.reply;
  const values = [text, ...toolCalls.map((tool) => tool.arguments)].flatMap(jsonValuesIn);
  return values.flatMap(inField).at(-1) ?? inOpening(text);
});
