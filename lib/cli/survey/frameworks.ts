import { join } from 'node:path';
import { saysTestData } from '@/lib/judges/tool-call/commands/databases';
import { Options } from '@/lib/shell/options';
import type { Command } from '@/lib/shell/types';
import { textOf } from './machine';
import type { Around, Variables } from './variables';

/** Rails, Knex and Sequelize keep a section for each environment. */
const BY_ENVIRONMENT = [
  'config/database.yml',
  'knexfile.js',
  'knexfile.ts',
  'config/config.json',
  'config/config.js',
];
const SECTION = /\b(development|test|staging|production)["']?\s?:/;

export const withoutComments = (text: string): string => text.replace(/^\s*(?:#|\/\/).*/gm, '');

/** An environment's section, or the defaults above the sections if it names no place of its own. */
function sectionOf(text: string, environment: string): string {
  const parts = text.split(SECTION);
  const section = parts.find((_, i) => i % 2 === 0 && parts[i - 1] === environment);
  if (section === undefined || !/\b(?:adapter|client|dialect)\b/.test(text)) return '';
  return /\b(?:host|url|connection)\b/.test(section) ? section : `${parts[0]}${section}`;
}

function djangoSettings(cwd: string, variables: Variables): { file: string; text: string } {
  const named = /DJANGO_SETTINGS_MODULE["'], ?["']([\w.]+)/.exec(textOf(join(cwd, 'manage.py')) ?? '')?.[1];
  const file = `${(variables.get('DJANGO_SETTINGS_MODULE')?.text ?? named)?.replaceAll('.', '/')}.py`;
  const settings = withoutComments((named && textOf(join(cwd, file))) ?? '');
  return { file, text: settings.match(/^[ \t]*DATABASES\b.*(?:\n[\s}].*)*/gm)?.join('\n') ?? '' };
}

/** The parts of an application's own settings that name the database which a command would use. */
export function frameworkSettings(command: Command, variables: Variables, { inTests }: Around) {
  const { args, cwd } = command;
  const environment =
    inTests || saysTestData(command)
      ? 'test'
      : (new Options(args, '-e --env --environment').value('-e --env --environment') ??
        args.map((arg) => /^RAILS_ENV=(\w+)/.exec(arg)?.[1]).find(Boolean) ??
        (variables.get('RAILS_ENV') ?? variables.get('NODE_ENV'))?.text ??
        'development');
  const sections = BY_ENVIRONMENT.map((file) => ({
    file,
    text: sectionOf(withoutComments(textOf(join(cwd, file)) ?? ''), environment),
  }));
  // Django's tests make a database of their own.
  return inTests ? sections : [...sections, djangoSettings(cwd, variables)];
}

/** PHPUnit's settings, which may point PHP's tests at another database. */
export const testSettings = (cwd: string, { inTests, code }: Around): string[] =>
  inTests && code?.includes('<?php')
    ? [(textOf(join(cwd, 'phpunit.xml')) ?? '').replace(/<!--.*?-->/gs, '')]
    : [];
