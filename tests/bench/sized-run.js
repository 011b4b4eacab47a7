import { randomBytes } from 'node:crypto';
import sharp from 'sharp';
import { art, critic, EMBED, executor, fileOf, job, verdict, writer } from '../support/runs.js';

/** Noise does not compress, so this is as large as a real grid: about 1.6 MB. */
export const PICTURE = await sharp(randomBytes(730 * 730 * 3), { raw: { width: 730, height: 730, channels: 3 } })
  .png()
  .toBuffer();

const prose = (length, seed) =>
  Array.from({ length }, (_, at) => String.fromCharCode(0x4e00 + ((at * at * 31 + seed * 977) % 2000))).join('');

export function round(number, hasPicture) {
  const batches = [0, 1, 2, 3, 4, 5, 6, 7].map((batch) =>
    [0, 1, 2, 3, 4].map((line) => ({ type: 'msg', side: 'right', text: prose(60, number * 99 + batch * 5 + line) })),
  );
  const steps = batches.flatMap((messages, batch) => [
    [batch ? 'append_messages' : 'apply_script', { messages }],
    ['get_script', {}, { messages: batches.slice(0, batch + 1).flat() }],
  ]);
  const pictures = hasPicture ? [art(['(照片):a']), ...job({ picture: PICTURE, id: `job-number-${number}` })] : [];
  return [
    writer(prose(2500, number)),
    critic(verdict(9, 9)),
    ...executor(steps, { task: prose(5000, number) }),
    ...pictures,
  ];
}

/** A scripted run the size of a real one: 17 executor steps and about 1 MB of text, `times` over. */
export const sizedRun = ({ id, times = 1, hasPicture = true }) =>
  JSON.stringify(
    fileOf(Array.from({ length: times }, (_, number) => round(number, hasPicture)).flat(), {
      crewRecorder: { version: 1, id, name: id, embed: EMBED },
    }),
  );
