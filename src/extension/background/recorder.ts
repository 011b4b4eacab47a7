import { statusOfTab } from '../protocol/tabs.ts';
import { store } from '../store.ts';
import { keepReplayedEmbed, parentOf } from './replay.ts';
import type { BackgroundRecorder } from './source.ts';

export const recorder: BackgroundRecorder = { store, statusOfTab, keepReplayedEmbed, parentOf };
