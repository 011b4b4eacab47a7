import * as v from 'valibot';

// Lenient on purpose: the browsers all depart from HAR 1.2, and only these parts are needed.
const headers = v.nullish(v.array(v.object({ name: v.string(), value: v.nullish(v.string(), '') })), () => []);

/** An exporter's own key. One of another type than we expect is passed over. */
const remark = v.fallback(v.nullish(v.string()), null);
const flag = v.fallback(v.nullish(v.boolean()), null);
const digits = v.pipe(v.string(), v.digits(), v.transform(Number));

export const harRequestSchema = v.object({
  method: v.pipe(v.string(), v.toUpperCase()),
  url: v.string(),
  headers,
  bodySize: v.nullish(v.number(), -1),
  postData: v.nullish(v.object({ text: v.nullish(v.string()), _encoding: v.optional(v.string()), _file: remark })),
});

export const harEntrySchema = v.object({
  startedDateTime: v.nullish(v.string(), ''),
  time: v.nullish(v.number(), 0),
  request: harRequestSchema,
  response: v.nullish(
    v.object({
      status: v.nullish(v.union([v.pipe(v.number(), v.integer()), digits]), 0),
      headers,
      redirectURL: v.nullish(v.string(), ''),
      content: v.nullish(
        v.object({
          size: v.nullish(v.number()),
          text: v.nullish(v.string()),
          encoding: v.nullish(v.string()),
          _file: remark,
          _isBinary: flag,
        }),
        {},
      ),
      comment: remark,
      _error: remark,
      _failureText: remark,
      _charlesStatus: remark,
    }),
    {},
  ),
  comment: remark,
  _error: remark,
  _wasAborted: flag,
  /** In our own HAR: what the format has no place for. */
  _crewRecorder: v.optional(v.record(v.string(), v.unknown())),
});

export type HarEntry = v.InferOutput<typeof harEntrySchema>;

export const harSchema = v.object({
  log: v.object({ entries: v.array(v.unknown()), _crewRecorder: v.optional(v.record(v.string(), v.unknown())) }),
});
