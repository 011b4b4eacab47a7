import { expect, test } from 'vitest';
import { storedRuns, until } from '../support/browser.js';
import { hasCheckouts } from '../support/files.js';
import { openPopup } from '../support/popup.js';
import { act, generate, startRealApp } from '../support/real-app.js';
import { needs } from '../support/tags.js';
import { press, seeText, textOf, visit } from '../support/viewer.js';

const isStep = ({ req }) => Boolean(req && JSON.parse(req).tools);

test('a build that is stopped, or paused, says so until it is done over', needs(hasCheckouts), async () => {
  const { world, session, app, viewer } = await startRealApp({ recording: 'run-n-plain.json' });
  await generate(app, world.topic, ['#ai-enhance']);
  const replies = [...world.chat];
  const { id } = await until(async () => (await storedRuns(viewer))[0]);
  async function build(atSecondStep) {
    let steps = 0;
    world.chat = [...replies];
    world.hook = (call) => (isStep(call) && ++steps === 2 ? atSecondStep() : undefined);
    await act(app, '#ai-run');
    await visit(viewer, `#/run/${id}`);
  }
  async function pressInPopup(button, outcome) {
    const popup = await openPopup(session, app);
    await press(popup, button);
    await seeText(popup, outcome);
    await popup.close();
  }

  await build(() => app.click('#ai-stop').then(() => ({ hang: true })));
  await seeText(viewer, 'The build is unfinished: the user stopped it.');
  expect(await textOf(viewer)).not.toContain('No rule found a fault');

  await build(() => pressInPopup('Pause recording', 'Paused'));
  await seeText(viewer, 'The build is unfinished: the recording ends first');

  await pressInPopup('Resume recording', 'Pause recording');
  await build(() => undefined);
  await expect.poll(() => textOf(viewer)).not.toContain('unfinished');
});
