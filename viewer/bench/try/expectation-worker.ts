import { meetsExpectation } from '../../../src/experiments/expectation.ts';

addEventListener('message', ({ data }: MessageEvent<Parameters<typeof meetsExpectation>>) =>
  postMessage(meetsExpectation(...data)),
);
postMessage('ready');
