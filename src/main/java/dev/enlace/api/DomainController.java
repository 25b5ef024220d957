package dev.enlace.api;

import dev.enlace.account.Actor;
import dev.enlace.domain.Domain;
import dev.enlace.domain.DomainRegistry;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.Set;
import org.springframework.http.HttpStatus;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

@RestController
@RequestMapping("/api/domains")
@Tag(name = "Domains")
class DomainController {

  private final DomainRegistry registry;
  private final JsonMapper json;

  DomainController(DomainRegistry registry, JsonMapper json) {

    this.registry = registry;
    this.json = json;
  }

  @PostMapping
  @ResponseStatus(HttpStatus.CREATED)
  @Operation(summary = "Register a short domain")
  Domain addDomain(
      @AuthenticationPrincipal Actor actor, @RequestBody DomainRegistry.NewDomain request) {
    return registry.add(actor, request);
  }

  @GetMapping
  @Operation(summary = "List the short domains, the default one first")
  Items<Domain> listDomains(@AuthenticationPrincipal Actor actor) {
    return new Items<>(registry.list(actor));
  }

  @PatchMapping("/{host}")
  @Operation(
      summary = "Choose where a domain sends its root and its unknown codes",
      requestBody =
          @io.swagger.v3.oas.annotations.parameters.RequestBody(
              content = @Content(schema = @Schema(implementation = DomainRegistry.Pages.class))))
  Domain changeDomain(
      @AuthenticationPrincipal Actor actor,
      @PathVariable String host,
      @RequestBody ObjectNode body) {
    return registry.change(
        actor,
        host,
        Set.copyOf(body.propertyNames()),
        json.treeToValue(body, DomainRegistry.Pages.class));
  }

  @DeleteMapping("/{host}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Remove a domain that has never had a link")
  void removeDomain(@AuthenticationPrincipal Actor actor, @PathVariable String host) {
    registry.remove(actor, host);
  }
}
