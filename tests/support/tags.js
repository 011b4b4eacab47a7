// Options for `test` and `describe`. A test with the tag `slow` is in `npm run test:full`, and any other in `npm test`.
export const SLOW = { tags: ['slow'] };

/** For a test of something outside the project, such as a real SDK. It is slow, and skipped where that is missing. */
export const needs = (isPresent) => ({ ...SLOW, ...(!isPresent && { skip: true }) });
