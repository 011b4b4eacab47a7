import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { onPath } from '../../src/cli/paths.ts';
import { sleep, until } from './browser.js';
import { scratch } from './files.js';

export const hasScreen = Boolean(onPath('Xvfb') && onPath('xdotool'));

const [WIDTH, HEIGHT] = [1280, 1000];
const BELOW_TOOLBAR = 200;
/** From the prompt's lower right corner to the middle of each button. */
const BUTTONS = { Allow: { left: 55, up: 40 }, Deny: { left: 133, up: 40 } };

/** A page of one colour, so that the browser's prompt shows against it. */
export const GREEN_PAGE = '<title>My pipeline</title><body style="background:#00ff00">';

const xdotool = (...words) => execFileSync('xdotool', words.map(String));

const range = (from, to) => Array.from({ length: to - from }, (_, step) => from + step);

/** The lower right corner of what covers the middle of a green page. The popup does not reach that far. */
function cornerOfPrompt(screenDump) {
  const pixels = screenDump.subarray(-4 * WIDTH * HEIGHT);
  // The page has no blue in it, dimmed or not.
  const isCovered = (x, y) => pixels[4 * (y * WIDTH + x)] > 16;
  const y = range(BELOW_TOOLBAR, HEIGHT - 100).findLast((row) => isCovered(WIDTH / 2, row));
  return y && { y, x: range(WIDTH / 2, WIDTH - 100).findLast((column) => isCovered(column, y - 15)) ?? WIDTH / 2 };
}

/** An X screen of this test's own. The browsers that it then starts with a window appear there. */
export async function startScreen() {
  const folder = scratch();
  const options = ['-displayfd', '1', '-nolisten', 'tcp', '-fbdir', folder, '-screen', '0', `${WIDTH}x${HEIGHT}x24`];
  const server = spawn('Xvfb', options, { stdio: ['ignore', 'pipe', 'ignore'] });
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    server.kill();
    await once(server, 'exit');
  });
  vi.stubEnv('DISPLAY', `:${String(await once(server.stdout, 'data')).trim()}`);
  vi.stubEnv('WAYLAND_DISPLAY', undefined);
  vi.stubEnv('XDG_SESSION_TYPE', 'x11');

  /** Has `ask` raise the permission prompt over a green page, and presses its "Allow" or "Deny". */
  async function answerPrompt(answer, ask, whileItIsUp) {
    const corner = () => cornerOfPrompt(readFileSync(path.join(folder, 'Xvfb_screen0')));
    // The pointer is drawn on the screen, and starts in the column that is watched.
    xdotool('mousemove', 100, 800);
    await until(() => !corner());
    await ask();
    await until(corner);
    await whileItIsUp?.();
    // The prompt ignores a press within half a second of its opening, or of the last press.
    await until(async () => {
      const { x, y } = corner() ?? {};
      if (x === undefined) return true;
      xdotool('mousemove', x - BUTTONS[answer].left, y - BUTTONS[answer].up, 'click', 1);
      await sleep(1000);
    });
  }
  return { answerPrompt };
}
