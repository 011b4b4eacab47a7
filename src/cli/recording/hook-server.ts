import type { Socket } from 'node:net';
import { setImmediate } from 'node:timers/promises';
import { decoder, encode } from '../../capture/hook/frames.ts';
import type { Action, Ask, HookMessage, ToldEvent, ToolFailure } from '../../capture/hook/protocol.ts';
import { listenOn, newPrivateAddress, removePrivateAddress } from '../local-socket.ts';
import { decodedBody, EventDecoder } from './event-decoder.ts';
import type { Traffic } from './traffic.ts';

/** A server can run for days, and a tool's result is sent soon after it fails. */
const MAX_TOOL_FAILURES = 1000;

export interface HookHandlers {
  traffic: Traffic;
  onEnvironment(variables: Record<string, string>): void;
  /** `source` tells apart the connections, which each number their calls from 1. */
  onEvent(event: ToldEvent, source: string): void;
  onRequestEnd(incomingId: string): void;
  onDisconnect(source: string): void;
  answer?: ((ask: Ask) => Promise<Action>) | undefined;
}

export interface HookServer {
  address: string;
  /** Takes in all that was sent, and waits for no process that the command left running. */
  close(): Promise<void>;
}

export async function listenToHooks(handlers: HookHandlers): Promise<HookServer> {
  const { traffic, onEnvironment, onEvent, onRequestEnd, onDisconnect, answer } = handlers;
  const address = await newPrivateAddress();
  const connections = new Map<Socket, EventDecoder>();
  let [sources, arrivals] = [0, 0];

  function disconnect(socket: Socket): void {
    connections.get(socket)?.flush();
    connections.delete(socket);
    socket.destroy();
  }

  const server = await listenOn(address, (socket) => {
    const source = String(++sources);
    let toolFailures: ToolFailure[] = [];
    const events = new EventDecoder((event) =>
      onEvent(event.type === 'call-start' ? { ...event, toolFailures } : event, source),
    );
    const take = decoder<HookMessage>((message) => {
      if (message.type === 'hello') traffic.runtimes.add(message.runtime);
      else if (message.type === 'environment') onEnvironment(message.variables);
      else if (message.type === 'notice') traffic.note(message);
      else if (message.type === 'incoming-end') onRequestEnd(message.incomingId);
      else if (message.type === 'tool-failed') toolFailures = [...toolFailures, message].slice(-MAX_TOOL_FAILURES);
      else if (message.type === 'ask')
        void answer?.({ ...message, body: decodedBody(message).body }).then((action) =>
          socket.write(encode({ type: 'answer', id: message.id, ...action })),
        );
      else if (/^call-(start|request|progress|end)$/.test(message.type)) events.add(message);
    });
    arrivals++;
    connections.set(socket, events);
    socket.on('data', (piece) => {
      arrivals++;
      take(piece);
    });
    socket
      .on('error', () => {})
      .on('close', () => {
        disconnect(socket);
        onDisconnect(source);
      });
  });

  async function close(): Promise<void> {
    // What was sent is with the system already, so it is all read once the event loop turns and brings nothing.
    for (let before = -1; before !== arrivals; ) {
      before = arrivals;
      await setImmediate();
      await setImmediate();
    }
    for (const socket of connections.keys()) disconnect(socket);
    server.close();
    await removePrivateAddress(address);
  }
  return { address, close };
}
