import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { lockedPackages, root } from '../project.mjs';

const NOTICE = /^(licen[cs]e|notice|copying)([.-][\w-]+)?(\.(md|txt))?$/i;

function noticeOf([path, { version, license = 'see below' }]) {
  const name = path.split('node_modules/').at(-1);
  // Next.js carries other packages inside it, each with a notice of its own.
  const texts = readdirSync(join(root, path), { recursive: name === 'next', withFileTypes: true })
    .filter((entry) => entry.isFile() && NOTICE.test(entry.name) && !/\.[cm]?[jt]s$/.test(entry.name))
    .map((entry) => {
      const folder = entry.parentPath ?? entry.path;
      return `── ${basename(folder)}/${entry.name}\n\n${readFileSync(join(folder, entry.name), 'utf8').trim()}\n`;
    });
  return [`════ ${name}@${version} (${license})\n`, ...texts].join('\n');
}

/** The licence notices of every production dependency, since the bundles hold their code. */
export function buildNotices() {
  const installed = lockedPackages({ dev: false }).filter(([path]) => existsSync(join(root, path)));
  mkdirSync(join(root, 'dist'), { recursive: true });
  const heading = 'Doorward contains, or is built with, these packages.\n';
  writeFileSync(
    join(root, 'dist', 'THIRD-PARTY-NOTICES.txt'),
    [heading, ...installed.map(noticeOf)].join('\n'),
  );
}
