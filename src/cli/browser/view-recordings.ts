import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import path from 'node:path';
import { runFile } from '../../formats/compact-file.ts';
import type { Recording } from '../../model/recording.ts';
import { writeOutput } from '../files.ts';
import { print, warn } from '../output.ts';
import { built } from '../paths.ts';
import { findBrowser } from './find.ts';
import { preparePlaces } from './folders.ts';
import { acceptFiles, handOver } from './hand-over.ts';
import { emptyTab, launchWithExtension, type Session } from './launch.ts';
import { type Problems, showFiles } from './show-files.ts';

interface Opened {
  file: string;
  recording: Recording;
}

/** The browser gets copies, as they were checked: a snap cannot read most folders, nor the viewer a HAR's body files. */
async function withCopies(opened: Opened[], home: string, show: (copies: string[]) => Promise<void>): Promise<void> {
  await mkdir(home, { recursive: true });
  const folder = await mkdtemp(path.join(home, 'opening-'));
  const copyOf = (position: number) => path.join(folder, `${position}.json`);
  try {
    for (const [position, { recording }] of opened.entries())
      await writeOutput(copyOf(position), runFile(recording).content);
    await show(opened.map((_, position) => copyOf(position)));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

function report(opened: Opened[], problems: Problems, where: string): void {
  for (const [position, { file }] of opened.entries()) {
    if (!problems[position]) continue;
    warn(`Error: ${file}: ${problems[position]}`);
    process.exitCode = 1;
  }
  const shown = opened.filter((_, position) => !problems[position]).map(({ file }) => file);
  if (shown.length > 0) print(`Opened ${shown.join(', ')} in ${where}.`);
}

/** Shows them in the browser of an earlier `open` and ends, or else starts one and lasts until it closes. */
export async function viewRecordings(opened: Opened[], askedBrowser?: string): Promise<void> {
  const executablePath = await findBrowser(askedBrowser);
  const { profile, extension } = await preparePlaces(executablePath, built('chrome'));
  let session: Session | undefined;
  let closed: Promise<unknown> | undefined;
  try {
    await withCopies(opened, path.dirname(profile), async (copies) => {
      const problems = await handOver(profile, copies);
      if (problems) return report(opened, problems, 'the browser that is already open');
      session = await launchWithExtension({ executablePath, profile, extension, headless: false });
      const { browser, viewerUrl } = session;
      closed = new Promise((resolve) => browser.once('disconnected', resolve));
      const tab = await emptyTab(session);
      await acceptFiles(session, profile);
      report(opened, await showFiles(tab, viewerUrl, copies), 'the viewer');
    });
    if (!closed) return;
    print('Close the browser to finish. Until then, `open` in another terminal shows its files there too.');
    await closed;
  } finally {
    await session?.browser.close();
  }
}
