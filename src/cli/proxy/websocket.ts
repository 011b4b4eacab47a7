import { IncomingMessage } from 'node:http';
import { pipeline } from 'node:stream';
import { headerList, without } from './headers.ts';
import type { Target } from './routes.ts';
import { askProvider } from './upstream.ts';

/** Java offers HTTP/2 as an upgrade on ordinary calls. Node asks this property whether to hand over the socket. */
export class UpgradesToWebSocketOnly extends IncomingMessage {
  get upgrade(): boolean {
    return this.method === 'GET' && /^websocket$/i.test(this.headers.upgrade ?? '');
  }

  set upgrade(_offered: boolean) {}
}

function headOf({ statusCode, statusMessage }: IncomingMessage, headers: string[][]): Buffer {
  const lines = [`HTTP/1.1 ${statusCode} ${statusMessage}`, ...headers.map((header) => header.join(': '))];
  return Buffer.from(`${lines.join('\r\n')}\r\n\r\n`, 'latin1');
}

/** Joins the program to the provider. Nothing of it is stored. */
export function tunnel(request: IncomingMessage, early: Buffer, target: Target): void {
  const client = request.socket;
  const sent = askProvider(request, target, without(headerList(request.rawHeaders), /^proxy-/));
  const hangUp = () => client.destroySoon();
  client.once('close', () => sent.destroy());
  sent.on('error', hangUp);
  sent.once('upgrade', (reply, provider, first) => {
    client.write(Buffer.concat([headOf(reply, headerList(reply.rawHeaders)), first]));
    provider.write(early);
    provider.on('error', hangUp).once('close', hangUp);
    client.once('close', () => provider.destroySoon());
    client.pipe(provider).pipe(client);
  });
  sent.once('response', (refusal) => {
    const headers = without(headerList(refusal.rawHeaders), /^(connection|keep-alive|transfer-encoding)$/);
    client.write(headOf(refusal, [...headers, ['Connection', 'close']]));
    pipeline(refusal, client, hangUp);
  });
  sent.end();
}
