package dev.enlace.http.shlink;

import dev.enlace.identity.account.Actor;
import dev.enlace.link.domain.Domain;
import dev.enlace.link.domain.DomainRegistry;
import dev.enlace.link.domain.DomainSettings;
import dev.enlace.link.domain.Domains;
import dev.enlace.platform.problem.Problem;
import dev.enlace.platform.url.Hosts;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(ShlinkArguments.ROOT + "/domains")
record ShlinkDomainController(DomainRegistry registry, Domains domains, ShortUrls shortUrls) {
  private static final String ROOT = "baseUrlRedirect";

  /** Enlace has one page for both. */
  private static final List<String> NOT_FOUND =
      List.of("invalidShortUrlRedirect", "regular404Redirect");

  /** No domain inherits another's redirects, so there are no default ones. */
  @GetMapping
  Object list(Actor actor) {
    return Map.of(
        "domains",
        Map.of(
            "data",
                registry.list(actor).stream()
                    .map(
                        domain ->
                            Map.of(
                                "domain",
                                domain.host(),
                                "isDefault",
                                domain.isDefault(),
                                "redirects",
                                redirects(domain.settings())))
                    .toList(),
            "defaultRedirects", redirects(DomainSettings.NONE)));
  }

  /** Registers the domain if it is new, as Shlink does. */
  @PatchMapping("/redirects")
  Object change(Actor actor, Body body) {
    actor.requireAdmin();
    String host = shortUrls.hostOrDefault(body.required("domain"));
    Integer id = domains.find(Hosts.typed(host, "domain"));
    String present = id == null ? null : domains.byId(id).settings().notFoundUrl();
    // Clients send both, also when only one is set.
    List<String> given =
        NOT_FOUND.stream().map(body::text).filter(Objects::nonNull).distinct().toList();

    boolean cleared = given.isEmpty() && NOT_FOUND.stream().anyMatch(body::has);
    if (given.size() > 1) {
      throw Problem.invalid(
          NOT_FOUND.get(1),
          "must be the same as "
              + NOT_FOUND.get(0)
              + ": Enlace has one page for all that is not found.");
    }
    var settings =
        DomainSettings.withPages(
            body.text(ROOT), cleared ? null : given.isEmpty() ? present : given.get(0));
    Domain domain =
        id == null
            ? registry.add(actor, host, settings)
            : registry.change(
                actor,
                host,
                body.has(ROOT) ? Set.of("root_url", "not_found_url") : Set.of("not_found_url"),
                settings);
    return redirects(domain.settings());
  }

  private static Map<String, @Nullable String> redirects(DomainSettings settings) {
    var json = new LinkedHashMap<String, @Nullable String>();
    json.put(ROOT, settings.rootUrl());
    NOT_FOUND.forEach(name -> json.put(name, settings.notFoundUrl()));
    return json;
  }
}
