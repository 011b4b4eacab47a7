import { readFile } from 'node:fs/promises';
import { Command } from 'commander';
import { APPS } from '../../apps/index.ts';
import { earlierWorkOnPage, showcasePage } from '../../export/showcase/page.ts';
import { writtenNotes } from '../../model/notes.ts';
import { sum } from '../../util/json.ts';
import { plural } from '../../util/text.ts';
import { confirm } from '../confirm.ts';
import { forEachFile, loadBench, loadRun, writeOutput } from '../files.ts';
import { collect } from '../options.ts';
import { print, warn } from '../output.ts';
import { built } from '../paths.ts';
import { printExcerpts } from '../reports/excerpts.ts';

interface Options {
  out: string;
  title?: string;
  bench?: string[];
  label?: string[];
  why?: string[];
  notes: boolean;
  yes?: boolean;
}

async function page(files: string[], { out, title, label, why, notes, yes, bench = [] }: Options): Promise<void> {
  const runs = await forEachFile(files, async (file, position) => ({
    run: await loadRun(file),
    label: label?.[position],
    why: why?.[position],
  }));
  if (runs.length === 0) return;
  const benches = await forEachFile(bench, loadBench);
  const excerpts = runs.flatMap(({ run }) => earlierWorkOnPage(run));
  printExcerpts(excerpts, warn);
  if (excerpts.length > 0 && !yes && !(await confirm('Put this in the page too?')))
    return print('Nothing was written.');
  const asset = (name: string) => readFile(built('chrome', 'showcase', name), 'utf8');
  const html = await showcasePage(
    { title, runs, benches, withNotes: notes },
    { script: await asset('showcase.js'), style: await asset('showcase.css') },
    APPS,
  );
  await writeOutput(out, html);
  print(`Wrote ${out}: ${plural(runs.length, 'run')}, ${Math.ceil(Buffer.byteLength(html) / 1000)} KB`);
  const total = sum(runs.map(({ run }) => writtenNotes(run.recording).length));
  if (total > 0 && notes)
    print(`It publishes ${plural(total, 'note')} as a guided tour. To publish none, add --no-notes.`);
}

export const pageCommand = new Command('page')
  .description('make one standalone HTML page of runs, with private details masked')
  .argument('<files...>', 'recordings or HARs, in the order to show them')
  .requiredOption('--out <file>', 'the HTML file to write')
  .option('--title <text>', "the page's title")
  .option('--label <text>', "the text of a run's button; give it once for each file", collect)
  .option('--why <text>', 'what to look at in a run; give it once for each file', collect)
  .option('--bench <file>', "a bench's results, from bench --out or the viewer; can be given again", collect)
  .option('--no-notes', "leave out the runs' notes, which otherwise become a guided tour")
  .option('--yes', 'do not ask before publishing an earlier chat that the requests contain')
  .addHelpText(
    'after',
    '\nExample:\n  crew-recorder page run-a.json run-b.json --label Before --label After --out runs.html',
  )
  .action(page);
