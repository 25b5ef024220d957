package dev.enlace.redirect;

import dev.enlace.cache.Target;
import dev.enlace.destination.BlockedHosts;
import dev.enlace.destination.Destination;
import dev.enlace.domain.BaseUrl;
import dev.enlace.domain.Domain;
import dev.enlace.problem.CachePolicy;
import dev.enlace.settings.LinkSettings;
import dev.enlace.visitor.Visit;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Makes a redirect: its status, its Location and who may keep it. */
@Component
class Redirects {

  private final String permanent;
  private final long cdnSeconds;
  private final BlockedHosts blocked;
  private final BaseUrl base;
  private final Clock clock;
  private final Counter queriesLeftOff;

  Redirects(
      CachingSettings settings,
      BlockedHosts blocked,
      BaseUrl base,
      Clock clock,
      MeterRegistry meters) {
    this.permanent = "public, max-age=" + settings.permanentMaxAge().toSeconds();
    this.cdnSeconds = settings.cdnMaxAge().toSeconds();
    this.blocked = blocked;
    this.base = base;
    this.clock = clock;
    this.queriesLeftOff = meters.counter("enlace.forwarded.queries.dropped");
  }

  Reply toLink(Visit visit, Target link) {
    String location = location(link.settings(), visit.query());
    if (visit.isForm()) {
      return Reply.redirect(Outcome.REDIRECTED, 303, location, CachePolicy.NEVER);
    }
    return link.settings().permanent()
        ? Reply.redirect(Outcome.REDIRECTED, 301, location, permanent)
        : Reply.redirect(Outcome.REDIRECTED, 302, location, ordinaryCaching(link));
  }

  /** To where a domain sends its root or its unknown codes, or null if that is nowhere. */
  @Nullable Reply toDomainsPage(Outcome outcome, Domain domain, boolean root) {
    String page = root ? domain.rootUrl() : domain.notFoundUrl();
    if (page == null || blocked.coveringAddress(page) != null) {
      page = root && domain.isDefault() ? base.path() + "/console" : null;
    }
    return page == null ? null : Reply.redirect(outcome, 302, page, CachePolicy.NEVER);
  }

  /** The visitor's query goes after the destination's own, untouched, and before the fragment. */
  String location(LinkSettings link, @Nullable String sent) {
    String url = link.longUrl();
    if (!link.forwardQuery() || sent == null || sent.isEmpty()) {
      return url;
    }
    // Bytes that no header may hold.
    String query = Destination.escape(sent);
    int fragment = url.indexOf('#');
    String head = fragment < 0 ? url : url.substring(0, fragment);
    int mark = head.indexOf('?');
    String joint = mark < 0 ? "?" : mark == head.length() - 1 || head.endsWith("&") ? "" : "&";
    if (url.length() + joint.length() + query.length() > Destination.LONGEST) {
      queriesLeftOff.increment();
      return url;
    }
    return head + joint + query + url.substring(head.length());
  }

  private String ordinaryCaching(Target link) {
    long seconds = link.limited() ? 0 : cdnSeconds;
    Instant expiry = link.settings().expiresAt();
    if (seconds > 0 && expiry != null) {
      seconds = Math.min(seconds, (expiry.toEpochMilli() - clock.millis()) / 1000);
    }
    return seconds > 0 ? "public, max-age=0, s-maxage=" + seconds : CachePolicy.NEVER;
  }
}
