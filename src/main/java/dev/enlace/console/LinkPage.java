package dev.enlace.console;

import dev.enlace.account.Actor;
import dev.enlace.analytics.Analytics;
import dev.enlace.domain.Domains;
import dev.enlace.link.LinkEditor;
import dev.enlace.link.LinkHistory;
import dev.enlace.link.LinkPatch;
import dev.enlace.link.LinkService;
import dev.enlace.link.LinkView;
import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import dev.enlace.qr.QrCode;
import dev.enlace.qr.QrStyle;
import dev.enlace.settings.LinkSettings;
import dev.enlace.settings.SettingsInput;
import dev.enlace.transfer.ReportCsv;
import dev.enlace.web.Servlets;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.Resource;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.validation.BindingResult;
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

  private final LinkService links;
  private final LinkEditor editor;
  private final LinkHistory history;
  private final Analytics analytics;
  private final Charts charts;
  private final Domains domains;
  private final Trials trials;

  LinkPage(
      LinkService links,
      LinkEditor editor,
      LinkHistory history,
      Analytics analytics,
      Charts charts,
      Domains domains,
      Trials trials) {
    this.trials = trials;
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
      @AuthenticationPrincipal Actor actor,
      @ModelAttribute(name = "card", binding = false) Card card,
      @RequestParam(defaultValue = "0") int after,
      @RequestParam Map<String, String> typed,
      HttpServletRequest request,
      HttpServletResponse response) {
    return page(actor, card, new Form(typed), after, request, response);
  }

  @GetMapping("/qr")
  ResponseEntity<Resource> qr(
      @ModelAttribute(name = "card", binding = false) Card card,
      @RequestParam(defaultValue = "png") String format,
      @RequestParam(required = false) @Nullable String color,
      @RequestParam(required = false) @Nullable String background,
      @RequestParam(required = false) @Nullable Integer margin)
      throws IOException {
    return QrCode.of(card.shortUrl(), format, 1024, QrStyle.of(color, background, margin))
        .answer(card.link().key().code());
  }

  @GetMapping("/csv")
  void download(
      @AuthenticationPrincipal Actor actor,
      @ModelAttribute(name = "card", binding = false) Card card,
      @ModelAttribute Analytics.Request range,
      HttpServletResponse response)
      throws IOException {
    ReportCsv.writeExplained(
        analytics.of(actor, card.link(), range),
        List.of(Map.entry("link", card.shortUrl())),
        Servlets.download(response));
  }

  @PostMapping("/edit")
  ModelAndView edit(
      @AuthenticationPrincipal Actor actor,
      @ModelAttribute(name = "card", binding = false) Card card,
      @ModelAttribute LinkSettings settings,
      BindingResult binding,
      @RequestParam Map<String, String> typed,
      HttpServletRequest request,
      HttpServletResponse response) {
    var form = new Form(typed);
    try {
      FormBinding.require(binding);
      SettingsInput input = form.changes(settings, card.link());
      LinkView saved =
          editor.patch(
              actor,
              card.link().key(),
              // A deleted link is refused as such.
              version ->
                  card.link().takedown().deleted()
                      || (version == card.link().version()
                          && form.value("version").equals(Integer.toString(version))),
              new LinkPatch(
                  input,
                  null,
                  null,
                  form.changed("owner", card.link().owner()),
                  form.changed("team", card.link().team())));
      return actor.mayRead(saved.ownership())
          ? Notices.redirect(card.page(""), "Your changes are saved.")
          : Notices.redirect(
              "/console/links",
              "Your changes are saved. " + card.name() + " is no longer yours to see.");
    } catch (Problem refusal) {
      return page(actor, card, Form.EMPTY, 0, request, response)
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
      editor.patch(
          actor,
          card.link().key(),
          version -> true,
          LinkPatch.disabling(form.flag("disable"), form.text("reason")));
      return new ModelAndView("redirect:" + card.page(""));
    } catch (Problem refusal) {
      return page(actor, card, Form.EMPTY, 0, request, response)
          .addObject("takedown", form.refused(refusal, response));
    }
  }

  @PostMapping("/delete")
  String delete(
      @AuthenticationPrincipal Actor actor,
      @ModelAttribute(name = "card", binding = false) Card card) {
    editor.delete(actor, card.link().key(), version -> true, null);
    return "redirect:" + card.page("");
  }

  /**
   * The page shows the code in the chosen colours, or says at their fields why it would not scan.
   */
  private static void addQrStyle(
      ModelAndView page, Form typed, Card card, HttpServletResponse response) {
    Form form = typed;
    QrStyle style = QrStyle.PLAIN;
    try {
      style =
          QrStyle.of(
              typed.text("color"),
              typed.text("background"),
              typed.flag("margin") ? NumberUtils.toInt(typed.value("margin"), -1) : null);
    } catch (Problem refusal) {
      form = typed.refused(refusal, response);
    }
    page.addObject("style", form)
        .addObject(
            "qr",
            "%s&color=%06x&background=%06x&margin=%d"
                .formatted(card.page("/qr"), style.color(), style.background(), style.margin()));
  }

  private ModelAndView page(
      Actor actor,
      Card card,
      Form picker,
      int after,
      HttpServletRequest request,
      HttpServletResponse response) {
    jakarta.servlet.http.Cookie zone = WebUtils.getCookie(request, "enlace_tz");

    var page =
        new ModelAndView("link")
            .addObject("edit", Form.of(card.link()))
            .addObject("takedown", Form.EMPTY)
            .addObject("history", history.of(actor, card.link(), after));
    trials.add(page, picker, card.link().settings(), response);
    addQrStyle(page, picker, card, response);
    return charts.add(
        page,
        picker,
        zone == null ? null : zone.getValue(),
        card.page("/csv") + "&",
        range -> analytics.of(actor, card.link(), range),
        response);
  }
}
