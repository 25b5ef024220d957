package dev.enlace.http.console.links;

import dev.enlace.http.console.form.Form;
import dev.enlace.http.console.form.FormFields;
import dev.enlace.http.console.form.Notices;
import dev.enlace.http.console.form.Words;
import dev.enlace.identity.account.Actor;
import dev.enlace.link.erasure.Erasure;
import dev.enlace.link.erasure.Erasures;
import dev.enlace.link.search.LinkSearch;
import dev.enlace.platform.problem.Problem;
import dev.enlace.platform.text.Times;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.util.MultiValueMap;
import org.springframework.web.bind.annotation.CookieValue;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestMethod;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** Erasing all that a list holds, with a count first, and how far erasures have come. */
@Controller
@RequestMapping(ErasuresPage.PAGE)
record ErasuresPage(Erasures erasures) {
  static final String PAGE = "/console/admin/erasures";

  @GetMapping
  ModelAndView list(Actor actor) {
    List<Erasure> all = erasures.list(actor);
    return new ModelAndView("erasures")
        .addObject("form", Form.EMPTY)
        .addObject("erasures", all)
        .addObject("running", all.stream().anyMatch(one -> one.status() == Erasure.State.RUNNING));
  }

  /** The filters are in the address, as for the list. A GET only counts. */
  @RequestMapping(
      path = "/new",
      method = {RequestMethod.GET, RequestMethod.POST})
  ModelAndView countOrStart(
      Actor actor,
      @ModelAttribute LinkSearch.Request request,
      Form form,
      @RequestParam MultiValueMap<String, String> typed,
      @CookieValue(name = "enlace_tz", required = false) @Nullable String tz,
      HttpServletRequest http,
      HttpServletResponse response) {
    boolean start = http.getMethod().equals("POST");
    try {
      Erasure erasure =
          erasures.start(
              actor,
              Filters.of(typed).selection(),
              request.in(Times.zone(Charts.known(tz), "tz")),
              !start);
      return start
          ? Notices.redirect(PAGE, "The erasure has begun.")
          : list(actor).addObject("counted", erasure).addObject("query", http.getQueryString());
    } catch (Problem refusal) {
      return list(actor).addObject("form", form.refused(refusal, response));
    }
  }

  @PostMapping
  @FormFields("stop")
  ModelAndView stop(Actor actor, @RequestParam long stop) {
    Erasure erasure = erasures.stop(actor, stop);
    return Notices.redirect(
        PAGE, "It has ended, after " + Words.count(erasure.erased(), "link") + ".");
  }
}
