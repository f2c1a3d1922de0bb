interface Listed {
  id: string;
  created_at: string;
}

/**
 * The requests on either side of one in a list. A decided request may have left the list, so its place is taken from
 * the list as it last stood with it, or else from its time.
 */
export function neighboursOf<T extends Listed>(
  request: Listed,
  items: T[],
  lastListed: T[],
  oldestFirst = false,
) {
  const order = items.some(({ id }) => id === request.id) ? items : lastListed;
  const places = new Map(order.map(({ id }, place) => [id, place]));
  const own = places.get(request.id);
  function comesAfter({ id, created_at }: T): boolean {
    const place = places.get(id);
    if (own !== undefined && place !== undefined) return place > own;
    return oldestFirst ? created_at >= request.created_at : created_at <= request.created_at;
  }
  const others = items.filter(({ id }) => id !== request.id);
  return { previous: others.findLast((each) => !comesAfter(each)), next: others.find(comesAfter) };
}
