package dev.enlace.http.api.admin;

import dev.enlace.identity.account.Actor;
import dev.enlace.identity.audit.Audit;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "People")
record AuditController(Audit audit) {
  @GetMapping("/api/audit")
  @Operation(summary = "Read who did what to everything but links, newest first")
  Audit.Page listAudit(Actor actor, @ParameterObject Audit.Request request) {
    return audit.list(actor, request);
  }
}
