import { describe, expect, test } from 'vitest';
import { storedRuns, until } from '../support/browser.js';
import { hasCheckouts } from '../support/files.js';
import { act, scriptOf, startRealApp, type } from '../support/real-app.js';
import { completion } from '../support/runs.js';
import { needs } from '../support/tags.js';
import { seeText, textOf, visit } from '../support/viewer.js';

/** The messages that were given an old picture, once one before them is deleted. */
const REUSED = [3, 6, 7, 13];

const replies = (message) => ({ status: 200, body: completion({ role: 'assistant', ...message }) });
const uses = (name, args) =>
  replies({ tool_calls: [{ id: 'a', function: { name, arguments: JSON.stringify(args) } }] });

describe('on the real app (set LINE_CHAT_MAKER_DIR and AI_CREW_LAB_DIR)', needs(hasCheckouts), () => {
  test('a job fails, a message is deleted by hand, a second grid comes, and a fine-tune keeps it', async () => {
    const { world, app, viewer } = await startRealApp({ recording: 'run-img.json' });
    const plan = world.chat.at(-1);
    await type(app, '#ai-prompt', world.topic);
    await act(app, '#ai-enhance');
    await act(app, '#ai-run');
    world.hook = ({ path }) =>
      path.startsWith('/images/jobs/') ? { body: { status: 'failed', error: 'out of memory' } } : undefined;
    await act(app, '#ai-images');

    world.hook = null;
    world.chat = [plan];
    await app.evaluate('state.messages.splice(1, 1); save(); render()');
    await act(app, '#ai-images');
    const { messages } = await scriptOf(app);
    const filled = messages.flatMap(({ imgPrompt, img }, index) => (imgPrompt && img ? index + 1 : []));
    expect(filled).toEqual([18, 23, 25]);

    world.hook = ({ path, req }) => {
      if (!path.endsWith('/chat/completions')) return;
      const asked = JSON.parse(req).messages;
      if (asked.length === 2) return uses('get_script', {});
      if (asked.length > 4) return replies({ content: 'done' });
      return uses('apply_script', { messages: JSON.parse(asked.at(-1).content).messages.slice(1) });
    };
    await type(app, '#ai-quick', 'drop the first line');
    await act(app, '#ai-quick-run');
    expect((await scriptOf(app)).messages).toHaveLength(messages.length - 1);

    const { id } = await until(async () => (await storedRuns(viewer))[0]);
    const cards = () => viewer.$$eval('.trace', (all) => all.map(({ textContent }) => textContent));
    await visit(viewer, `#/run/${id}/pictures/1`);
    await seeText(viewer, 'The app got no picture. The job failed: “out of memory”.', 'main');
    expect((await cards())[0]).toMatch(/Cell 1.*Message 19 · Vivian.*一臉崩潰抓頭髮的兔子.*No picture came/);

    await visit(viewer, `#/run/${id}/pictures/2`);
    await viewer.waitForSelector('canvas.cell');
    expect((await cards()).map((text) => Number(/Message (\d+)/.exec(text)[1]))).toEqual([...filled, ...REUSED]);

    await visit(viewer, `#/run/${id}`);
    await seeText(viewer, 'picture-missing', 'main');
    const findings = await textOf(viewer, '.findings');
    expect(findings.match(/gave \d+ new messages?/g)).toEqual(['gave 4 new messages']);
    expect(findings).toContain('must guess at 3 pictures');
  });
});
