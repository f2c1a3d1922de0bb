import { announceDeparture } from '@/components/shell/departure';

export const onRouterTransitionStart = announceDeparture;
