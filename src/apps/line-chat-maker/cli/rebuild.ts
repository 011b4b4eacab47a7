import { Command } from 'commander';
import { planRebuild } from '../publishing/rebuild.ts';
import { encodeGrid, executePlan, openDiskSite } from './disk-site.ts';

export const rebuildCommand = new Command('rebuild')
  .description(
    "regenerate the site's data, embeds and grids from record/, and restore runs that its build script dropped",
  )
  .requiredOption('--site <dir>', 'the top of the site repo')
  .option('--dry-run', 'show what would change, and write nothing')
  .addHelpText(
    'after',
    '\nWhat is published, its order and the bench stay as they are.\n\nExample:\n  crew-recorder rebuild --site ../ai-crew-lab',
  )
  .action(async ({ site, dryRun }: { site: string; dryRun?: boolean }) =>
    executePlan(await planRebuild(await openDiskSite(site), encodeGrid), { dryRun }),
  );
