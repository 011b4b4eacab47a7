import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { say } from '../../core/text.ts';
import { pathOf } from '../../core/urls.ts';
import { decoder, encode } from '../../node/frames.ts';
import type { Outcome, Question } from '../../node/questions.ts';
import { privateSocket } from '../recording/node-source.ts';
import type { ReplaySession } from './session.ts';

export interface NodeAnswers {
  address: string;
  close(): Promise<void>;
}

/** Answers the preload of each process and thread. */
export async function answerNode(session: ReplaySession): Promise<NodeAnswers> {
  async function outcomeOf({ url, headers, body, wasBlocked }: Question): Promise<Outcome> {
    const refuse = (why: string) => session.refuse({ url }, say(why, why)).reply;
    const end = pathOf(url).split('/').at(-1);
    if (wasBlocked) return refuse(`a call to …/${end} did not use the global fetch, and was stopped. Add --proxy.`);
    const decision = await session.decide({ method: 'POST', url, headers, body });
    return decision.action === 'serve'
      ? decision.served
      : decision.action === 'refuse'
        ? decision.reply
        : { kind: 'live' };
  }
  const { address, remove } = await privateSocket();
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket.on('error', () => {}).on('close', () => sockets.delete(socket)));
    socket.on(
      'data',
      decoder<Question>(async (question) => socket.write(encode({ ...(await outcomeOf(question)), id: question.id }))),
    );
  });
  await once(server.listen(address), 'listening');
  return {
    address,
    async close() {
      await remove();
      for (const socket of sockets) socket.destroy();
      server.close();
    },
  };
}
