import type { Bench } from '../../src/bench/bench.ts';
import { excerpt } from '../../src/core/text.ts';

export const benchTitle = ({ prompts }: Bench): string => excerpt(prompts.map(({ name }) => name).join(' ↔ '), 80);
