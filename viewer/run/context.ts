import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { SafeEmbed } from '../../src/export/embed.ts';
import type { Call } from '../../src/model/call.ts';
import type { Run } from '../../src/model/run.ts';
import type { AppViews } from '../shared/app-views.ts';
import { href } from '../shared/router.ts';

/** The run on screen. The editing actions are absent on a standalone page. */
export interface ShownRun {
  id: string;
  run: Run;
  /** The views that the run's app adds. */
  views: AppViews;
  embed(): SafeEmbed | null | Promise<SafeEmbed | null>;
  supplyPicture?(file: File): void;
  addToBench?(draftNumber: number, script: string): void;
  /** The address of the editor that sends a call again, optionally for a finding. Null if the call cannot be sent. */
  tryHref?(call: Call, findingId?: string): string | null;
  /** The address of the form for the user's own checks. */
  checksHref?: string;
  /** The folder on this machine from which a file of the user's code is found. Null where the host cannot tell. */
  findProjectFolder?(file: string): Promise<string | null>;
  /** Stores names by their roles' keys. An empty name removes one. */
  nameRoles?(names: Record<string, string>): void;
}

export const RunContext = createContext<ShownRun | null>(null);

export function useRun(): ShownRun {
  const shown = useContext(RunContext);
  if (!shown) throw new Error('A view of a run is outside RunContext.');
  return shown;
}

export { callHref } from './pane-address.ts';

export const threadHref = (id: string, thread: number, step = 1): string => href('run', id, 'threads', thread, step);
