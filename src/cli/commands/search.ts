import { Command, InvalidArgumentError } from 'commander';
import { type Found, type FoundPlace, searchRun } from '../../analysis/overview/search-run.ts';
import { plural } from '../../util/text.ts';
import { loadRun } from '../files.ts';
import { print, printJson, shellWord } from '../output.ts';

interface Options {
  all?: boolean;
  json?: boolean;
}

const MOST_PLACES = 30;

const WHERE: Record<FoundPlace['where'], string> = {
  system: 'the system prompt',
  user: 'a user message',
  assistant: 'an assistant message',
  'tool-result': "a tool's result",
  reply: 'the reply',
  reasoning: 'the reasoning',
  'tool-arguments': "a tool call's arguments",
  'tool-definition': "a tool's definition",
  'request-body': 'the request, outside its messages',
  'response-body': 'the response, outside its reply',
};

function someText(value: string): string {
  if (value.trim()) return value;
  throw new InvalidArgumentError('It must not be empty.');
}

/** Such as "calls 1, 4-9". */
function callRanges(numbers: number[]): string {
  const starts = numbers.filter((number, at) => numbers[at - 1] !== number - 1);
  const ends = numbers.filter((number, at) => numbers[at + 1] !== number + 1);
  const ranges = starts.map((start, at) => (start === ends[at] ? start : `${start}-${ends[at]}`));
  return `call${numbers.length === 1 ? '' : 's'} ${ranges.join(', ')}`;
}

const placeLines = (opening: string, { call, roleName, where, excerpt, resentIn }: FoundPlace) => [
  `${opening} call ${call}${roleName ? ` (${roleName})` : ''}, in ${WHERE[where]}:`,
  `    ${excerpt}`,
  ...(resentIn.length > 0 ? [`  Sent again in ${callRanges(resentIn)}`] : []),
];

function foundLines({ places, calls }: Found, file: string, most: number): string[] {
  const rest = places.length - most;
  return [
    ...places.slice(0, most).flatMap((place, at) => placeLines(at === 0 ? 'First in' : 'Then in', place)),
    ...(rest > 0 ? [`… and ${plural(rest, 'more place')}. Add --all to list them.`] : []),
    '',
    `It is in ${callRanges(calls)}. To read one: crew-recorder show ${shellWord(file)} --call ${calls[0]}`,
  ];
}

async function search(file: string, text: string, { all, json }: Options): Promise<void> {
  const found = searchRun(await loadRun(file), text);
  if (json) printJson(found);
  else if (!found.first) print(`No call in ${file} holds this text.`);
  else print(...foundLines(found, file, all ? Number.POSITIVE_INFINITY : MOST_PLACES));
}

export const searchCommand = new Command('search')
  .description('print where a text first appeared in a run, and each call that it reached')
  .argument('<file>', 'a recording or a HAR')
  .argument('<text>', 'the text; case and spacing make no difference', someText)
  .option('--all', `list every place, and not only the first ${MOST_PLACES}`)
  .option('--json', 'print JSON, with every place')
  .addHelpText('after', '\nExample:\n  crew-recorder search run.json "beef soup"')
  .action(search);
