export { MAX_FIND_LENGTH } from '../matching/finder.ts';
