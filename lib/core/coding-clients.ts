/** The coding clients, by the word that `--client` takes. Each has a file in `lib/cli/agents`. */
export const CLIENT_NAMES = {
  claude: 'Claude Code',
  codex: 'Codex',
  gemini: 'Gemini CLI',
  copilot: 'Copilot CLI',
  opencode: 'OpenCode',
  cursor: 'Cursor',
  goose: 'Goose',
};
