// What the address names: a run, one of its screens, and the filter of the list of runs.

export const FILTERS = ["q", "status", "device"];

function parts() {
  const [path, ...query] = location.hash.slice(1).split("?");
  return { path: path.replace(/\/$/, ""), query: query.join("?") };
}

/** `screen` counts from 0. It is null if none is named, and NaN if what stands in its place is no number. */
export function readAddress() {
  const { path } = parts();
  const [, id, ending] = path.match(/^\/runs\/([\w-]+)(?:\/(.+))?$/) ?? [];
  const screen = ending ? (/^[1-9]\d*$/.test(ending) ? ending - 1 : NaN) : null;
  return { id, screen, known: Boolean(id) || !path };
}

export const readFilter = () => new URLSearchParams(parts().query);

/** A link keeps the filter, so that opening a run does not lose the search for it. */
export const linkTo = (id) => withQuery(id ? `/runs/${id}` : "/", parts().query);

const withQuery = (path, query) => `#${path || "/"}${query ? `?${query}` : ""}`;

export function setScreen(index) {
  history.replaceState(null, "", withQuery(`/runs/${readAddress().id}${index === null ? "" : `/${index + 1}`}`, parts().query));
}

export function setFilter(filter) {
  history.replaceState(null, "", withQuery(parts().path, String(filter)));
}
