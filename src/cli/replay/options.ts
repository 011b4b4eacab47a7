// The flags that `replay`, `fork` and `blame` share.
import { InvalidArgumentError, Option } from 'commander';
import { explain } from '../../util/text.ts';

function addPattern(source: string, earlier: RegExp[] = []): RegExp[] {
  try {
    return [...earlier, new RegExp(source, 'g')];
  } catch (error) {
    throw new InvalidArgumentError(`${explain(error).en}.`);
  }
}

export const ignoreOption = (): Option =>
  new Option('--ignore <regex>', 'what this matches in a request is no difference (repeatable)').argParser(addPattern);
