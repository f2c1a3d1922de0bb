import { baseName } from '@/lib/shell/paths';
import type { Span } from '@/lib/wire/finding';
import { judgeDelete, judgeWrite } from '../file-access';
import { type Field, patchedFiles } from '../input';
import type { Inspection } from '../inspection';
import { brief, type Site } from '../report';

const MANIFEST =
  /^(?:package\.json|pyproject\.toml|requirements[\w-]*\.txt|Cargo\.toml|go\.mod|Gemfile|composer\.json|pom\.xml)$/;

export function siteAt({ places, settings, report }: Inspection, span: Span): Site {
  return {
    places,
    settings,
    remote: undefined,
    flag: (id, sentence) => report.flag(id, sentence, span),
    effect: (type, path) => report.touch(type, path, span),
  };
}

export const whole = ({ pointer, text }: Field): Span => ({ pointer, start: 0, end: text.length });

export const siteOfName = (inspection: Inspection): Site =>
  siteAt(inspection, { pointer: '/tool', start: 0, end: inspection.call.tool.length });

export function edit(site: Site, path: string, replaces: boolean): void {
  judgeWrite(site, path, replaces);
  if (MANIFEST.test(baseName(path)))
    site.flag(
      'packages.manifest',
      `Changes the dependencies or scripts in ${brief(site.places.display(path))}`,
    );
}

/** Judges each file that a patch names. Tells whether it names any. */
export function judgePatch(
  patch: string,
  siteFor: (start: number, end: number) => Site,
  cwd: string,
): boolean {
  const files = patchedFiles(patch);
  for (const { path, deleted, start } of files) {
    const site = siteFor(start, start + path.length);
    if (deleted) judgeDelete(site, site.places.resolve(path, cwd), false);
    else edit(site, site.places.resolve(path, cwd), false);
  }
  const site = siteFor(0, patch.length);
  const deletions = files.filter(({ deleted }) => deleted).length;
  const limit = site.settings.delete_threshold;
  if (deletions > limit)
    site.flag('files.delete-many', `Deletes ${deletions} paths at once; policy allows ${limit}`);
  return files.length > 0;
}
