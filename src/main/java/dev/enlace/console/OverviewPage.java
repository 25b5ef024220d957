package dev.enlace.console;

import dev.enlace.account.Actor;
import dev.enlace.analytics.Analytics;
import dev.enlace.domain.Domains;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.CookieValue;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

@Controller
class OverviewPage {
  private final Analytics analytics;
  private final Charts charts;
  private final Domains domains;

  OverviewPage(Analytics analytics, Charts charts, Domains domains) {
    this.analytics = analytics;
    this.charts = charts;
    this.domains = domains;
  }

  @GetMapping("/console/overview")
  ModelAndView overview(
      @AuthenticationPrincipal Actor actor,
      @RequestParam Map<String, String> typed,
      @CookieValue(name = "enlace_tz", required = false) @Nullable String tz,
      HttpServletResponse response) {
    var picker = new Form(typed);
    return charts.add(
        new ModelAndView("overview").addObject("domains", domains.all()),
        picker,
        tz,
        request -> analytics.of(actor, picker.text("tag"), picker.text("domain"), request),
        response);
  }
}
