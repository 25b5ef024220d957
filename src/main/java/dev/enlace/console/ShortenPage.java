package dev.enlace.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.enlace.access.Callers;
import dev.enlace.domain.Domains;
import dev.enlace.link.Actor;
import dev.enlace.link.LinkSearch;
import dev.enlace.link.LinkService;
import dev.enlace.link.NewLink;
import dev.enlace.problem.Problem;
import dev.enlace.qr.QrCode;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Base64;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.util.UriUtils;

@Controller
class ShortenPage {
  private final LinkService links;
  private final LinkSearch search;
  private final Domains domains;
  private final Callers callers;

  ShortenPage(LinkService links, LinkSearch search, Domains domains, Callers callers) {
    this.links = links;
    this.search = search;
    this.domains = domains;
    this.callers = callers;
  }

  @GetMapping({"/console", "/console/"})
  ModelAndView page(
      @AuthenticationPrincipal Actor actor,
      @RequestParam(required = false) @Nullable String made,
      @RequestParam(required = false) @Nullable String domain,
      HttpServletRequest request)
      throws IOException {
    if (actor.account() == null && !callers.mayCreateWithoutKey(request)) {
      return new ModelAndView("redirect:/console/sign-in");
    }
    if (!actor.mayCreate()) {
      return new ModelAndView("redirect:/console/links");
    }
    ModelAndView page = page(actor, Form.EMPTY);
    if (made != null) {
      Card card = Card.of(links.getForStats(actor, links.keyOf(made, domain)), domains);
      page.addObject("made", card)
          .addObject(
              "qr",
              Base64.getEncoder()
                  .encodeToString(
                      QrCode.of(card.shortUrl(), "png", null).content().getByteArray()));
    }
    return page;
  }

  @PostMapping("/console")
  ModelAndView shorten(
      @AuthenticationPrincipal Actor actor,
      @RequestParam Map<String, String> typed,
      HttpServletRequest request,
      HttpServletResponse response) {
    var form = new Form(typed);
    try {
      if (actor.account() == null && !callers.admitCreationWithoutKey(request)) {
        return new ModelAndView("redirect:/console/sign-in");
      }
      var link =
          new NewLink(
              form.text("long_url"),
              form.text("custom_alias"),
              null,
              form.text("expires_at"),
              null,
              form.text("domain"),
              form.text("title"),
              form.list("tags"),
              form.text("starts_at"),
              form.number("max_clicks"),
              form.flag("forward_query"),
              form.flag("permanent"));
      Card card = Card.of(links.create(actor, link, null).link(), domains);
      return new ModelAndView(
          "redirect:/console?made="
              + UriUtils.encode(card.link().key().code(), UTF_8)
              + "&"
              + card.domainQuery());
    } catch (Problem refusal) {
      return page(actor, form.refused(refusal, response));
    }
  }

  private ModelAndView page(Actor actor, Form form) {
    var page =
        new ModelAndView("shorten").addObject("form", form).addObject("domains", domains.all());
    if (actor.account() != null) {
      var latest = new LinkSearch.Request(null, null, null, null, null, null, null, null, 5, null);
      page.addObject(
          "cards",
          search.list(actor, latest).items().stream().map(link -> Card.of(link, domains)).toList());
    }
    return page;
  }
}
