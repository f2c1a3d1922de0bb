import {
  AppWindow,
  BookMarked,
  Bot,
  Boxes,
  Eye,
  Fingerprint,
  Gauge,
  History,
  Inbox,
  ListTree,
  type LucideIcon,
  MessageSquare,
  Play,
  Scale,
  Settings,
  Sunrise,
  Tags,
} from 'lucide-react';
import type { Me } from '@/lib/wire/access';

export interface Place {
  href: string;
  label: string;
  icon: LucideIcon;
}

const queue = { href: '/queue', label: 'Queue', icon: Inbox };
const checkIn = { href: '/check-in', label: 'Check-in', icon: Sunrise };
const history = { href: '/history', label: 'History', icon: History };
const agents = { href: '/agents', label: 'Agents', icon: Bot };

const PLACE_GROUPS: { name?: string; places: Place[] }[] = [
  { places: [queue, checkIn, history, { href: '/traces', label: 'Traces', icon: ListTree }] },
  {
    name: 'Connect',
    places: [
      agents,
      { href: '/apps', label: 'Apps', icon: AppWindow },
      { href: '/runs', label: 'Runs', icon: Play },
      { href: '/runtimes', label: 'Runtimes', icon: Boxes },
    ],
  },
  {
    name: 'Personal',
    places: [
      { href: '/chat', label: 'Chat', icon: MessageSquare },
      { href: '/memory', label: 'Memory', icon: BookMarked },
      { href: '/identity', label: 'Identity', icon: Fingerprint },
    ],
  },
  {
    name: 'Govern',
    places: [
      { href: '/policy', label: 'Policy', icon: Scale },
      { href: '/oversight', label: 'Oversight', icon: Eye },
      { href: '/labels', label: 'Labels', icon: Tags },
      { href: '/calibration', label: 'Calibration', icon: Gauge },
      { href: '/settings', label: 'Settings', icon: Settings },
    ],
  },
];

const PHONE_TABS: Place[] = [checkIn, queue, history, agents];

const SETTINGS_PAGES = [
  { href: '/settings/account', label: 'Account' },
  { href: '/settings/notifications', label: 'Notifications' },
  { href: '/settings/devices', label: 'Devices' },
  { href: '/settings/team', label: 'Team' },
  { href: '/settings/keys', label: 'Keys' },
  { href: '/settings/webhooks', label: 'Webhooks' },
  { href: '/settings/ledger', label: 'Ledger' },
];

const FOR_MEMBERS = /^\/(queue|history|agents|settings(\/(account|notifications|devices|keys))?)$/;

/** A member is offered only the pages about their own agents and account. */
export function placesFor({ role }: Pick<Me, 'role'>) {
  const isOffered = ({ href }: { href: string }) => role !== 'member' || FOR_MEMBERS.test(href);
  return {
    groups: PLACE_GROUPS.map(({ name, places }) => ({ name, places: places.filter(isOffered) })).filter(
      ({ places }) => places.length > 0,
    ),
    phoneTabs: PHONE_TABS.filter(isOffered),
    settings: SETTINGS_PAGES.filter(isOffered),
  };
}

export const isRequestPage = (pathname: string) => pathname.startsWith('/requests/');

export const isAt = (pathname: string, href: string) =>
  pathname === href || pathname.startsWith(`${href}/`) || (href === queue.href && isRequestPage(pathname));
