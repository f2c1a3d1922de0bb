// Writes the lists of files that would otherwise be kept by hand.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { root } from './project.mjs';

/** Handlers that are no endpoints, and the document that imports the list. */
const UNLISTED = /^(\[\.\.\.path\]|api\/auth|livez|openapi\.json)\//;

const addressOf = (folder) => `/${folder}`.replace(/\/\(\w+\)/g, '').replace(/\[(\w+)\]/g, '{$1}');

/** From this the OpenAPI document, the console's types and the tests know the routes. */
function routes() {
  const folders = readdirSync(join(root, 'app'), { recursive: true })
    .map((file) => file.replaceAll('\\', '/'))
    .filter((file) => file.endsWith('/route.ts') && !UNLISTED.test(file))
    .map((file) => file.slice(0, -'/route.ts'.length))
    .sort();
  return [
    ...folders.map((folder, index) => `import * as route${index} from './${folder}/route';`),
    'export const routes = {',
    ...folders.map((folder, index) => `  '${addressOf(folder)}': route${index},`),
    '};',
  ];
}

function codingClients() {
  const folder = join(root, 'lib/cli/agents');
  return readdirSync(folder).flatMap((file) => {
    const name = /^export const (\w+): CodingClient =/m.exec(readFileSync(join(folder, file), 'utf8'))?.[1];
    return name ? `export { ${name} } from './${name}';` : [];
  });
}

const LISTS = { 'app/routes.generated.ts': routes, 'lib/cli/agents/clients.generated.ts': codingClients };

export function writeLists() {
  for (const [path, lines] of Object.entries(LISTS)) {
    const file = join(root, path);
    const text = `// Written by scripts/write-lists.mjs.\n${lines().join('\n')}\n`;
    if (!existsSync(file) || readFileSync(file, 'utf8') !== text) writeFileSync(file, text);
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeLists();
