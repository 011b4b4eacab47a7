// Runs a command with the hooks, and with the proxy where it is wanted. `record` and `replay` both run through here.

import type { CallListener } from '../../capture/events.ts';
import {
  type Action,
  type Ask,
  type HookSettings,
  SETTINGS_VARIABLE,
  type ToldEvent,
} from '../../capture/hook/protocol.ts';
import { hookVariables, isNode } from '../../capture/hook/variables.ts';
import type { ProxyReplay } from '../../capture/proxy/options.ts';
import type { RunningProxy } from '../../capture/proxy/server.ts';
import { PROXY_VARIABLE } from '../../capture/proxy/variables.ts';
import { keysInEnvironment, keyVariablesIn } from '../../masking/environment.ts';
import type { TrafficPolicy } from '../../providers/traffic-policy.ts';
import { built } from '../paths.ts';
import { listenToHooks } from './hook-server.ts';
import { type ExitStatus, runCommand } from './run-command.ts';
import { Traffic } from './traffic.ts';

/** How a replay takes part in a command's traffic. */
export interface ReplayHandlers {
  traffic: Traffic;
  forHook(ask: Ask): Promise<Action>;
  forProxy: ProxyReplay;
  addKeys(keys: string[]): void;
}

/** Takes a command's calls: a journal, or a folder of them. */
export interface CallSink {
  /** `source` tells apart the hooks' connections, which each number their calls from 1. */
  add(event: ToldEvent, source: string): void;
  /** For the proxy. */
  listener: CallListener;
  learnKeys(keys: string[]): void;
  noteKeyVariables(names: string[]): void;
  /** Has the hooks say which incoming request caused each call. */
  followsRequests?: boolean;
  endRequest?(incomingId: string): void;
  endSource?(source: string): void;
}

export interface CaptureOptions {
  policy: TrafficPolicy;
  journal?: CallSink | undefined;
  answers?: ReplayHandlers;
  useProxy: boolean;
  /** More variables for the command. */
  variables?: Record<string, string>;
  /** A file descriptor for the command's output, in place of the terminal. */
  output?: number | undefined;
  /** Ends the command. */
  signal?: AbortSignal | undefined;
  /** Called once the command runs, for work that can be done meanwhile. */
  onStart?(): void;
}

export interface Captured {
  ending: ExitStatus;
  /** What was refused, or seen and not kept. */
  warnings: string[];
  /** The likely reason, where no call was seen. */
  whyNothing: string;
}

/** The settings of a replay that this command itself runs in. */
function outerReplay(): HookSettings | undefined {
  const outer: HookSettings | undefined = JSON.parse(process.env[SETTINGS_VARIABLE] || '{}');
  return outer?.replay === undefined ? undefined : outer;
}

function settingsFor(address: string, { policy, journal, answers }: CaptureOptions): HookSettings {
  const own: HookSettings = {
    ...(journal && { record: address }),
    ...(journal?.followsRequests && { followsRequests: true }),
    ...(answers && { replay: address }),
    policy,
    nodePreload: built('node', 'preload', 'preload.cjs'),
    pythonPath: built('node', 'python'),
  };
  const outer = outerReplay();
  if (!outer?.replay) return own;
  // Whatever runs inside a replay sends no more than that replay allows.
  if (answers) return { ...own, policy: { ...policy, live: policy.live && outer.policy.live } };
  return { ...own, replay: outer.replay, policy: { ...outer.policy, also: [...outer.policy.also, ...policy.also] } };
}

function explainNothing(traffic: Traffic, proxy: RunningProxy | undefined, { code }: ExitStatus): string {
  const seen = traffic.whyNothing(code !== 0);
  if (proxy) return seen ?? proxy.whyNothing();
  if (!seen)
    return 'No Node or Python program was seen to run. For any other language, or for Python behind a script that replaces PYTHONPATH, add --proxy.';
  return code === 0 ? `${seen} If the calls come from another language, add --proxy.` : seen;
}

export async function capture(command: string[], options: CaptureOptions): Promise<Captured> {
  const { policy, journal, answers, useProxy } = options;
  const traffic = answers?.traffic ?? new Traffic();
  const hooks = await listenToHooks({
    traffic,
    answer: answers?.forHook,
    onEvent: (event, source) => journal?.add(event, source),
    onRequestEnd: (id) => journal?.endRequest?.(id),
    onDisconnect: (source) => journal?.endSource?.(source),
    onEnvironment(variables) {
      const keys = keysInEnvironment(variables);
      journal?.learnKeys(keys);
      journal?.noteKeyVariables(keyVariablesIn(variables));
      answers?.addKeys(keys);
    },
  });
  let proxy: RunningProxy | undefined;
  let ending: ExitStatus;
  try {
    if (useProxy) {
      const { startProxy } = await import('../../capture/proxy/server.ts');
      const [listener, replay] = [journal?.listener, answers?.forProxy];
      proxy = await startProxy({ env: process.env, policy, listener, note: traffic.note, replay });
    }
    const forProxy = Object.entries(proxy?.variables ?? {});
    const running = runCommand(
      command,
      {
        ...options.variables,
        ...Object.fromEntries(forProxy.filter(([name]) => name === PROXY_VARIABLE || !isNode(command[0]))),
        ...hookVariables(settingsFor(hooks.address, options), process.env),
      },
      options.output,
      options.signal,
    );
    options.onStart?.();
    ending = await running;
  } finally {
    await Promise.all([hooks.close(), proxy?.close()]);
  }
  const warnings = [...traffic.warnings(), ...(proxy?.warnings() ?? [])];
  return { ending, warnings, whyNothing: explainNothing(traffic, proxy, ending) };
}
