import { redirect } from 'next/navigation';
import { withParams } from '@/components/api/call';

type Search = Record<string, string | string[] | undefined>;

/** The page at an old address: it leads to the new one, and keeps the link's filters. */
export const movedTo =
  (path: string, added: (search: Search) => Search = () => ({})) =>
  async ({ searchParams }: { searchParams: Promise<Search> }) => {
    const search = await searchParams;
    const params = Object.entries({ ...search, ...added(search) }).map(([name, value]) => [
      name,
      [value].flat()[0],
    ]);
    redirect(withParams(path, Object.fromEntries(params)));
  };
