import { PictureTable } from './picture-table.ts';
import type { FileLedger } from './schema.ts';
import type { ChatResult, Ledger, Recording, Snapshot } from './types.ts';

export function ledgerToFile(ledger: Ledger): FileLedger {
  const table = new PictureTable();
  return { ...ledger, results: table.fold(ledger.results), pictures: Object.fromEntries(table.entries()) };
}

export const ledgerFromFile = ({ pictures, ...ledger }: FileLedger): Ledger => ({
  ...ledger,
  results: new PictureTable(Object.entries(pictures)).unfold(ledger.results),
});

/** Every state of the run's chat, oldest first, each with its script. The last is the run's own. */
export function chatResultsOf(recording: Recording): (ChatResult & Snapshot)[] {
  const results = recording.ledger?.results ?? [];
  return results.map((result) => {
    const holder = result === results.at(-1) ? recording : recording.actions[result.action ?? -1];
    if (result.script) return { ...result, embed: null };
    return { ...result, script: holder?.script ?? null, embed: holder?.embed ?? null };
  });
}
