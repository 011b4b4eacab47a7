import type { Page } from 'puppeteer-core';

/** For each file, why the viewer could not store it, or null. */
export type Problems = (string | null)[];

/** What the viewer's page has. `openFiles` is in viewer/extension/opened-files.ts. */
declare const openFiles: (files: File[]) => Promise<Problems>;

/** Loads the viewer in this tab, and has it import the files and show them. */
export async function showFiles(tab: Page, viewerUrl: string, files: string[]): Promise<Problems> {
  // The list is light, where the viewer's first page would load the latest run.
  await tab.goto(`${viewerUrl}#/runs`);
  await tab.bringToFront();
  const picker = await tab.evaluateHandle(() =>
    Object.assign(document.createElement('input'), { type: 'file', multiple: true }),
  );
  await picker.uploadFile(...files);
  const problems = await picker.evaluate((input) => openFiles(Array.from(input.files ?? [])));
  // A list that was open during the import rests before it catches up.
  if (files.length > 1) await tab.reload();
  return problems;
}
