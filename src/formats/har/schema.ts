import * as v from 'valibot';

// Lenient on purpose: the browsers all depart from HAR 1.2, and only these parts are needed.
const amount = v.union([v.number(), v.pipe(v.string(), v.decimal(), v.transform(Number))]);
// Polly writes a header's value as the program gave it.
const headerValue = v.pipe(v.union([v.string(), v.number(), v.boolean(), v.array(v.string())]), v.transform(String));
const headers = v.nullish(v.array(v.object({ name: v.string(), value: v.nullish(headerValue, '') })), () => []);

/** A key that only some exporters write. A value of an unexpected type is ignored. */
const remark = v.fallback(v.nullish(v.string()), null);
const flag = v.fallback(v.nullish(v.boolean()), null);

export const harRequestSchema = v.object({
  method: v.pipe(v.string(), v.toUpperCase()),
  url: v.string(),
  headers,
  bodySize: v.nullish(amount, -1),
  postData: v.nullish(v.object({ text: v.nullish(v.string()), _encoding: v.optional(v.string()), _file: remark })),
});

export const harEntrySchema = v.object({
  startedDateTime: v.nullish(v.string(), ''),
  time: v.nullish(amount, 0),
  request: harRequestSchema,
  response: v.nullish(
    v.object({
      status: v.nullish(v.pipe(amount, v.integer()), 0),
      headers,
      redirectURL: v.nullish(v.string(), ''),
      content: v.nullish(
        v.object({
          size: v.nullish(amount),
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
