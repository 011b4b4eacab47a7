import { store } from '../../store/shared.ts';
import { statusOfTab } from '../protocol/tabs.ts';
import { keepReplayedEmbed, parentOf } from './replay.ts';
import type { Recorder } from './source.ts';

export const recorder: Recorder = { store, statusOfTab, keepReplayedEmbed, parentOf };
