// Creates, pages, edits and deletes through the types that openapi-typescript has put into schema.ts.
import assert from "node:assert/strict";
import createClient from "openapi-fetch";
import type { components, paths } from "./schema.js";

type Link = components["schemas"]["Link"];

const [baseUrl, key] = process.argv.slice(2);
const api = createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${key}` } });

async function create(n: number): Promise<Link> {
  const { data, error } = await api.POST("/urls", {
    body: {
      long_url: `https://example.com/${n}`,
      tags: ["generated"],
      expires_at: "2999-01-01T00:00:00Z",
      rules: [{ when: { system: ["ios"] }, long_url: "https://example.com/app" }],
    },
  });
  assert.ok(data, error?.detail);
  return data;
}

async function codes(): Promise<string[]> {
  const found: string[] = [];
  let cursor: string | null = "";
  while (cursor !== null) {
    const query: { tag: string[]; limit: number; cursor: string } = { tag: ["generated"], limit: 2, cursor };
    const { data } = await api.GET("/urls", { params: { query } });
    assert.ok(data);
    found.push(...data.items.map((link) => link.short_code));
    cursor = data.next_cursor;
  }
  return found;
}

const made: string[] = [];
for (let n = 0; n < 5; n++) {
  made.unshift((await create(n)).short_code);
}
assert.deepEqual(await codes(), made);

const path = { code: made[0] ?? "" };
const read = await api.GET("/urls/{code}", { params: { path } });
const header = { "If-Match": read.response.headers.get("ETag") ?? "" };
const edited = await api.PATCH("/urls/{code}", { params: { path, header }, body: { expires_at: null, title: "Edited" } });
assert.ok(edited.data);
const status: Link["status"] = "active";
assert.deepEqual([edited.data.expires_at, edited.data.title, edited.data.status], [null, "Edited", status]);

const stale = await api.DELETE("/urls/{code}", { params: { path, header } });
assert.equal(stale.error?.code, "version_mismatch");
assert.equal((await api.DELETE("/urls/{code}", { params: { path } })).response.status, 204);
assert.deepEqual(await codes(), made.slice(1));

const history = await api.GET("/urls/{code}/history", { params: { path, query: { cursor: "1" } } });
assert.deepEqual(history.data?.items.map((item) => item.action), ["edited", "deleted"]);

// @ts-expect-error A link needs its destination.
assert.equal((await api.POST("/urls", { body: { title: "No destination" } })).response.status, 400);
