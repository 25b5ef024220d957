package dev.enlace.console;

import dev.enlace.account.Actor;
import dev.enlace.destination.BlockedHosts;
import dev.enlace.domain.AppFile;
import dev.enlace.domain.Domain;
import dev.enlace.domain.DomainRegistry;
import dev.enlace.domain.DomainSettings;
import dev.enlace.problem.Problem;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

@Controller
@RequestMapping("/console/admin")
class AdminPages {
  private final KeyForms keys;

  private final DomainRegistry registry;
  private final BlockedHosts blocked;

  AdminPages(KeyForms keys, DomainRegistry registry, BlockedHosts blocked) {
    this.keys = keys;

    this.registry = registry;
    this.blocked = blocked;
  }

  @GetMapping("/keys")
  ModelAndView keys(@AuthenticationPrincipal Actor actor) {
    return keys.add(new ModelAndView("keys"), actor, null);
  }

  @PostMapping("/keys")
  ModelAndView issue(
      @AuthenticationPrincipal Actor actor,
      @RequestParam Map<String, String> typed,
      HttpServletRequest request,
      HttpServletResponse response) {
    var form = new Form(typed);
    return keys.issue(actor, form.text("name"), form, () -> keys(actor), request, response);
  }

  @PostMapping("/keys/{id}/revoke")
  ModelAndView revoke(@AuthenticationPrincipal Actor actor, @PathVariable long id) {
    return keys.revoke(actor, id, "/console/admin/keys");
  }

  @GetMapping("/domains")
  ModelAndView domains(@AuthenticationPrincipal Actor actor) {
    var forms = new LinkedHashMap<Domain, Form>();
    registry.list(actor).forEach(domain -> forms.put(domain, Form.of(domain.settings())));
    return new ModelAndView("domains").addObject("form", Form.EMPTY).addObject("forms", forms);
  }

  /** Adds, changes or removes, by the button that was pressed. */
  @PostMapping("/domains")
  ModelAndView changeDomain(
      @AuthenticationPrincipal Actor actor,
      @RequestParam Map<String, String> typed,
      HttpServletResponse response) {
    var form = new Form(typed);
    try {
      var settings =
          new DomainSettings(
              form.text("root_url"),
              form.text("not_found_url"),
              form.text("expired_url"),
              form.flag("ignore_case"),
              AppFile.of(form.text("apple_app_site_association")),
              AppFile.of(form.text("asset_links")));
      switch (form.value("do")) {
        case "change" -> {
          Domain domain =
              registry.change(actor, form.value("host"), form.changedIn(settings), settings);
          List<List<String>> conflicts =
              settings.ignoreCase() ? registry.caseConflicts(actor, domain) : null;
          if (conflicts != null && !conflicts.isEmpty()) {
            return domains(actor).addObject("conflicts", conflicts);
          }
        }
        case "remove" -> registry.remove(actor, form.value("host"));
        default -> registry.add(actor, form.text("host"), settings);
      }
      return new ModelAndView("redirect:/console/admin/domains");
    } catch (Problem refusal) {
      return domains(actor)
          .addObject(form.flag("do") ? "failed" : "form", form.refused(refusal, response));
    }
  }

  @GetMapping("/blocked-hosts")
  ModelAndView blocks(@AuthenticationPrincipal Actor actor) {
    return new ModelAndView("blocked-hosts")
        .addObject("form", Form.EMPTY)
        .addObject("blocks", blocked.list(actor));
  }

  @PostMapping("/blocked-hosts")
  ModelAndView changeBlock(
      @AuthenticationPrincipal Actor actor,
      @ModelAttribute BlockedHosts.NewBlock block,
      @RequestParam Map<String, String> typed,
      HttpServletResponse response) {
    var form = new Form(typed);
    try {
      if (form.flag("lift")) {
        blocked.remove(actor, form.value("lift"));
      } else {
        blocked.add(actor, block);
      }
      return new ModelAndView("redirect:/console/admin/blocked-hosts");
    } catch (Problem refusal) {
      return blocks(actor).addObject("form", form.refused(refusal, response));
    }
  }
}
