/** One script records an app, and one any added site. A page on loopback may be either, so it gets both. */
export const PAGE_SCRIPTS = ['app', 'site'] as const;
export type PageScript = (typeof PAGE_SCRIPTS)[number];

/** The bridge cancels this event if the page is an app. */
export const IS_APP = 'is-app';
