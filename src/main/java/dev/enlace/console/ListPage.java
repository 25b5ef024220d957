package dev.enlace.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.enlace.account.Actor;
import dev.enlace.domain.Domains;
import dev.enlace.problem.Problem;
import dev.enlace.search.LinkSearch;
import dev.enlace.text.Times;
import jakarta.servlet.http.HttpServletResponse;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.util.MultiValueMap;
import org.springframework.web.bind.annotation.CookieValue;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.util.UriUtils;

@Controller
class ListPage {
  private static final List<String> FILTERS = List.of("q", "status", "from", "to", "sort");
  private final LinkSearch search;
  private final Domains domains;

  ListPage(LinkSearch search, Domains domains) {
    this.search = search;
    this.domains = domains;
  }

  @GetMapping("/console/links")
  ModelAndView list(
      @AuthenticationPrincipal Actor actor,
      @ModelAttribute LinkSearch.Request request,
      @RequestParam MultiValueMap<String, String> typed,
      @CookieValue(name = "enlace_tz", required = false) @Nullable String tz,
      HttpServletResponse response) {
    var form = new Form(typed.toSingleValueMap());
    Filters filters = Filters.of(typed);
    var page =
        new ModelAndView("links")
            .addObject("form", form)
            .addObject("domains", domains.all())
            .addObject("filters", filters)
            .addObject("usualTags", search.usualTags(actor));
    try {
      ZoneId zone = Times.zone(Charts.known(tz), "tz");
      LinkSearch.Page found = search.list(actor, filters.selection(), request.in(zone));
      String first =
          FILTERS.stream()
              .filter(form::flag)
              .map(name -> name + "=" + UriUtils.encode(form.value(name), UTF_8) + "&")
              .collect(Collectors.joining("", "/console/links?" + filters.query(), ""));
      return page.addObject(
              "cards", found.items().stream().map(link -> Card.of(link, domains)).toList())
          .addObject("first", form.flag("cursor") ? first : null)
          .addObject(
              "next", found.nextCursor() == null ? null : first + "cursor=" + found.nextCursor());
    } catch (Problem refusal) {
      return page.addObject("form", form.refused(refusal, response));
    }
  }
}
