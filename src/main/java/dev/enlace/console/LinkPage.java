package dev.enlace.console;

import static java.util.Objects.requireNonNullElse;

import dev.enlace.click.Analytics;
import dev.enlace.domain.Domains;
import dev.enlace.link.Actor;
import dev.enlace.link.LinkEditor;
import dev.enlace.link.LinkHistory;
import dev.enlace.link.LinkPatch;
import dev.enlace.link.LinkService;
import dev.enlace.link.LinkView;
import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import dev.enlace.qr.QrCode;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.Resource;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.util.WebUtils;

@Controller
@RequestMapping("/console/links/{code}")
class LinkPage {
  private static final Set<String> EDITED =
      Set.of(
          "long_url",
          "title",
          "starts_at",
          "expires_at",
          "max_clicks",
          "forward_query",
          "permanent");
  private final LinkService links;
  private final LinkEditor editor;
  private final LinkHistory history;
  private final Analytics analytics;
  private final Charts charts;
  private final Domains domains;

  LinkPage(
      LinkService links,
      LinkEditor editor,
      LinkHistory history,
      Analytics analytics,
      Charts charts,
      Domains domains) {
    this.links = links;
    this.editor = editor;
    this.history = history;
    this.analytics = analytics;
    this.charts = charts;
    this.domains = domains;
  }

  @ModelAttribute("card")
  Card card(
      @AuthenticationPrincipal Actor actor,
      @PathVariable String code,
      @RequestParam(required = false) @Nullable String domain) {
    return Card.of(links.get(actor, links.keyOf(code, domain)), domains);
  }

  @GetMapping
  ModelAndView show(
      @ModelAttribute(name = "card", binding = false) Card card,
      @RequestParam Map<String, String> typed,
      HttpServletRequest request,
      HttpServletResponse response) {
    return page(card, new Form(typed), request, response);
  }

  @GetMapping("/qr")
  ResponseEntity<Resource> qr(
      @ModelAttribute(name = "card", binding = false) Card card,
      @RequestParam(defaultValue = "png") String format)
      throws IOException {
    return QrCode.of(card.shortUrl(), format, 1024).answer(card.link().key().code());
  }

  @PostMapping("/edit")
  ModelAndView edit(
      @AuthenticationPrincipal Actor actor,
      @ModelAttribute(name = "card", binding = false) Card card,
      @RequestParam Map<String, String> typed,
      HttpServletRequest request,
      HttpServletResponse response) {
    var form = new Form(typed);
    var given = new HashSet<>(EDITED);
    // A tag may hold a comma, which the field cannot tell from two tags.
    if (!form.value("tags").equals(filled(card.link()).value("tags"))) {
      given.add("tags");
    }
    try {
      var values =
          new LinkPatch.Values(
              form.text("long_url"),
              null,
              form.text("expires_at"),
              null,
              null,
              form.text("title"),
              form.list("tags"),
              form.text("starts_at"),
              form.number("max_clicks"),
              form.flag("forward_query"),
              form.flag("permanent"));
      editor.patch(
          actor,
          card.link().key(),
          version -> form.value("version").equals(Integer.toString(version)),
          new LinkPatch(given, values));
      return new ModelAndView("redirect:" + card.page("") + "&saved=1");
    } catch (Problem refusal) {
      return page(card, Form.EMPTY, request, response)
          .addObject(
              "edit",
              form.refused(
                  refusal.code() != ErrorCode.VERSION_MISMATCH
                      ? refusal
                      : new Problem(
                          refusal.code(),
                          "Someone changed this link while you were editing. Open it again, and"
                              + " repeat your change."),
                  response));
    }
  }

  @PostMapping("/standing")
  ModelAndView disableOrEnable(
      @AuthenticationPrincipal Actor actor,
      @ModelAttribute(name = "card", binding = false) Card card,
      @RequestParam Map<String, String> typed,
      HttpServletRequest request,
      HttpServletResponse response) {
    var form = new Form(typed);
    try {
      var values =
          new LinkPatch.Values(
              null,
              null,
              null,
              form.flag("disable"),
              form.text("reason"),
              null,
              null,
              null,
              null,
              null,
              null);
      editor.patch(
          actor,
          card.link().key(),
          version -> true,
          new LinkPatch(Set.of("disabled", "reason"), values));
      return new ModelAndView("redirect:" + card.page(""));
    } catch (Problem refusal) {
      return page(card, Form.EMPTY, request, response)
          .addObject("standing", form.refused(refusal, response));
    }
  }

  @PostMapping("/delete")
  String delete(
      @AuthenticationPrincipal Actor actor,
      @ModelAttribute(name = "card", binding = false) Card card) {
    editor.delete(actor, card.link().key(), version -> true, null);
    return "redirect:" + card.page("");
  }

  private ModelAndView page(
      Card card, Form picker, HttpServletRequest request, HttpServletResponse response) {
    jakarta.servlet.http.Cookie zone = WebUtils.getCookie(request, "enlace_tz");
    long after = requireNonNullElse(picker.number("after"), 0L);
    var page =
        new ModelAndView("link")
            .addObject("edit", filled(card.link()))
            .addObject("standing", Form.EMPTY)
            .addObject(
                "history", history.of(card.link(), (int) Math.min(after, card.link().version())));
    return charts.add(
        page,
        picker,
        zone == null ? null : zone.getValue(),
        range -> analytics.of(card.link(), range),
        response);
  }

  private static Form filled(LinkView link) {
    var values = new HashMap<String, String>();
    link.terms()
        .fields()
        .forEach(
            (field, value) ->
                values.put(field, value == null || value.equals(false) ? "" : value.toString()));
    values.put("tags", String.join(", ", link.terms().tags()));
    values.put("version", Integer.toString(link.version()));
    return new Form(values);
  }
}
