import { sha256 } from '@noble/hashes/sha2.js';
import { notesOf } from '../../analysis/overview/notes.ts';
import { titleOf } from '../../analysis/overview/titles.ts';
import { readRunAmong } from '../../analysis/read-run.ts';
import type { Bench } from '../../experiments/bench.ts';
import { maskRecording } from '../../masking/recording.ts';
import type { Listing, Recording } from '../../model/recording.ts';
import type { App, Excerpt, Run } from '../../model/run.ts';
import { bytesOf, toBase64 } from '../../util/bytes.ts';
import { escapeHtml } from '../../util/html.ts';
import { mapStrings } from '../../util/json.ts';
import { runToEnd } from '../../util/time-slicing.ts';
import { safeEmbed } from '../embed.ts';
import { benchMadePublic, privateMask } from '../private-mask.ts';
import { CODE_ELEMENT_IDS, LOADER } from './loader.ts';
import { DATA_ELEMENT_ID, packShowcase, type ShowcaseRun } from './pack.ts';
import { pack } from './packed-text.ts';
import { publicNotes } from './public-notes.ts';

export interface ChosenRun {
  run: Run;
  label?: string | undefined;
  why?: string | undefined;
}

export interface ShowcaseContent {
  title?: string | undefined;
  runs: ChosenRun[];
  benches: Bench[];
  /** Whether the runs' notes are published, as the page's tour. They are, unless this is false. */
  withNotes?: boolean;
}

/** The viewer's own views, built as one classic script: a page opened from a file can load no module. */
export interface ShowcaseAssets {
  script: string;
  style: string;
}

/** Leaves out what no view shows. */
const shownPartOf = (recording: Recording): Recording => ({
  ...recording,
  screenshot: null,
  pageHtml: null,
  foreign: {},
  published: null,
  ledger: null,
  notes: [],
  actions: recording.actions.map((action) => ({ ...action, pageState: null, pageHtml: null })),
  exchanges: recording.exchanges.map((exchange) =>
    exchange.resGap === 'destroyed' ? { ...exchange, res: null } : exchange,
  ),
});

/** The label and the description that a run gets on the page. */
export function listingOnPage({ run, label, why }: ChosenRun, mask = privateMask(run)): Listing {
  const { recording } = run;
  return {
    label: mask.text(label?.trim() || recording.published?.label || recording.topic || titleOf(recording)),
    why: mask.text(why ?? recording.published?.why ?? ''),
  };
}

/** Work from before the run that the page would hold, masked as it will be there. */
export const earlierWorkOnPage = (run: Run): Excerpt[] =>
  mapStrings(run.app.earlierWorkIn?.(run) ?? [], privateMask(run).text);

function toShowcaseRun(chosen: ChosenRun, withNotes: boolean, apps: App[]): ShowcaseRun {
  const { run } = chosen;
  const { recording } = run;
  const mask = privateMask(run);
  const shown = maskRecording(shownPartOf(recording), mask);
  const checks = mapStrings({ ...run.checks, $schema: undefined }, mask.text);
  const notes =
    withNotes && notesOf(run).length > 0 ? publicNotes(run, runToEnd(readRunAmong(apps, shown, checks)), mask) : [];
  return {
    ...listingOnPage(chosen, mask),
    recording: { ...shown, notes },
    checks,
    embed: recording.pageHtml === null ? null : safeEmbed(mask.text(recording.pageHtml)),
  };
}

const hashSource = (script: string): string => `'sha256-${toBase64(sha256(bytesOf(script)))}'`;

const dataElement = (id: string, packed: string): string =>
  `<script type="application/octet-stream" id="${id}">${packed}</script>`;

/** One HTML file. Its policy lets only its own scripts run, and lets nothing be requested. */
export async function showcasePage(content: ShowcaseContent, assets: ShowcaseAssets, apps: App[]): Promise<string> {
  const runs = content.runs.map((chosen) => toShowcaseRun(chosen, content.withNotes ?? true, apps));
  const title = privateMask().text(content.title ?? '');
  // The endpoint can be the user's own, and no view needs it.
  const benches = content.benches.map((bench) => ({ ...benchMadePublic(bench, apps), baseUrl: '' }));
  const policy = `default-src 'none'; script-src ${hashSource(LOADER)} ${hashSource(assets.script)}; style-src 'unsafe-inline'; img-src data: blob:; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(title || runs[0]?.label || 'Crew Recorder')}</title>
<link rel="icon" href="data:,">
${dataElement(DATA_ELEMENT_ID, await packShowcase({ title, runs, benches }))}
${dataElement(CODE_ELEMENT_IDS.style, await pack(assets.style))}
${dataElement(CODE_ELEMENT_IDS.script, await pack(assets.script))}
</head>
<body>
<noscript><p>This page needs JavaScript to show its runs.</p>${runs.map(({ label, why }) => `<p>${escapeHtml(`${label} ${why}`)}</p>`).join('')}</noscript>
<script>${LOADER}</script>
</body>
</html>
`;
}
