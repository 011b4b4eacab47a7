import { type Bench, isRerun, type Prompt } from '../../src/experiments/bench.ts';
import { excerpt } from '../../src/util/text.ts';
import { joined } from './format.ts';
import { t } from './language.ts';

export const promptName = ({ name }: Pick<Prompt, 'name'>, position: number): string =>
  name.trim() || t(`Prompt ${position + 1}`, `提示 ${position + 1}`);

export function benchTitle(bench: Bench): string {
  if (!isRerun(bench)) return excerpt(bench.prompts.map(promptName).join(' ↔ '), 80);
  const { call, role, runName } = bench.rerun.source;
  return excerpt(joined(t(`Call ${call} again`, `重試呼叫 ${call}`), role, runName), 80);
}
