package dev.enlace.redirect;

import dev.enlace.cache.LinkCache;
import dev.enlace.cache.LinkKey;
import dev.enlace.cache.Target;
import dev.enlace.click.ClickLimits;
import dev.enlace.click.ClickRecorder;
import dev.enlace.code.Codes;
import dev.enlace.domain.BaseUrl;
import dev.enlace.domain.Domains;
import dev.enlace.limit.Waits;
import dev.enlace.link.LinkService;
import dev.enlace.link.Resolution;
import dev.enlace.link.Status;
import dev.enlace.postgres.Failures;
import dev.enlace.problem.Problem;
import dev.enlace.server.VisitHandler;
import dev.enlace.visitor.Agent;
import dev.enlace.visitor.Visit;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.stereotype.Component;

/** The one implementation of a visit. {@link #answer} reads top to bottom as its rules. */
@Component
class RedirectController implements VisitHandler {
  private final LinkService links;
  private final LinkCache cache;
  private final Domains domains;
  private final BaseUrl base;
  private final ClickRecorder clicks;
  private final ClickLimits limits;

  private final Redirects redirects;
  private final VisitorPages pages;
  private final RedirectMetrics metrics;
  private final Failures failures;

  RedirectController(
      LinkService links,
      LinkCache cache,
      Domains domains,
      BaseUrl base,
      ClickRecorder clicks,
      ClickLimits limits,
      Redirects redirects,
      VisitorPages pages,
      RedirectMetrics metrics,
      Failures failures) {
    this.links = links;
    this.cache = cache;
    this.domains = domains;
    this.base = base;
    this.clicks = clicks;
    this.limits = limits;

    this.redirects = redirects;
    this.pages = pages;
    this.metrics = metrics;
    this.failures = failures;
  }

  /** Every path is a visit's, unless it begins like one of the service's own. */
  @Override
  public boolean serves(String sentPath) {
    String path = base.pathBelow(sentPath);
    int end = path.indexOf('/', 1);
    return path.startsWith("/")
        && !Codes.isReserved(path.substring(1, end < 0 ? path.length() : end));
  }

  @Override
  public Reply visit(Visit visit) {
    return visit(visit, Waits.ALLOWED);
  }

  @Override
  public @Nullable Reply visitFromMemory(Visit visit) {
    try {
      return visit(visit, Waits.FORBIDDEN);
    } catch (Waits.Needed e) {
      return null;
    }
  }

  @Override
  public Reply refuse(Visit visit, Problem problem) {
    if (problem.code().status() >= 500) {
      metrics.record(Outcome.UNAVAILABLE, 0);
    }
    return pages.refusal(Outcome.UNAVAILABLE, visit, problem);
  }

  private Reply visit(Visit visit, Waits waits) {
    if (!visit.isGet() && !visit.isHead() && !visit.isForm()) {
      return pages.otherMethod(visit);
    }
    long began = System.nanoTime();
    Reply reply;
    try {
      reply = answer(visit, waits);
    } catch (Waits.Needed e) {
      throw e;
    } catch (RuntimeException e) {
      reply = pages.refusal(Outcome.UNAVAILABLE, visit, failures.explain(e));
    }
    metrics.record(reply.outcome(), System.nanoTime() - began);
    return reply;
  }

  private Reply answer(Visit visit, Waits waits) {
    cache.requireFresh(waits);
    Address address = Address.of(visit, domains.idForVisit(visit.sender().host()), base);
    LinkKey key = address.key();
    Resolution link = key == null ? null : links.resolve(key, waits);
    if (key == null || link == null || link.status() == Status.SCHEDULED) {
      return noLink(visit, address);
    }
    if (link.status() != Status.ACTIVE) {
      return pages.gone(visit, link.status());
    }
    Target target = link.target();
    if (target.limited()) {
      waits.require();
      // Only a request that someone meant uses up a click, and no other learns the destination.
      if (!isMeant(visit, address)) {
        return limits.hasAnyLeft(target.id())
            ? pages.button(visit, key.code())
            : pages.gone(visit, Status.USED_UP);
      }
      if (!limits.spend(target.id())) {
        return pages.gone(visit, Status.USED_UP);
      }
    } else if (address.preview()) {
      return pages.preview(
          visit, key.code(), target.host(), redirects.location(target.settings(), visit.query()));
    }
    if (!visit.isHead()) {
      clicks.record(key, target, visit);
    }
    return redirects.toLink(visit, target);
  }

  private boolean isMeant(Visit visit, Address address) {
    return visit.isForm()
        || (visit.isGet()
            && !address.preview()
            && !visit.isPrefetch()
            && Agent.of(visit.header(HttpHeaders.USER_AGENT)).kind() != Agent.Kind.ROBOT);
  }

  private Reply noLink(Visit visit, Address address) {
    Outcome outcome = address.root() ? Outcome.PAGE : Outcome.NOT_FOUND;
    Reply toPage =
        redirects.toDomainsPage(outcome, domains.byId(address.domainId()), address.root());
    return toPage != null ? toPage : pages.notFound(outcome, visit);
  }
}
