// Records and replays node:http2, which the AWS SDK uses for Bedrock.
import http2, { type ClientHttp2Session, type ClientHttp2Stream, type OutgoingHttpHeaders } from 'node:http2';
import { syncBuiltinESMExports } from 'node:module';
import { headOf, isOfUndici } from './http2-head.ts';
import { replayedSession } from './http2-replay.ts';
import { observeMethod, wrapMethod } from './patch.ts';
import type { RecordedCall } from './recorded-call.ts';
import type { Recorder } from './recorder.ts';
import type { Replayer } from './replayer.ts';
import { copyOfChunk, headerList, headerOf } from './requests.ts';

function followStream(stream: ClientHttp2Stream, call: RecordedCall): void {
  let byProgram = false;
  let isReadToEnd = false;
  let hasResponse = false;
  // Node ends the readable side of a stream that was reset too.
  const endIfWhole = () => isReadToEnd && hasResponse && !byProgram && !stream.rstCode && call.end();
  if (stream.writableEnded) call.requestEnd();
  observeMethod(stream, 'write', (_, [chunk, encoding]) => call.requestData(copyOfChunk(chunk, encoding)));
  observeMethod(stream, 'end', (_, [chunk, encoding]) => {
    call.requestData(copyOfChunk(chunk, encoding));
    call.requestEnd();
  });
  observeMethod(stream, 'close', () => {
    byProgram = true;
  });
  observeMethod(stream, 'push', (_, [chunk]) => {
    if (chunk !== null) return call.responseData(copyOfChunk(chunk));
    isReadToEnd = !stream.destroyed;
    endIfWhole();
  });
  observeMethod(stream, 'emit', (_, [event, value]) => {
    if (event === 'response') {
      const headers = headerList(value as object);
      call.response(Number(headerOf(headers, ':status')), headers);
      hasResponse = true;
      endIfWhole();
    } else if (event === 'error' || event === 'close')
      call.fail(value, byProgram || (event === 'close' && !stream.rstCode));
  });
}

export function hookHttp2(recorder: Recorder | undefined, replayer: Replayer | undefined): void {
  wrapMethod(http2, 'connect', (_, args, connect) => {
    const [authority] = args as [string | URL];
    const url = typeof authority === 'string' ? new URL(authority) : authority;
    const origin = `${url.protocol ?? 'https:'}//${url.host ?? `${url.hostname}:${url.port}`}`;
    const open = connect as (...args: unknown[]) => ClientHttp2Session;
    const session = replayer ? replayedSession(replayer, origin, args, open) : open(...args);
    if (recorder)
      wrapMethod(session, 'request', (_, requestArgs, request) => {
        const stream = request(...requestArgs) as ClientHttp2Stream;
        const call = !isOfUndici(session) && recorder.follow(headOf(origin, requestArgs[0] as OutgoingHttpHeaders));
        if (call) followStream(stream, call);
        return stream;
      });
    return session;
  });
  syncBuiltinESMExports();
}
