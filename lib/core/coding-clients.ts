interface KnownClient {
  name: string;
  /** Files that hold its hooks or can switch them off, by their folder in a project or a home. */
  hookFiles: Record<string, string[]>;
  /** The endings of other such paths, an administrator's among them. */
  elsewhere?: RegExp;
}

/**
 * What the rules and the console know of each coding client, by the word that `--client` takes. How it speaks to a
 * hook is in the file of that name in `lib/cli/agents`.
 */
export const KNOWN_CLIENTS = {
  claude: {
    name: 'Claude Code',
    hookFiles: { '.claude': ['settings.json', 'settings.local.json'] },
    elsewhere: /\.claude\/settings[\w.-]*\.json|claude-?code\/managed-settings\.(?:json|d(?:\/.*)?)/,
  },
  codex: {
    name: 'Codex',
    hookFiles: { '.codex': ['hooks.json', 'config.toml'] },
    elsewhere: /codex\/requirements\.toml/,
  },
  gemini: {
    name: 'Gemini CLI',
    hookFiles: { '.gemini': ['settings.json'] },
    elsewhere: /gemini-?cli\/settings\.json/,
  },
  copilot: {
    name: 'Copilot CLI',
    hookFiles: {
      '.copilot': ['hooks/doorward.json', 'settings.json'],
      '.github/hooks': ['doorward.json'],
      '.github/copilot': ['settings.json', 'settings.local.json'],
    },
    elsewhere: /copilot\/policy\.d(?:\/.*)?/,
  },
  opencode: {
    name: 'OpenCode',
    hookFiles: {
      '.opencode': ['doorward.json', 'plugins/doorward.js'],
      '.config/opencode': ['doorward.json', 'plugins/doorward.js'],
    },
    elsewhere: /(?:etc|Application Support|ProgramData)\/opencode(?:\/.*)?/,
  },
  cursor: {
    name: 'Cursor',
    hookFiles: { '.cursor': ['hooks.json'] },
    elsewhere: /(?:etc|Application Support|ProgramData)\/cursor\/hooks\.json/,
  },
  goose: {
    name: 'Goose',
    hookFiles: {
      '.agents': ['plugins/doorward'],
      '.config/goose': ['settings.json', 'settings.local.json', 'config.yaml'],
    },
    elsewhere: /\.agents\/plugins\/doorward(?:\/.*)?|Block\/goose\/config\/config\.yaml/,
  },
} satisfies Record<string, KnownClient>;

export const knownClients: [string, KnownClient][] = Object.entries(KNOWN_CLIENTS);
