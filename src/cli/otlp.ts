// Hands a trace to OpenTelemetry's own serialisers and exporters, which implement OTLP and its settings.
import { DiagLogLevel, diag, type HrTime, SpanKind, SpanStatusCode, TraceFlags } from '@opentelemetry/api';
import { ExportResultCode } from '@opentelemetry/core';
import { OTLPTraceExporter as JsonExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { OTLPTraceExporter as ProtobufExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { JsonTraceSerializer, ProtobufTraceSerializer } from '@opentelemetry/otlp-transformer';
import { resourceFromAttributes } from '@opentelemetry/resources';
import type { Attributes } from '../formats/otlp/attributes.ts';
import { type OtlpTrace, traceOf } from '../formats/otlp/spans.ts';
import type { Run } from '../model/run.ts';
import type { Bytes } from '../util/bytes.ts';
import { asNumber, asObject, asString, parseJson } from '../util/json.ts';
import { MEGABYTE } from '../util/limits.ts';
import { excerpt } from '../util/text.ts';
import { otlpSetting, type Protocol } from './options.ts';
import { warn } from './output.ts';
import { VERSION } from './paths.ts';

type ExportedSpan = Parameters<JsonExporter['export']>[0][number];

/** Under the 4 MB that many receivers allow, with room for text that takes three bytes a character. */
const REQUEST_CHARACTERS = MEGABYTE;
/** The library's default of 10 s is too short, because it includes the waits between retries. */
const DEFAULT_TIMEOUT_MS = 30_000;

const hrTime = (ms: number): HrTime => [Math.floor(ms / 1000), Math.floor((ms % 1000) * 1e6)];
const defined = (attributes: Attributes) =>
  Object.fromEntries(Object.entries(attributes).filter(([, value]) => value !== undefined));

function exportedSpans({ id: traceId, service, spans }: OtlpTrace): ExportedSpan[] {
  const resource = resourceFromAttributes({ 'service.name': process.env.OTEL_SERVICE_NAME || service });
  const instrumentationScope = { name: 'crew-recorder', version: VERSION };
  const context = (spanId: string) => ({ traceId, spanId, traceFlags: TraceFlags.SAMPLED });
  return spans.map(({ id, parentId, name, isRemoteCall, start, end, attributes, events, links, error }) => ({
    name,
    kind: isRemoteCall ? SpanKind.CLIENT : SpanKind.INTERNAL,
    spanContext: () => context(id),
    parentSpanContext: parentId ? context(parentId) : undefined,
    startTime: hrTime(start),
    endTime: hrTime(end),
    duration: hrTime(end - start),
    status: error === null ? { code: SpanStatusCode.UNSET } : { code: SpanStatusCode.ERROR, message: error },
    attributes: defined(attributes),
    events: events.map((event) => ({ name: event.name, attributes: defined(event.attributes), time: hrTime(end) })),
    links: links.map((link) => ({ context: context(link.spanId), attributes: defined(link.attributes) })),
    ended: true,
    resource,
    instrumentationScope,
    droppedAttributesCount: 0,
    droppedEventsCount: 0,
    droppedLinksCount: 0,
  }));
}

export function encodeOtlp(run: Run, protocol: Protocol): Bytes {
  const serializer = protocol === 'http/json' ? JsonTraceSerializer : ProtobufTraceSerializer;
  return new Uint8Array(serializer.serializeRequest(exportedSpans(traceOf(run, Date.now()))) ?? []);
}

function inRequests(spans: ExportedSpan[]): ExportedSpan[][] {
  const requests: ExportedSpan[][] = [];
  let room = 0;
  for (const span of spans) {
    const size = JSON.stringify(span.attributes).length;
    if (size > room) {
      requests.push([]);
      room = REQUEST_CHARACTERS;
    }
    requests.at(-1)?.push(span);
    room -= size;
  }
  return requests;
}

/** The exporter reports a partial success only through its log. */
function watchRejections(): string[] {
  const rejections: string[] = [];
  const ignore = () => {};
  function note(message: string, detail: unknown): void {
    const { rejectedSpans, errorMessage } = asObject(parseJson(asString(detail)));
    if (Number(rejectedSpans) > 0)
      rejections.push(`The receiver rejected ${rejectedSpans} of the spans. ${asString(errorMessage)}`);
    else if (errorMessage || !message.includes('Partial Success'))
      warn(`Warning: ${asString(errorMessage) || message}`);
  }
  diag.setLogger(
    { warn: note, error: ignore, info: ignore, debug: ignore, verbose: ignore },
    { logLevel: DiagLogLevel.WARN, suppressOverrideMessage: true },
  );
  return rejections;
}

function describeFailure(error: Error | undefined): string {
  const { code, data } = asObject(error);
  if (asNumber(code)) return `The receiver answered ${code}. ${excerpt(asString(data), 200)}`;
  return `The receiver could not be reached, or stayed busy through every retry (${error?.message || code}).`;
}

/** Without `url`, the address comes from the OTEL_EXPORTER_OTLP_* variables. */
export async function sendTrace(run: Run, protocol: Protocol, url: string | undefined): Promise<OtlpTrace> {
  const rejections = watchRejections();
  const exporter = new (protocol === 'http/json' ? JsonExporter : ProtobufExporter)({
    url,
    timeoutMillis: otlpSetting('TIMEOUT') ? undefined : DEFAULT_TIMEOUT_MS,
  });
  const trace = traceOf(run, Date.now());
  try {
    for (const spans of inRequests(exportedSpans(trace))) {
      await new Promise<void>((resolve, reject) =>
        exporter.export(spans, ({ code, error }) =>
          code === ExportResultCode.SUCCESS ? resolve() : reject(new Error(describeFailure(error))),
        ),
      );
    }
  } finally {
    await exporter.shutdown();
  }
  if (rejections.length > 0) throw new Error(rejections.join(' '));
  return trace;
}
