import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';

/** Chrome's rule: the start of the key's hash, with the letters a to p for its hex digits. */
async function extensionId(extension: string): Promise<string> {
  const { key } = JSON.parse(await readFile(path.join(extension, 'manifest.json'), 'utf8')) as { key: string };
  const digits = createHash('sha256').update(key, 'base64').digest('hex').slice(0, 32);
  return digits.replace(/./g, (digit) => String.fromCharCode(97 + Number.parseInt(digit, 16)));
}

/**
 * Pins the toolbar button in a new profile, since the browser hides it by default. An existing profile is left alone.
 */
export async function pinInNewProfile(profile: string, extension: string): Promise<void> {
  const preferences = path.join(profile, 'Default', 'Preferences');
  if (existsSync(preferences)) return;
  await mkdir(path.dirname(preferences), { recursive: true });
  await writeFile(preferences, JSON.stringify({ extensions: { pinned_extensions: [await extensionId(extension)] } }));
}
