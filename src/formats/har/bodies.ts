import type { Gap } from '../../model/recording.ts';
import { type Body, type Bytes, bodyFrom, fromBase64, pictureType, textOf } from '../../util/bytes.ts';
import type { BodyFiles } from './body-files.ts';
import { decompress, fromHex, joinChunks } from './compressed.ts';
import { isShort, repairMojibake, withoutPadding } from './exporter-damage.ts';
import type { HarEntry } from './schema.ts';

/** What the user is told about a body when the file is read. */
export type BodyProblem = 'not-base64' | 'no-file' | 'compressed' | 'garbled';

export interface ReadBody {
  body: Body | null;
  gap: Gap | null;
  trouble?: BodyProblem;
}

const sized = (body: Body, size: number): ReadBody => ({ body, gap: isShort(body, size) ? 'exporter' : null });

function fromFile(name: string, size: number, files: BodyFiles): ReadBody {
  const bytes = files.get(name);
  return bytes ? sized(bodyFrom(bytes), size) : { body: null, gap: 'exporter', trouble: 'no-file' };
}

export function requestBody({ postData, bodySize }: HarEntry['request'], files: BodyFiles): ReadBody {
  if (postData?._file && !postData.text) return fromFile(postData._file, bodySize, files);
  const text = postData?.text ?? null;
  if (text === null) return { body: null, gap: bodySize > 0 ? 'exporter' : null };
  if (!postData?._encoding) return sized(text, bodySize);
  return { body: (postData._encoding === 'base64' && fromBase64(text)) || text, gap: null };
}

/** Most exporters keep `content-encoding` beside a body that they have already decompressed. */
function unpacked(bytes: Bytes, coding: string): ReadBody | null {
  if (coding === '' || pictureType(bytes) || typeof bodyFrom(bytes) === 'string') return null;
  const plain = decompress(bytes, coding);
  return plain && { body: bodyFrom(plain), gap: null };
}

function fromChunks(bytes: Bytes, coding: string): ReadBody {
  const body = bodyFrom(bytes);
  if (coding === '' || typeof body === 'string') return { body, gap: null };
  // Keys cannot be masked in compressed bytes, so those are not kept.
  return unpacked(bytes, coding) ?? { body: null, gap: 'exporter', trouble: 'compressed' };
}

function fromBase64Text(text: string, size: number, coding: string): ReadBody {
  const whole = fromBase64(text);
  // A truncated body can end in the middle of a four-character base64 group.
  const isCut = text.length < (4 * size) / 3 && text.length > 4;
  const bytes = whole ?? (isCut ? fromBase64(text.slice(0, text.length - (text.length % 4))) : null);
  if (!bytes) return { body: text, gap: 'undecodable', trouble: 'not-base64' };
  if (!whole) return { body: bodyFrom(bytes), gap: 'exporter' };
  return unpacked(bytes, coding) ?? sized(bodyFrom(bytes), size === text.length ? 0 : size);
}

/** The reply as the exporter saved it, after any base64, chunking or compression is undone. */
export function savedReply({ status, headers, content }: HarEntry['response'], files: BodyFiles): ReadBody {
  const { size, text, encoding, _file, _isBinary } = content;
  if (status <= 0) return { body: null, gap: null };
  if (!text && _file) return fromFile(_file, size ?? 0, files);
  if (!text) {
    const isEmpty = status === 204 || (size === 0 && (text === '' || status >= 300));
    return isEmpty ? { body: '', gap: null } : { body: null, gap: 'exporter' };
  }
  const header = headers.find(({ name }) => name.toLowerCase() === 'content-encoding')?.value ?? '';
  const coding = header.toLowerCase().replace('identity', '').trim();
  const isBase64 = encoding?.toLowerCase() === 'base64';
  const chunks = isBase64 || _isBinary || coding ? joinChunks(text, isBase64) : null;
  const binary = chunks ?? (_isBinary && !isBase64 ? fromHex(text) : null);
  if (binary) return fromChunks(binary, coding);
  return isBase64 ? fromBase64Text(text, size ?? 0, coding) : sized(text, size ?? 0);
}

/** The saved reply, checked for the damage that other tools' exporters are known to do. */
export function checkedReply(response: HarEntry['response'], request: Body | null, files: BodyFiles): ReadBody {
  const saved = savedReply(response, files);
  if (saved.body === null || saved.trouble) return saved;
  const unpadded = response.status < 400 ? withoutPadding(saved.body) : null;
  if (unpadded !== null) return { body: unpadded, gap: 'exporter' };
  const original = typeof saved.body === 'string' ? repairMojibake(saved.body, textOf(request)) : null;
  return original === null ? saved : { ...saved, body: original, trouble: 'garbled' };
}
