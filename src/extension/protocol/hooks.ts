// What an app gives the extension, for each place that code runs. The lists are src/apps/*-hooks.ts.

import type { ObservedCall, SeenRequest } from '../../capture/browser/call.ts';
import type { Run } from '../../model/run.ts';
import type { AppChoice, ReplayRequest } from '../../replay/session.ts';
import type { AppState } from '../../replay/state.ts';
import type { LinkedAction } from '../../store/live.ts';
import type { Text } from '../../util/text.ts';
import type { Mode } from './channel.ts';
import type { EventOf, PageAction, PageEvent } from './events.ts';
import type { RelayMessage } from './messages.ts';

/** The way from the page's world to the bridge. */
export interface PageLink {
  readonly mode: Mode;
  /** Also in a replay that goes live. */
  readonly isRecording: boolean;
  /** Called when the viewer wants all that there is, to send what was being put off. */
  onHurry: () => void;
  send(event: PageEvent): void;
  /** Says which draft the page has open, so that the popup and the badge show that draft's run. */
  showDraft(draftId: string): void;
  /** Keeps a call, as part of this action. */
  report(call: ObservedCall, action: PageAction): void;
  /** For work that ends by sending an event, so that an export waits for it. */
  expect(work: Promise<unknown>): void;
}

/** Given a fetch that may be worth keeping, once it has left. */
export type CallHandler = (call: ObservedCall) => void;

export interface RecordedPage {
  /** Undefined for other traffic, which is left alone. */
  takerOf(request: SeenRequest): CallHandler | undefined;
}

/** The reply that a replay has for a request, recorded or live, or why there is none. */
export type AskRecording = () => Promise<Response | { refusal: string }>;

export interface AppPage extends RecordedPage {
  /** Called once the document has been parsed. */
  watch(): void;
  isAiCall(request: SeenRequest): boolean;
  /** Takes over a fetch that the hooks themselves made the app send. */
  interceptOwn(send: () => Promise<Response>): Promise<Response> | undefined;
  /** Undefined lets the request go to the network. */
  replay(request: SeenRequest, ask: AskRecording): Promise<Response> | undefined;
}

export interface PageHooks {
  /** Whether this page is the app. */
  isHere(): boolean;
  attach(link: PageLink): AppPage;
}

export interface GuideLink {
  /** Calls the app's `nextCue` in the background. The answer is undefined if the replay is over. */
  ask(shown: unknown): Promise<unknown>;
  onChange(): void;
}

/** Readies the app for each recorded action of a replay. */
export interface ReplayGuide {
  /** What the bar says: what to do next, or how it came out. */
  readonly lines: Text[];
  /** Called when a replay starts or goes on in this page. */
  refresh(): void;
  end(): void;
}

export interface BridgeHooks {
  appId: string;
  isHere(): boolean;
  isBusy(): boolean;
  stop(): void;
  guideReplay(link: GuideLink): ReplayGuide;
  /** The keys in the app's settings, to be masked even before a request has carried one. */
  keys(): string[];
  /** Makes a bench's calls with the app's own origin and key. */
  relay(message: RelayMessage): Promise<unknown>;
}

/** What was made before in one draft. */
export interface Draft {
  /** Oldest first, those in the bin too. */
  actions: LinkedAction[];
  /** The tab whose work goes on. */
  tabId: number;
}

export interface BackgroundHooks {
  appId: string;
  address: string;
  /** Undefined where the action starts a run. `runs` are the tab's own, the one used last first. */
  actionContinuedBy(action: PageAction, draft: Draft, runs: LinkedAction[][]): LinkedAction | undefined;
  /** Whether a result belongs in the run of the action during which it was shown. */
  staysInRun(action: PageAction, runId: string, draft: () => Promise<Draft>): Promise<boolean>;
  /** The action whose result this one is an edit of. */
  editedAction(result: EventOf<'snapshot'>, draft: Draft): LinkedAction | undefined;
  /** It updates `appState`. */
  chooseReply(
    run: Run,
    appState: AppState,
    request: ReplayRequest,
    options: { atOnce: boolean; goesLive: boolean },
  ): AppChoice;
  /** Called when a fork gives a request anything but its recorded reply. It updates `appState`. */
  noteChangedCall(appState: AppState, request: ReplayRequest): void;
  /** Tells the app's guide in the bridge what to show next. It updates `appState`. */
  nextCue(run: Run, appState: AppState, shown: unknown, goesLive: boolean): unknown;
  /** Whether a replay has come far enough for the page to show the run's result. */
  showsResult(run: Run, appState: AppState): boolean;
}
