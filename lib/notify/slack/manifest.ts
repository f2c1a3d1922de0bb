export const COMMAND = '/doorward';

/** It asks to post and to take one command. It can read no message and no profile. */
export const MANIFEST = JSON.stringify(
  {
    display_information: { name: 'Doorward', description: 'Approve or deny what your agents propose' },
    features: {
      app_home: { messages_tab_enabled: true, messages_tab_read_only_enabled: false },
      bot_user: { display_name: 'Doorward' },
      slash_commands: [
        { command: COMMAND, description: 'Link your Slack user to Doorward', usage_hint: 'link CODE' },
      ],
    },
    oauth_config: { scopes: { bot: ['chat:write', 'commands'] } },
    settings: {
      interactivity: { is_enabled: true },
      socket_mode_enabled: true,
      token_rotation_enabled: false,
    },
  },
  null,
  2,
);
