// The recorded requests, and the one that has just come, in the form in which they are compared.

import type { HeaderList } from '../masking/headers.ts';
import type { Call } from '../model/call.ts';
import { type Exchange, newExchange } from '../model/recording.ts';
import { heldRequest } from '../model/request-pieces/plain.ts';
import { PieceTable } from '../model/request-pieces/table.ts';
import { readCall } from '../providers/calls.ts';
import { type Body, bodyFrom, type RequestBody } from '../util/bytes.ts';
import { newLastingNumbering } from '../util/text-ids.ts';
import { headersNamed, isModelHeader, routeOf, serviceOf } from './address.ts';
import { ADDRESS, HEADERS, type Part, type PartTable } from './parts.ts';

/** A request as the program made it, with its keys. The body is not compressed. */
export interface ReplayRequest {
  method: string;
  url: string;
  headers: HeaderList;
  body: Body | null;
  /** When it was made, by the program's own clock. By default, now. */
  at?: number | undefined;
}

/** Each getter does its work on first use, so a request that equals a recorded one is never parsed. */
export interface Comparable {
  /** Position in the recording, or -1. */
  index: number;
  exchange: Exchange;
  body: RequestBody | null;
  /** The method, and also the host if this is not a call to a model. */
  service: string;
  route: string;
  /** The headers that name a model, as JSON. */
  headers: string;
  readonly parts: Part[];
  /** Equal for requests that differ only in dates, ids and the like. */
  readonly shape: number;
  readonly call: Call;
}

export class RequestReader {
  readonly #parts: PartTable;
  readonly #pieces = new PieceTable();
  /** The model headers that the recording has. Only these are compared, since older recordings did not keep any. */
  readonly #headerNames: Set<string>;
  readonly #services = new Set<string>();
  readonly #serviceOfRoute = new Map<string, string>();
  readonly #numberOf = newLastingNumbering();

  constructor(exchanges: Exchange[], parts: PartTable) {
    this.#parts = parts;
    this.#headerNames = new Set(exchanges.flatMap(({ reqHeaders }) => Object.keys(reqHeaders).filter(isModelHeader)));
  }

  recorded(exchange: Exchange, index: number, call: () => Call): Comparable {
    const { method, url, reqHeaders } = exchange;
    const service = `${method} ${serviceOf(method, url)}`;
    const body = heldRequest(exchange);
    const request = this.#read({ index, exchange, body, service }, Object.entries(reqHeaders), () => body, call);
    this.#services.add(service);
    this.#serviceOfRoute.set(`${method} ${request.route}`, service);
    return request;
  }

  sent({ method, url: given, headers, body: bytes }: ReplayRequest): Comparable {
    const body = bytes instanceof Uint8Array ? bodyFrom(bytes) : bytes;
    const url = /[?@]/.test(given) ? this.#parts.mask.text(given) : given;
    const own = `${method} ${serviceOf(method, url)}`;
    // A recorded path on an unknown host is taken for the recorded service under another base address.
    const service = this.#services.has(own)
      ? own
      : (this.#serviceOfRoute.get(`${method} ${routeOf(method, url)}`) ?? own);
    const exchange = newExchange({ method, url, req: body });
    const shared = () => {
      exchange.req = this.#pieces.share(exchange.req);
      return exchange.req;
    };
    return this.#read({ index: -1, exchange, body, service }, headers, shared, () =>
      readCall({ ...exchange, req: shared() }, -1),
    );
  }

  #read(
    known: Pick<Comparable, 'index' | 'exchange' | 'body' | 'service'>,
    allHeaders: HeaderList,
    sharedBody: () => RequestBody | null,
    readItsCall: () => Call,
  ): Comparable {
    const route = routeOf(known.exchange.method, known.exchange.url);
    const named = headersNamed(allHeaders, this.#headerNames);
    const readParts = () => [
      this.#parts.part(ADDRESS, route),
      this.#parts.part(HEADERS, { model: named }),
      ...this.#parts.partsOfBody(sharedBody()),
    ];
    const readShape = (all: Part[]) => this.#numberOf(`${known.service} ${all.flatMap((part) => part.shape || [])}`);
    let [parts, shape, call]: [Part[]?, number?, Call?] = [];
    return {
      ...known,
      route,
      headers: JSON.stringify(named),
      get parts() {
        parts ??= readParts();
        return parts;
      },
      get shape() {
        shape ??= readShape(this.parts);
        return shape;
      },
      get call() {
        call ??= readItsCall();
        return call;
      },
    };
  }
}
