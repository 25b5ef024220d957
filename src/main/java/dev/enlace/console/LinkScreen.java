package dev.enlace.console;

import dev.enlace.account.Actor;
import dev.enlace.analytics.Analytics;
import dev.enlace.domain.Domains;
import dev.enlace.link.LinkEditor;
import dev.enlace.link.LinkHistory;
import dev.enlace.link.LinkService;
import dev.enlace.problem.Problem;
import dev.enlace.qr.QrStyle;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.util.WebUtils;

/** Puts a link's page together, for a visit to it and for a form on it that is refused. */
@Component
class LinkScreen {
  private static final int MOST_SHOWN_IN_A_CONFLICT = 20;

  private final LinkService links;
  private final LinkEditor editor;
  private final LinkHistory history;
  private final Analytics analytics;
  private final Charts charts;
  private final Domains domains;
  private final Trials trials;

  LinkScreen(
      LinkService links,
      LinkEditor editor,
      LinkHistory history,
      Analytics analytics,
      Charts charts,
      Domains domains,
      Trials trials) {
    this.links = links;
    this.editor = editor;
    this.history = history;
    this.analytics = analytics;
    this.charts = charts;
    this.domains = domains;
    this.trials = trials;
  }

  Card card(Actor actor, String code, @Nullable String domain) {
    return Card.of(links.get(actor, links.keyOf(code, domain)), domains);
  }

  ModelAndView page(
      Actor actor,
      Card card,
      Form picker,
      int after,
      HttpServletRequest request,
      HttpServletResponse response) {
    jakarta.servlet.http.Cookie zone = WebUtils.getCookie(request, "enlace_tz");
    LinkHistory.Page events = history.of(actor, card.link(), after);
    var page =
        new ModelAndView("link")
            .addObject("card", card)
            .addObject("edit", SettingsForm.of(card.link()))
            .addObject("failed", Form.EMPTY)
            .addObject("may", editor.options(actor, card.link().key()))
            .addObject("history", HistoryLine.of(events.items()))
            .addObject("later", events.nextCursor());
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

  /** What has happened since a version. */
  List<HistoryLine> since(Actor actor, Card card, int version) {
    return HistoryLine.of(
        history
            .of(
                actor,
                card.link(),
                Math.max(1, Math.max(version, card.link().version() - MOST_SHOWN_IN_A_CONFLICT)))
            .items());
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
}
