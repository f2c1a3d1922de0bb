import { parse } from 'yaml';

// A module of its own, so that only a call that needs the parser loads it.
export const parseYaml = (text: string): unknown => parse(text, { logLevel: 'error' });
