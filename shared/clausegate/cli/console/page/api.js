// The REST API, by way of the console's server, which signs each request.

export const context = {}; // The stack, the collection and the user's name.

const address = new URL(location.href);
if (address.searchParams.has("key")) {
  sessionStorage.setItem("key", address.searchParams.get("key"));
  address.searchParams.delete("key");
  history.replaceState(null, "", address);
}

async function send(method, path, { query = {}, body, headers } = {}) {
  const given = new URLSearchParams(Object.entries(query).filter(([, value]) => value != null && value !== ""));
  const search = given.toString().replaceAll("+", "%20"); // API Gateway and its signature know only this space.
  let reply;
  try {
    headers = { "X-Console-Key": sessionStorage.getItem("key") ?? "none", ...headers };
    reply = await fetch(search ? `${path}?${search}` : path, { method, body, headers });
  } catch {
    const unread = body instanceof File ? " Or the file could not be read: a folder cannot be dropped." : "";
    throw new Error(`The console's server does not answer. Is \`clausegate serve\` still running?${unread}`);
  }
  if (reply.ok) return reply;
  const problem = await reply.json().catch(() => ({}));
  throw new Error(problem.message ?? problem.Message ?? `The API answered ${reply.status}.`);
}

const json = async (...request) => (await send(...request)).json();
const route = (path) => `/v1/collections/${context.collection}/${path}`;

export const loadContext = async () => Object.assign(context, await json("GET", "/context"));
export const get = (path, query) => json("GET", route(path), { query });
export const remove = (path) => json("DELETE", route(path));
export const post = (path, body = {}) =>
  json("POST", route(path), { body: JSON.stringify(body), headers: { "Idempotency-Key": crypto.randomUUID() } });

// Give a list's items, or its first `most`. A page can be empty and still have a next one.
export async function list(path, query = {}, most = Infinity) {
  const items = [];
  let page = {};
  do {
    page = await get(path, { ...query, cursor: page.next });
    items.push(...page.items);
  } while (page.next && items.length < most);
  return items.slice(0, most);
}

// Send a file, and wait until the stack has noticed it. Gives the upload, which may still be processing.
export async function upload(kind, file, query) {
  query = { name: file.name, ...query };
  const { ticket, unchanged } = await json("PUT", `/files/${context.collection}/${kind}`, { query, body: file });
  if (unchanged) return { ...unchanged, unchanged: true };
  const path = route(kind === "questionnaires" ? `questionnaires/${ticket}` : `uploads/${ticket}`);
  const place = { name: query.name, folder: kind === "proposal-files" ? "proposals" : null };
  for (;;) {
    const state = await json("GET", path, { query: place });
    if (state.upload_id || state.status !== "processing") return state;
    await new Promise((done) => setTimeout(done, 300));
  }
}

export const download = async (kind, id) => (await send("GET", `/${kind}/${context.collection}/${id}`)).blob();

const MAX_INLINE_MB = 4;

// For a file that travels inside a request.
export const base64 = (file) =>
  new Promise((done, fail) => {
    if (file.size > MAX_INLINE_MB * 2 ** 20) throw new Error(`The limit for an import is ${MAX_INLINE_MB} MB.`);
    const reader = new FileReader();
    reader.onload = () => done(reader.result.split(",")[1] ?? "");
    reader.onerror = () => fail(new Error("The file could not be read."));
    reader.readAsDataURL(file);
  });
