import { excerpt } from '../../src/core/text.ts';
import type { Bench } from '../../src/experiments/bench.ts';

export const benchTitle = ({ prompts }: Bench): string => excerpt(prompts.map(({ name }) => name).join(' ↔ '), 80);
