// Calls every method of Shlink's own client.
import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { ShlinkApiClient } from "@shlinkio/shlink-js-sdk";
import type { ShlinkApiClient as Contract, ShlinkRedirectRuleData, ShlinkShortUrlsListParams } from "@shlinkio/shlink-js-sdk/api-contract";
import { FetchHttpClient } from "@shlinkio/shlink-js-sdk/fetch";

const [baseUrl = "", apiKey = ""] = process.argv.slice(2);
const shlink: Contract = new ShlinkApiClient(new FetchHttpClient(), { baseUrl, apiKey });
const IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.5 Mobile/15E148 Safari/604.1";
const ROBOT = "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)";

async function refused(call: Promise<unknown>, status: number, type: string, more: object = {}): Promise<void> {
  await assert.rejects(call, { status, type: `https://shlink.io/api/error/${type}`, ...more });
}

async function visit(path: string, agent: string): Promise<string | null> {
  return (await fetch(`${baseUrl}/${path}`, { redirect: "manual", headers: { "User-Agent": agent } })).headers.get("Location");
}

async function listed(params: ShlinkShortUrlsListParams): Promise<string[]> {
  return (await shlink.listShortUrls(params)).data.map((link) => link.shortCode);
}

assert.equal((await shlink.health()).status, "pass");
await refused(new ShlinkApiClient(new FetchHttpClient(), { baseUrl, apiKey: "wrong" }).listTags(), 401, "invalid-api-key");

const menu = await shlink.createShortUrl({
  longUrl: "https://example.com/menu", customSlug: "menu", title: "Menu", tags: ["food", "print"], validUntil: "2999-01-01T02:00:00+02:00",
});
assert.equal(menu.shortUrl, `${baseUrl}/menu`);
assert.deepEqual(menu.meta, { validSince: null, validUntil: "2999-01-01T00:00:00+00:00", maxVisits: null });
assert.deepEqual([menu.domain, menu.forwardQuery, menu.hasRedirectRules], [null, true, false]);
await refused(shlink.createShortUrl({ longUrl: "https://example.com/", customSlug: "menu" }), 400, "non-unique-slug", { customSlug: "menu" });
await refused(shlink.createShortUrl({ longUrl: "no address" }), 400, "invalid-data", { invalidElements: ["longUrl"] });

const nested = { shortCode: "docs/start" };
await shlink.createShortUrl({ longUrl: "https://example.com/start", customSlug: nested.shortCode, tags: ["print"] });
assert.equal((await shlink.getShortUrl(nested)).longUrl, "https://example.com/start");
const again = { longUrl: "https://example.com/again", tags: ["twice"], findIfExists: true };
assert.equal((await shlink.createShortUrl(again)).shortCode, (await shlink.createShortUrl(again)).shortCode);

const second = await shlink.listShortUrls({ tags: ["food", "print"], itemsPerPage: 1, page: "2" });
assert.deepEqual(second.pagination, { currentPage: 2, pagesCount: 2, itemsPerPage: 1, itemsInCurrentPage: 1, totalItems: 2 });
assert.equal(second.data[0]?.shortCode, "menu");
assert.deepEqual(await listed({ tags: ["food", "print"], tagsMode: "all" }), ["menu"]);
assert.deepEqual(await listed({ tags: ["print"], excludeTags: ["food"] }), ["docs/start"]);
assert.deepEqual(await listed({ tags: ["print"], orderBy: { field: "longUrl", dir: "ASC" } }), ["menu", "docs/start"]);

const edited = await shlink.updateShortUrl(menu, { validUntil: null, title: "Lunch" });
assert.deepEqual([edited.meta.validUntil, edited.title, edited.tags], [null, "Lunch", ["food", "print"]]);

const redirectRules: ShlinkRedirectRuleData[] = [
  { longUrl: "https://example.com/app", conditions: [{ type: "device", matchKey: null, matchValue: "ios" }] },
];
const rules = { defaultLongUrl: menu.longUrl, redirectRules: [{ ...redirectRules[0], priority: 1 }] };
assert.deepEqual(await shlink.setShortUrlRedirectRules(menu, { redirectRules }), rules);
const byCity: ShlinkRedirectRuleData = { longUrl: menu.longUrl, conditions: [{ type: "geolocation-city-name", matchKey: null, matchValue: "Lugo" }] };
await refused(shlink.setShortUrlRedirectRules(menu, { redirectRules: [byCity] }), 400, "invalid-data", { detail: /city/ });
assert.deepEqual(await shlink.getShortUrlRedirectRules(menu), rules);

assert.equal(await visit("menu", IPHONE), "https://example.com/app");
assert.equal(await visit("menu?table=4", ROBOT), "https://example.com/menu?table=4");
const visitsSummary = { total: 2, nonBots: 1, bots: 1 };
for (let tries = 0; tries < 300; tries++) {
  const counted = (await shlink.getShortUrl(menu)).visitsSummary;
  if (counted?.total === 2 && counted.bots === 1) {
    break;
  }
  await setTimeout(100);
}
assert.deepEqual((await shlink.getShortUrl(menu)).visitsSummary, visitsSummary);
assert.deepEqual((await shlink.getVisitsOverview()).nonOrphanVisits, visitsSummary);
const print = (await shlink.tagsStats()).data.find((one) => one.tag === "print");
assert.deepEqual([print?.shortUrlsCount, print?.visitsSummary], [2, visitsSummary]);
for (const single of [
  (): Promise<unknown> => shlink.getShortUrlVisits(menu),
  (): Promise<unknown> => shlink.getTagVisits("food"),
  (): Promise<unknown> => shlink.getDomainVisits("DEFAULT"),
  (): Promise<unknown> => shlink.getOrphanVisits(),
  (): Promise<unknown> => shlink.getNonOrphanVisits(),
  (): Promise<unknown> => shlink.deleteOrphanVisits(),
]) {
  await refused(single(), 501, "not-implemented", { detail: /no single visits/ });
}
await refused(shlink.mercureInfo(), 501, "mercure-not-configured");
assert.deepEqual(await shlink.deleteShortUrlVisits(menu), { deletedVisits: 2 });

await refused(shlink.editTag({ oldName: "food", newName: "print" }), 409, "tag-conflict");
await refused(shlink.editTag({ oldName: "absent", newName: "new" }), 404, "tag-not-found", { tag: "absent" });
await shlink.editTag({ oldName: "food", newName: "lunch" });
await shlink.deleteTags(["print", "twice", "absent"]);
assert.deepEqual((await shlink.listTags()).data.filter((tag) => tag !== "generated"), ["lunch"]);

const lost = "https://example.com/lost";
const redirects = { baseUrlRedirect: null, invalidShortUrlRedirect: lost, regular404Redirect: lost };
assert.deepEqual(await shlink.editDomainRedirects({ domain: "s.example", ...redirects }), redirects);
assert.deepEqual((await shlink.listDomains()).data[1], { domain: "s.example", isDefault: false, redirects });
const other = await shlink.createShortUrl({ longUrl: "https://example.com/other", customSlug: "menu", domain: "s.example" });
assert.deepEqual(await listed({ domain: "s.example" }), ["menu"]);

await shlink.deleteShortUrl(other);
await refused(shlink.getShortUrl(other), 404, "short-url-not-found", { shortCode: "menu", domain: "s.example" });
assert.equal((await shlink.getShortUrl(menu)).title, "Lunch");
