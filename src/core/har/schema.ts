import * as v from 'valibot';

// Lenient on purpose: the browsers all depart from HAR 1.2, and only these parts are needed.
const headers = v.nullish(v.array(v.object({ name: v.string(), value: v.nullish(v.string(), '') })), () => []);

export const harRequestSchema = v.object({
  method: v.pipe(v.string(), v.toUpperCase()),
  url: v.string(),
  headers,
  bodySize: v.nullish(v.number(), -1),
  postData: v.nullish(v.object({ text: v.nullish(v.string()), _encoding: v.optional(v.string()) })),
});

export const harEntrySchema = v.object({
  startedDateTime: v.nullish(v.string(), ''),
  time: v.nullish(v.number(), 0),
  request: harRequestSchema,
  response: v.nullish(
    v.object({
      status: v.nullish(v.pipe(v.number(), v.integer()), 0),
      headers,
      redirectURL: v.nullish(v.string(), ''),
      content: v.nullish(
        v.object({ size: v.nullish(v.number()), text: v.nullish(v.string()), encoding: v.nullish(v.string()) }),
        {},
      ),
      _error: v.nullish(v.string()),
    }),
    {},
  ),
  _error: v.nullish(v.string()),
  /** In our own HAR: what the format has no place for. */
  _crewRecorder: v.optional(v.record(v.string(), v.unknown())),
});

export type HarEntry = v.InferOutput<typeof harEntrySchema>;

export const harSchema = v.object({
  log: v.object({ entries: v.array(v.unknown()), _crewRecorder: v.optional(v.record(v.string(), v.unknown())) }),
});
