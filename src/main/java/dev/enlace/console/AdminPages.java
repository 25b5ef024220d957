package dev.enlace.console;

import static java.util.Objects.requireNonNullElse;

import dev.enlace.access.ApiKeys;
import dev.enlace.destination.BlockedHosts;
import dev.enlace.domain.Domain;
import dev.enlace.domain.DomainRegistry;
import dev.enlace.domain.Domains;
import dev.enlace.link.Actor;
import dev.enlace.problem.Problem;
import jakarta.servlet.http.HttpServletResponse;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

@Controller
@RequestMapping("/console/admin")
class AdminPages {
  private final ApiKeys keys;
  private final Domains domains;
  private final DomainRegistry registry;
  private final BlockedHosts blocked;

  AdminPages(ApiKeys keys, Domains domains, DomainRegistry registry, BlockedHosts blocked) {
    this.keys = keys;
    this.domains = domains;
    this.registry = registry;
    this.blocked = blocked;
  }

  @GetMapping("/keys")
  ModelAndView keys() {
    return new ModelAndView("keys").addObject("form", Form.EMPTY).addObject("keys", keys.list());
  }

  /** Answers with the page itself, because the new key must be in no address and no session. */
  @PostMapping("/keys")
  ModelAndView issue(@RequestParam Map<String, String> typed, HttpServletResponse response) {
    var form = new Form(typed);
    try {
      ApiKeys.Key issued =
          keys.issue(
              new ApiKeys.NewKey(form.text("name"), form.text("role"), form.text("expires_at")));
      return keys().addObject("issued", issued);
    } catch (Problem refusal) {
      return keys().addObject("form", form.refused(refusal, response));
    }
  }

  @PostMapping("/keys/{id}/revoke")
  String revoke(@PathVariable long id) {
    keys.revoke(id);
    return "redirect:/console/admin/keys";
  }

  @GetMapping("/domains")
  ModelAndView domains() {
    var forms = new LinkedHashMap<Domain, Form>();
    domains
        .all()
        .forEach(
            domain ->
                forms.put(
                    domain,
                    new Form(
                        Map.of(
                            "root_url",
                            requireNonNullElse(domain.rootUrl(), ""),
                            "not_found_url",
                            requireNonNullElse(domain.notFoundUrl(), "")))));
    return new ModelAndView("domains").addObject("form", Form.EMPTY).addObject("forms", forms);
  }

  /** Adds, changes or removes, by the button that was pressed. */
  @PostMapping("/domains")
  ModelAndView changeDomain(@RequestParam Map<String, String> typed, HttpServletResponse response) {
    var form = new Form(typed);
    try {
      switch (form.value("do")) {
        case "change" ->
            registry.change(
                form.value("host"),
                Set.of("root_url", "not_found_url"),
                new DomainRegistry.Pages(form.text("root_url"), form.text("not_found_url")));
        case "remove" -> registry.remove(form.value("host"));
        default -> registry.add(new DomainRegistry.NewDomain(form.text("host"), null, null));
      }
      return new ModelAndView("redirect:/console/admin/domains");
    } catch (Problem refusal) {
      return domains()
          .addObject(form.flag("do") ? "failed" : "form", form.refused(refusal, response));
    }
  }

  @GetMapping("/blocked-hosts")
  ModelAndView blocks() {
    return new ModelAndView("blocked-hosts")
        .addObject("form", Form.EMPTY)
        .addObject("blocks", blocked.list());
  }

  @PostMapping("/blocked-hosts")
  ModelAndView changeBlock(
      @AuthenticationPrincipal Actor actor,
      @RequestParam Map<String, String> typed,
      HttpServletResponse response) {
    var form = new Form(typed);
    try {
      if (form.flag("lift")) {
        blocked.remove(form.value("lift"));
      } else {
        blocked.add(form.text("host"), form.text("reason"), actor.name());
      }
      return new ModelAndView("redirect:/console/admin/blocked-hosts");
    } catch (Problem refusal) {
      return blocks().addObject("form", form.refused(refusal, response));
    }
  }
}
