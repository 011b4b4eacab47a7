import { APPS } from '../../src/apps/index.ts';
import { readBenches } from '../../src/archive/benches.ts';
import { source } from './host.ts';

export type { InvalidBench } from '../../src/archive/benches.ts';

export const loadBenches = async () => readBenches(await source.benches.list(), APPS);
