// The services of the apps' own. They stand apart from the list of apps, so that the store loads no rules.
import type { EndpointPattern } from '../model/call.ts';
import { isAllowanceCheck } from '../providers/endpoints.ts';
import { ENDPOINTS as lineChatMaker } from './line-chat-maker/constants.ts';

const APP_ENDPOINTS: EndpointPattern[] = [...lineChatMaker];

/** False for an app's check of its allowance, which is no part of the pipeline's work. */
export const isPipelineRequest = (request: { method: string; url: string }): boolean =>
  !isAllowanceCheck(request, APP_ENDPOINTS);
