// Writes app/routes.generated.ts, from which the OpenAPI document, the console's types and the tests know the routes.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { root } from './project.mjs';

/** Handlers that are no endpoints, and the document that imports the list. */
const UNLISTED = /^(\[\.\.\.path\]|api\/auth|livez|openapi\.json)\//;

const addressOf = (folder) => `/${folder}`.replace(/\/\(\w+\)/g, '').replace(/\[(\w+)\]/g, '{$1}');

export function listRoutes() {
  const folders = readdirSync(join(root, 'app'), { recursive: true })
    .map((file) => file.replaceAll('\\', '/'))
    .filter((file) => file.endsWith('/route.ts') && !UNLISTED.test(file))
    .map((file) => file.slice(0, -'/route.ts'.length))
    .sort();
  const text = [
    '// Written by scripts/list-routes.mjs.',
    ...folders.map((folder, index) => `import * as route${index} from './${folder}/route';`),
    'export const routes = {',
    ...folders.map((folder, index) => `  '${addressOf(folder)}': route${index},`),
    '};\n',
  ].join('\n');
  const file = join(root, 'app', 'routes.generated.ts');
  if (!existsSync(file) || readFileSync(file, 'utf8') !== text) writeFileSync(file, text);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) listRoutes();
