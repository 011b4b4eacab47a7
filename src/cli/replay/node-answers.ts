import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { explain } from '../../core/text.ts';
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
  function outcomeOf({ url, headers, body, wasBlocked }: Question): Outcome {
    try {
      return wasBlocked ? session.noteBlocked(url) : session.answer({ method: 'POST', url, headers, body });
    } catch (error) {
      return session.refuse(`a request could not be matched: ${explain(error).en}`);
    }
  }
  const { address, remove } = await privateSocket();
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket.on('error', () => {}).on('close', () => sockets.delete(socket)));
    socket.on(
      'data',
      decoder<Question>((question) => socket.write(encode({ ...outcomeOf(question), id: question.id }))),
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
