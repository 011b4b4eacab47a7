// Drives the viewer by what a user sees. It works in the page, because Firefox takes no input on an extension's pages.
import { until } from './wait.js';

export const textOf = (page, selector = 'body') =>
  page.evaluate((target) => document.querySelector(target)?.textContent ?? '', selector);

export const seeText = (page, text, selector) =>
  until(async () => (await textOf(page, selector)).includes(text)).catch(async () => {
    throw new Error(`"${text}" is not on the page, which reads:\n${(await textOf(page)).slice(0, 1500)}`);
  });

/** Preact runs a view's effects in the task after the next frame. A hidden tab draws none, and Preact then uses a timer. */
const effectsHaveRun = (page) =>
  page.evaluate(
    () =>
      new Promise((resolve) => {
        requestAnimationFrame(() => setTimeout(resolve));
        setTimeout(resolve, 100);
      }),
  );

export async function visit(page, route) {
  await page.bringToFront().catch(() => {});
  await page.evaluate(async (hash) => {
    const before = location.href;
    location.hash = hash;
    if (location.href !== before)
      await new Promise((resolve) => addEventListener('hashchange', resolve, { once: true }));
  }, route);
  await effectsHaveRun(page);
  await until(() => page.evaluate(() => !document.querySelector('main progress[aria-label=Loading]')));
}

/** Presses the enabled button, link or summary of this name, inside the open dialog if there is one. */
export const press = (page, name) =>
  until(() =>
    page.evaluate((wanted) => {
      const controls = (document.querySelector('dialog[open]') ?? document).querySelectorAll(
        'button:not(:disabled), a, summary',
      );
      const control = [...controls].find((one) => (one.ariaLabel ?? one.textContent.trim()) === wanted);
      // A dialog loads late, and its button may be named like the one that opened it.
      const isOpening = control === window.lastPressed && document.querySelector('main progress[aria-label=Loading]');
      if (!control || isOpening) return false;
      window.lastPressed = control;
      control.click();
      return true;
    }, name),
  ).catch(async () => {
    throw new Error(`Nothing named "${name}" can be pressed. The page reads:\n${(await textOf(page)).slice(-1500)}`);
  });

/** Types into, ticks or chooses the control whose label starts so. */
export const fill = (page, label, value) =>
  until(() =>
    page.evaluate(
      (wanted, given) => {
        const labels = (document.querySelector('dialog[open]') ?? document).querySelectorAll('label');
        const control = [...labels].find((one) => one.textContent.trim().startsWith(wanted))?.control;
        if (!control || (control.options && ![...control.options].some((one) => one.value === String(given))))
          return false;
        control[typeof given === 'boolean' ? 'checked' : 'value'] = given;
        for (const type of ['input', 'change']) control.dispatchEvent(new Event(type, { bubbles: true }));
        return true;
      },
      label,
      value,
    ),
  ).then(() => effectsHaveRun(page));

/** Gives `{name: content}` to the file button of this name, or with null drops it on the page. */
export const giveFiles = (page, button, files) =>
  until(() =>
    page.evaluate(
      (name, encoded) => {
        const dataTransfer = new DataTransfer();
        for (const [file, base64] of encoded) dataTransfer.items.add(new File([Uint8Array.fromBase64(base64)], file));
        if (name === null)
          return document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true })) || true;
        const input = (document.querySelector('dialog[open]') ?? document).querySelector(
          `input[type=file][aria-label="${name}"]`,
        );
        return (
          input &&
          Object.assign(input, { files: dataTransfer.files }).dispatchEvent(new Event('change', { bubbles: true }))
        );
      },
      button,
      Object.entries(files).map(([file, content]) => [file, Buffer.from(content).toString('base64')]),
    ),
  );

export async function importFiles(viewer, files) {
  await viewer.evaluate(() => {
    for (const close of document.querySelectorAll('.toasts button:last-child')) close.click();
  });
  await giveFiles(viewer, 'Import', files);
  await seeText(viewer, 'Imported');
}

/** The file that pressing a button saves. */
export async function saved(page, button) {
  await page.evaluate(() => {
    window.savedFile = null;
    HTMLAnchorElement.prototype.click = function () {
      if (this.download) window.savedFile = { name: this.download, href: this.href };
      else HTMLElement.prototype.click.call(this);
    };
  });
  await press(page, button);
  const { name, href } = await until(() => page.evaluate(() => window.savedFile), 120_000);
  const base64 = await page.evaluate(async (url) => (await (await fetch(url)).bytes()).toBase64(), href);
  return { name, content: Buffer.from(base64, 'base64') };
}

export async function downloadRun(viewer, id) {
  await visit(viewer, `#/run/${id}`);
  return JSON.parse((await saved(viewer, 'Download recording')).content);
}

/** Puts files in the browser's private file system, and has the folder picker answer with that folder. */
export const offerFolder = (viewer, files, name = 'site') =>
  viewer.evaluate(
    async (encoded, folderName) => {
      const root = await (await navigator.storage.getDirectory()).getDirectoryHandle(folderName, { create: true });
      for (const [path, base64] of encoded) {
        let directory = root;
        for (const part of path.split('/').slice(0, -1))
          directory = await directory.getDirectoryHandle(part, { create: true });
        const stream = await (await directory.getFileHandle(path.split('/').at(-1), { create: true })).createWritable();
        await stream.write(Uint8Array.fromBase64(base64));
        await stream.close();
      }
      window.showDirectoryPicker = async () => root;
    },
    Object.entries(files).map(([path, content]) => [path, Buffer.from(content).toString('base64')]),
    name,
  );

export async function offeredFolder(viewer) {
  const files = await viewer.evaluate(async () => {
    const found = [];
    async function walk(directory, prefix) {
      for await (const [name, handle] of directory) {
        if (handle.kind === 'directory') await walk(handle, `${prefix}${name}/`);
        else found.push([prefix + name, (await (await handle.getFile()).bytes()).toBase64()]);
      }
    }
    await walk(await (await navigator.storage.getDirectory()).getDirectoryHandle('site'), '');
    return found;
  });
  return Object.fromEntries(files.map(([path, base64]) => [path, Buffer.from(base64, 'base64')]));
}
