import { type ClientRequest, IncomingMessage, STATUS_CODES } from 'node:http';
import type { Socket } from 'node:net';
import { pipeline } from 'node:stream';
import type { HeaderList } from '../../masking/headers.ts';
import type { Reply } from '../../replay/recorded-reply.ts';
import { headerList, without } from './headers.ts';

/** Node asks this property whether to hand over the socket. Any other offer to upgrade is an ordinary request. */
export class UpgradesToWebSocketOnly extends IncomingMessage {
  get upgrade(): boolean {
    return this.method === 'CONNECT' || (this.method === 'GET' && /^websocket$/i.test(this.headers.upgrade ?? ''));
  }

  set upgrade(_offered: boolean) {}
}

function headOf(status = 0, statusText = STATUS_CODES[status], headers: HeaderList = []): Buffer {
  const lines = [`HTTP/1.1 ${status} ${statusText}`, ...headers.map((header) => header.join(': '))];
  return Buffer.from(`${lines.join('\r\n')}\r\n\r\n`, 'latin1');
}

/** Passes bytes both ways until either side has gone. */
export function splice(program: Socket, provider: Socket): void {
  provider.on('error', () => {}).once('close', () => program.destroySoon());
  program.once('close', () => provider.destroySoon());
  if (program.destroyed) provider.destroy();
  else if (provider.destroyed) program.destroy();
  else program.pipe(provider).pipe(program);
}

/** Joins the program to the provider. Nothing of it is stored. */
export function joinWebSocket(program: Socket, early: Buffer, sent: ClientRequest): void {
  const hangUp = () => program.destroySoon();
  sent.on('error', hangUp);
  sent.once('upgrade', ({ statusCode, statusMessage, rawHeaders }, provider, first) => {
    program.write(Buffer.concat([headOf(statusCode, statusMessage, headerList(rawHeaders)), first]));
    provider.write(early);
    splice(program, provider);
  });
  sent.once('response', (refusal) => {
    const headers = without(headerList(refusal.rawHeaders), /^(connection|keep-alive|transfer-encoding)$/);
    program.write(headOf(refusal.statusCode, refusal.statusMessage, [...headers, ['Connection', 'close']]));
    pipeline(refusal, program, hangUp);
  });
  sent.end();
}

export function refuseWebSocket(program: Socket, { status, headers, body }: Reply): void {
  program.write(headOf(status, undefined, [...Object.entries(headers), ['Connection', 'close']]));
  program.write(body);
  program.destroySoon();
}
