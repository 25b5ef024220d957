package dev.enlace.domain;

import dev.enlace.account.Actor;
import dev.enlace.destination.BlockedHosts;
import dev.enlace.destination.Destination;
import dev.enlace.destination.Hosts;
import dev.enlace.freshness.Heartbeat;
import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;

/** Registers, changes and removes short domains. */
@Service
public class DomainRegistry {
  private static final int MOST = 10_000;

  /** A request for a domain. */
  public record NewDomain(
      @Nullable String host, @Nullable String rootUrl, @Nullable String notFoundUrl) {}

  /** Where a domain sends its root and its unknown codes. Null means Enlace's own page. */
  @Schema(name = "DomainPages")
  public record Pages(@Nullable String rootUrl, @Nullable String notFoundUrl) {}

  private final JdbcClient jdbc;
  private final Domains domains;
  private final BaseUrl base;
  private final Heartbeat heartbeat;
  private final BlockedHosts blocked;

  DomainRegistry(
      JdbcClient jdbc, Domains domains, BaseUrl base, Heartbeat heartbeat, BlockedHosts blocked) {
    this.blocked = blocked;
    this.jdbc = jdbc;
    this.domains = domains;
    this.base = base;
    this.heartbeat = heartbeat;
  }

  public List<Domain> list(Actor actor) {
    actor.requireAdmin();
    return domains.all();
  }

  public Domain add(Actor actor, NewDomain request) {
    actor.requireAdmin();
    requireUnblocked(request.rootUrl(), null, "root_url");
    requireUnblocked(request.notFoundUrl(), null, "not_found_url");
    return restore(actor, request);
  }

  /** As {@link #add}, for an import: a page on a blocked host is kept, and unused while it is. */
  public Domain restore(Actor actor, NewDomain request) {
    actor.requireAdmin();
    String host = Hosts.typed(request.host(), "host");
    Pages pages = checked(new Pages(request.rootUrl(), request.notFoundUrl()), host, "");
    if (domains.all().size() >= MOST) {
      throw new Problem(
          ErrorCode.LIMIT_REACHED, "There are " + MOST + " domains already. Remove some.");
    }
    boolean added =
        !host.equals(base.host())
            && jdbc.sql(
                        "insert into domains (host, root_url, not_found_url) values (?, ?, ?) on"
                            + " conflict do nothing")
                    .params(Arrays.asList(host, pages.rootUrl(), pages.notFoundUrl()))
                    .update()
                == 1;
    heartbeat.catchUp();
    if (!added) {
      throw Problem.inField(
          ErrorCode.ALREADY_EXISTS, "host", Problem.quote(host) + " is a domain here already.");
    }
    return existing(host);
  }

  /** Sets the pages whose JSON names are given, and leaves the other. */
  public Domain change(Actor actor, String host, Set<String> given, Pages request) {
    actor.requireAdmin();
    Domain domain = existing(host);
    requireUnblocked(request.rootUrl(), domain.rootUrl(), "root_url");
    requireUnblocked(request.notFoundUrl(), domain.notFoundUrl(), "not_found_url");
    return change(domain, given, request);
  }

  /** Sets both pages for an import, as {@link #restore} does. */
  public void restorePages(Actor actor, Domain domain, Pages request) {
    actor.requireAdmin();
    change(domain, Set.of("root_url", "not_found_url"), request);
  }

  private void requireUnblocked(@Nullable String page, @Nullable String present, String field) {
    if (page != null && !page.isBlank() && !page.equals(present)) {
      blocked.requireUnblocked(Destination.parse(page, field).host(), field);
    }
  }

  private Domain change(Domain domain, Set<String> given, Pages request) {
    Pages pages = checked(request, domain.host(), domain.isDefault() ? base.path() : "");
    jdbc.sql(
            """
            update domains set root_url = case when ? then ? else root_url end,
              not_found_url = case when ? then ? else not_found_url end where id = ?
            """)
        .params(
            Arrays.asList(
                given.contains("root_url"),
                pages.rootUrl(),
                given.contains("not_found_url"),
                pages.notFoundUrl(),
                domain.id()))
        .update();
    heartbeat.catchUp();
    return domains.byId(domain.id());
  }

  /** A domain that has ever had a link stays: its codes would otherwise lead to other links. */
  public void remove(Actor actor, String host) {
    actor.requireAdmin();
    Domain domain = existing(host);
    if (domain.isDefault()) {
      throw new Problem(
          ErrorCode.DOMAIN_IN_USE,
          "The default domain cannot be removed. ENLACE_BASE_URL sets it.");
    }
    try {
      jdbc.sql("delete from domains where id = ?").param(domain.id()).update();
    } catch (DataIntegrityViolationException e) {
      throw new Problem(
          ErrorCode.DOMAIN_IN_USE,
          "This domain has had links, so it stays: their codes must never lead elsewhere.");
    }
    heartbeat.catchUp();
  }

  private Domain existing(String host) {
    heartbeat.catchUp();
    Integer id = domains.find(Hosts.typed(host, "host"));
    if (id == null) {
      throw new Problem(
          ErrorCode.NOT_FOUND, "The domain " + Problem.quote(host) + " is not registered.");
    }
    return domains.byId(id);
  }

  private Pages checked(Pages pages, String host, String root) {
    return new Pages(
        page(pages.rootUrl(), "root_url", host, root),
        page(pages.notFoundUrl(), "not_found_url", host, root));
  }

  private @Nullable String page(@Nullable String text, String field, String host, String root) {
    if (text == null || text.isBlank()) {
      return null;
    }
    Destination page = Destination.parse(text, field);
    String path = page.path() + "/";
    boolean served =
        page.host().equals(host) && page.port() == base.port() && path.startsWith(root + "/");
    boolean loops =
        served
            && !path.startsWith(root + "/console/")
            && (field.equals("root_url") || !path.equals(root + "/"));
    if (loops || domains.isShortLink(page)) {
      throw Problem.inField(
          ErrorCode.INVALID_URL, field, "leads back to this service. Give a page elsewhere.");
    }
    return page.url();
  }
}
