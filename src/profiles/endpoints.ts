// The services of the apps' own. They stand apart from the list of apps, so that counting calls loads no rules.
import type { EndpointPattern } from '../providers/call-types.ts';
import { isAllowanceCheck } from '../providers/endpoints.ts';
import { ENDPOINTS as lineChatMaker } from './line-chat-maker/app.ts';

const APP_ENDPOINTS: EndpointPattern[] = [...lineChatMaker];

export const countsAsCall = (request: { method: string; url: string }): boolean =>
  !isAllowanceCheck(request, APP_ENDPOINTS);
