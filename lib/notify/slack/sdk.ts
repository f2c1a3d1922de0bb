// Imported lazily, so a server without Slack never loads the SDK. A lazy import of the packages themselves would
// lose their named exports in the bundled server, as they are CommonJS.
export { SocketModeClient } from '@slack/socket-mode';
export { WebClient } from '@slack/web-api';
export { HttpsProxyAgent } from 'https-proxy-agent';
