import { statusOfTab } from '../protocol/tabs.ts';
import { store } from '../store.ts';
import { keepReplayedEmbed, parentOf } from './replay.ts';
import type { Recorder } from './source.ts';

export const recorder: Recorder = { store, statusOfTab, keepReplayedEmbed, parentOf };
