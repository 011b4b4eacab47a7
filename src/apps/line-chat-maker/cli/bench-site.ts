import { warn } from '../../../cli/output.ts';
import type { JudgeBench } from '../../../experiments/bench.ts';
import { planSiteBench } from '../publishing/site-bench.ts';
import { executePlan, openDiskSite } from './disk-site.ts';

/** Checks the site before any call is spent, and gives the function that publishes a bench's last prompt there. */
export async function openBenchSite(root: string): Promise<(bench: JudgeBench) => Promise<void>> {
  const site = await openDiskSite(root);
  return async (bench) => executePlan(await planSiteBench(site, bench, bench.prompts.length - 1), { tell: warn });
}
