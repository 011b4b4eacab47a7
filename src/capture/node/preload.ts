// Runs before the program's own code, in each of its processes and threads. It is bundled into one file.
import { realpathSync } from 'node:fs';
import path from 'node:path';
import { type HookSettings, SETTINGS_VARIABLE } from '../hook/protocol.ts';
import { restoreVariables } from '../proxy/variables.ts';
import { injectIntoChildren } from './children.ts';
import { recordHttp } from './http-record.ts';
import { replayHttp } from './http-replay.ts';
import { hookHttp2 } from './http2.ts';
import { Recorder } from './recorder.ts';
import { Replayer } from './replayer.ts';
import { guardSockets } from './socket-guard.ts';
import { hookUndici } from './undici.ts';

/** A recorder inside a replay sends its own proxy's requests to the replay's proxy, and they must not be handled twice. */
function isOwnCommand({ nodePreload }: HookSettings): boolean {
  const [, script = '', command] = process.argv;
  try {
    return command === 'record' && realpathSync(script) === path.resolve(nodePreload, '../../cli/main.js');
  } catch {
    return false;
  }
}

function start(settings: HookSettings): void {
  const { record, replay, policy } = settings;
  restoreVariables(process.env);
  injectIntoChildren(settings);
  if (isOwnCommand(settings)) return;
  const recorder = record === undefined ? undefined : new Recorder(record, policy, settings.followsRequests);
  const replayer = replay === undefined ? undefined : new Replayer(replay, policy);
  // The recorder wraps the replayer, so that it sees what the program sees.
  if (replayer) replayHttp(replayer);
  if (recorder) recordHttp(recorder);
  hookUndici(recorder, replayer);
  hookHttp2(recorder, replayer);
  if (replayer && !policy.live) guardSockets(replayer);
}

const settings = process.env[SETTINGS_VARIABLE];
if (settings) start(JSON.parse(settings));
