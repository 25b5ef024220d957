package dev.enlace.http.api.admin;

import dev.enlace.identity.account.Actor;
import dev.enlace.identity.people.Accounts;
import dev.enlace.identity.people.Identities;
import dev.enlace.identity.people.Invitations;
import dev.enlace.identity.people.OwnedLinks;
import dev.enlace.identity.people.PasswordSignIn;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api")
@Tag(name = "People")
record AccountController(
    Accounts accounts,
    Invitations invitations,
    PasswordSignIn passwords,
    Identities identities,
    OwnedLinks handover) {
  @Schema(requiredProperties = "to")
  record Handover(@Nullable String to) {}

  record HandedOver(long links) {}

  @GetMapping("/me")
  @Operation(summary = "Read the caller's name, role and teams")
  Accounts.Me readMe(Actor actor) {
    return accounts.me(actor);
  }

  @GetMapping("/accounts")
  @Operation(summary = "List the accounts, or those with a text in their name")
  Accounts.Page listAccounts(
      Actor actor,
      @RequestParam(required = false) @Nullable String q,
      @RequestParam(required = false) @Nullable Integer limit,
      @RequestParam(required = false) @Nullable String cursor) {
    return accounts.list(actor, q, limit, cursor);
  }

  @PostMapping("/accounts")
  @ResponseStatus(HttpStatus.CREATED)
  @Operation(summary = "Make an account")
  Accounts.View createAccount(Actor actor, @RequestBody Accounts.Fields fields) {
    return accounts.create(actor, fields);
  }

  @GetMapping("/accounts/{name}")
  @Operation(summary = "Read an account")
  Accounts.View readAccount(Actor actor, @PathVariable String name) {
    return accounts.get(actor, name);
  }

  @PatchMapping("/accounts/{name}")
  @Operation(summary = "Rename, disable or enable an account, or set its role")
  Accounts.View changeAccount(
      Actor actor, @PathVariable String name, @RequestBody Accounts.Fields fields) {
    return accounts.change(actor, name, fields);
  }

  @PostMapping("/accounts/{name}/invitation")
  @ResponseStatus(HttpStatus.CREATED)
  @Operation(summary = "Make a one-time page on which the person sets a password")
  Invitations.Invitation inviteAccount(Actor actor, @PathVariable String name) {
    return invitations.invite(actor, name, null);
  }

  @DeleteMapping("/accounts/{name}/password")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Remove an account's password and its open invitation")
  void removePassword(Actor actor, @PathVariable String name) {
    passwords.remove(actor, name);
  }

  @PostMapping("/accounts/{name}/handover")
  @Operation(summary = "Give all of an account's links to another")
  HandedOver handOverLinks(Actor actor, @PathVariable String name, @RequestBody Handover request) {
    return new HandedOver(handover.handOver(actor, name, request.to()));
  }

  @PutMapping("/accounts/{name}/identity")
  @Operation(summary = "Let a person at the provider sign in as this account")
  Accounts.View linkIdentity(
      Actor actor, @PathVariable String name, @RequestBody Identities.Request request) {
    identities.link(actor, name, request);
    return accounts.get(actor, name);
  }

  @DeleteMapping("/accounts/{name}/identity")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Part an account from its person at the provider")
  void unlinkIdentity(Actor actor, @PathVariable String name) {
    identities.unlink(actor, name);
  }
}
