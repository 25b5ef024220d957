package dev.enlace.redirect;

import dev.enlace.agent.Agent;
import dev.enlace.agent.Agents;
import dev.enlace.cache.LinkCache;
import dev.enlace.cache.LinkKey;
import dev.enlace.cache.Target;
import dev.enlace.click.ClickLimits;
import dev.enlace.click.ClickRecorder;
import dev.enlace.code.Codes;
import dev.enlace.destination.BlockedHosts;
import dev.enlace.domain.BasePath;
import dev.enlace.domain.Domain;
import dev.enlace.domain.Domains;
import dev.enlace.limit.WholeBody;
import dev.enlace.link.LinkService;
import dev.enlace.link.Resolution;
import dev.enlace.link.Status;
import dev.enlace.postgres.Failures;
import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.enums.ParameterIn;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.springframework.http.HttpHeaders;
import org.springframework.util.StringUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** The one implementation of a visit, whether it comes through MVC or {@link RedirectFilter}. */
@RestController
@Tag(name = "Visits")
class RedirectController {
  private static final int LONGEST_FORM = 64 * 1024;
  private static final Pattern PREVIEW = Pattern.compile("(.*)(?:\\+|%2[bB])/?");

  private final LinkService links;
  private final Domains domains;
  private final ClickRecorder clicks;
  private final ClickLimits limits;
  private final Agents agents;
  private final Redirects redirects;
  private final VisitorPages pages;
  private final RedirectMetrics metrics;
  private final LinkCache cache;
  private final BlockedHosts blocked;
  private final Failures failures;

  RedirectController(
      LinkService links,
      Domains domains,
      ClickRecorder clicks,
      ClickLimits limits,
      Agents agents,
      Redirects redirects,
      VisitorPages pages,
      RedirectMetrics metrics,
      LinkCache cache,
      BlockedHosts blocked,
      Failures failures) {
    this.cache = cache;
    this.blocked = blocked;
    this.failures = failures;
    this.links = links;
    this.domains = domains;
    this.clicks = clicks;
    this.limits = limits;
    this.agents = agents;
    this.redirects = redirects;
    this.pages = pages;
    this.metrics = metrics;
  }

  /** The path after the base URL's, with no first slash. */
  static String pathOf(HttpServletRequest request) {
    return request.getRequestURI().substring(request.getContextPath().length() + 1);
  }

  @GetMapping("/{code}")
  @Operation(
      summary = "Follow a short link, or with a + after the code, see where it leads",
      parameters =
          @Parameter(
              name = "code",
              in = ParameterIn.PATH,
              required = true,
              schema = @Schema(type = "string")))
  @ApiResponse(responseCode = "302", description = "To the destination")
  void visit(HttpServletRequest request, HttpServletResponse response) throws IOException {
    long began = System.nanoTime();
    Outcome outcome;
    try {
      outcome = answer(request, response);
    } catch (RuntimeException e) {
      pages.refuse(request, response, failures.explain(e));
      outcome = Outcome.UNAVAILABLE;
    }
    metrics.record(outcome, System.nanoTime() - began);
  }

  private Outcome answer(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    cache.requireFresh();
    int domainId = domains.idForVisit(request.getServerName());
    String path = pathOf(request);
    String code =
        domainId == Domain.DEFAULT && BasePath.isHome(request) ? null : Codes.inPath(path);
    boolean preview = false;
    if (code == null) {
      Matcher withPlus = PREVIEW.matcher(path);
      preview = withPlus.matches();
      code = preview ? Codes.inPath(withPlus.group(1)) : null;
    }
    LinkKey key = code == null ? null : new LinkKey(domainId, code);
    Resolution link = key == null ? null : links.resolve(key);
    if (key == null || link == null || link.status() == Status.SCHEDULED) {
      return unknown(domains.byId(domainId), path, request, response);
    }
    if (link.status() != Status.ACTIVE) {
      return gone(link.status(), request, response);
    }
    Target target = link.target();
    if (target.limited()) {
      return limited(key, target, preview, request, response);
    }
    if (preview) {
      pages.preview(
          request,
          response,
          key.code(),
          target.host(),
          redirects.location(target, request.getQueryString()));
      return Outcome.PAGE;
    }
    if (!request.getMethod().equals("HEAD")) {
      clicks.record(key, target, request);
    }
    redirects.toLink(target, request, response);
    return Outcome.REDIRECTED;
  }

  /** Only a request that someone meant uses up a click, and no other learns the destination. */
  private Outcome limited(
      LinkKey key,
      Target target,
      boolean preview,
      HttpServletRequest request,
      HttpServletResponse response)
      throws IOException {
    boolean meant =
        request.getMethod().equals("POST")
            || (request.getMethod().equals("GET")
                && !preview
                && !Agents.isPrefetch(request)
                && agents.of(request.getHeader(HttpHeaders.USER_AGENT)).kind()
                    != Agent.Kind.FETCHER);
    if (request.getMethod().equals("POST")) {
      // A form that broke off was not sent.
      IOUtils.skip(new WholeBody(request.getInputStream()), LONGEST_FORM);
    }
    if (!(meant ? limits.spend(target.id()) : limits.hasAnyLeft(target.id()))) {
      return gone(Status.USED_UP, request, response);
    }
    if (!meant) {
      pages.button(request, response, key.code());
      return Outcome.PAGE;
    }
    clicks.record(key, target, request);
    redirects.toLink(target, request, response);
    return Outcome.REDIRECTED;
  }

  private Outcome unknown(
      Domain domain, String path, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    boolean root =
        path.isEmpty()
            || request.getContextPath().equals("/" + StringUtils.trimTrailingCharacter(path, '/'));
    String page = root ? domain.rootUrl() : domain.notFoundUrl();
    if (page != null && blocked.coveringAddress(page) == null) {
      redirects.toPage(page, response);
    } else if (root && domain.isDefault()) {
      redirects.toPage(request.getContextPath() + "/console", response);
    } else {
      pages.refuse(
          request,
          response,
          new Problem(
              ErrorCode.NOT_FOUND,
              "There is no link at this address. Check its spelling: capital letters matter."));
    }
    return root ? Outcome.PAGE : Outcome.NOT_FOUND;
  }

  private Outcome gone(Status status, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    String cause =
        switch (status) {
          case EXPIRED -> "This link has expired.";
          case USED_UP -> "This link has been used as often as it may be.";
          default -> "This link has been taken down.";
        };
    pages.refuse(request, response, new Problem(ErrorCode.GONE, cause));
    return Outcome.GONE;
  }
}
