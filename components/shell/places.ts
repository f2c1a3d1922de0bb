import {
  Bot,
  Eye,
  Fingerprint,
  History,
  Inbox,
  type LucideIcon,
  MessageSquare,
  Scale,
  Settings,
} from 'lucide-react';
import type { KeyScope } from '@/lib/core/vocabulary';
import type { Me } from '@/lib/wire/access';

interface PlacePage {
  href: string;
  label: string;
  /** Without one, the page is also for members, who see only their own agents. */
  needs?: KeyScope;
}

/** An entry of the navigation. Its pages are tabs, and it opens on the first. */
interface Place {
  label: string;
  icon: LucideIcon;
  isPhoneTab?: boolean;
  pages: PlacePage[];
}

const page = (href: string, label: string, needs?: KeyScope): PlacePage => ({ href, label, needs });

const PLACES: Place[] = [
  {
    label: 'Queue',
    icon: Inbox,
    isPhoneTab: true,
    pages: [page('/queue', 'Queue'), page('/check-in', 'Check-in', 'read')],
  },
  { label: 'History', icon: History, isPhoneTab: true, pages: [page('/history', 'History')] },
  {
    label: 'Agents',
    icon: Bot,
    isPhoneTab: true,
    pages: [page('/agents', 'Agents'), page('/apps', 'Apps', 'read'), page('/runtimes', 'Runtimes', 'read')],
  },
  { label: 'Chat', icon: MessageSquare, pages: [page('/chat', 'Chat', 'approve')] },
  {
    label: 'Identity and memory',
    icon: Fingerprint,
    pages: [page('/identity', 'Identity', 'read'), page('/memory', 'Memory', 'read')],
  },
  { label: 'Policy', icon: Scale, pages: [page('/policy', 'Policy', 'read')] },
  {
    label: 'Oversight',
    icon: Eye,
    pages: [
      page('/oversight', 'Oversight', 'read'),
      page('/labels', 'Labels', 'label'),
      page('/calibration', 'Calibration', 'read'),
    ],
  },
  {
    label: 'Settings',
    icon: Settings,
    pages: [
      page('/settings/account', 'Account'),
      page('/settings/notifications', 'Notifications'),
      page('/settings/devices', 'Devices'),
      page('/settings/team', 'Team', 'read'),
      page('/settings/keys', 'Keys'),
      page('/settings/webhooks', 'Webhooks', 'admin'),
      page('/settings/ledger', 'Ledger', 'read'),
    ],
  },
];

/** The entries and pages that a person's role can use. */
export const placesFor = ({ scopes }: Pick<Me, 'scopes'>) =>
  PLACES.flatMap((place) => {
    const pages = place.pages.filter(({ needs }) => !needs || scopes.includes(needs));
    return pages[0] ? [{ ...place, pages, href: pages[0].href }] : [];
  });

export const isRequestPage = (pathname: string) => pathname.startsWith('/requests/');

/** A page about one thing counts as part of the list that it is in. */
const listOf = (pathname: string) =>
  pathname.replace(/^\/requests\//, '/queue/').replace(/^\/(traces|runs)\//, '/history/');

const isWithin = (pathname: string) => (each: PlacePage) =>
  `${listOf(pathname)}/`.startsWith(`${each.href}/`);

export const isAt = (pathname: string, { pages }: Place) => pages.some(isWithin(pathname));

export const pageNameAt = (pathname: string) =>
  PLACES.flatMap(({ pages }) => pages).find(isWithin(pathname))?.label;
