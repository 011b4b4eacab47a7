import path from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { loadRun, readInput } from '../../../cli/files.ts';
import { nameOfFile, slug } from '../../../model/recording-names.ts';
import { requirePicture } from '../../../util/decode-file.ts';
import { explain } from '../../../util/text.ts';
import { readRun } from '../../index.ts';
import { checkName, planPublish } from '../publishing/publish.ts';
import { encodeGrid, executePlan, openDiskSite } from './disk-site.ts';

interface Options {
  site: string;
  name?: string;
  label?: string;
  why?: string;
  grid?: string;
  dryRun?: boolean;
  yes?: boolean;
}

function parseName(name: string): string {
  try {
    checkName(name);
    return name;
  } catch (error) {
    throw new InvalidArgumentError(explain(error).en);
  }
}

async function publish(file: string, { name, label, why, grid, dryRun, ...options }: Options): Promise<void> {
  const site = await openDiskSite(options.site);
  const loaded = await loadRun(file);
  const run = grid ? readRun({ ...loaded.recording, picture: await readInput(grid, requirePicture) }) : loaded;
  const publication = { name, newName: slug(nameOfFile(path.basename(file))), label: label || undefined, why };
  await executePlan(await planPublish(site, run, publication, encodeGrid), { dryRun, ask: !options.yes });
}

export const publishCommand = new Command('publish')
  .description('write a run into a checkout of the ai-crew-lab site, with private details masked')
  .argument('<file>', 'a recording or a HAR')
  .requiredOption('--site <dir>', 'the top of the site repo')
  .option(
    '--name <name>',
    'names the files; the same name replaces its entry (default: the name that the site has for this run, else the file name without "run-")',
    parseName,
  )
  .option('--label <text>', "the text of the run's button (default: as published, else the topic)")
  .option('--why <text>', 'what to look at in this run')
  .option('--grid <picture>', 'the grid picture, for a recording that lacks it')
  .option('--dry-run', 'show what would change, and write nothing')
  .option('--yes', 'do not ask before publishing an earlier chat that the requests contain')
  .addHelpText('after', '\nExample:\n  crew-recorder publish run-buy.json --site ../ai-crew-lab --label "A full run"')
  .action(publish);
