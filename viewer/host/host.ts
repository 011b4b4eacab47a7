// A host is what the viewer runs in: the extension, or the server of the command line. Each has an entry point that
// calls `setHost`. A view leaves out whatever needs an ability that its host lacks.
import type { ComponentType } from 'preact';
import type { JudgeBench } from '../../src/experiments/bench.ts';
import type { Destination, Send } from '../../src/experiments/send.ts';
import type { Run } from '../../src/model/run.ts';
import type { Fork } from '../../src/replay/fork.ts';
import type { Text } from '../../src/util/text.ts';
import type { AppViews } from '../shared/app-views.ts';
import type { RunDialogProps } from '../shared/Dialog.tsx';
import type { RunSource } from './source.ts';

export interface Host {
  source: RunSource;
  /** The views that apps add to their own runs. They are large, so they load with the first run. */
  loadAppViews(): Promise<{ viewsOf(run: Run): AppViews }>;
  /** How a bench or a try sends its calls to an address that the user names. */
  senderTo(destination: Pick<Destination, 'baseUrl' | 'key'>): Send;
  /** The folder, as a URL, that holds the script and the style of a standalone page. */
  standaloneAssets: string;
  /** Shown while there is no run. */
  Welcome: ComponentType;
  /** Shown across the window under the header, on every page. */
  Banner?: ComponentType;
  /** Shown above the page of the given section. */
  Notice?: ComponentType<{ section: string }>;
  /** Set where a run can start while the user is reading another, as on a server that takes requests. */
  runsStartUnasked?: boolean;
  sections?: Section[];
  runDialogs?(run: Run): RunDialogs;
  /** Says what a fork of this run may spend, and starts it if the user agrees. */
  forkDialog?(run: Run): ComponentType<ForkDialogProps>;
  PublishBenchDialog?: ComponentType<{ bench: JudgeBench; onClose(): void }>;
  /** Resolves once every call that has been recorded is in the source. An export waits for it. */
  untilStored?(): Promise<void>;
  /** Resumes recording the sites that an archive names. Those that need the user's permission wait. */
  restoreSites?(sites: string[]): Promise<{ added: string[]; waiting: string[] }>;
  /** Asks the browser for permission to call a server that refuses calls from web pages. */
  allowHost?(url: string): Promise<unknown>;
  /** Looks on the disk for the folder from which a run's relative path to the user's code leads to a file. */
  findProjectFolder?(runId: string, file: string): Promise<string | null>;
  appTabs?: AppTabs;
}

/** A page at `#/ID` that only this host has. */
export interface Section {
  id: string;
  /** Without a name it has no tab in the header. */
  name?: Text;
  /** `item` is the part of the address after the id. */
  Page: ComponentType<{ item: string | undefined }>;
}

export type RunDialogs = Partial<Record<'publish' | 'replay', ComponentType<RunDialogProps>>>;

export interface ForkDialogProps extends RunDialogProps {
  fork: Fork;
}

export interface Connection {
  baseUrl: string;
  model: string;
}

export interface AppTabs {
  /** The app's open tabs, each with its connection that is most like `wanted`. */
  find(wanted: Connection): Promise<RelayTab[]>;
  /** Hosts that accept calls only from an app's own page, mapped to that app's address. */
  onlyHosts: Map<string, string>;
}

/** An open tab of an app, which can send a bench's calls with the app's own key. */
export interface RelayTab {
  id: string;
  label: string;
  connection: Connection;
  send: Send;
  /** How much of today's allowance is left. Null where the provider does not say. */
  callsLeft(model: string): Promise<number | null>;
}

export let host: Host;
export let source: RunSource;

/** Call it before anything is drawn. */
export function setHost(given: Host): void {
  host = given;
  source = given.source;
}

/** For code that is only reached where the host has the ability. */
export function ability<Ability>(optional: Ability | undefined): Ability {
  if (optional === undefined) throw new Error('The viewer used an ability that its host lacks.');
  return optional;
}

/**
 * Waits for recorded tabs to store their calls before an export. If storing fails it warns and continues, because
 * exporting is how a user frees space.
 */
export const untilExportable = async (): Promise<void> => host.untilStored?.();
