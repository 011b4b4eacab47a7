import { anchoredTo } from '../../src/analysis/overview/notes.ts';
import { unpackShowcase } from '../../src/export/showcase/pack.ts';

/** The JSON that a standalone page carries. */
export const dataOfPage = async (html) =>
  JSON.stringify(await unpackShowcase(/id="showcase-data">([^<]*)/.exec(html)[1]));

/** The run's recording, with a note for each `[text, subject]`. */
export const withNotes = (run, notes) => ({
  ...run.recording,
  notes: notes.map(([text, subject], order) => ({
    id: `note-${order}`,
    text,
    ...anchoredTo(run, subject),
    changedAt: 0,
    order,
    orderedAt: 0,
  })),
});

/** The targets on screen that are under 44 px high. A tick box counts with its label. */
export const smallTargets = (page) =>
  page.$$eval('a[href], button, summary, input, select, textarea', (targets) =>
    targets
      .filter((target) => target.checkVisibility({ visibilityProperty: true }))
      .map((target) => [target, (target.closest('label') ?? target).getBoundingClientRect().height])
      .filter(([, height]) => height < 43.99)
      .map(([target, height]) => `${Math.round(height)} px: ${target.outerHTML.slice(0, 120)}`),
  );
