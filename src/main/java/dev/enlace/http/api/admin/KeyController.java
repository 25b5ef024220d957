package dev.enlace.http.api.admin;

import dev.enlace.http.api.Items;
import dev.enlace.identity.access.ApiKeys;
import dev.enlace.identity.account.Actor;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/keys")
@Tag(name = "Keys")
record KeyController(ApiKeys keys) {
  /** The keys that were revoked with the one named. */
  record RevokedKeys(List<ApiKeys.Key> revoked) {}

  @PostMapping
  @ResponseStatus(HttpStatus.CREATED)
  @Operation(summary = "Issue a key, which is shown only in this answer")
  ApiKeys.Key issueKey(Actor actor, @RequestBody ApiKeys.NewKey request) {
    return keys.issue(actor, request, null);
  }

  @GetMapping
  @Operation(
      summary =
          "List the keys that have not been revoked, or the dead ones. Only an admin sees those of"
              + " others")
  Items<ApiKeys.Key> listKeys(
      Actor actor,
      @RequestParam(required = false) @Nullable String name,
      @RequestParam(defaultValue = "false") boolean revoked) {
    return new Items<>(keys.list(actor, name, revoked));
  }

  @DeleteMapping("/{id}")
  @Operation(summary = "Revoke a key and, unless they are to be kept, the keys that it issued")
  @ApiResponse(responseCode = "200", description = "Further keys went with it")
  @ApiResponse(responseCode = "204", description = "It went alone", content = @Content)
  ResponseEntity<RevokedKeys> revokeKey(
      Actor actor,
      @PathVariable long id,
      @RequestParam(name = "keep_issued", defaultValue = "false") boolean keepIssued) {
    List<ApiKeys.Key> issued = keys.revoke(actor, id, keepIssued);
    return issued.isEmpty()
        ? ResponseEntity.noContent().build()
        : ResponseEntity.ok(new RevokedKeys(issued));
  }
}
