import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { askClaudeCli } from '@/lib/models/claude-cli';
import { startScriptedModel } from '@/tests/clients/model';
import { root } from '@/tests/support/scratch';
import { cleanEnv } from './support/consumer';

const CLAUDE = join(
  root,
  `node_modules/@anthropic-ai/claude-agent-sdk-${process.platform}-${process.arch}/claude`,
);

test.skipIf(!existsSync(CLAUDE))(
  "the real claude program reviews with no transcript, and none of its owner's hooks",
  async () => {
    const model = await startScriptedModel([]);
    onTestFinished(model.close);
    const env = cleanEnv({
      DOORWARD_CLAUDE_CLI: CLAUDE,
      ANTHROPIC_BASE_URL: model.url,
      ANTHROPIC_API_KEY: 'unused',
    });
    for (const name of Object.keys(process.env))
      if (/^(CLAUDE|ANTHROPIC|XDG)_/.test(name)) vi.stubEnv(name, undefined);
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
    const mark = join(env.HOME, 'hook-ran');
    const touch = [{ hooks: [{ type: 'command', command: `touch '${mark}'` }] }];
    mkdirSync(join(env.HOME, '.claude'));
    writeFileSync(
      join(env.HOME, '.claude/settings.json'),
      JSON.stringify({ hooks: { SessionStart: touch, UserPromptSubmit: touch } }),
    );

    expect(await askClaudeCli('Review frobnicate-7731', undefined, 100)).toBe('Done.');
    const kept = readdirSync(env.HOME, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name))
      .filter((path) => path === mark || readFileSync(path).includes('frobnicate-7731'));
    expect(kept).toEqual([]);
  },
  120_000,
);
